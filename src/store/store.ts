import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Signal } from "../problem.js";
import { Chips } from "./chips.js";
import { Database } from "./database.js";
import { Gain } from "./gain.js";
import { History } from "./history.js";
import { Lock } from "./lock.js";
import { checkVersion, migrate } from "./schema.js";

const STORE_NAME = "store.db";
const BUSY_MILLISECONDS = 10_000;

/** A container's user may have no home. What needs one is then refused, and the rest works. */
export function homeFolder(): string {
  try {
    return homedir();
  } catch {
    return "/nonexistent";
  }
}

export function defaultStateFolder(): string {
  const { DEFTEDIT_STATE_DIR, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (DEFTEDIT_STATE_DIR) return DEFTEDIT_STATE_DIR;
  if (XDG_STATE_HOME && isAbsolute(XDG_STATE_HOME)) return join(XDG_STATE_HOME, "deftedit");
  return join(
    process.platform === "win32" && LOCALAPPDATA ? LOCALAPPDATA : join(homeFolder(), ".local", "state"),
    "deftedit",
  );
}

/** The user's state: history, chips and gain. Nothing is loaded or created until one of them is used. */
export class Store {
  readonly folder: string;
  #database: Database | undefined;
  #lock: Lock | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  get isOpen(): boolean {
    return this.#database !== undefined;
  }

  get exists(): boolean {
    return this.isOpen || existsSync(join(this.folder, STORE_NAME));
  }

  get history(): History {
    return new History(this.#open());
  }

  get chips(): Chips {
    return new Chips(this.#open());
  }

  get gain(): Gain {
    return new Gain(this.#open());
  }

  /** Runs `work` as the user's only writer. Since it was opened, the store may have been removed or migrated. */
  lock(signal?: Signal): Promise<() => void> {
    if (this.#lock?.isStale || this.#database?.isStale) this.close();
    this.#lock ??= new Lock(this.folder);
    checkVersion(this.#open());
    return this.#lock.hold(signal);
  }

  close(): void {
    this.#database?.close();
    this.#lock?.close();
    this.#database = this.#lock = undefined;
  }

  #open(): Database {
    if (this.#database) return this.#database;
    const database = new Database(this.folder, STORE_NAME, BUSY_MILLISECONDS);
    try {
      migrate(database);
    } catch (error) {
      database.close();
      throw error;
    }
    this.#database = database;
    return database;
  }
}
