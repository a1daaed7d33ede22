// Finishes or reverses a transaction that failed or was cut short.
import { unlinkSync } from "node:fs";
import { entryStats } from "../files/disk.js";
import type { Move } from "../plan/change.js";
import { pathBefore } from "../plan/layout.js";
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
  /** Where the old content of some of those is now. */
  readonly copies: readonly string[];
  /** What the transaction did to the others can still be rolled back. */
  readonly isInHistory: boolean;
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

/**
 * Saves the old content that can't go back, since someone has changed its path. What had moved away or may be torn goes
 * beside that path. The other changes stay in the history, where a rollback merges them as it would any.
 */
async function saveDisplaced(
  findings: readonly Finding[],
  moves: readonly Move[],
  entry: JournalEntry,
  history: History,
) {
  const arrivals = new Map(findings.map((finding) => [finding.change.movedFrom, finding]));
  const now = (path: string) => pathBefore(moves, path) ?? path;
  const haveRemovalsBegun = findings.every(({ change, reached }) => reached || !change.after);
  const copies: string[] = [];
  const kept: StoredChange[] = [];
  for (const { change } of findings.filter(({ state, reached }) => state === "other" && reached)) {
    const { path, before, after, inPlace } = change;
    const arrival = arrivals.get(path);
    if (inPlace || (arrival && (after || arrival.reached))) {
      const copy = `${path}.before-t${entry.id}`;
      if (!entryStats(copy))
        await replaceWith(await stageOld(change, [inPlace?.original ?? wholeBefore(change)]), copy);
      copies.push(now(copy));
    } else if (before && !arrival && (after || haveRemovalsBegun))
      kept.push({ ...change, path: now(path), movedFrom: undefined });
  }
  if (kept.length > 0) await flushFoldersOf([history.keepPart(entry, kept)]);
  return { copies, isInHistory: kept.length > 0 };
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
  const toUndo = finished ? [] : findings;
  const saved = await saveDisplaced(toUndo, moves, entry, history);
  for (const finding of toUndo.toReversed())
    if (finding.state === "new" || finding.state === "torn") await restore(finding);
  await flushFoldersOf([...changes.map(({ path }) => path), ...folders]);
  if (!finished && hasMoved && moves.length > 0) removeLitter({ temps: [], folders });
  const stuck = finished ? [] : await moveBack(moves, record);
  // Temp files tell which writes were never made, so the record must stop asking before they go.
  if (!finished) unseal(record);
  removeLitter({ temps: changes.map(({ temp }) => temp), folders: finished ? vacated : (litter?.folders ?? []) });
  if (finished) history.finish(entry);
  else pending.remove(entry);
  const untouched = findings.filter(({ state }) => state === "other").map(({ change }) => change.path);
  return { id: entry.id, outcome: finished ? "finished" : "restored", untouched: [...untouched, ...stuck], ...saved };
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
