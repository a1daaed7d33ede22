// The user's state: history and chips as files, and gain in SQLite. Nothing is made until it is used.
import { existsSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { isAbsolute, join } from "node:path";
import { Chips } from "./chips.js";
import { Gain } from "./gain.js";
import { History, type JournalEntry } from "./history.js";
import { inStore } from "./record.js";
import { FORMAT, makeRecords } from "./upgrade.js";

const NO_HOME = "/nonexistent";

/** A container's user may have no home. What needs one is then refused, and the rest works. */
export function homeFolder(): string {
  try {
    // An empty or relative HOME would mean the working folder.
    return isAbsolute(homedir()) ? homedir() : userInfo().homedir || NO_HOME;
  } catch {
    return NO_HOME;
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

export class Store {
  readonly folder: string;
  readonly #records: string;
  readonly #database: string;
  readonly #history: History;
  #gain: Gain | undefined;
  isOpen = false;

  constructor(folder: string) {
    this.folder = folder;
    this.#records = join(folder, `format-${FORMAT}`);
    this.#database = join(folder, "store.db");
    this.#history = new History(this.#records);
  }

  get exists(): boolean {
    return existsSync(this.#records) || existsSync(this.#database);
  }

  get history(): History {
    this.#open();
    return this.#history;
  }

  get chips(): Chips {
    return new Chips(this.#open());
  }

  get gain(): Gain {
    this.#open(0);
    if (this.#gain?.isStale) this.close();
    this.#gain ??= new Gain(this.#database);
    return this.#gain;
  }

  /** The transactions under way or cut short. Every call asks, so this opens nothing while there are none. */
  pending(): JournalEntry[] {
    if (existsSync(this.#records)) return this.#history.pending.list();
    return existsSync(join(this.folder, "pending.json")) ? this.history.pending.list() : [];
  }

  close(): void {
    this.#gain?.close();
    this.#gain = undefined;
  }

  /** The folder is looked for each time: it may have been removed, or taken over by a later release. */
  #open(patience = 60_000): string {
    if (!existsSync(this.#records)) inStore(this.folder, () => makeRecords(this.#records, this.#database, patience));
    this.isOpen = true;
    return this.#records;
  }
}
