import type { GainResult, Result } from "../results.js";
import type { CallRecord } from "../store/gain.js";
import type { Store } from "../store/store.js";

export interface GainQuery {
  breakdown?: "summary" | "daily" | "recent" | "all";
  /** How many recent calls to list. */
  limit?: number;
}

const FLUSH_MILLISECONDS = 20;
const MOST_WAITING = 200;
const DEFAULT_RECENT = 10;

/** Separate tools would take one call for each file read, and two for each file edited. */
function savings(result: Result): { files: number; calls_saved: number } {
  if (result.kind !== "batch" || result.preview) return { files: 0, calls_saved: 0 };
  const edited = new Set(result.files.filter(({ status }) => status !== "unchanged").map(({ file }) => file));
  const read = new Set(result.views.map(({ file }) => file).filter((file) => !edited.has(file)));
  return { files: edited.size + read.size, calls_saved: Math.max(0, 2 * edited.size + read.size - 1) };
}

/** Records calls without ever failing one: an edit at once, and the rest in batches, so that reads don't wait. */
export class Ledger {
  readonly #store: Store;
  #waiting: CallRecord[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** With `optional`, a call that saved nothing is not worth opening the store for. */
  record(tool: string, result: Result, request_chars: number, answer_chars: number, optional: boolean): void {
    const record = { time: Date.now(), tool, ok: result.ok, ...savings(result), request_chars, answer_chars };
    if (optional && record.calls_saved === 0 && !this.#store.isOpen) return;
    const wrote = result.kind === "batch" && result.transaction !== undefined;
    if (this.#waiting.push(record) >= MOST_WAITING || wrote) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), FLUSH_MILLISECONDS).unref();
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const calls = this.#waiting.splice(0);
    try {
      if (calls.length > 0) this.#store.gain.record(calls);
    } catch {
      // Statistics are the one thing that may be dropped.
    }
  }

  report({ breakdown = "summary", limit = DEFAULT_RECENT }: GainQuery): GainResult {
    this.flush();
    const { gain } = this.#store;
    const wants = (part: GainQuery["breakdown"]) => breakdown === part || breakdown === "all";
    return {
      ok: true,
      kind: "gain",
      summary: gain.summary(),
      tools: wants("summary") ? gain.byTool() : undefined,
      daily: wants("daily") ? gain.byDay() : undefined,
      recent: wants("recent") ? gain.recent(Math.max(0, limit)) : undefined,
    };
  }

  reset(): void {
    this.#waiting = [];
    this.#store.gain.reset();
  }
}
