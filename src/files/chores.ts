import { MEGABYTE } from "../limits.js";

const IDLE_MILLISECONDS = 10;
const MOST_HINTS = 24;
const MOST_OWED_BYTES = 8 * MEGABYTE;

/** Work that waits until the client is thinking. It is done a piece at a time, and its failure is ignored. */
export class Chores {
  readonly #inTurn: (work: () => Promise<void>) => Promise<unknown>;
  readonly #mostOwed: number;
  readonly #hints = new Map<string, () => Promise<void>>();
  #owed: { bytes: number; work: () => void }[] = [];
  #timer: NodeJS.Timeout | undefined;

  /** `inTurn` runs work between two calls. Only the newest `mostOwed` pieces of owed work matter. */
  constructor(inTurn: (work: () => Promise<void>) => Promise<unknown>, mostOwed: number) {
    this.#inTurn = inTurn;
    this.#mostOwed = mostOwed;
  }

  /** Work that may be dropped, or replaced by other work with its key. */
  hint(key: string, work: () => Promise<void>): void {
    if (this.#hints.size < MOST_HINTS) this.#hints.set(key, work);
  }

  /** Work that only a crash may lose. It holds on to `bytes` of memory until it is done. */
  owe(bytes: number, work: () => void): void {
    if (this.#owed.reduce((sum, one) => sum + one.bytes, 0) > MOST_OWED_BYTES) this.settle();
    if (this.#owed.push({ bytes, work }) > this.#mostOwed) this.#owed.shift();
  }

  /** Does the owed work now. */
  settle(most = Infinity): void {
    for (const { work } of this.#owed.splice(0, most)) {
      try {
        work();
      } catch {}
    }
  }

  /** Starts the wait for idle time afresh. */
  postpone(): void {
    if (this.#hints.size === 0 && this.#owed.length === 0) return;
    this.#timer ??= setTimeout(() => this.#inTurn(() => this.#doNext()), IDLE_MILLISECONDS).unref();
    this.#timer.refresh();
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#hints.clear();
    this.settle();
  }

  async #doNext(): Promise<void> {
    const [hint] = this.#hints;
    if (this.#owed.length > 0) this.settle(1);
    else if (hint) {
      this.#hints.delete(hint[0]);
      await hint[1]().catch(() => {});
    }
    this.postpone();
  }
}
