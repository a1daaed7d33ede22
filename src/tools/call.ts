import type { Control } from "../files/scan.js";
import { isWriting } from "../plan/actions/table.js";
import type { Step } from "../plan/operation.js";
import type { BatchResult } from "../results.js";
import { runBatch } from "../workspace/pipeline.js";
import type { Runtime } from "../workspace/runtime.js";
import { pick, type SavedOperation } from "./operations.js";
import type { Arguments } from "./parameters.js";

export const BATCH_OPTIONS = ["preview", "brief", "format", "strict", "include_content", "include_original"] as const;

/** One call of a tool. It remembers what was tried, for the chip and the wording of a refusal. */
export class Call {
  readonly tool: string;
  readonly runtime: Runtime;
  readonly control: Control;
  /** The unknown keys so far. Absent for a tool that can write, which refuses them. */
  ignored: Set<string> | undefined;
  writes = false;
  brief = false;
  /** The parameter that held a list of operations. */
  listName: string | undefined;
  /** The batch, as far as it has been understood. */
  attempt: { operations: SavedOperation[]; options: Arguments } | undefined;

  constructor(tool: string, runtime: Runtime, control: Control) {
    this.tool = tool;
    this.runtime = runtime;
    this.control = control;
  }

  /** Runs operations as one batch, under the lock if they write. */
  async batch(steps: readonly Step[], values: Arguments, window?: Arguments): Promise<BatchResult> {
    const { tool, runtime, control } = this;
    const options = pick(values, BATCH_OPTIONS);
    const writes = steps.some(isWriting);
    this.writes = writes;
    this.brief = Boolean(options.brief);
    let checkedIn: ReadonlyMap<number, string> | undefined;
    const onRefused = (versions: ReadonlyMap<number, string>) => {
      checkedIn = versions;
    };
    const run = () => runBatch({ ...options, tool, steps, writes, window, onRefused }, runtime, control);
    if (!writes) return run();
    try {
      return await (options.preview ? run() : runtime.writing(run, control.signal));
    } catch (error) {
      const operations = steps.map(({ as, checked_in, ...sent }, index) => ({
        sent,
        marks: { as, checked_in: checked_in ?? checkedIn?.get(index) },
      }));
      this.attempt = { operations, options };
      throw error;
    }
  }
}
