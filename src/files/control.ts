// How a caller follows and stops long work, and how that work lets other messages through.
import { setImmediate as nextTurn } from "node:timers/promises";
import { refuse, type Signal } from "../problem.js";

export interface Control {
  readonly signal?: Signal;
  /** Told of work that may take long. `done` never falls within one stage. In `resolve`, `total` is a guess. */
  onProgress?(stage: "search" | "plan" | "resolve" | "imports" | "write", done: number, total: number): void;
}

export interface CallControl extends Control {
  /** Lets later calls run until `slow` ends. */
  aside?<Value>(slow: () => Promise<Value>): Promise<Value>;
}

export const TURN_MILLISECONDS = 20;

/** Gives a function to await between steps. It yields to the event loop now and then, and refuses once cancelled. */
export function pacer({ signal }: Control): () => Promise<void> {
  let due = performance.now() + TURN_MILLISECONDS;
  return async () => {
    if (performance.now() > due) {
      await nextTurn();
      due = performance.now() + TURN_MILLISECONDS;
    }
    if (signal?.aborted) refuse({ code: "cancelled" });
  };
}
