// Locks on parts of the file tree, which hold between all of a user's processes and end with their holder.
// A scope is a path. Its holder has an exclusive lock for that path and a shared one for each folder above it,
// and each of those is a SQLite transaction on an empty file.
import { accessSync, constants, lstatSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ancestry, commonFolder, isInside } from "../files/paths.js";
import { refuse, type Signal } from "../problem.js";
import { Database, isBusy } from "../store/database.js";
import { hashOf } from "../text/hash.js";

const PATIENCE_SECONDS = 60;
const MOST_SCOPES = 32;
const MOST_KEPT_OPEN = 64;

/** Many scopes give way to one in each root that holds them all. */
export function fewScopes(wanted: readonly string[], roots: readonly string[]): string[] {
  const scopes = [...new Set(wanted)];
  if (scopes.length <= MOST_SCOPES) return scopes;
  const rootOf = (scope: string) => roots.find((root) => isInside(root, scope));
  return [...new Set(scopes.map(rootOf))].map((root) => commonFolder(scopes.filter((scope) => rootOf(scope) === root)));
}

export const overlap = (some: readonly string[], others: readonly string[]): boolean =>
  some.some((one) => others.some((other) => isInside(one, other) || isInside(other, one)));

/** No variable of the environment moves it, or two processes could differ. Where a sandbox closes it, `fallback` serves. */
function lockFolder(fallback: string): string {
  const user = process.geteuid?.();
  const folder = user === undefined ? join(tmpdir(), "deftedit-locks") : `/tmp/deftedit-locks-${user}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return user === undefined || lstatSync(folder).uid === user ? folder : fallback;
  } catch {
    return fallback;
  }
}

/** Holds one set of scopes at a time. */
export class Locks {
  areHeld = false;
  readonly #folder: string;
  readonly #open = new Map<string, Database>();

  constructor(stateFolder: string) {
    this.#folder = lockFolder(join(stateFolder, "locks"));
  }

  async take(scopes: readonly string[], signal: Signal | undefined): Promise<void> {
    const deadline = Date.now() + PATIENCE_SECONDS * 1000;
    while (!this.tryTake(scopes)) {
      if (signal?.aborted) refuse({ code: "cancelled" });
      if (Date.now() > deadline) refuse({ code: "busy", seconds: PATIENCE_SECONDS });
      await sleep(1 + Math.random() * 3);
    }
  }

  /** Takes all or none, so that no two processes wait for each other. */
  tryTake(scopes: readonly string[]): boolean {
    if (this.#open.size > MOST_KEPT_OPEN) this.close();
    try {
      for (const path of [...new Set(scopes.flatMap(ancestry))].sort()) {
        const database = this.#database(path);
        // Nothing is ever written, so a journal file would only cost time.
        database.exec(
          scopes.includes(path) ? "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE" : "BEGIN; PRAGMA schema_version",
        );
      }
      this.areHeld = true;
      return true;
    } catch (error) {
      this.release();
      if (isBusy(error)) return false;
      throw error;
    }
  }

  release(): void {
    this.areHeld = false;
    for (const database of this.#open.values()) database.rollBack();
  }

  close(): void {
    for (const database of this.#open.values()) database.close();
    this.#open.clear();
  }

  /** The system may have cleaned its temp folder since the last use. */
  #database(path: string): Database {
    const known = this.#open.get(path);
    if (known && !known.isStale) return known;
    this.#open.delete(path);
    known?.close();
    const database = new Database(join(this.#folder, hashOf(path)));
    this.#open.set(path, database);
    return database;
  }
}
