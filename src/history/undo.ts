// The history's commands: status, rollback, redo and commit.
import { CallFiles } from "../files/call-files.js";
import type { Control } from "../files/control.js";
import { observe } from "../files/observe.js";
import { type Change, changesAt } from "../plan/change.js";
import { knownPath, stepsAside } from "../plan/layout.js";
import { refuse } from "../problem.js";
import { entryName, type HistoryEntry, type HistoryResult, type UndoResult } from "../results.js";
import type { JournalEntry } from "../store/history.js";
import { largeDeleted, type StoredChange } from "../store/payload.js";
import { Document } from "../text/document.js";
import { applySplices, NO_BYTES } from "../text/splice.js";
import { bytesAfter } from "./earlier-version.js";
import { Reversal } from "./reversal.js";
import { entriesInScope, type HistoryContext, isForeign } from "./scope.js";
import { Writer } from "./writer.js";

export interface UndoOptions {
  /** How many of the newest entries to take back. */
  step?: number;
  /** One entry, such as `t12`. */
  id?: string;
  preview?: boolean;
  types?: boolean;
  format?: "plain" | "diff";
}

const edits = (context: HistoryContext) => entriesInScope(context).filter(({ kind }) => kind === "edit");

const isNamed = (number: number, id: string) => id === entryName(number) || id === String(number);

const findEntry = (entries: readonly JournalEntry[], id: string) =>
  entries.find((entry) => isNamed(entry.id, id)) ?? refuse({ code: "unknown_entry", id });

/** Both sides of a stored change. Of a large file that has changed since, only the changed parts are known. */
function sidesOf(
  change: StoredChange,
  files: CallFiles,
  { roots }: HistoryContext,
): [before: Document | undefined, after: Document | undefined] {
  const file = files.locate(change.path, true);
  const blank = (side: object | undefined) => side && Document.opaque(NO_BYTES);
  if (files.hides(file) || largeDeleted(change)) return [blank(change.before), blank(change.after)];
  const whole = bytesAfter(change, change.snapshot || !change.after ? undefined : files.open(file));
  const parts = change.surroundings ?? [];
  const after = whole ?? Buffer.concat(parts.map(({ bytes }) => bytes));
  const undone = parts.map(({ lead, bytes }, index) => {
    const { from = 0, to = 0, insert = bytes } = change.undo[index] ?? {};
    return applySplices(bytes, [{ from: lead, to: lead + to - from, insert }]);
  });
  const before = whole ? applySplices(whole, change.undo) : Buffer.concat(undone);
  if ([before, after].some((bytes) => roots.protection.ruleForBytes(file.path, bytes)))
    return [blank(change.before), blank(change.after)];
  return [change.before && Document.of(change.path, before), change.after && Document.of(change.path, after)];
}

function changesOf(entry: JournalEntry, context: HistoryContext): Change[] {
  const files = new CallFiles(context, {});
  const { changes, moves = [] } = context.store.history.payload(entry);
  const { roots } = context;
  const sides = new Map(changes.map((change) => [change.path, sidesOf(change, files, context)]));
  return changesAt([
    ...moves
      .filter((move) => !stepsAside(move))
      .map((move) => ({
        file: roots.refer(move.to),
        from: roots.refer(move.from),
        before: undefined,
        after: undefined,
        move,
      })),
    ...changes.map(({ path, movedFrom }) => ({
      file: { path, name: roots.refer(knownPath(moves, path)).name },
      from: movedFrom === undefined ? undefined : roots.refer(movedFrom),
      before: sides.get(movedFrom ?? path)?.[0],
      after: sides.get(path)?.[1],
    })),
  ]);
}

export function historyStatus(context: HistoryContext, id: string | undefined): HistoryResult {
  const { roots, settings } = context;
  const describe = (entry: JournalEntry): HistoryEntry => ({
    id: entryName(entry.id),
    tool: entry.tool,
    time: entry.time,
    undone: entry.state === "undone",
    foreign: isForeign(entry, context),
    fileCount: entry.summary.count,
    files:
      id === undefined
        ? entry.summary.files.map(({ path, from, ...rest }) => ({
            file: roots.refer(path).name,
            from: from && roots.refer(from).name,
            ...rest,
            notes: [],
          }))
        : changesOf(entry, context).map((change) => change.report(false, settings.maxChars)),
  });
  const all = edits(context);
  const own = all.filter((entry) => !isForeign(entry, context)).slice(0, settings.history);
  const entries =
    id === undefined
      ? all.filter((entry, place) => place < settings.history || own.includes(entry))
      : [findEntry(all, id)];
  return { ok: true, kind: "history", entries: entries.map(describe) };
}

function toRollBack(options: UndoOptions, context: HistoryContext): JournalEntry[] {
  const { id, step = 1 } = options;
  if (id !== undefined && step > 1) refuse({ code: "conflicting_arguments", keys: ["id", "step"] });
  if (step < 1) refuse({ code: "wrong_type", key: "step", expected: "1, 2, 3…" });
  const done = edits(context).filter(({ state }) => state === "done");
  const entries =
    id === undefined ? done.filter((entry) => !isForeign(entry, context)).slice(0, step) : [findEntry(done, id)];
  if (entries.length === 0) refuse({ code: "nothing_to_undo" });
  return entries;
}

function toRedo({ id }: UndoOptions, context: HistoryContext): JournalEntry[] {
  const isWanted = (entry: JournalEntry) =>
    id === undefined ? !isForeign(entry, context) : entry.subjects.some((subject) => isNamed(subject, id));
  const entries = entriesInScope(context);
  // Once its edits have expired, nothing could take a redo back.
  const isKept = (subject: number) => entries.some((entry) => entry.id === subject);
  const last = entries.find((entry) => entry.kind === "rollback" && isWanted(entry) && entry.subjects.every(isKept));
  return [last ?? refuse({ code: "nothing_to_redo" })];
}

/** Takes back entries as one transaction: edits for a rollback, and a rollback for a redo. */
export async function undo(
  kind: "rollback" | "redo",
  options: UndoOptions,
  context: HistoryContext,
  control: Control,
): Promise<UndoResult> {
  const { preview = false, format } = options;
  const diffChars = preview || format === "diff" ? context.settings.maxChars : undefined;
  const writer = new Writer(context, control);
  try {
    for (;;) {
      const entries = kind === "redo" ? toRedo(options, context) : toRollBack(options, context);
      const ids = entries.flatMap((entry) => (kind === "redo" ? entry.subjects.toReversed() : entry.id)).map(entryName);
      const files = new CallFiles(context, control);
      const reversal = new Reversal(files);
      for (const entry of entries) {
        const name = kind === "redo" ? ids.join(" ") : entryName(entry.id);
        reversal.takeBack(name, context.store.history.payload(entry), entry);
      }
      const changes = reversal.finish();
      const reports = changes.filter(({ quiet }) => !quiet).map((change) => change.report(!preview, diffChars));
      let transaction: string | undefined;
      if (!preview) {
        await writer.lock(changes, files);
        if (!writer.verify()) continue;
        transaction = await writer.commit({
          kind,
          tool: kind,
          subjects: entries.flatMap((entry) => [entry.id, ...entry.subjects]),
        });
        observe(changes, context);
      }
      writer.unlock();
      const types = await context.checkTypes(changes, transaction, Boolean(options.types), control);
      return { ok: true, kind: "undo", action: kind, preview, ids, files: reports, ...(types && { types }) };
    }
  } finally {
    writer.unlock();
  }
}

/** Erases the calls that the caller could roll back, with the rollbacks and the chips that hold their text too. */
export function clearHistory({ preview = false }: UndoOptions, context: HistoryContext): UndoResult {
  const all = entriesInScope(context);
  const own = new Set(all.filter((entry) => !isForeign(entry, context)).map(({ id }) => id));
  const entries = all.filter(({ id, subjects }) => own.has(id) || subjects.some((subject) => own.has(subject)));
  if (!preview && entries.length > 0) {
    context.store.chips.remove(entries.flatMap(({ chips = [] }) => chips));
    context.store.history.remove(entries);
  }
  const ids = entries.filter(({ kind }) => kind === "edit").map(({ id }) => entryName(id));
  return { ok: true, kind: "undo", action: "commit", preview, ids, files: [] };
}
