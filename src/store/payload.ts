// The body of a history entry: what a transaction did to each path, with all that is needed to take it back.
import { MAX_READ_TO_DELETE } from "../limits.js";
import type { Folder, Metadata, Move } from "../plan/change.js";
import { Document, type Piecewise } from "../text/document.js";
import { NO_BYTES, type Splice } from "../text/splice.js";

type StoredState = Metadata & { readonly hash: string };

export interface StoredChange {
  readonly path: string;
  readonly before: StoredState | undefined;
  readonly after: StoredState | undefined;
  /** The content was created, removed or swapped for another, so `undo` is one splice that holds all of the old. */
  readonly replaced: boolean;
  /** Turns the bytes after into the bytes before. */
  readonly undo: readonly (Splice & { readonly insertInPieces?: Piecewise })[];
  /** The bytes after, against which later changes are found. A large file keeps `surroundings` instead. */
  readonly snapshot?: Buffer;
  /** For each undo splice: the bytes after, from `lead` bytes before it to as far beyond it. */
  readonly surroundings?: readonly { readonly lead: number; readonly bytes: Buffer }[];
  /** Each of the surroundings is known to have stood only once in the file. */
  readonly distinct?: boolean;
  /** For a file written in place, which a crash can leave torn: the whole bytes before, and the splices made. */
  readonly inPlace?: { readonly original: Buffer; readonly redo: readonly Splice[] };
  readonly movedFrom?: string;
  readonly temp: string;
}

export interface Payload {
  readonly changes: readonly StoredChange[];
  /** Folders that the transaction made, outermost first. */
  readonly folders: readonly string[];
  /** Folders that it removes once they are empty. */
  readonly vacated: readonly string[];
  /** Those folders as they were. */
  readonly removedFolders?: readonly Folder[];
  /** Made before the changes, whose paths hold after them. */
  readonly moves?: readonly Move[];
}

/** The whole old bytes of a change that put other content, or none, at its path. */
export const wholeBefore = ({ undo }: StoredChange): Buffer => undo[0]?.insert ?? NO_BYTES;

/** The old bytes of a deleted file that is too large to be read whole. */
export function largeDeleted({ after, undo }: StoredChange): Piecewise | undefined {
  const old = undo[0]?.insertInPieces;
  return !after && old && old.size > MAX_READ_TO_DELETE ? old : undefined;
}

/** A change from one record, as it can be written to another. */
export function storable(change: StoredChange): object {
  const large = largeDeleted(change);
  return large ? { ...change, undo: [{ from: 0, to: 0, insert: Document.inPieces(large) }] } : change;
}
