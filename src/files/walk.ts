// Lists the files that a folder or a glob takes in: those that git tracks or would offer to add.
import { basename, dirname } from "node:path";
import { type Control, pacer } from "./control.js";
import { type IgnoreScope, Ignoring, ignoresAllIn, isIgnored } from "./git/ignoring.js";
import { repositoryAt } from "./git/repository.js";
import { Listing, listingCache } from "./listings.js";
import { ancestry, pathBelow } from "./paths.js";
import type { Reach } from "./reach.js";
import type { Roots } from "./roots.js";

export interface Walk {
  /** Real paths of regular files, in name order. Links are not followed. Protected files are still among them. */
  readonly paths: string[];
  readonly unreadable: string[];
  /** What ignore rules kept out, and other worktrees. A folder's path ends in `/`. */
  readonly ignored: string[];
  /** The folders that protection kept out, each with a `/`. */
  readonly closed: string[];
  /** Whether it would take in a file at this path, which need not exist. */
  covers(path: string): boolean;
}

/** How a folder is walked: by its rules, for its tracked files alone because it is ignored, or with no rules. */
type Mode = "rules" | "tracked" | "all";

/** What people leave in a folder of ignored files so that git keeps it. */
const PLACEHOLDER = /^(\.git(ignore|keep)|\.keep|README(\.\w+)?)$/i;

/** Walks folders, and keeps what it learns of them for the next time. */
export class Walker {
  readonly #roots: Roots;
  readonly #ignoring = new Ignoring();
  readonly #listings = listingCache();

  constructor(roots: Roots) {
    this.#roots = roots;
  }

  /** A folder that was asked for by name is walked without rules if they would leave nothing of it. */
  async walk(reach: Reach, control: Control): Promise<Walk> {
    this.#ignoring.nextRound();
    this.#listings.nextRound();
    const scope = this.#ignoring.around(reach.start, this.#roots);
    const isNamed = !this.#roots.roots.includes(reach.start);
    const found = await this.#walk(reach, scope, "rules", control);
    const isEmptied = isNamed && found.hasIgnored && !found.hasOthers;
    return isEmptied ? this.#walk(reach, scope, "all", control) : found;
  }

  async #walk(reach: Reach, outermost: IgnoreScope, firstMode: Mode, control: Control) {
    const [paths, unreadable, ignored, closed]: [string[], string[], string[], string[]] = [[], [], [], []];
    const visited = new Map<string, { scope: IgnoreScope; mode: Mode }>();
    const { protection } = this.#roots;
    const pace = pacer(control);
    let [hasIgnored, hasOthers] = [false, false];

    const visit = async (folder: string, outer: IgnoreScope, outerMode: Mode, levels: number): Promise<void> => {
      await pace();
      const listing = this.#list(folder);
      if (!listing) return void unreadable.push(folder);
      protection.listed(folder, listing.dotted);
      let [scope, mode] = [outer, outerMode];
      const repository = listing.hasGit && folder !== reach.start ? repositoryAt(folder) : undefined;
      if (repository) {
        const { commonFolder = outer.repositories[0] } = repository;
        if (outer.repositories.includes(commonFolder) && !reach.named.has(folder))
          return void ignored.push(`${folder}/`);
        [scope, mode] = [this.#ignoring.enter(repository, outer), "rules"];
      }
      if (listing.hasRules && mode === "rules") scope = this.#ignoring.within(folder, scope);
      if (mode === "all") scope = { ...scope, layers: [] };
      visited.set(folder, { scope, mode });
      const byRules = listing.ignoredBy(scope);
      for (const entry of listing.entries) {
        const { path, isFolder } = entry;
        const isHidden = mode === "tracked" || (byRules.size > 0 && byRules.has(entry));
        if (isHidden) hasIgnored = true;
        else if (!hasOthers) hasOthers = isFolder ? levels === 1 : !PLACEHOLDER.test(basename(path));
        if (isFolder && (levels === 1 || this.#roots.isOwnState(path))) continue;
        if (isFolder && protection.ruleForEntry(path, true)) {
          if (!isHidden && reach.takes(path, true)) closed.push(`${path}/`);
        } else if (!reach.takes(path, isFolder)) hasOthers ||= isFolder && !isHidden;
        else if (isFolder && reach.named.has(path) && (isHidden || ignoresAllIn(scope, path)))
          await visit(path, { ...scope, layers: [] }, "rules", levels - 1);
        else if (isHidden && !scope.tracks(path, isFolder)) ignored.push(isFolder ? `${path}/` : path);
        else if (isFolder) await visit(path, scope, isHidden ? "tracked" : mode, levels - 1);
        else paths.push(path);
      }
    };
    await visit(reach.start, outermost, firstMode, reach.depth);

    const covers = (path: string) => {
      if (!pathBelow(reach.start, path) || !reach.takes(path, false)) return false;
      const chain = ancestry(dirname(path));
      const known = chain.findIndex((folder) => visited.has(folder));
      const { scope, mode } = visited.get(chain[known] as string) ?? { scope: outermost, mode: firstMode };
      const unwalked = chain.slice(0, Math.max(0, known));
      if (unwalked.some((folder) => ignored.includes(`${folder}/`) || isIgnored(scope, folder, true))) return false;
      return (mode !== "tracked" && !isIgnored(scope, path, false)) || scope.tracks(path, false);
    };
    return { paths, unreadable, ignored, closed, covers, hasIgnored, hasOthers };
  }

  #list(folder: string): Listing | undefined {
    try {
      return this.#listings.get(folder, () => new Listing(folder));
    } catch {
      return undefined;
    }
  }
}
