import { CallFiles } from "../files/call-files.js";
import type { Context } from "../files/context.js";
import type { Control } from "../files/scan.js";
import { refuse } from "../problem.js";
import { entryName, type HistoryEntry, type HistoryResult, type UndoResult } from "../results.js";
import type { Entry } from "../store/history.js";
import type { StoredChange } from "../store/payload.js";
import { Document } from "../text/document.js";
import { applySplices } from "../text/splice.js";
import { commit } from "../transaction/commit.js";
import { Outcome, rememberAll, reportAll, summarize } from "./outcome.js";
import { bytesAfter } from "./recall.js";
import { entriesInScope, isForeign, ownerMark, workspaceKey } from "./scope.js";
import { Unwinding } from "./unwind.js";

export interface UndoOptions {
  /** How many of the newest entries to take back. */
  step?: number;
  /** One entry, such as `t12`. */
  id?: string;
  preview?: boolean;
  format?: "plain" | "diff";
}

const edits = (context: Context) => entriesInScope(context).filter(({ kind }) => kind === "edit");

const isNamed = (number: number, id: string) => id === entryName(number) || id === String(number);

const findEntry = (entries: readonly Entry[], id: string) =>
  entries.find((entry) => isNamed(entry.id, id)) ?? refuse({ code: "unknown_entry", id });

/** Both sides of a stored change. Of a large file that has changed since, only the changed parts are known. */
function sidesOf(change: StoredChange, files: CallFiles): [before: Document | undefined, after: Document | undefined] {
  const file = files.locate(change.path, true);
  const whole = bytesAfter(change, change.snapshot || !change.after ? undefined : files.open(file));
  const parts = change.surroundings ?? [];
  const after = whole ?? Buffer.concat(parts.map(({ bytes }) => bytes));
  const undone = parts.map(({ lead, bytes }, index) => {
    const { from = 0, to = 0, insert = bytes } = change.undo[index] ?? {};
    return applySplices(bytes, [{ from: lead, to: lead + to - from, insert }]);
  });
  const before = whole ? applySplices(whole, change.undo) : Buffer.concat(undone);
  return [change.before && Document.decode(before), change.after && Document.decode(after)];
}

function outcomesOf(entry: Entry, context: Context): Outcome[] {
  const files = new CallFiles(context, {});
  const { changes } = context.store.history.payload(entry.id);
  const sides = new Map(changes.map((change) => [change.path, sidesOf(change, files)]));
  const movedAway = new Set(changes.map(({ movedFrom }) => movedFrom));
  return changes.flatMap(({ path, movedFrom }) => {
    const [, after] = sides.get(path) ?? [];
    const [before] = (movedFrom || !movedAway.has(path) ? sides.get(movedFrom ?? path) : undefined) ?? [];
    const from = movedFrom === undefined ? undefined : context.roots.refer(movedFrom);
    return before || after ? new Outcome({ file: context.roots.refer(path), before, after, from }) : [];
  });
}

export function historyStatus(context: Context, id: string | undefined): HistoryResult {
  const { roots, settings } = context;
  const describe = (entry: Entry): HistoryEntry => ({
    id: entryName(entry.id),
    tool: entry.tool,
    time: entry.time,
    undone: entry.state === "undone",
    foreign: isForeign(entry, context),
    fileCount: entry.summary.count,
    files:
      id === undefined
        ? entry.summary.files.map(({ path, ...rest }) => ({ file: roots.refer(path).name, ...rest, notes: [] }))
        : reportAll(outcomesOf(entry, context), false, settings.maxChars),
  });
  const entries = id === undefined ? edits(context).slice(0, settings.history) : [findEntry(edits(context), id)];
  return { ok: true, kind: "history", entries: entries.map(describe) };
}

/** Takes back entries as one transaction. A redo takes back a rollback. */
async function takeBack(
  kind: "rollback" | "redo",
  entries: readonly Entry[],
  options: UndoOptions,
  context: Context,
  { signal }: Control,
): Promise<UndoResult> {
  const { store, settings } = context;
  const unwinding = new Unwinding(new CallFiles(context, {}));
  const ids = entries.flatMap((entry) => (kind === "redo" ? entry.subjects.toReversed() : entry.id));
  const vacated: string[] = [];
  for (const entry of entries) {
    const payload = store.history.payload(entry.id);
    unwinding.takeBack((kind === "redo" ? ids : [entry.id]).map(entryName).join(" "), payload);
    vacated.unshift(...payload.folders);
  }
  const { changes, outcomes } = unwinding.finish();
  const { preview = false, format } = options;
  const files = reportAll(outcomes, !preview, preview || format === "diff" ? settings.maxChars : undefined);
  if (!preview) {
    const subjects = entries.flatMap((entry) => [entry.id, ...entry.subjects]);
    const entry = () => ({
      kind,
      workspace: workspaceKey(context),
      owner: ownerMark(context),
      tool: kind,
      subjects,
      summary: summarize(outcomes),
    });
    await commit(store, { changes, entry, keep: settings.history, vacated, signal });
    rememberAll(outcomes, context);
  }
  return { ok: true, kind: "undo", action: kind, preview, ids: ids.map(entryName), files };
}

export function rollback(options: UndoOptions, context: Context, control: Control): Promise<UndoResult> {
  const { id, step = 1 } = options;
  if (id !== undefined && step > 1) refuse({ code: "conflicting_arguments", keys: ["id", "step"] });
  if (step < 1) refuse({ code: "wrong_type", key: "step", expected: "1, 2, 3…" });
  const done = edits(context).filter(({ state }) => state === "done");
  const entries =
    id === undefined ? done.filter((entry) => !isForeign(entry, context)).slice(0, step) : [findEntry(done, id)];
  if (entries.length < step) refuse({ code: "nothing_to_undo", available: entries.length });
  return takeBack("rollback", entries, options, context, control);
}

export function redo(options: UndoOptions, context: Context, control: Control): Promise<UndoResult> {
  const { id } = options;
  const isWanted = (entry: Entry) =>
    id === undefined ? !isForeign(entry, context) : entry.subjects.some((subject) => isNamed(subject, id));
  const entries = entriesInScope(context);
  // Once its edits have expired, nothing could take a redo back.
  const isKept = (subject: number) => entries.some((entry) => entry.id === subject);
  const last = entries.find((entry) => entry.kind === "rollback" && isWanted(entry) && entry.subjects.every(isKept));
  return takeBack("redo", [last ?? refuse({ code: "nothing_to_redo" })], options, context, control);
}

/** Forgets the history, except what another running server may still want to undo. */
export function clearHistory({ preview = false }: UndoOptions, context: Context): UndoResult {
  const entries = entriesInScope(context).filter((entry) => !isForeign(entry, context));
  if (!preview) context.store.history.remove(entries.map(({ id }) => id));
  const ids = entries.filter(({ kind }) => kind === "edit").map(({ id }) => entryName(id));
  return { ok: true, kind: "undo", action: "commit", preview, ids, files: [] };
}
