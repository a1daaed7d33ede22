// The story of one call: plan, check, lock, verify, commit, observe, answer.
import { CallFiles } from "../files/call-files.js";
import type { Context } from "../files/context.js";
import type { Writer } from "../history/writer.js";
import type { Step } from "../plan/operation.js";
import { planBatch } from "../plan/planner.js";
import { type Problem, Refusal } from "../problem.js";
import type { BatchResult } from "../results.js";
import { type AnswerOptions, observeAnswer, prepareAnswer } from "./answer.js";
import { departuresFrom, type Previewed, previewedOf } from "./previewed.js";
import type { Runtime } from "./runtime.js";
import { checkSyntax } from "./syntax-check.js";
import type { Turn } from "./turns.js";

export interface BatchOptions extends AnswerOptions {
  /** Refuses edits that add a syntax error. */
  strict?: boolean;
  /** Waits for the type errors that the call adds. */
  types?: boolean;
}

export interface Batch extends BatchOptions {
  readonly tool: string;
  readonly steps: readonly Step[];
  readonly writes: boolean;
  /** Says where its paths start. */
  readonly context: Context;
  /** Those that its text came from. */
  readonly chips: readonly number[];
  readonly window?: Pick<Step, "offset" | "limit">;
  /** What a preview of this batch showed, and so what it must do. */
  readonly previewed?: Previewed;
  /** Keeps a preview for a retry, and gives its chip. */
  savePreview(checkedIn: ReadonlyMap<number, string>, previewed: Previewed): string | undefined;
}

/** A batch that can't be carried out, with the version in which each operation's line numbers were good. */
export class RefusedPlan extends Refusal {
  readonly checkedIn: ReadonlyMap<number, string>;

  constructor(problems: readonly Problem[], checkedIn: ReadonlyMap<number, string>) {
    super(problems);
    this.checkedIn = checkedIn;
  }
}

export async function runBatch(batch: Batch, runtime: Runtime, turn: Turn): Promise<BatchResult> {
  const { settings } = runtime;
  const { tool, steps, writes, chips } = batch;
  const preview = writes && Boolean(batch.preview);
  if (writes && !preview) await runtime.startWriting(turn);
  let writer: Writer | undefined;
  try {
    for (;;) {
      const files = new CallFiles(batch.context, turn);
      files.canMove = writer?.canMove ?? true;
      const room = { bytes: settings.maxChars, brief: batch.brief };
      const plan = await planBatch(steps, files, room, (done) => turn.onProgress?.("plan", done, steps.length));
      const { changes, reads, checkedIn } = plan;

      const strict = settings.strict || Boolean(batch.strict);
      const problems = plan.problems.length > 0 ? plan.problems : await checkSyntax(changes, files, strict);
      if (problems.length > 0 && (writes || reads.length === 0)) throw new RefusedPlan(problems, checkedIn);
      const departures = batch.previewed && !preview ? departuresFrom(batch.previewed, changes) : [];
      if (departures.length > 0) throw new RefusedPlan(departures, checkedIn);
      // The answer is ready before the first rename, so that nothing can fail once the files have changed.
      const answer = await prepareAnswer(plan, batch, files, settings.maxChars);

      let transaction: string | undefined;
      const changesFiles = changes.some(({ status }) => status !== "unchanged");
      const chip =
        preview && changesFiles && !settings.readOnly ? batch.savePreview(checkedIn, previewedOf(changes)) : undefined;
      if (!preview && changesFiles) {
        writer ??= new (await import("../history/writer.js")).Writer(runtime, turn);
        await writer.lock(changes, files);
        if (!writer.verify()) continue;
        transaction = await writer.commit({ kind: "edit", tool, subjects: [], chips });
        if (!transaction) continue;
      }
      writer?.unlock();
      observeAnswer(answer, changes, transaction !== undefined, runtime);
      turn.stopWriting();
      const types = writes ? await runtime.checkTypes(changes, transaction, Boolean(batch.types), turn) : undefined;

      const { reports, shown, unread } = answer;
      const views = shown.map(({ view }) => view);
      return {
        ok: true,
        kind: "batch",
        transaction,
        preview,
        chip,
        files: reports,
        imports: plan.imports,
        views,
        unread,
        skipped: [...files.skipped],
        protected: [...files.withheld],
        missed: plan.missed,
        problems,
        ...(plan.renames && { renames: plan.renames }),
        ...(types && { types }),
      };
    }
  } finally {
    writer?.unlock();
  }
}
