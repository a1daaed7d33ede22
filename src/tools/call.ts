import type { Context } from "../files/context.js";
import { discardChip, openChip } from "../history/chips.js";
import { isWriting } from "../plan/actions/table.js";
import type { Step } from "../plan/operation.js";
import type { BatchResult } from "../results.js";
import type { ChipBody, ChipSummary } from "../store/chips.js";
import { RefusedPlan, runBatch } from "../workspace/pipeline.js";
import type { Previewed } from "../workspace/previewed.js";
import type { Runtime } from "../workspace/runtime.js";
import type { Turn } from "../workspace/turns.js";
import { pick, type SavedOperation } from "./operations.js";
import type { Arguments } from "./parameters.js";
import { keepChip } from "./rescue.js";

export const BATCH_OPTIONS = [
  "preview",
  "brief",
  "format",
  "strict",
  "types",
  "include_content",
  "include_original",
] as const;

/** A batch as a chip keeps it. */
export interface Attempt {
  readonly operations: SavedOperation[];
  readonly options: Arguments;
  readonly isPatch?: boolean;
  /** What it did, if it was a preview that went well. */
  readonly previewed?: Previewed;
}

const toSave = (steps: readonly Step[], checkedIn?: ReadonlyMap<number, string>): SavedOperation[] =>
  steps.map(({ as, checked_in, ...sent }, index) => ({
    sent,
    marks: { as, checked_in: checked_in ?? checkedIn?.get(index) },
  }));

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
  attempt: Attempt | undefined;
  isPatch: true | undefined;
  /** The preview that this call applies. */
  previewed: Previewed | undefined;
  /** The chips that this call's text came from. */
  chips: readonly number[] = [];
  #previewChip: ChipSummary | undefined;
  #ofChip: Context | undefined;

  constructor(tool: string, runtime: Runtime, turn: Turn) {
    this.tool = tool;
    this.runtime = runtime;
    this.turn = turn;
  }

  /** A retry's paths start where those of its chip did. */
  get context(): Context {
    return this.#ofChip ?? this.runtime;
  }

  openChip(name: string): ChipSummary & ChipBody {
    const chip = openChip(name, this.runtime);
    this.chips = [chip.id, ...(chip.origin?.chips ?? [])];
    return chip;
  }

  /** The batch that `retry` names. If it is a preview that is taken `asItIs`, the call is held to what that showed. */
  reopen(name: string, asItIs: boolean): Attempt | undefined {
    const chip = this.openChip(name);
    this.#ofChip = this.runtime.startingAt(chip.origin?.base);
    const saved = chip.batch as Attempt | undefined;
    if (saved?.previewed && asItIs) [this.previewed, this.#previewChip] = [saved.previewed, chip];
    return saved;
  }

  /** Runs operations as one batch. */
  async batch(steps: readonly Step[], values: Arguments, window?: Arguments): Promise<BatchResult> {
    const { tool, runtime, turn, isPatch, previewed, context, chips } = this;
    const options = pick(values, BATCH_OPTIONS);
    const writes = steps.some(isWriting);
    this.writes = writes;
    this.brief = Boolean(options.brief);
    const savePreview = (checkedIn: ReadonlyMap<number, string>, previewed: Previewed) => {
      const batch: Attempt = {
        operations: toSave(steps, checkedIn),
        options: { ...options, preview: undefined },
        isPatch,
        previewed,
      };
      return keepChip(this, { text: "", batch }, false, steps);
    };
    try {
      const result = await runBatch(
        { ...options, tool, steps, writes, window, previewed, savePreview, context, chips },
        runtime,
        turn,
      );
      // An insertion would fit a second time.
      if (result.transaction && this.#previewChip) discardChip(this.#previewChip, runtime);
      return { ...result, isPatch };
    } catch (error) {
      if (!writes) throw error;
      const checkedIn = error instanceof RefusedPlan ? error.checkedIn : undefined;
      this.attempt = { operations: toSave(steps, checkedIn), options, previewed };
      throw error;
    }
  }
}
