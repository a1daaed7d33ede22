// Changes users' files, all or none, through errors and crashes. docs/commit.md gives the protocol.
import { writersOf } from "../files/appenders.js";
import type { Control } from "../files/control.js";
import { childOf } from "../files/paths.js";
import { errorCode, problemsOf, Refusal, refuse } from "../problem.js";
import type { History, NewEntry } from "../store/history.js";
import { makeMoves } from "./moves.js";
import { blaming, foldersToMake, isHardLinked, type Staged, stageAll, tempFolderFor } from "./prepare.js";
import { recover } from "./recovery.js";
import {
  allFinished,
  flushFoldersOf,
  isHeldOpen,
  makeFolder,
  removeFile,
  removeLitter,
  replaceWith,
  writeInPlace,
} from "./staging.js";
import { isUntouched, type Work } from "./writes.js";

export interface Transaction extends Work {
  readonly entry: NewEntry;
  /** How many entries its owner keeps. */
  readonly keep: number;
}

const LANES = 4;

async function apply({ file, after, temp, inPlace }: Staged): Promise<void> {
  if (!after) await removeFile(file.path);
  else if (inPlace) await writeInPlace(file.path, after.document.raw);
  else await replaceWith(temp, file.path);
}

/**
 * Starts the work in order, and starts no more after a failure. Giving up a file's old blocks can wait on the disk, so
 * a few go at once: no more than Node has threads, or a write would queue up after its file was compared.
 */
async function inLanes<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
  let next = 0;
  const lane = async () => {
    try {
      while (next < items.length) await work(items[next++] as Item);
    } finally {
      next = items.length;
    }
  };
  await allFinished(items.slice(0, LANES).map(lane));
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
      temp: childOf(tempFolderFor(write.file.path, moves), `.deftedit-${tag}-${index}.tmp`),
      inPlace: pinned.includes(write.file.path) || writers.has(write.before?.path ?? ""),
    }),
  );
  const folders = foldersToMake(transaction);
  const entry = history.number(transaction.entry);
  let reached = 0;
  const stuck: string[] = [];
  let size: number;
  try {
    size = await stageAll(staged, folders, transaction, entry, history, control);
    if (control.signal?.aborted) refuse({ code: "cancelled" });
    await makeMoves(moves, history.pending.pathOf(entry));
    if (moves.length > 0) folders.forEach(makeFolder);
    const write = (one: Staged) => {
      if (!isUntouched(one)) refuse({ code: "changed_meanwhile", file: one.file.name });
      reached++;
      return apply(one).catch((error) => {
        // A file that is mounted by itself, or held open on Windows, may still be written where it is.
        if ((errorCode(error) === "EBUSY" || isHeldOpen(error)) && one.splices && !one.inPlace)
          stuck.push(one.file.path);
        else if (isHeldOpen(error)) refuse({ code: "held_open", file: one.file.name });
        blaming(one)(error);
      });
    };
    for (const isRemoval of [false, true])
      await inLanes(
        staged.filter(({ after }) => !after === isRemoval),
        write,
      );
    await flushFoldersOf([...writes.map(({ file }) => file), ...folders].map(({ path }) => path));
  } catch (error) {
    await recover(history, entry, `refused${reached}`).catch((failure) => {
      history.pending.conclude(entry, `refused${reached}`);
      throw new Refusal([...problemsOf(error), ...problemsOf(failure)]);
    });
    if (stuck.length > 0) return commit(history, transaction, control, [...pinned, ...stuck]);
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
