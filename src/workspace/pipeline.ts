import { CallFiles } from "../files/call-files.js";
import type { Context } from "../files/context.js";
import type { Control } from "../files/scan.js";
import { type Outcome, rememberAll, reportAll, summarize } from "../history/outcome.js";
import { ownerMark, workspaceKey } from "../history/scope.js";
import type { Step } from "../plan/operation.js";
import { planBatch } from "../plan/planner.js";
import { type Read, windowOf } from "../plan/reads.js";
import { Refusal } from "../problem.js";
import { type Paged, paginate } from "../render/paging.js";
import { type BatchResult, entryName, type FileReport } from "../results.js";
import { toChange, toOutcomes } from "./effects.js";
import { checkSyntax, neededTolerance, syntaxProblems } from "./syntax-check.js";

export interface BatchOptions {
  /** Reports the diff and writes nothing. */
  preview?: boolean;
  /** Reads give their headers alone; edits give only what needs attention. */
  brief?: boolean;
  format?: "plain" | "diff";
  /** Refuses edits that add a syntax error. */
  strict?: boolean;
  include_content?: boolean;
  include_original?: boolean;
}

export interface Batch extends BatchOptions {
  readonly tool: string;
  readonly steps: readonly Step[];
  readonly writes: boolean;
  /** The lines of an edited file that `include_content` shows. */
  readonly window?: Pick<Step, "offset" | "limit">;
  /** Told, for a failed batch, in which version each operation's line numbers were good. */
  onRefused?(checkedIn: ReadonlyMap<number, string>): void;
}

const SYNTAX_MILLISECONDS = 5000;
const REPORT_CHARS = 70;

function contentReads(outcomes: readonly Outcome[], { include_content, include_original, window }: Batch): Read[] {
  if (!include_content && !include_original) return [];
  return outcomes.flatMap(({ facts: { file, before, after }, hunks }) => {
    const [first, last] = [hunks[0], hunks.at(-1)];
    const reads: Read[] = [];
    if (include_original && before && !before.format.binary) {
      reads.push({
        file,
        document: before,
        range: undefined,
        original: true,
        focus: first && last && { start: first.start, end: last.start + last.removed - 1 },
      });
    }
    if (include_content && after && !after.format.binary) {
      const range = window && windowOf(undefined, window, after.text.lineCount);
      reads.push({
        file,
        document: after,
        range,
        focus: first && last && { start: first.newStart, end: last.newStart + last.added - 1 },
      });
    }
    return reads;
  });
}

const charsOf = (reports: readonly FileReport[]) =>
  reports.reduce((sum, { file, diff = "" }) => sum + file.length + diff.length + REPORT_CHARS, 0);

/** Plans a batch, commits it unless it is a preview, and reports. The caller holds the lock if it writes. */
export async function runBatch(batch: Batch, context: Context, control: Control): Promise<BatchResult> {
  const { settings, versions } = context;
  const { steps, writes, preview = false } = batch;
  const strict = settings.strict || Boolean(batch.strict);
  const files = new CallFiles(context, control);
  const plan = await planBatch(steps, files, (done) => control.onProgress?.("plan", done, steps.length));
  const outcomes = toOutcomes(plan.files);
  const mustBeValid = (outcome: Outcome) => strict || neededTolerance(outcome);
  let { problems } = plan;
  if (writes && problems.length === 0) {
    await checkSyntax(outcomes.filter(mustBeValid), files, Infinity);
    problems = syntaxProblems(outcomes, strict);
  }
  if (problems.length > 0 && (writes || plan.reads.length === 0)) {
    batch.onRefused?.(plan.checkedIn);
    throw new Refusal(problems);
  }

  const changes = plan.files.flatMap((planned) => toChange(planned, files));
  const checkTheRest = () =>
    checkSyntax(
      outcomes.filter((outcome) => !mustBeValid(outcome)),
      files,
      performance.now() + SYNTAX_MILLISECONDS,
    );
  const { maxChars } = settings;
  const reads = [...plan.reads, ...contentReads(outcomes, batch)];
  let reports: FileReport[] = [];
  let paged: Paged = { shown: [], unread: [] };
  // The whole answer is ready before the first rename, so nothing can fail once the files have changed.
  const prepareAnswer = async () => {
    await checkTheRest();
    reports = reportAll(outcomes, !preview, preview || batch.format === "diff" ? maxChars : undefined);
    const reserved = Math.min(maxChars / 2, charsOf(reports) + problems.length * 400);
    paged = await paginate(reads, maxChars === Infinity ? maxChars : maxChars - reserved, {
      files,
      maxChars,
      brief: Boolean(batch.brief) && !writes,
    });
  };
  let transaction: string | undefined;
  if (preview || changes.length === 0) await prepareAnswer();
  else {
    const { commit } = await import("../transaction/commit.js");
    const id = await commit(context.store, {
      changes,
      entry: () => ({
        kind: "edit",
        workspace: workspaceKey(context),
        owner: ownerMark(context),
        tool: batch.tool,
        subjects: [],
        summary: summarize(outcomes),
      }),
      keep: settings.history,
      meanwhile: prepareAnswer,
      chores: settings.isServer ? context.chores : undefined,
      onProgress: (done) => control.onProgress?.("write", done, changes.length),
      signal: control.signal,
    });
    transaction = entryName(id);
  }

  const results = new Set(outcomes.flatMap(({ facts, status }) => (status === "unchanged" ? [] : (facts.after ?? []))));
  const noteShown = (afterEdit: boolean) => {
    for (const { read, view } of paged.shown) {
      if (view.kind !== "text" || "folder" in read || read.original || results.has(read.document) !== afterEdit)
        continue;
      const { path } = read.file;
      if (view.outline) versions.shown(path, read.document, read.range ?? { start: 1, end: view.total });
      if (view.lines.length > 0 || view.total === 0) versions.read(path, read.document, view);
      else versions.shown(path, read.document);
      // A file that was read is likely to be edited next, which then finds its parser loaded and its tree built.
      if (!writes && settings.isServer && !settings.readOnly) {
        context.chores.hint(read.file.path, async () =>
          (await context.syntax()).warm(read.file.path, read.document.text),
        );
      }
    }
  };
  noteShown(false);
  if (transaction) {
    rememberAll(outcomes, context);
    noteShown(true);
  }
  const views = paged.shown.map(({ view }) => view);
  return {
    ok: true,
    kind: "batch",
    transaction,
    preview: preview && writes,
    files: reports,
    views,
    unread: paged.unread,
    problems,
  };
}
