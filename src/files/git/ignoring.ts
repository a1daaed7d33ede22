// Which ignore rules hold in a folder: those of its repository, from the user's own file down to the folder's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { MEGABYTE } from "../../limits.js";
import { once } from "../../syntax/reader.js";
import { Document } from "../../text/document.js";
import { entryStats } from "../disk.js";
import { type IgnoreRules, parseIgnoreRules } from "../ignore-rules.js";
import { ancestry, nameFrom } from "../paths.js";
import type { Roots } from "../roots.js";
import { StampedCache } from "../stamps.js";
import { GitConfig } from "./config.js";
import { type Repository, repositoryAt } from "./repository.js";
import { Tracked } from "./tracked.js";

export interface Layer {
  readonly folder: string;
  readonly rules: IgnoreRules;
}

export interface IgnoreScope {
  /** Innermost first. The first that speaks of a path decides. */
  readonly layers: readonly Layer[];
  readonly ignoreCase: boolean;
  /** The repositories around the folder, by what their worktrees share. */
  readonly repositories: readonly (string | undefined)[];
  /** Whether git tracks this file, or anything in this folder. */
  tracks(path: string, isFolder: boolean): boolean;
}

export const NO_RULES: IgnoreScope = { layers: [], ignoreCase: false, repositories: [], tracks: () => false };

const MAX_BYTES = 16 * MEGABYTE;
/** About what a byte of rules takes once compiled. */
const COMPILED_BYTES = 50;

export function isIgnored({ layers }: IgnoreScope, path: string, isFolder: boolean): boolean {
  for (const { folder, rules } of layers) {
    const verdict = rules(nameFrom(folder, path), isFolder);
    if (verdict !== undefined) return verdict;
  }
  return false;
}

/** Whether the rules take whatever is put in a folder, as `out/*` does. */
export const ignoresAllIn = (scope: IgnoreScope, folder: string): boolean =>
  [true, false].every((isFolder) => isIgnored(scope, join(folder, "\x01"), isFolder));

/** Reads rules, and keeps them while their files stay as they are. */
export class Ignoring {
  readonly #config = new GitConfig();
  readonly #indexes = new StampedCache<Tracked>(2 * MAX_BYTES, ({ bytes }) => bytes);
  readonly #files = new StampedCache<{ text: string; parsed: IgnoreRules[] }>(
    MAX_BYTES,
    ({ text }) => text.length * COMPILED_BYTES,
  );

  nextRound(): void {
    this.#files.nextRound();
    this.#indexes.nextRound();
  }

  /** The rules that reach a folder from above, up to its repository or else its root. None do if they ignore it. */
  around(start: string, roots: Roots): IgnoreScope {
    const chain = ancestry(start);
    const top = chain.find((folder) => !roots.isTooWide(folder) && repositoryAt(folder));
    const repository = top && repositoryAt(top);
    let scope = repository ? this.enter(repository, NO_RULES) : NO_RULES;
    const height = top ? chain.indexOf(top) : chain.findLastIndex((folder) => roots.roots.includes(folder));
    for (let at = height; at > 0; at--) {
      scope = this.within(chain[at] as string, scope);
      if (isIgnored(scope, chain[at - 1] as string, true)) scope = { ...scope, layers: [] };
    }
    return height > 0 && ignoresAllIn(scope, start) ? { ...scope, layers: [] } : scope;
  }

  /** No rule from outside a repository holds in it. */
  enter(repository: Repository, outer: IgnoreScope): IgnoreScope {
    const { folder, gitFolder, commonFolder } = repository;
    const { ignoreCase, isBare, excludesFile, hashBytes } = this.#config.settingsOf(repository);
    const index = join(gitFolder, "index");
    const tracked = once(() => this.#indexes.get(index, () => new Tracked(index, hashBytes)));
    const files = [join(commonFolder ?? gitFolder, "info", "exclude"), excludesFile];
    return {
      layers: files.flatMap((path) => this.#read(folder, path, ignoreCase)),
      ignoreCase,
      repositories: isBare ? outer.repositories : [...outer.repositories, commonFolder],
      tracks: (path, isFolder) => tracked()?.has(nameFrom(folder, path), isFolder, ignoreCase) ?? false,
    };
  }

  /** Adds the folder's own `.gitignore`, which git does not read through a link. */
  within(folder: string, outer: IgnoreScope): IgnoreScope {
    const path = join(folder, ".gitignore");
    const own = entryStats(path)?.isFile() ? this.#read(folder, path, outer.ignoreCase) : [];
    return { ...outer, layers: [...own, ...outer.layers] };
  }

  #read(folder: string, path: string, ignoreCase: boolean): Layer[] {
    try {
      const file = this.#files.get(path, (stats) => ({
        text: stats.isFile() ? Document.decode(readFileSync(path)).text.string : "",
        parsed: [],
      }));
      if (!file?.text) return [];
      file.parsed[Number(ignoreCase)] ??= parseIgnoreRules(file.text, ignoreCase);
      return [{ folder, rules: file.parsed[Number(ignoreCase)] as IgnoreRules }];
    } catch {
      return [];
    }
  }
}
