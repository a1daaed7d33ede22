import { setTimeout as sleep } from "node:timers/promises";
import { refuse, type Signal } from "../problem.js";
import { Database } from "./database.js";

const PATIENCE_SECONDS = 60;

/** Lets one of the user's processes write at a time. The system releases it when its holder dies. */
export class Lock {
  readonly #database: Database;
  #prepared = false;

  constructor(folder: string) {
    this.#database = new Database(folder, "lock.db", 0);
  }

  async hold(signal?: Signal): Promise<() => void> {
    const deadline = Date.now() + PATIENCE_SECONDS * 1000;
    while (!this.#take()) {
      if (signal?.aborted) refuse({ code: "cancelled" });
      if (Date.now() > deadline) refuse({ code: "busy", seconds: PATIENCE_SECONDS });
      await sleep(1 + Math.random() * 3);
    }
    return () => this.#database.exec("ROLLBACK");
  }

  get isStale(): boolean {
    return this.#database.isStale;
  }

  close(): void {
    this.#database.close();
  }

  #take(): boolean {
    // Nothing is ever written, so a journal file would only cost time.
    this.#prepared ||= this.#database.tryExec("PRAGMA journal_mode = MEMORY");
    return this.#prepared && this.#database.tryExec("BEGIN EXCLUSIVE");
  }
}
