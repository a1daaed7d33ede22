import { isWriting } from "../plan/actions/table.js";
import type { Step } from "../plan/operation.js";
import type { BatchResult } from "../results.js";
import { RefusedPlan, runBatch } from "../workspace/pipeline.js";
import type { Runtime } from "../workspace/runtime.js";
import type { Turn } from "../workspace/turns.js";
import { pick, type SavedOperation } from "./operations.js";
import type { Arguments } from "./parameters.js";

export const BATCH_OPTIONS = [
  "preview",
  "brief",
  "format",
  "strict",
  "types",
  "include_content",
  "include_original",
] as const;

/** One call of a tool. It remembers what was tried, for the chip and the wording of a refusal. */
export class Call {
  readonly tool: string;
  readonly runtime: Runtime;
  readonly turn: Turn;
  /** The unknown keys so far. Absent for a tool that can write, which refuses them. */
  ignored: Set<string> | undefined;
  writes = false;
  brief = false;
  /** The parameter that held a list of operations. */
  listName: string | undefined;
  /** The batch, as far as it has been understood. */
  attempt: { operations: SavedOperation[]; options: Arguments } | undefined;

  constructor(tool: string, runtime: Runtime, turn: Turn) {
    this.tool = tool;
    this.runtime = runtime;
    this.turn = turn;
  }

  /** Runs operations as one batch. */
  async batch(steps: readonly Step[], values: Arguments, window?: Arguments): Promise<BatchResult> {
    const { tool, runtime, turn } = this;
    const options = pick(values, BATCH_OPTIONS);
    const writes = steps.some(isWriting);
    this.writes = writes;
    this.brief = Boolean(options.brief);
    try {
      return await runBatch({ ...options, tool, steps, writes, window }, runtime, turn);
    } catch (error) {
      if (!writes) throw error;
      const checkedIn = error instanceof RefusedPlan ? error.checkedIn : undefined;
      const operations = steps.map(({ as, checked_in, ...sent }, index) => ({
        sent,
        marks: { as, checked_in: checked_in ?? checkedIn?.get(index) },
      }));
      this.attempt = { operations, options };
      throw error;
    }
  }
}
