// The folders that a question about one file concerns, and their files as the caller may see them.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { ancestry, childOf, isInside, pathBelow, withSlashes } from "../files/paths.js";
import type { Roots } from "../files/roots.js";
import { matcherFor } from "../locate/matchers/pattern.js";
import type { Files } from "../plan/files.js";
import { problemsOf, Refusal } from "../problem.js";
import type { Declaration } from "../syntax/types.js";
import type { Text } from "../text/text.js";
import { entryNames, FOREIGN_FOLDER } from "./disk.js";
import { type Engine, isSetUp } from "./engines/engine.js";
import { engineFor } from "./engines/table.js";

const INSTALLED = ["node_modules", "site-packages"];

/** Where nothing confines a call, the project may begin above the working folder: at its repository or outermost config. */
function rootOf(path: string, engine: Engine, roots: Roots): string {
  const root = roots.roots.filter((one) => isInside(one, path)).sort((a, b) => a.length - b.length)[0];
  if (roots.confined && root) return root;
  const folders = ancestry(dirname(path)).filter((folder) => !roots.isTooWide(folder));
  const top =
    folders.find((folder) => entryNames(folder).includes(".git")) ??
    folders.findLast((folder) => entryNames(folder).some((name) => isSetUp(engine, name)));
  const usable = root && !roots.isTooWide(root) ? root : undefined;
  return (top && !(usable && isInside(usable, top)) ? top : usable) ?? dirname(path);
}

export class Project {
  readonly engine: Engine;
  /** The engine's folder. */
  readonly root: string;
  readonly roots: Roots;
  readonly #files: Files;
  readonly #folders: readonly string[];

  constructor(path: string, engine: Engine, roots: Roots, files: Files) {
    this.engine = engine;
    this.root = rootOf(path, engine, roots);
    this.roots = roots;
    this.#files = files;
    this.#folders = roots.confined ? roots.roots : [this.root];
  }

  /** Whether a file is someone else's: a library's, or out of reach. */
  isForeign(path: string): boolean {
    return !this.#folders.some((folder) => !FOREIGN_FOLDER.test(pathBelow(folder, path) ?? "node_modules"));
  }

  /** `file:line`, as answers name a place. */
  placeOf({ path, line }: { path: string; line: number }): string {
    return `${this.roots.refer(path).name}:${line}`;
  }

  /** Enough of a foreign file's path to tell its library. */
  shortNameOf(path: string): string {
    return withSlashes(path).split("/").slice(-2).join("/");
  }

  checkWritable(path: string): void {
    const file = this.roots.refer(path);
    try {
      this.roots.checkAccess(file, "write");
    } catch (error) {
      throw new Refusal(problemsOf(error, { file: file.name }));
    }
  }

  /** By its name alone, which is quick. */
  isHidden(path: string): boolean {
    return this.roots.protection.ruleForEntry(path, false) !== undefined;
  }

  async outline(path: string, text: Text): Promise<readonly Declaration[]> {
    return (await this.#files.structure(this.roots.refer(path), text)).outline();
  }

  /** The files that a search would take. */
  async listed(): Promise<Set<string>> {
    const walks = await Promise.all(this.#folders.map((folder) => this.#files.select(folder, INSTALLED)));
    return new Set(walks.flatMap(({ found }) => found.map(({ path }) => path)));
  }

  /** Those that hold a word, in any language. */
  async holders(word: string): Promise<Map<string, Text>> {
    const holders = new Map<string, Text>();
    for (const folder of this.#folders) {
      for (const file of (await this.#files.select(folder, INSTALLED, matcherFor(word, { word: true }))).found) {
        const text = this.roots.protection.hides(file.path) ? undefined : this.#files.peek(file)?.text;
        if (text) holders.set(file.path, text);
      }
    }
    return holders;
  }
}

/** Whether a file lies below a config of its language. */
export const isConfigured = (path: string, { configs }: Engine, roots: Roots): boolean =>
  ancestry(dirname(path)).some(
    (folder) => !roots.isTooWide(folder) && configs.some((name) => existsSync(childOf(folder, name))),
  );

/** Leaves out what belongs to no engine. */
export function groupByProject<Item>(
  items: readonly Item[],
  pathOf: (item: Item) => string,
  roots: Roots,
  files: Files,
) {
  const groups = new Map<Project, Item[]>();
  for (const item of items) {
    const [path, engine] = [pathOf(item), engineFor(pathOf(item))];
    if (!engine) continue;
    const holds = (project: Project) => project.engine === engine && isInside(project.root, path);
    const project = [...groups.keys()].find(holds) ?? new Project(path, engine, roots, files);
    groups.get(project)?.push(item) ?? groups.set(project, [item]);
  }
  return groups;
}
