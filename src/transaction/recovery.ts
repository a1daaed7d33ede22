import { unlinkSync } from "node:fs";
import { entryStats } from "../files/disk.js";
import { causeOf, problemsOf, Refusal } from "../problem.js";
import type { Entry } from "../store/history.js";
import { type StoredChange, wholeBefore } from "../store/payload.js";
import type { Store } from "../store/store.js";
import { hashOf } from "../text/hash.js";
import { applySplices, NO_BYTES } from "../text/splice.js";
import { currentBytes, examine, type Finding } from "./findings.js";
import { Intent, removeLitter, restoringName, type Verdict } from "./intent.js";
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

/** Writes a change's old content beside its path, and returns that name. */
async function stageOld({ path, before, temp }: StoredChange, bytes: Buffer, mode = before?.mode): Promise<string> {
  const name = restoringName(temp);
  // The transaction kept the file itself under this name, because it has other hard links.
  if ((entryStats(name)?.nlink ?? 0) > 1) return name;
  makeFolders(missingFolders([path]));
  removeIfPresent(name);
  await stageAsAllowed(name, bytes, mode, before?.owner);
  return name;
}

/** The bytes that the transaction left at a path. Undefined if someone has changed them during the recovery. */
function bytesAsLeft({ path, after }: StoredChange): Buffer | undefined {
  const bytes = currentBytes(path);
  return bytes !== "unreadable" && (bytes && hashOf(bytes)) === after?.hash ? (bytes ?? NO_BYTES) : undefined;
}

async function restore({ change, state }: Finding): Promise<void> {
  const { path, before, replaced, undo, inPlace } = change;
  if (inPlace) return state === "torn" || bytesAsLeft(change) ? writeInPlace(path, inPlace.original) : undefined;
  const bytes = bytesAsLeft(change);
  if (!bytes) return;
  if (!before) return unlinkSync(path);
  const name = await stageOld(change, applySplices(bytes, undo), replaced ? undefined : entryStats(path)?.mode);
  if (bytesAsLeft(change)) await replaceWith(name, path);
}

/** Saves old content that can't go back to its path and would exist nowhere else: it had moved away, or may be torn. */
async function saveDisplaced(findings: readonly Finding[], id: number): Promise<void> {
  const arrivals = new Map(findings.map((finding) => [finding.change.movedFrom, finding]));
  for (const { change, state, reached } of findings) {
    const { path, after, inPlace } = change;
    const arrival = arrivals.get(path);
    const isDisplaced = inPlace || (arrival && (after || arrival.reached));
    const copy = `${path}.before-t${id}`;
    if (state === "other" && reached && isDisplaced && !entryStats(copy))
      await replaceWith(await stageOld(change, inPlace?.original ?? wholeBefore(change)), copy);
  }
}

/** A file that is neither old nor new was renamed into place before someone changed it, if its temp file is gone. */
const hasLanded = ({ change, state, reached }: Finding) =>
  state === "new" || (state === "other" && reached && change.after !== undefined && !change.inPlace);

async function settle(store: Store, entry: Entry, isDeclared: boolean, verdict?: Verdict): Promise<Recovery> {
  const { history } = store;
  const { changes, folders, vacated } = history.payload(entry.id);
  const findings = examine(changes, verdict);
  // The intent is withdrawn last. Without it, a power cut lost only the mark on a call that had been answered.
  const wasAnswered = !isDeclared && findings.every(({ reached }) => reached) && findings.some(hasLanded);
  const finished = verdict?.ok ?? (wasAnswered || findings.every(hasLanded));
  const temps = changes.map(({ temp }) => temp);
  if (finished) removeLitter({ temps, folders: vacated });
  else {
    await saveDisplaced(findings, entry.id);
    for (const finding of findings.toReversed())
      if (finding.state === "new" || finding.state === "torn") await restore(finding);
  }
  await flushFoldersOf([...changes.map(({ path }) => path), ...folders]);
  if (finished) history.finish(entry);
  else {
    // Temp files tell which changes were never made, so they outlive the record.
    history.remove([entry.id]);
    removeLitter({ temps, folders });
  }
  const untouched = findings.filter(({ state }) => state === "other").map(({ change }) => change.path);
  return { id: entry.id, outcome: finished ? "finished" : "restored", untouched };
}

/**
 * Settles a transaction that was cut short, as its verdict says. Without one, it finishes it if every file is new,
 * and otherwise restores the old. The caller holds the lock. It can be interrupted and run again.
 */
export async function recover(store: Store, verdict?: Verdict): Promise<Recovery | undefined> {
  const intent = new Intent(store.folder);
  try {
    const entry = store.history.pending();
    const declared = intent.read();
    const recovery = entry && (await settle(store, entry, declared !== undefined, verdict ?? declared?.verdict));
    if (declared?.litter) removeLitter(declared.litter);
    if (declared) intent.withdraw();
    return recovery;
  } catch (error) {
    if (!(error instanceof Refusal)) throw new Refusal([{ code: "recovery_failed", cause: causeOf(error) }]);
    // The store's own refusal says what to do, but not that files may be halfway.
    const unsettled = intent.exists ? [{ code: "recovery_failed", cause: error.message } as const] : [];
    throw new Refusal([...problemsOf(error), ...unsettled]);
  }
}
