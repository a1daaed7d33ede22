import type { Loaded } from "../files/documents.js";
import { MEGABYTE } from "../limits.js";
import type { FileRef } from "../plan/files.js";
import type { StoredChange } from "../store/payload.js";
import type { Document } from "../text/document.js";
import { invertSplices, NO_BYTES, type Splice } from "../text/splice.js";
import { onlyPlaceOf } from "./revert.js";
import type { Owner } from "./staging.js";

/** What a transaction is to do to one path. */
export interface Change {
  readonly file: FileRef;
  readonly before: Loaded | undefined;
  /** Without a mode and an owner, a new file gets the usual ones. */
  readonly after: { readonly document: Document; readonly mode?: number; readonly owner?: Owner } | undefined;
  /** From the bytes before to the bytes after, where both exist and one was made from the other. */
  readonly splices?: readonly Splice[];
  /** Where the content was before, if that is another path. */
  readonly movedFrom?: Loaded & { readonly file: FileRef };
}

const MAX_SNAPSHOT_BYTES = 2 * MEGABYTE;
const SURROUNDING_BYTES = 512;
const MAX_SURROUNDED = 1000;
const MAX_SEARCHED_BYTES = 256 * MEGABYTE;

/** The bytes that a change's snapshot would take. */
export function snapshotSize({ after }: Change): number {
  const size = after?.document.raw.length ?? 0;
  return size <= MAX_SNAPSHOT_BYTES ? size : 0;
}

/** Without `withSnapshot`, an edit is found again by its surroundings, as in a large file. */
export function toStored(change: Change, temp: string, inPlace: boolean, withSnapshot: boolean): StoredChange {
  const { file, before, after, splices, movedFrom } = change;
  const [old, fresh] = [before?.document.raw ?? NO_BYTES, after?.document.raw ?? NO_BYTES];
  const undo = splices ? invertSplices(old, splices) : [{ from: 0, to: fresh.length, insert: old }];
  const keepsSnapshot = (withSnapshot || !splices) && fresh.length <= MAX_SNAPSHOT_BYTES;
  const surround = ({ from, to }: Splice) => {
    const lead = Math.min(from, SURROUNDING_BYTES);
    return { lead, bytes: fresh.subarray(from - lead, to + SURROUNDING_BYTES) };
  };
  const surroundings = !keepsSnapshot && splices && undo.length <= MAX_SURROUNDED ? undo.map(surround) : undefined;
  return {
    path: file.path,
    before: before && {
      hash: before.document.hash,
      mode: before.stats.mode,
      owner: { uid: before.stats.uid, gid: before.stats.gid },
    },
    after: after && { hash: after.document.hash, mode: after.mode },
    replaced: !splices,
    undo,
    snapshot: after && keepsSnapshot ? fresh : undefined,
    surroundings,
    distinct:
      surroundings &&
      surroundings.length * fresh.length <= MAX_SEARCHED_BYTES &&
      surroundings.every(({ bytes }) => onlyPlaceOf(bytes, fresh) !== undefined),
    inPlace: inPlace ? { original: old, redo: splices ?? [] } : undefined,
    movedFrom: movedFrom?.file.path,
    temp,
  };
}
