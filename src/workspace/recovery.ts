import { unlinkSync } from "node:fs";
import { causeOf, Refusal, refuse } from "../problem.js";
import type { StoredChange } from "../store/payload.js";
import type { Store } from "../store/store.js";
import { hashOf } from "../text/hash.js";
import { applySplices, NO_BYTES } from "../text/splice.js";
import { entryStats, readEntry } from "./disk.js";
import { Intent, removeLitter, restoringName } from "./intent.js";
import {
  flushFoldersOf,
  makeFolders,
  missingFolders,
  removeIfPresent,
  replaceWith,
  stageAsAllowed,
  writeInPlace,
} from "./staging.js";

export interface Recovery {
  readonly id: number;
  readonly outcome: "finished" | "restored";
  /** Files that someone changed since, which were left as they are. */
  readonly untouched: readonly string[];
}

type State = "old" | "new" | "torn" | "other";

function currentBytes(path: string): Buffer | undefined | "unreadable" {
  const stats = entryStats(path);
  try {
    return stats && readEntry(path, stats);
  } catch (error) {
    if (error instanceof Refusal) return "unreadable";
    throw error;
  }
}

/** Whether an interrupted write in place explains these bytes: each is the old or the new byte of its position. */
function isTorn(bytes: Buffer, old: Buffer, fresh: Buffer): boolean {
  const lengthFits =
    bytes.length >= Math.min(old.length, fresh.length) && bytes.length <= Math.max(old.length, fresh.length);
  return lengthFits && bytes.every((byte, at) => byte === old[at] || byte === fresh[at]);
}

function stateOf({ path, before, after, inPlace }: StoredChange): State {
  const bytes = currentBytes(path);
  if (bytes === "unreadable") return "other";
  const hash = bytes && hashOf(bytes);
  if (hash === before?.hash) return "old";
  if (hash === after?.hash) return "new";
  return bytes && inPlace && isTorn(bytes, inPlace.original, applySplices(inPlace.original, inPlace.redo))
    ? "torn"
    : "other";
}

async function restore({ path, before, undo, inPlace, temp }: StoredChange): Promise<void> {
  if (!before) return unlinkSync(path);
  if (inPlace) return writeInPlace(path, inPlace.original);
  const stats = entryStats(path);
  const old = applySplices(stats ? readEntry(path, stats) : NO_BYTES, undo);
  const name = restoringName(temp);
  makeFolders(missingFolders([path]));
  removeIfPresent(name);
  await stageAsAllowed(name, old, before.mode, before.owner);
  await replaceWith(name, path);
}

async function settle(store: Store, abandon: boolean): Promise<Recovery | undefined> {
  const { history } = store;
  const entry = history.pending();
  if (!entry) return undefined;
  const { changes, folders } = history.payload(entry.id);
  const states = changes.map(stateOf);
  // A file that is neither old nor new was renamed into place before someone changed it, if its temp file is gone.
  const landed = ({ after, inPlace, temp }: StoredChange, state: State | undefined) =>
    state === "new" || (state === "other" && after !== undefined && !inPlace && !entryStats(temp));
  const finished = !abandon && changes.every((change, index) => landed(change, states[index]));
  if (!finished) {
    for (const [index, change] of [...changes.entries()].reverse()) {
      if (states[index] === "new" || states[index] === "torn") await restore(change);
    }
  }
  await flushFoldersOf([...changes.map(({ path }) => path), ...folders]);
  if (finished) history.finish(entry);
  else history.remove([entry.id]);
  removeLitter({ temps: changes.map(({ temp }) => temp), folders: finished ? [] : folders });
  const untouched = changes.filter((_, index) => states[index] === "other").map(({ path }) => path);
  return { id: entry.id, outcome: finished ? "finished" : "restored", untouched };
}

/**
 * Settles a transaction that was cut short: finishes it if every file is new, and otherwise restores the old.
 * With `abandon`, it restores in any case. The caller holds the lock. It can be interrupted and run again.
 */
export async function recover(store: Store, abandon = false): Promise<Recovery | undefined> {
  try {
    const recovery = await settle(store, abandon);
    new Intent(store.folder).sweep();
    return recovery;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return refuse({ code: "recovery_failed", cause: causeOf(error) });
  }
}
