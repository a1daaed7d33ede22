// What a batch asks its answer to show.
import type { Declaration } from "../syntax/types.js";
import type { Document } from "../text/document.js";
import type { LineRange } from "../text/text.js";
import type { FileRef } from "./files.js";
import type { Operation } from "./operation.js";

/** Text that an answer is asked to show. */
export interface Excerpt {
  readonly file: FileRef;
  readonly document: Document;
  /** Undefined for the whole file. */
  readonly range: LineRange | undefined;
  readonly symbol?: string;
  /** How many bytes of a lone line to leave out. */
  readonly skip?: number;
  /** The byte of a lone line at which to stop. */
  readonly until?: number;
  readonly outline?: boolean;
  /** The lines to prefer when the whole file is too large. */
  readonly focus?: LineRange;
  readonly original?: boolean;
}

/** The entries of a folder or, with `outlines`, the files of a folder or a glob. */
export interface FolderRead {
  readonly folder: Pick<FileRef, "name">;
  readonly entries: readonly string[];
  readonly start: number;
  /** For the entries from `start` on, as far as there may be room. */
  readonly outlines?: readonly (readonly Declaration[])[];
}

export type Read = Excerpt | FolderRead;

/** A read that follows an edit of its file can be settled only when the batch is. */
export type PendingRead = () => Read;

/** What is left of an answer's budget, at the most. A glob stops opening files once that is spent. */
export interface Room {
  bytes: number;
  /** Only headers are shown. */
  readonly brief?: boolean;
}

/** Narrows a range to `offset` and `limit`. */
export function windowOf(
  range: LineRange | undefined,
  { offset, limit }: Pick<Operation, "offset" | "limit">,
  total: number,
): LineRange | undefined {
  if (!offset && !limit) return range;
  const start = Math.max(offset ?? 1, range?.start ?? 1);
  return { start, end: Math.min(range?.end ?? total, limit ? start + limit - 1 : total) };
}
