import { unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { commonFolder } from "../files/paths.js";
import type { Control } from "../files/scan.js";
import { errorCode, problemsOf, Refusal, refuse } from "../problem.js";
import type { NewEntry } from "../store/history.js";
import type { Store } from "../store/store.js";
import { Intent, removeLitter, restoringName } from "./intent.js";
import { recover } from "./recovery.js";
import {
  AT_ONCE,
  allFinished,
  flushFile,
  flushFolder,
  flushFoldersOf,
  isDenied,
  makeFolders,
  missingFolders,
  removeIfPresent,
  replaceWith,
  stage,
  stageAsAllowed,
  tryLink,
  writeInPlace,
} from "./staging.js";
import { isUntouched, toStored, type Write } from "./writes.js";

export interface Transaction {
  readonly writes: readonly Write[];
  readonly entry: Omit<NewEntry, "folder">;
  /** How many entries the workspace keeps. */
  readonly keep: number;
  /** Folders to remove afterwards if they are empty. */
  readonly vacated?: readonly string[];
}

interface Staged {
  readonly change: Write;
  readonly temp: string;
  inPlace: boolean;
}

const blaming = (change: Write) => (error: unknown) => {
  throw new Refusal(problemsOf(error, { file: change.file.name }));
};

const isHardLinked = ({ before }: Write) => before?.stats.isFile() === true && before.stats.nlink > 1;

/** Starts writing a change's temp file, unless the file has to keep its inode. */
async function prepare(staged: Staged): Promise<void> {
  const { change, temp } = staged;
  const { before, after, movedFrom } = change;
  const isEdit = change.splices !== undefined && before?.stats.isFile() === true;
  staged.inPlace ||= isEdit && isHardLinked(change);
  if (staged.inPlace) return;
  // A copy of its bytes could not rejoin the other links if the transaction failed.
  if (before && isHardLinked(change)) tryLink(change.file.path, before.stats, restoringName(temp));
  if (!after) return;
  if (
    movedFrom?.stats.isFile() &&
    movedFrom.document.raw.equals(after.document.raw) &&
    tryLink(movedFrom.file.path, movedFrom.stats, temp)
  )
    return;
  try {
    return (isEdit ? stage : stageAsAllowed)(temp, after.document.raw, after.mode, after.owner);
  } catch (error) {
    // The folder is closed to us, or the owner can't be kept.
    if (!isEdit || !isDenied(error)) throw error;
    removeIfPresent(temp);
    staged.inPlace = true;
  }
}

async function apply({ change, temp, inPlace }: Staged): Promise<void> {
  const { file, after } = change;
  if (!after) unlinkSync(file.path);
  else if (inPlace) await writeInPlace(file.path, after.document.raw);
  else await replaceWith(temp, file.path);
}

/**
 * Makes every change or none, and returns the entry's id. The caller holds the lock and has recovered.
 * No target is touched until its new bytes and the record of the old ones are both on disk.
 * The `pinned` changes are written in place.
 */
export async function commit(
  store: Store,
  transaction: Transaction,
  control: Control,
  pinned: readonly Write[] = [],
): Promise<number> {
  const { history } = store;
  const { vacated = [] } = transaction;
  const intent = new Intent(store.folder);
  const tag = Math.random().toString(36).slice(2, 10);
  const staged: Staged[] = transaction.writes.map((change, index) => ({
    change,
    temp: join(dirname(change.file.path), `.deftedit-${tag}-${index}.tmp`),
    inPlace: pinned.includes(change),
  }));
  const paths = staged.map(({ change }) => change.file.path);
  const folders = missingFolders(staged.filter(({ change }) => !change.before).map(({ change }) => change.file.path));
  let flushes: Promise<void>[] = [];
  const start = (flush: Promise<void>) => {
    flush.catch(() => {});
    flushes.push(flush);
  };
  let reached = 0;
  let mountPoint: Write | undefined;
  let entry: ReturnType<typeof history.begin>;
  try {
    intent.declare({ temps: staged.map(({ temp }) => temp), folders });
    makeFolders(folders);
    for (const [index, one] of staged.entries()) {
      start(prepare(one).catch(blaming(one.change)));
      if (flushes.length === AT_ONCE) {
        await allFinished(flushes);
        flushes = [];
      }
      control.onProgress?.("write", index + 1, staged.length);
    }
    const changes = staged.map(({ change, temp, inPlace }) => toStored(change, temp, inPlace));
    entry = history.begin({ ...transaction.entry, folder: commonFolder(paths) }, { changes, folders, vacated });
    start(flushFile(history.logPath));
    // One rename is whole by itself. Anything more needs readers to find the intent after a power cut.
    if (staged.length > 1 || staged[0]?.inPlace) start(flushFolder(store.folder));
    await allFinished(flushes);
    if (control.signal?.aborted) refuse({ code: "cancelled" });
    for (const one of staged) {
      try {
        if (!isUntouched(one.change)) refuse({ code: "changed_meanwhile" });
        reached++;
        await apply(one);
      } catch (error) {
        // A file that is mounted by itself, as in a container, can be written but not replaced.
        if (errorCode(error) === "EBUSY" && one.change.splices && !one.inPlace) mountPoint = one.change;
        blaming(one.change)(error);
      }
    }
    await flushFoldersOf([...paths, ...folders]);
  } catch (error) {
    await Promise.allSettled(flushes);
    const verdict = { ok: false, reached } as const;
    await recover(store, verdict).catch((failure) => {
      intent.conclude(verdict);
      throw new Refusal([...problemsOf(error), ...problemsOf(failure)]);
    });
    if (mountPoint) return commit(store, transaction, control, [...pinned, mountPoint]);
    throw error;
  }
  try {
    removeLitter({
      temps: staged.filter(({ change }) => isHardLinked(change)).map(({ temp }) => temp),
      folders: vacated,
    });
    history.finish(entry, transaction.keep);
    intent.withdraw();
  } catch {
    // Every file is new and durable, so the call has succeeded. The next one finishes the record.
    intent.conclude({ ok: true });
  }
  return entry.id;
}
