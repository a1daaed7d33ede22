// Follows a path through a call's renames, at a cost that does not grow with those that miss it.
import { groupBy } from "../../collections.js";
import { ancestry } from "../../files/paths.js";
import { countWhile } from "../../text/sorted.js";
import type { PathMove } from "./job.js";

export class RenameChain {
  readonly #renames: readonly PathMove[];
  /** By path: the indexes of the renames that start there. */
  readonly #leaving: ReadonlyMap<string, readonly number[]>;

  constructor(renames: readonly PathMove[]) {
    this.#renames = renames;
    this.#leaving = groupBy(renames.keys(), (index) => (renames[index] as PathMove).from);
  }

  /** Where a path is after the renames from `first` up to `end`, which is left out. */
  after(path: string, first = 0, end = this.#renames.length): string {
    for (let [now, next] = [path, first]; ; ) {
      const index = Math.min(...ancestry(now).map((folder) => this.#firstLeaving(folder, next)));
      if (index >= end) return now;
      const { from, to } = this.#renames[index] as PathMove;
      [now, next] = [to + now.slice(from.length), index + 1];
    }
  }

  #firstLeaving(path: string, first: number): number {
    const indexes = this.#leaving.get(path) ?? [];
    return indexes[countWhile(indexes, (index) => index < first)] ?? Infinity;
  }
}
