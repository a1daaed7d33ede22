// Changes users' files, all or none, through errors and crashes. docs/commit.md gives the protocol.
import { unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { writersOf } from "../files/appenders.js";
import type { Control } from "../files/control.js";
import { entryStats } from "../files/disk.js";
import { ancestry } from "../files/paths.js";
import { MEGABYTE } from "../limits.js";
import type { Folder, Move } from "../plan/change.js";
import { pathAfter, pathBefore } from "../plan/layout.js";
import { errorCode, problemsOf, Refusal, refuse } from "../problem.js";
import type { Entry, History, NewEntry } from "../store/history.js";
import { RecordWriter } from "../store/record.js";
import { makeMoves } from "./moves.js";
import { recover } from "./recovery.js";
import {
  AT_ONCE,
  allFinished,
  flushDescriptor,
  flushFolder,
  flushFoldersOf,
  isDenied,
  isHeldOpen,
  makeFolder,
  missingFolders,
  removeIfPresent,
  removeLitter,
  replaceWith,
  restoringName,
  stage,
  stageAsAllowed,
  tryLink,
  writeInPlace,
} from "./staging.js";
import { isUntouched, toStored, type Work, type Write } from "./writes.js";

export interface Transaction extends Work {
  readonly entry: NewEntry;
  /** How many entries its owner keeps. */
  readonly keep: number;
}

interface Staged extends Write {
  readonly temp: string;
  inPlace: boolean;
}

const BYTES_AT_ONCE = 32 * MEGABYTE;

const blaming = (write: Write) => (error: unknown) => {
  throw new Refusal(problemsOf(error, { file: write.file.name }));
};

const isHardLinked = ({ before }: Write) => before?.stats.isFile() === true && before.stats.nlink > 1;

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
    return (isEdit ? stage : stageAsAllowed)(temp, after.document.raw, after);
  } catch (error) {
    // The folder is closed to us, or the owner can't be kept.
    if (!isEdit || !isDenied(error)) throw error;
    removeIfPresent(temp);
    staged.inPlace = true;
  }
}

/** A temp file must not be carried off by a move, nor wait for a folder that is made only after the moves. */
function tempFolderFor(path: string, moves: readonly Move[]): string {
  const staysPut = (folder: string) =>
    pathAfter(moves, folder) === folder && pathBefore(moves, folder) === folder && entryStats(folder);
  return (moves.length > 0 && ancestry(dirname(path)).find(staysPut)) || dirname(path);
}

/** Outermost first. */
function foldersToMake({ moves, madeFolders, writes }: Work): Folder[] {
  const exists = (path: string) => entryStats(pathBefore(moves, path) ?? "");
  const given = new Map(madeFolders.map((folder) => [folder.path, folder]));
  const needing = [
    ...[...given.keys()].map((path) => join(path, "*")),
    ...writes.flatMap(({ file, before }) => (before ? [] : file.path)),
  ];
  return missingFolders(needing, exists).map((path) => given.get(path) ?? { path });
}

/** Puts the temp files and the record of the old bytes on disk, and gives the record's size. */
async function stageAll(
  staged: readonly Staged[],
  toMake: readonly Folder[],
  { moves, removedFolders }: Work,
  entry: Entry,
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
      unflushed += one.after?.document.raw.length ?? 0;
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

async function apply({ file, after, temp, inPlace }: Staged): Promise<void> {
  if (!after) unlinkSync(file.path);
  else if (inPlace) await writeInPlace(file.path, after.document.raw);
  else await replaceWith(temp, file.path);
}

/**
 * Makes every write or none, and returns the entry's id. The caller holds the locks.
 * No target is touched until its new bytes and the record of the old ones are both on disk.
 * The `pinned` files are written in place.
 */
export async function commit(
  history: History,
  transaction: Transaction,
  control: Control,
  pinned: readonly string[] = [],
): Promise<number> {
  const { moves, writes, removedFolders, keep } = transaction;
  const writers = writersOf(writes.flatMap(({ before, splices }) => (splices && before?.path) || []));
  const atRisk = writes.find(({ before }) => writers.get(before?.path ?? "") === "at its place");
  if (atRisk) refuse({ code: "being_written", file: atRisk.file.name });
  const tag = Math.random().toString(36).slice(2, 10);
  const staged = writes.map(
    (write, index): Staged => ({
      ...write,
      temp: join(tempFolderFor(write.file.path, moves), `.deftedit-${tag}-${index}.tmp`),
      inPlace: pinned.includes(write.file.path) || writers.has(write.before?.path ?? ""),
    }),
  );
  const folders = foldersToMake(transaction);
  const entry = history.number(transaction.entry);
  let reached = 0;
  let stuck: string | undefined;
  let size: number;
  try {
    size = await stageAll(staged, folders, transaction, entry, history, control);
    if (control.signal?.aborted) refuse({ code: "cancelled" });
    await makeMoves(moves, history.pending.pathOf(entry));
    if (moves.length > 0) folders.forEach(makeFolder);
    for (const one of staged) {
      try {
        if (!isUntouched(one)) refuse({ code: "changed_meanwhile" });
        reached++;
        await apply(one);
      } catch (error) {
        // A file that is mounted by itself, or held open on Windows, may still be written where it is.
        if ((errorCode(error) === "EBUSY" || isHeldOpen(error)) && one.splices && !one.inPlace) stuck = one.file.path;
        else if (isHeldOpen(error)) refuse({ code: "held_open", file: one.file.name });
        blaming(one)(error);
      }
    }
    await flushFoldersOf([...writes.map(({ file }) => file), ...folders].map(({ path }) => path));
  } catch (error) {
    await recover(history, entry, `refused${reached}`).catch((failure) => {
      history.pending.conclude(entry, `refused${reached}`);
      throw new Refusal([...problemsOf(error), ...problemsOf(failure)]);
    });
    if (stuck) return commit(history, transaction, control, [...pinned, stuck]);
    throw error;
  }
  try {
    removeLitter({
      temps: staged.filter(isHardLinked).map(({ temp }) => temp),
      folders: removedFolders.map(({ path }) => path),
    });
    history.finish(entry);
    history.trim(entry, keep, size);
  } catch {
    // Every file is new and durable, so the call has succeeded. The next one closes the record.
    history.pending.conclude(entry, "done");
  }
  return entry.id;
}
