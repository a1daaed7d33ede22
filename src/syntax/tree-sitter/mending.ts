// Guesses where the missing brackets and quotes of a source belong.

import type { StringSpan } from "../../text/positions.js";
import { countWhile } from "../../text/sorted.js";
import type { Mark, Matching } from "../brackets/delimiters.js";
import { endOfCodeBefore, indexOrEnd } from "../spans.js";
import type { TextEdit } from "../types.js";

/** A guess at what a broken source was meant to be. */
export interface Mended {
  readonly source: string;
  /** Where an offset of the mended source is in the real one. */
  original(offset: number): number;
}

const MOST_PATCHES = 8;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", '"': '"', "'": "'" };
/** What follows a closer at the end of a line, so a missing one goes before it. */
const LINE_TAIL = /\s*(?:(?:=>\s*)?\{|[;,:])$/;

function patched(source: string, patches: readonly TextEdit[]): Mended {
  const ends: { mended: number; original: number }[] = [];
  let result = "";
  let copied = 0;
  // Of two closers at one place, the later opener's comes first.
  for (const { from, to, text } of patches.toReversed().sort((a, b) => a.from - b.from)) {
    result += source.slice(copied, from) + text;
    copied = Math.max(copied, to);
    ends.push({ mended: result.length, original: copied });
  }
  return {
    source: result + source.slice(copied),
    original(offset) {
      const passed = countWhile(ends, ({ mended }) => mended <= offset);
      const { mended, original } = ends[passed - 1] ?? { mended: 0, original: 0 };
      return Math.min(original + offset - mended, ends[passed]?.original ?? Infinity);
    },
  };
}

/** Ways to balance the source, likeliest first: close where the indentation ends, close on the same line, or drop the opener. */
export function mendings(source: string, { pairs, unmatched }: Matching, comments: readonly StringSpan[]): Mended[] {
  if (unmatched.length === 0 || unmatched.length > MOST_PATCHES) return [];
  const likelyEnds = new Map(pairs.filter(({ close }) => !close).map(({ open, to }) => [open, to]));
  const dropped = ({ from, to }: Mark): TextEdit => ({ from, to, text: " ".repeat(to - from) });
  const closedAt = (mark: Mark, limit: number, isBlock: boolean): TextEdit => {
    const closer = mark.tag === undefined ? CLOSERS[mark.token] : `</${mark.tag}>`;
    if (mark.side === "close" || !closer) return dropped(mark);
    const end = Math.max(mark.to, endOfCodeBefore(source, limit, comments));
    const tail = isBlock ? "" : (LINE_TAIL.exec(source.slice(Math.max(mark.to, end - 8), end))?.[0] ?? "");
    return { from: end - tail.length, to: end - tail.length, text: isBlock ? `\n${closer}` : closer };
  };
  const onItsLine = (mark: Mark) => closedAt(mark, indexOrEnd(source, "\n", mark.from), false);
  const atItsEnd = (mark: Mark) => {
    const end = likelyEnds.get(mark);
    return end === undefined ? onItsLine(mark) : closedAt(mark, end, mark.key === "{");
  };
  return [atItsEnd, onItsLine, dropped].map((patch) => patched(source, unmatched.map(patch)));
}
