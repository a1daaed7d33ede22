// Gives a call its files to itself, with no transaction on them left halfway.
import type { Signal } from "../problem.js";
import type { JournalEntry } from "../store/history.js";
import type { Store } from "../store/store.js";
import { Locks, overlap } from "./locks.js";
import { type Recovery, recover } from "./recovery.js";

export class Exclusion {
  readonly #store: Store;
  readonly #locks: Locks;
  readonly #onRecovery: (recovery: Recovery) => void;

  constructor(store: Store, onRecovery: (recovery: Recovery) => void) {
    this.#store = store;
    this.#locks = new Locks(store.folder);
    this.#onRecovery = onRecovery;
  }

  /** The caller releases them, also if this fails. */
  async hold(scopes: readonly string[], signal: Signal | undefined): Promise<void> {
    for (;;) {
      this.release();
      await this.#locks.take(scopes, signal);
      const abandoned = this.#store.pending().find((entry) => overlap(entry.scopes, scopes));
      if (!abandoned) return;
      this.release();
      await this.#locks.take(abandoned.scopes, signal);
      await this.#recover(abandoned);
    }
  }

  /** Never waits: a transaction whose locks are held has someone to see it through. Without `roots`, all are in reach. */
  async recoverWithin(roots: readonly string[] | undefined): Promise<void> {
    // A call that is planning again may have stepped aside with its locks held.
    for (const entry of this.#locks.areHeld ? [] : this.#store.pending())
      if ((!roots || overlap(entry.scopes, roots)) && this.#locks.tryTake(entry.scopes)) await this.#recover(entry);
  }

  release(): void {
    this.#locks.release();
  }

  close(): void {
    this.#locks.close();
  }

  async #recover({ id }: JournalEntry): Promise<void> {
    try {
      const entry = this.#store.pending().find((one) => one.id === id);
      const recovery = entry && (await recover(this.#store.history, entry));
      if (recovery) this.#onRecovery(recovery);
    } finally {
      this.release();
    }
  }
}
