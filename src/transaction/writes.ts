// Changes as the disk sees them, one write for each path, and the form in which a write is stored.
import { resolve } from "node:path";
import type { CallFiles } from "../files/call-files.js";
import { entryStats, holds } from "../files/disk.js";
import type { Loaded } from "../files/documents.js";
import { MEGABYTE } from "../limits.js";
import type { Change, Metadata } from "../plan/change.js";
import type { FileRef } from "../plan/files.js";
import type { StoredChange } from "../store/payload.js";
import type { Document } from "../text/document.js";
import { invertSplices, NO_BYTES, type Splice } from "../text/splice.js";

export interface Write {
  readonly file: FileRef;
  /** What is at the path. */
  readonly before: Loaded | undefined;
  readonly after?: Metadata & { readonly document: Document };
  /** From the bytes before to the bytes after, if one was made from the other. */
  readonly splices?: readonly Splice[];
  readonly movedFrom?: Loaded & { readonly file: FileRef };
}

/** Removals come last, so that a renamed file's content is never without a name. */
export function writesOf(changes: readonly Change[], files: CallFiles): Write[] {
  const filled = new Set(changes.map(({ file, after }) => after && file.path));
  const fillings = changes.flatMap(({ file, from, after, rawSplices, metadata, status }): Write | [] => {
    if (!after || status === "unchanged") return [];
    const source = rawSplices && files.load(from ?? file);
    const write = {
      file,
      before: files.load(file),
      after: { document: after, ...(source ? metadataOf(source) : metadata) },
    };
    return from ? { ...write, movedFrom: source && { ...source, file: from } } : { ...write, splices: rawSplices };
  });
  const emptied = changes.map(({ file, from }) => from ?? file).filter(({ path }) => !filled.has(path));
  return [...fillings, ...emptied.map((file) => ({ file, before: files.load(file) }))];
}

/** A file with several names is also locked under one that all of them share. */
export const lockedPaths = ({ file, before, splices }: Write): string[] =>
  splices && before && before.stats.nlink > 1 ? [file.path, resolve(`/:inodes/${before.stats.ino}/file`)] : [file.path];

export const metadataOf = ({ stats: { mode, uid, gid } }: Loaded): Metadata => ({ mode, owner: { uid, gid } });

export function isUntouched({ file, before }: Write): boolean {
  const stats = entryStats(file.path);
  return before ? stats?.mode === before.stats.mode && holds(file.path, stats, before.document.raw) : !stats;
}

const MAX_SNAPSHOT_BYTES = 2 * MEGABYTE;
const SURROUNDING_BYTES = 512;
const MAX_SURROUNDED = 1000;
const MAX_SEARCHED_BYTES = 256 * MEGABYTE;

/** Where these bytes stand, if they do exactly once. */
export function onlyPlaceOf(bytes: Buffer, whole: Buffer): number | undefined {
  const at = whole.indexOf(bytes);
  return at < 0 || whole.includes(bytes, at + 1) ? undefined : at;
}

export function toStored(
  { file, before, after, splices, movedFrom }: Write,
  temp: string,
  inPlace: boolean,
): StoredChange {
  const [old, fresh] = [before?.document.raw ?? NO_BYTES, after?.document.raw ?? NO_BYTES];
  const undo = splices ? invertSplices(old, splices) : [{ from: 0, to: fresh.length, insert: old }];
  const keepsSnapshot = fresh.length <= MAX_SNAPSHOT_BYTES;
  const surround = ({ from, to }: Splice) => {
    const lead = Math.min(from, SURROUNDING_BYTES);
    return { lead, bytes: fresh.subarray(from - lead, to + SURROUNDING_BYTES) };
  };
  const surroundings = !keepsSnapshot && splices && undo.length <= MAX_SURROUNDED ? undo.map(surround) : undefined;
  return {
    path: file.path,
    before: before && { hash: before.document.hash, ...metadataOf(before) },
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
