// An edit's splices as indexes of the strings that parsers read.

import type { StringSpan } from "../../text/positions.js";
import { type Splice, trimSplices } from "../../text/splice.js";
import type { Text } from "../../text/text.js";

/** A splice in string indexes. */
export interface StringChange {
  readonly before: StringSpan;
  readonly after: StringSpan;
}

/** The splices cut down to what they really change, as string indexes into both versions. */
export function changesOf(before: Text, splices: readonly Splice[]): StringChange[] {
  let shift = 0;
  return trimSplices(before.bytes, splices).map((splice) => {
    const { from, to } = before.positions.stringSpan(splice);
    const after = { from: from + shift, to: from + shift + splice.insert.toString().length };
    shift = after.to - to;
    return { before: { from, to }, after };
  });
}

export const sameBytes = (a: Text, b: Text): boolean => a === b || a.bytes.equals(b.bytes);

/** One splice that turns any version into any other. `changesOf` narrows it to the part that differs. */
export const wholeSplice = (before: Text, after: Text): Splice => ({ from: 0, to: before.length, insert: after.bytes });
