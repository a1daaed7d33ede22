// A folder of numbered records, named `NUMBER-TAGS`. Any number of processes use it without a lock, so none can stall another.
import { existsSync, readdirSync, renameSync, statSync, unlinkSync } from "node:fs";
import { join, sep } from "node:path";
import { errorCode, refuse } from "../problem.js";
import { hashOf } from "../text/hash.js";
import { inStore, readLine } from "./record.js";

export const numberOf = (name: string): number => Number.parseInt(name, 10);

export const tagOf = (workspace: string): string => hashOf(workspace).slice(0, 16);

const MOST_TRIES = 1000;

export class Shelf {
  readonly folder: string;
  readonly #counter: string;

  constructor(records: string, name: "history" | "pending" | "chips") {
    this.folder = join(records, name);
    this.#counter = join(records, `last-of-${name}`);
  }

  path(name: string): string {
    return this.folder + sep + name;
  }

  /** The last number given out is the name of a file. Of all who rename it to the next, only one succeeds. */
  takeNumber(): number {
    const counted = (count: number) => this.#counter + sep + count;
    return inStore(this.#counter, () => {
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        const last = readdirSync(this.#counter).map(Number).find(Number.isInteger);
        if (last !== undefined && ifPresent(() => renameSync(counted(last), counted(last + 1)))) return last + 1;
      }
      return refuse({ code: "store_damaged", path: join(this.#counter, ".."), cause: "it has lost its count" });
    });
  }

  /** Those that contain `tags`, newest first. */
  names(tags = "-"): string[] {
    const names = inStore(this.folder, () => readdirSync(this.folder));
    return names.filter((name) => name.includes(tags) && numberOf(name) >= 0).sort((a, b) => numberOf(b) - numberOf(a));
  }

  /** A record's first line. Undefined if it is still being written, or another process has just removed it. */
  header<Header>(name: string): Header | undefined {
    try {
      return readLine(this.path(name), 0);
    } catch (error) {
      if (existsSync(this.path(name))) throw error;
      return undefined;
    }
  }

  rename(name: string, path: string): void {
    inStore(path, () => ifPresent(() => renameSync(this.path(name), path)));
  }

  remove(names: readonly string[]): void {
    for (const name of names) inStore(this.path(name), () => ifPresent(() => unlinkSync(this.path(name))));
  }

  /** The records beyond a count or a size. The newest is never among them. */
  beyond(count: number, bytes: number): string[] {
    let total = 0;
    return this.names().filter((name, place) => {
      total += inStore(this.folder, () => statSync(this.path(name), { throwIfNoEntry: false })?.size ?? 0);
      return place > 0 && (place >= count || total > bytes);
    });
  }
}

/** False if another process has taken the file away. */
function ifPresent(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    return false;
  }
}
