// Finishes or reverses a transaction that failed or was cut short.
import { unlinkSync } from "node:fs";
import { entryStats } from "../files/disk.js";
import { causeOf, problemsOf, Refusal } from "../problem.js";
import type { History, JournalEntry, State } from "../store/history.js";
import { largeDeleted, type StoredChange, wholeBefore } from "../store/payload.js";
import { unseal } from "../store/record.js";
import { hashOf } from "../text/hash.js";
import { applySplices, NO_BYTES } from "../text/splice.js";
import { currentBytes, examine, type Finding } from "./findings.js";
import { areMade, moveBack } from "./moves.js";
import {
  flushFoldersOf,
  makeFolders,
  missingFolders,
  removeIfPresent,
  removeLitter,
  replaceWith,
  restoringName,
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
async function stageOld(
  { path, before, temp }: StoredChange,
  pieces: Iterable<Buffer>,
  mode = before?.mode,
): Promise<string> {
  const name = restoringName(temp);
  // The transaction kept the file itself under this name, because it has other hard links.
  if ((entryStats(name)?.nlink ?? 0) > 1) return name;
  makeFolders(missingFolders([path]));
  removeIfPresent(name);
  await stageAsAllowed(name, pieces, { ...before, mode });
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
  const old = largeDeleted(change)?.pieces() ?? [applySplices(bytes, undo)];
  const name = await stageOld(change, old, replaced ? undefined : entryStats(path)?.mode);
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
      await replaceWith(await stageOld(change, [inPlace?.original ?? wholeBefore(change)]), copy);
  }
}

/** A file that is neither old nor new was renamed into place before someone changed it, if its temp file is gone. */
const hasLanded = ({ change, state, reached }: Finding) =>
  state === "new" || (state === "other" && reached && change.after !== undefined && !change.inPlace);

async function settle(history: History, entry: JournalEntry, told: State): Promise<Recovery | undefined> {
  const { pending } = history;
  const { litter, payload } = pending.read(entry);
  if (!payload) {
    if (litter) removeLitter(litter);
    pending.remove(entry);
    return undefined;
  }
  const { changes, folders, vacated, moves = [] } = payload;
  const record = pending.pathOf(entry);
  const refusedAfter = told.startsWith("refused") ? Number(told.slice("refused".length)) : undefined;
  const hasMoved = areMade(moves, record);
  const findings = hasMoved ? examine(changes, refusedAfter) : [];
  const finished = told === "pending" ? hasMoved && findings.every(hasLanded) : told === "done";
  if (!finished) {
    await saveDisplaced(findings, entry.id);
    for (const finding of findings.toReversed())
      if (finding.state === "new" || finding.state === "torn") await restore(finding);
  }
  await flushFoldersOf([...changes.map(({ path }) => path), ...folders]);
  if (!finished && hasMoved && moves.length > 0) removeLitter({ temps: [], folders });
  const stuck = finished ? [] : await moveBack(moves, record);
  // Temp files tell which writes were never made, so the record must stop asking before they go.
  if (!finished) unseal(record);
  removeLitter({ temps: changes.map(({ temp }) => temp), folders: finished ? vacated : (litter?.folders ?? []) });
  if (finished) history.finish(entry);
  else pending.remove(entry);
  const untouched = findings.filter(({ state }) => state === "other").map(({ change }) => change.path);
  return { id: entry.id, outcome: finished ? "finished" : "restored", untouched: [...untouched, ...stuck] };
}

/**
 * Makes true what the transaction's caller was told. If that was nothing, it finishes it if every file is new, and
 * otherwise restores the old. The caller holds the locks. It can be interrupted and run again.
 */
export async function recover(
  history: History,
  entry: JournalEntry,
  told = entry.state,
): Promise<Recovery | undefined> {
  try {
    return entryStats(history.pending.pathOf(entry)) ? await settle(history, entry, told) : undefined;
  } catch (error) {
    // The store's own refusal says what to do, but not that files may be halfway.
    const problems = error instanceof Refusal ? problemsOf(error) : [];
    throw new Refusal([...problems, { code: "recovery_failed", cause: causeOf(error) }]);
  }
}
