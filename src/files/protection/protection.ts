// Decides which rule, if any, keeps a call from a file, under every name that the file has.
import type { Dirent } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entryStats } from "../disk.js";
import { isInside, pathBelow } from "../paths.js";
import { AGENT_FILES, GUARDED_FOLDERS, SECRET_NAMES } from "./built-in.js";
import { HardLinks } from "./hard-links.js";
import { isPublic, keyRuleFor } from "./keys.js";
import { globSet } from "./patterns.js";
import { type Access, comparable, forbids, type Rule, type RuleSet } from "./rule.js";
import { RuleSources, type SecondName } from "./sources.js";

export interface ProtectionOptions {
  /** Globs of further files that can't be read, changed or created. */
  readonly deny?: readonly string[];
  /** Globs of files that no rule protects. */
  readonly allow?: readonly string[];
}

export interface Approach {
  /** The path by which symbolic links led to the file. */
  readonly spelling?: string;
  /** The file's whole text came from the caller, so it holds no secret from it. */
  readonly isCallersOwn?: boolean;
}

/** What has been found out since the last call began. */
interface Findings {
  general?: readonly RuleSet[];
  links?: readonly SecondName[];
  readonly byFolder: Map<string, readonly RuleSet[]>;
}

/** All paths are absolute and real. Without confinement, only `deny` holds. */
export class Protection {
  readonly #roots: readonly string[];
  readonly #denied: RuleSet;
  readonly #allowed: RuleSet;
  readonly #sources: RuleSources | undefined;
  readonly #hardLinks: HardLinks;
  readonly #isOn: boolean;
  #call: Findings = { byFolder: new Map() };

  constructor(roots: readonly string[], confined: boolean, home: string, { deny = [], allow = [] }: ProtectionOptions) {
    this.#roots = roots;
    this.#denied = globSet("--deny", deny, roots, home);
    this.#allowed = globSet("--allow", allow, roots, home);
    this.#sources = confined ? new RuleSources(roots, home) : undefined;
    this.#hardLinks = new HardLinks(roots, home);
    this.#isOn = confined || deny.length > 0;
  }

  /** Makes the next question look at the rule files again. */
  refresh(): void {
    this.#call = { byFolder: new Map() };
  }

  /** The rules that hold throughout the roots. */
  get general(): readonly RuleSet[] {
    this.#call.general ??= [
      this.#denied,
      ...(this.#sources ? [...this.#sources.general(), SECRET_NAMES, AGENT_FILES] : []),
    ];
    return this.#call.general;
  }

  /** Whether a file's text must be neither shown nor used. */
  hides(path: string): boolean {
    return this.ruleFor(path, "read") !== undefined;
  }

  /** The rule against an access. To `write` is to change what is there, or to create what is not. */
  ruleFor(path: string, wanted: Access | "write", { spelling, isCallersOwn }: Approach = {}): Rule | undefined {
    if (!this.#isOn || this.#allowed.match(comparable(path), false)) return undefined;
    const stats = entryStats(path);
    const access = wanted === "write" ? (stats ? "change" : "create") : wanted;
    const twins = stats?.isFile() && stats.nlink > 1 ? this.#hardLinks.namesOf(path, this.#call) : [];
    const rule = [...(spelling ? [spelling] : []), path, ...twins]
      .map((name) => this.#ruleByName(name, path, access, Boolean(stats?.isDirectory()), isCallersOwn))
      .find(Boolean);
    if (rule || !stats || !this.#sources) return rule;
    if (stats.isSymbolicLink() && access !== "read") return this.ruleForLink(path);
    return stats.isFile() && access !== "create" && !isCallersOwn ? keyRuleFor(path, stats.size) : undefined;
  }

  /** The rule against showing a version of a file that is no longer on disk, by what it holds. */
  ruleForBytes(path: string, bytes: Buffer): Rule | undefined {
    if (!this.#sources || this.#allowed.match(comparable(path), false)) return undefined;
    return keyRuleFor(path, bytes.length, () => bytes.toString("latin1"));
  }

  /** A symbolic link stands for all that is below it, so it can't come or go where a rule looks for a folder. */
  ruleForLink(path: string): Rule | undefined {
    if (!this.#isOn || this.#allowed.match(comparable(path), false)) return undefined;
    const name = basename(comparable(path)).toLowerCase();
    const isGuarded = this.#sources && GUARDED_FOLDERS.has(name) && /\/\.[^/]+(\/[^/]+)?$/.test(comparable(path));
    return isGuarded ? { restriction: "frozen", pattern: `${name}/**` } : this.#ruleByName(path, path, "change", true);
  }

  /**
   * The rule that keeps an entry out of a walk. It goes by names alone, so whatever is then shown or changed must still
   * pass `hides`. A folder is kept out only if nothing in it can be read.
   */
  ruleForEntry(path: string, isFolder: boolean): Rule | undefined {
    if (!this.#isOn || (isFolder && this.#allowed.rules.length > 0)) return undefined;
    return this.#ruleByName(path, path, "read", isFolder);
  }

  /** Tells of a folder's entries, which saves looking for its rule files one by one. */
  listed(folder: string, entries: readonly Pick<Dirent, "name">[]): void {
    if (this.#isOn) this.#setsIn(folder, entries);
  }

  /** Judges one name of the file at `path`, and the names that links above that one give it. */
  #ruleByName(name: string, path: string, access: Access, isFolder: boolean, isCallersOwn = false): Rule | undefined {
    const judge = (candidate: string, isThroughLink: boolean) => {
      const subject = comparable(candidate);
      for (const set of this.#setsIn(dirname(candidate))) {
        if (!forbids(set, access) || (isThroughLink && set.sparesLinkTargets)) continue;
        const rule = set.match(subject, isFolder);
        if (!rule) continue;
        if (set === SECRET_NAMES && (isCallersOwn || isPublic(rule, path, entryStats(path)))) continue;
        return this.#allowed.match(subject, false) || this.#allowed.match(comparable(path), false) ? undefined : rule;
      }
      return undefined;
    };
    this.#call.links ??= this.#sources?.links() ?? [];
    let rule = judge(name, false);
    for (const link of this.#call.links) {
      const rest = rule ? undefined : pathBelow(link.target, name);
      if (rest !== undefined) rule = judge(join(link.name, rest), true);
    }
    return rule;
  }

  #setsIn(folder: string, entries?: readonly Pick<Dirent, "name">[]): readonly RuleSet[] {
    let sets = this.#call.byFolder.get(folder);
    if (!sets) {
      const sources = this.#roots.some((root) => isInside(root, folder)) ? this.#sources : undefined;
      const outer = sources && folder !== dirname(folder) ? this.#setsIn(dirname(folder)) : this.general;
      const own = !sources || sources.tops.has(folder) ? [] : sources.in(folder, entries);
      sets = own.length > 0 ? [...own, ...outer] : outer;
      this.#call.byFolder.set(folder, sets);
    }
    return sets;
  }
}
