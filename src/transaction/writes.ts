// Changes as the disk sees them, one write for each path, and the form in which a write is stored.
import { constants } from "node:fs";
import { dirname, resolve } from "node:path";
import type { CallFiles } from "../files/call-files.js";
import { entryStats, holds, piecesOf } from "../files/disk.js";
import type { Loaded } from "../files/documents.js";
import { metadataOf } from "../files/metadata.js";
import { childOf } from "../files/paths.js";
import { isOccupied } from "../files/spelling.js";
import { MEGABYTE } from "../limits.js";
import type { Change, Folder, Metadata, Move } from "../plan/change.js";
import type { FileRef } from "../plan/files.js";
import { pathBefore } from "../plan/layout.js";
import type { StoredChange } from "../store/payload.js";
import type { Document } from "../text/document.js";
import { hashOfPieces } from "../text/hash.js";
import { invertSplices, NO_BYTES, type Splice } from "../text/splice.js";

export interface Write {
  readonly file: FileRef;
  /** What is at the path. */
  readonly before: (Loaded & { readonly metadata: Metadata }) | undefined;
  readonly after?: Metadata & { readonly document: Document };
  /** From the bytes before to the bytes after, if one was made from the other. */
  readonly splices?: readonly Splice[];
  readonly movedFrom?: Loaded & { readonly file: FileRef };
}

/** All that a transaction does to the disk. It makes the moves, then the folders, then the writes, and then vacates. */
export interface Work {
  readonly moves: readonly Move[];
  readonly madeFolders: readonly Folder[];
  readonly writes: readonly Write[];
  /** Each goes only if it is empty by then. */
  readonly removedFolders: readonly Folder[];
}

/** As in git, whoever may read an executable file may run it. */
const withExecutable = (mode = constants.S_IFREG | (0o666 & ~process.umask()), executable: boolean) =>
  executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;

export function workOf(changes: readonly Change[], files: CallFiles): Work {
  const moves = changes.flatMap(({ move }) => move ?? []);
  const load = (file: FileRef) => {
    const path = pathBefore(moves, file.path);
    const loaded = path === undefined ? undefined : files.load(path === file.path ? file : files.refer(path));
    return loaded && { ...loaded, metadata: metadataOf(loaded) };
  };
  const ofContent = changes.filter(({ before, after }) => before || after);
  const filled = new Set(ofContent.map(({ file, after }) => after && file.path));
  const fillings = ofContent.flatMap(({ file, from, after, rawSplices, metadata, executable, status }): Write | [] => {
    if (!after || status === "unchanged") return [];
    const before = load(file);
    const source = rawSplices && (from ? load(from) : before);
    const write = { file, before, after: { document: after, ...(source?.metadata ?? metadata) } };
    // Undo puts a mode back only along with a whole file.
    if (executable !== undefined)
      return { ...write, after: { ...write.after, mode: withExecutable(source?.stats.mode, executable) } };
    return from ? { ...write, movedFrom: source && { ...source, file: from } } : { ...write, splices: rawSplices };
  });
  const emptied = ofContent.map(({ file, from }) => from ?? file).filter(({ path }) => !filled.has(path));
  const removed = changes.flatMap(({ removedFolders = [] }) => removedFolders.map(({ path }) => path));
  return {
    moves,
    madeFolders: changes.flatMap(({ madeFolders = [] }) => madeFolders),
    // Removals come last, so that a renamed file's content is never without a name.
    writes: [...fillings, ...emptied.map((file) => ({ file, before: load(file) }))],
    removedFolders: removed.sort().map((path) => ({ ...files.metadataOf(pathBefore(moves, path) ?? path), path })),
  };
}

/** The folders and large files that the work takes whole. */
export const wholesOf = ({ moves, madeFolders, removedFolders }: Work): string[] => [
  ...moves.flatMap(({ from, to }) => [from, to]),
  ...[...madeFolders, ...removedFolders].map(({ path }) => path),
];

/** What to lock. A folder's own files share one scope, and a file with several names has one that all of them share. */
export const scopesFor = (work: Work): string[] => [
  ...wholesOf(work),
  ...work.writes.map(({ file }) => childOf(dirname(file.path), "*")),
  ...work.writes.flatMap(({ before, splices }) =>
    splices && before && before.stats.nlink > 1 ? resolve(`/:inodes/${before.stats.ino}`) : [],
  ),
];

/** `path` is where the file is at the moment. */
export function isUntouched({ file, before }: Write, path = file.path): boolean {
  const stats = entryStats(path);
  if (!before || stats?.mode !== before.stats.mode) return !before && !stats;
  const { document } = before;
  return document.isSetAside ? hashOfPieces(piecesOf(path)) === document.hash : holds(path, stats, document.raw);
}

/** The name of something that is no longer as it was when the work was planned. */
export function firstTouched({ moves, writes }: Work): string | undefined {
  const move = moves.find(({ from, to }, index) => {
    const [source, occupant] = [from, to].map((path) => pathBefore(moves.slice(0, index), path));
    const isMadeOnTheWay = moves.slice(0, index).some((earlier) => earlier.parents.length > 0);
    return (source && !entryStats(source) && !isMadeOnTheWay) || (occupant && isOccupied(occupant, source ?? from));
  });
  const write = writes.find((one) => {
    const path = pathBefore(moves, one.file.path);
    return path !== undefined && !isUntouched(one, path);
  });
  return move?.to ?? write?.file.name;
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

/** A `StoredChange`, in which a document may stand for its bytes. */
type Storable = Omit<StoredChange, "undo" | "snapshot"> & { undo: object[]; snapshot: Document | undefined };

/** For a file that is too large for a snapshot. */
function surroundingsOf(undo: readonly Splice[], fresh: Buffer): Pick<StoredChange, "surroundings" | "distinct"> {
  const surroundings = undo.map(({ from, to }) => {
    const lead = Math.min(from, SURROUNDING_BYTES);
    return { lead, bytes: fresh.subarray(from - lead, to + SURROUNDING_BYTES) };
  });
  const distinct =
    surroundings.length * fresh.length <= MAX_SEARCHED_BYTES &&
    surroundings.every(({ bytes }) => onlyPlaceOf(bytes, fresh) !== undefined);
  return { surroundings, distinct };
}

export function toStored({ file, before, after, splices, movedFrom }: Write, temp: string, inPlace: boolean): Storable {
  const [old, fresh] = [before?.document, after?.document];
  const undo = splices && invertSplices(old?.raw ?? NO_BYTES, splices);
  const isLarge = fresh !== undefined && fresh.size > MAX_SNAPSHOT_BYTES;
  return {
    path: file.path,
    before: before && { hash: before.document.hash, ...before.metadata },
    after: after && { hash: after.document.hash, mode: after.mode },
    replaced: !splices,
    undo: undo ?? [{ from: 0, to: fresh?.size ?? 0, insert: old ?? NO_BYTES }],
    snapshot: isLarge ? undefined : fresh,
    ...(isLarge && undo && undo.length <= MAX_SURROUNDED && surroundingsOf(undo, fresh.raw)),
    inPlace: inPlace ? { original: old?.raw ?? NO_BYTES, redo: splices ?? [] } : undefined,
    movedFrom: movedFrom?.file.path,
    temp,
  };
}
