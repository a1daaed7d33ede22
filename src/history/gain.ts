// Counts what calls save.
import { setTimeout as sleep } from "node:timers/promises";
import type { GainResult, Result } from "../results.js";
import { isBusy } from "../store/database.js";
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
const CLOSING_MILLISECONDS = 100;
const ASKING_MILLISECONDS = 10_000;

/** Tries again while another process is writing. */
async function patiently<Value>(work: () => Value, milliseconds: number): Promise<Value> {
  for (const deadline = Date.now() + milliseconds; ; await sleep(2)) {
    try {
      return work();
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}

/** Separate tools would take one call for each file read, and two for each file edited. */
function savings(result: Result): { files: number; calls_saved: number } {
  if (result.kind !== "batch" || result.preview) return { files: 0, calls_saved: 0 };
  const edited = new Set(result.files.filter(({ status }) => status !== "unchanged").map(({ file }) => file));
  const read = new Set(result.views.map(({ file }) => file).filter((file) => !edited.has(file)));
  return { files: edited.size + read.size, calls_saved: Math.max(0, 2 * edited.size + read.size - 1) };
}

/** Records calls without ever failing or delaying one: an edit at once, and the rest in batches, so that reads don't wait. */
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
    if (this.#waiting.push(record) >= MOST_WAITING || wrote) this.#flush();
    else this.#timer ??= setTimeout(() => this.#flush(), FLUSH_MILLISECONDS).unref();
  }

  /** Statistics are the one thing that may be dropped. */
  settle(): Promise<void> {
    return patiently(() => this.#write(), CLOSING_MILLISECONDS).catch(() => {});
  }

  async report({ breakdown = "summary", limit = DEFAULT_RECENT }: GainQuery): Promise<GainResult> {
    await this.settle();
    const wants = (part: GainQuery["breakdown"]) => breakdown === part || breakdown === "all";
    return patiently(() => {
      const { gain } = this.#store;
      return {
        ok: true,
        kind: "gain",
        summary: gain.summary(),
        tools: wants("summary") ? gain.byTool() : undefined,
        daily: wants("daily") ? gain.byDay() : undefined,
        recent: wants("recent") ? gain.recent(Math.max(0, limit)) : undefined,
      };
    }, ASKING_MILLISECONDS);
  }

  reset(): Promise<void> {
    this.#waiting = [];
    return patiently(() => this.#store.gain.reset(), ASKING_MILLISECONDS);
  }

  /** What can't be written now waits for the next time. */
  #flush(): void {
    try {
      this.#write();
    } catch {
      this.#waiting = this.#waiting.slice(-10 * MOST_WAITING);
    }
  }

  #write(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.length > 0) this.#store.gain.record(this.#waiting);
    this.#waiting = [];
  }
}
