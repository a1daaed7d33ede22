// Where the users of a moved file are looked for, and how that long work shares the process.
import { dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { CallControl } from "../../files/control.js";
import { entryStats } from "../../files/disk.js";
import { ancestry, isInside } from "../../files/paths.js";
import type { Roots } from "../../files/roots.js";
import { matcherFor } from "../../locate/matchers/pattern.js";
import type { Files } from "../../plan/files.js";
import { refuse } from "../../problem.js";

/** Other people's code, even where no ignore file says so. */
const INSTALLED = ["node_modules", "site-packages", "__pycache__"];
const MANIFESTS = ["package.json", "tsconfig.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml"];
const TURN_MILLISECONDS = 10;
/** A quick move keeps its place, so that a read sent right after it sees its result. */
const IN_ORDER_MILLISECONDS = 1000;
/** How much is to do shows only as it is done, so progress nears its end without reaching it. */
const HALFWAY_STEPS = 300;

export class Surroundings {
  readonly #files: Files;
  readonly #roots: Roots;
  readonly #control: CallControl;
  readonly #start = performance.now();
  #turnEnds = 0;
  #steps = 0;

  constructor(files: Files, roots: Roots, control: CallControl) {
    this.#files = files;
    this.#roots = roots;
    this.#control = control;
  }

  /** The folders in which users of these paths may be: the roots, or with none to keep to, the paths' projects. */
  tops(paths: readonly string[]): string[] {
    const roots = this.#roots;
    const topOf = (path: string) => {
      const above = ancestry(dirname(path)).filter((folder) => !roots.isTooWide(folder));
      const has = (folder: string, names: readonly string[]) => names.some((name) => entryStats(join(folder, name)));
      return (
        above.find((folder) => has(folder, [".git"])) ??
        above.findLast((folder) => folder === roots.base || has(folder, MANIFESTS)) ??
        dirname(path)
      );
    };
    const tops = [...new Set(roots.confined ? roots.roots : paths.map(topOf))];
    return tops.filter((top) => !tops.some((other) => other !== top && isInside(other, top)));
  }

  /** The text files on disk below a folder that hold a match of a regular expression; without one, all of its files. */
  async holding(folder: string, pattern?: string, word = false): Promise<string[]> {
    const matcher = pattern === undefined ? undefined : matcherFor(pattern, { use_regex: true, word });
    // Of a folder that is no project's, such as the home folder, only its own files.
    const glob = !this.#roots.confined && this.#roots.isTooWide(folder) ? join(folder, "*") : folder;
    const { found, leftOut } = await this.#files.select(glob, INSTALLED, matcher);
    // A secret imports nothing, but what a client's rules hide may.
    for (const name of leftOut.protected ?? [])
      if (this.#roots.protection.ruleForEntry(this.#roots.absolute(name), name.endsWith("/"))?.restriction === "hidden")
        this.#files.withheld.add(name);
    return found.map(({ path }) => path);
  }

  /** Called between files: lets other calls be answered, reports progress, and ends a cancelled call. */
  async pause(): Promise<void> {
    this.#steps++;
    const now = performance.now();
    if (now < this.#turnEnds) return;
    const control = this.#control;
    await (control.aside && now - this.#start > IN_ORDER_MILLISECONDS ? control.aside(() => nextTurn()) : nextTurn());
    if (control.signal?.aborted) refuse({ code: "cancelled" });
    control.onProgress?.("imports", this.#steps, this.#steps + HALFWAY_STEPS);
    this.#turnEnds = performance.now() + TURN_MILLISECONDS;
  }
}
