// Finds the files that hold rules, and the links that give files a second name. Each is read again once it has changed.
import { type Dirent, existsSync, readFileSync, type Stats } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MEGABYTE } from "../../limits.js";
import { refuse } from "../../problem.js";
import { Document } from "../../text/document.js";
import { entriesOf } from "../disk.js";
import { ancestry, childOf, isInside } from "../paths.js";
import { realPathIfOpen } from "../real-path.js";
import { StampedCache } from "../stamps.js";
import { GUARDED_FOLDERS, IGNORE_FILES } from "./built-in.js";
import { claudeRules, ignoreFileRules, type RuleBases } from "./client-rules.js";
import type { RuleSet } from "./rule.js";

/** A second name for `target` and all that is below it. */
export interface SecondName {
  readonly name: string;
  readonly target: string;
}

const RULE_HOLDERS = [...IGNORE_FILES, ".claude"];

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};
const MANAGED = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";
const DROP_INS = join(MANAGED, "managed-settings.d");

/** The variables with which users move a client's folder, and the name that built-in rules know it by. */
const MOVED_FOLDERS = { CLAUDE_CONFIG_DIR: ".claude", CODEX_HOME: ".codex", CONTINUE_GLOBAL_DIR: ".continue" };

/** Remembers what was worked out from a file or folder, for as long as its timestamps prove it unchanged. */
function whileUnchanged<Item>(): (path: string, work: (stats: Stats) => Item[]) => Item[] {
  const known = new StampedCache<Item[]>(MEGABYTE, () => 0);
  return (path, work) => known.get(path, work) ?? [];
}

export class RuleSources {
  readonly #roots: readonly string[];
  readonly #home: string;
  /** The folder of the user's own Claude Code settings. */
  readonly #user: string;
  readonly #moved: readonly SecondName[];
  readonly #holders = whileUnchanged<string>();
  readonly #parsed = whileUnchanged<RuleSet>();
  readonly #linkEntries = whileUnchanged<SecondName | string>();
  /** The roots, and the folders above each up to the top of its repository. */
  readonly tops: ReadonlySet<string>;

  constructor(roots: readonly string[], home: string) {
    this.#roots = roots;
    this.#home = home;
    this.#user = resolve(process.env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
    this.#moved = Object.entries(MOVED_FOLDERS).flatMap(([variable, name]) => {
      const folder = process.env[variable];
      return folder ? { name: join(home, name), target: resolve(folder) } : [];
    });
    this.tops = new Set(
      roots.flatMap((root) => {
        const chain = ancestry(root);
        const top = chain.findIndex((folder) => folder !== home && existsSync(join(folder, ".git")));
        return chain.slice(0, Math.max(top, 0) + 1);
      }),
    );
  }

  /** The rules that may reach into any root: those of the tops, the user and the machine. */
  general(): RuleSet[] {
    const managedFiles = this.#holders(MANAGED, () => ["managed-settings.json"]).flatMap((name) => [
      join(MANAGED, name),
      ...entriesOf(DROP_INS).flatMap(({ name }) => (name.endsWith(".json") ? join(DROP_INS, name) : [])),
    ]);
    const anchors = { working: this.#roots, home: this.#home };
    return [
      ...[...this.tops].flatMap((folder) => this.in(folder)),
      ...this.#settings(childOf(this.#user, "settings.json"), { ...anchors, project: this.#user }),
      ...managedFiles.flatMap((path) => this.#settings(path, { ...anchors, project: this.#roots[0] as string })),
    ];
  }

  /** The rules that one folder holds. Its `entries`, if they are at hand, save looking for them. */
  in(folder: string, entries?: readonly Pick<Dirent, "name">[]): RuleSet[] {
    const names = entries
      ? entries.flatMap(({ name }) => (name[0] === "." && RULE_HOLDERS.includes(name.toLowerCase()) ? name : []))
      : this.#holders(folder, () => RULE_HOLDERS.filter((name) => existsSync(childOf(folder, name))));
    return names.flatMap((name) => {
      const path = join(folder, name);
      if (name.toLowerCase() !== ".claude") return this.#read(path, (text) => ignoreFileRules(path, text));
      const working = [...new Set([folder, ...this.#roots.filter((root) => isInside(folder, root))])];
      return ["settings.json", "settings.local.json"].flatMap((file) =>
        this.#settings(join(path, file), { project: folder, working, home: this.#home }),
      );
    });
  }

  /** The links in the tops, the home folder and the clients' folders there, which lead into a root. */
  links(): SecondName[] {
    const moved = this.#moved.map(({ name, target }) => ({ name, target: realPathIfOpen(target) }));
    return [...moved, ...[...this.tops, this.#home].flatMap((folder) => this.#linksIn(folder, 3))];
  }

  #linksIn(folder: string, levels: number): SecondName[] {
    const found = this.#linkEntries(folder, () =>
      entriesOf(folder).flatMap((entry): (SecondName | string)[] => {
        const isGuarded = GUARDED_FOLDERS.has(entry.name.toLowerCase());
        if (!entry.isSymbolicLink()) return isGuarded && entry.isDirectory() ? [join(folder, entry.name)] : [];
        const name = join(folder, entry.name);
        const target = realPathIfOpen(name);
        const leadsIn = this.#roots.some((root) => isInside(root, target) || (isGuarded && isInside(target, root)));
        return [
          ...(leadsIn && !isInside(target, dirname(name)) ? [{ name, target }] : []),
          ...(isGuarded ? [name] : []),
        ];
      }),
    );
    return found.flatMap((one) => (typeof one !== "string" ? one : levels > 1 ? this.#linksIn(one, levels - 1) : []));
  }

  #settings(path: string, anchors: RuleBases): RuleSet[] {
    return this.#read(path, (text) => claudeRules(path, text, anchors));
  }

  #read(path: string, rulesOf: (text: string) => RuleSet[]): RuleSet[] {
    return this.#parsed(path, (stats) => {
      if (!stats.isFile()) return [];
      let bytes: Buffer;
      try {
        bytes = readFileSync(path);
      } catch {
        refuse({ code: "unreadable_rules", source: path });
      }
      return rulesOf(Document.decode(bytes).text.string);
    });
  }
}
