// Everything that a transaction puts on disk before it touches a target.
import { dirname, join } from "node:path";
import type { Control } from "../files/control.js";
import { entryStats } from "../files/disk.js";
import { ancestry } from "../files/paths.js";
import { MEGABYTE } from "../limits.js";
import type { Folder, Move } from "../plan/change.js";
import { pathAfter, pathBefore } from "../plan/layout.js";
import { problemsOf, Refusal } from "../problem.js";
import type { History, JournalEntry } from "../store/history.js";
import { RecordWriter } from "../store/record.js";
import {
  AT_ONCE,
  allFinished,
  flushDescriptor,
  flushFolder,
  isDenied,
  makeFolder,
  missingFolders,
  removeIfPresent,
  restoringName,
  stage,
  stageAsAllowed,
  tryLink,
} from "./staging.js";
import { toStored, type Work, type Write } from "./writes.js";

export interface Staged extends Write {
  readonly temp: string;
  inPlace: boolean;
}

const BYTES_AT_ONCE = 32 * MEGABYTE;

export const blaming = (write: Write) => (error: unknown) => {
  throw new Refusal(problemsOf(error, { file: write.file.name }));
};

export const isHardLinked = ({ before }: Write) => before?.stats.isFile() === true && before.stats.nlink > 1;

/** Starts writing the temp file, unless the file has to keep its inode. */
async function prepare(staged: Staged): Promise<void> {
  const { before, after, movedFrom, splices, temp } = staged;
  const isEdit = splices !== undefined && before?.stats.isFile() === true;
  staged.inPlace ||= isEdit && isHardLinked(staged);
  if (staged.inPlace) return;
  // A copy of its bytes could not rejoin the other links if the transaction failed.
  if (before && isHardLinked(staged)) tryLink(before.path, before.stats, restoringName(temp));
  if (!after) return;
  const isMere = movedFrom?.stats.isFile() && movedFrom.document.hash === after.document.hash;
  if (movedFrom && isMere && tryLink(movedFrom.path, movedFrom.stats, temp)) return;
  try {
    return (isEdit ? stage : stageAsAllowed)(temp, after.document.pieces(), after);
  } catch (error) {
    // The folder is closed to us, or the owner can't be kept.
    if (!isEdit || !isDenied(error)) throw error;
    removeIfPresent(temp);
    staged.inPlace = true;
  }
}

/** A temp file must not be carried off by a move, nor wait for a folder that is made only after the moves. */
export function tempFolderFor(path: string, moves: readonly Move[]): string {
  const staysPut = (folder: string) =>
    pathAfter(moves, folder) === folder && pathBefore(moves, folder) === folder && entryStats(folder);
  return (moves.length > 0 && ancestry(dirname(path)).find(staysPut)) || dirname(path);
}

/** Outermost first. */
export function foldersToMake({ moves, madeFolders, writes }: Work): Folder[] {
  const exists = (path: string) => entryStats(pathBefore(moves, path) ?? "");
  const given = new Map(madeFolders.map((folder) => [folder.path, folder]));
  const needing = [
    ...[...given.keys()].map((path) => join(path, "*")),
    ...writes.flatMap(({ file, before }) => (before ? [] : file.path)),
  ];
  return missingFolders(needing, exists).map((path) => given.get(path) ?? { path });
}

/** Puts the temp files and the record of the old bytes on disk, and gives the record's size. */
export async function stageAll(
  staged: readonly Staged[],
  toMake: readonly Folder[],
  { moves, removedFolders }: Work,
  entry: JournalEntry,
  history: History,
  control: Control,
): Promise<number> {
  const folders = toMake.map(({ path }) => path);
  const early = moves.length > 0 ? [] : toMake;
  const record = new RecordWriter(history.pending.pathOf(entry));
  let flushes: Promise<void>[] = [];
  const start = (flush: Promise<void>) => flushes.push(flush) && flush.catch(() => {});
  try {
    record.lines(entry, { temps: staged.map(({ temp }) => temp), folders: early.map(({ path }) => path) });
    early.forEach(makeFolder);
    const changes: unknown[] = [];
    let unflushed = 0;
    for (const one of staged) {
      if (flushes.length >= AT_ONCE || unflushed > BYTES_AT_ONCE) {
        await allFinished(flushes);
        [flushes, unflushed] = [[], 0];
      }
      start(prepare(one).catch(blaming(one)));
      changes.push(record.detach(toStored(one, one.temp, one.inPlace)));
      unflushed += one.after?.document.size ?? 0;
      control.onProgress?.("write", changes.length, staged.length);
    }
    record.seal({
      changes,
      folders,
      moves,
      vacated: removedFolders.map(({ path }) => path),
      removedFolders: record.detach(removedFolders),
    });
    start(flushDescriptor(record.descriptor));
    start(flushFolder(dirname(record.path)));
    await allFinished(flushes);
    return record.size;
  } finally {
    await Promise.allSettled(flushes);
    record.close();
  }
}
