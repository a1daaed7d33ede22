// Finds a file's other names. No system lists them, so the places where protected files live are surveyed.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { entriesOf } from "../disk.js";
import { GUARDED_FOLDERS } from "./built-in.js";

/** Package stores are full of hard links, and hold nothing that is the user's. */
const NOT_SURVEYED = /^(\.git|node_modules)$/;
/** The coarsest clock of a file system. */
const TICK_MILLISECONDS = 2500;

function identify(path: string): { id: string; changed: number } | undefined {
  try {
    const { dev, ino, nlink, ctimeMs } = lstatSync(path, { bigint: true });
    return nlink > 1n ? { id: `${dev}:${ino}`, changed: Number(ctimeMs) } : undefined;
  } catch {
    return undefined;
  }
}

export class HardLinks {
  readonly #roots: readonly string[];
  readonly #home: string;
  #names = new Map<string, string[]>();
  #surveyed = Number.NEGATIVE_INFINITY;
  #surveyedFor: object | undefined;

  constructor(roots: readonly string[], home: string) {
    this.#roots = roots;
    this.#home = home;
  }

  /** One survey serves a whole call, and later calls too while the file has gained and lost no name. */
  namesOf(path: string, call: object): readonly string[] {
    const file = identify(path);
    if (!file) return [];
    const known = () => this.#names.get(file.id) ?? [];
    const isStale =
      file.changed + TICK_MILLISECONDS > this.#surveyed || known().some((name) => identify(name)?.id !== file.id);
    if (this.#surveyedFor !== call && isStale) {
      this.#surveyed = Date.now();
      this.#surveyedFor = call;
      this.#names = new Map();
      for (const root of this.#roots) this.#survey(root, (name) => !NOT_SURVEYED.test(name));
      this.#survey(this.#home, (name) => GUARDED_FOLDERS.has(name.toLowerCase()));
    }
    return known();
  }

  #survey(folder: string, enters: (name: string) => boolean): void {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && enters(entry.name)) this.#survey(path, enters);
      const id = entry.isFile() && identify(path)?.id;
      if (id) this.#names.set(id, [...(this.#names.get(id) ?? []), path]);
    }
  }
}
