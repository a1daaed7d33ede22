// The files that a glob, a folder or a refactor led to. An answer counts them, where it names the others.
import type { Change } from "./change.js";
import type { FileRef } from "./files.js";

export class Reached {
  readonly #matches = new Map<string, number>();

  /** A renamed file may be given by either name. */
  add({ path }: FileRef, matches = 0): void {
    this.#matches.set(path, (this.#matches.get(path) ?? 0) + matches);
  }

  /** Undefined for a file that was only named. */
  matchesIn({ file, from = file }: Change): number | undefined {
    return this.#matches.get(file.path) ?? this.#matches.get(from.path);
  }
}
