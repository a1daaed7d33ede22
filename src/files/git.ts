// What only git knows of a repository: the files that it tracks, and the settings that bear on ignoring.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { MEGABYTE } from "../limits.js";
import { homeFolder } from "../store/store.js";
import { countWhile } from "../text/sorted.js";
import { realPath } from "./real-path.js";
import { isSameStamp, isSettled, statsOf } from "./stamps.js";

export interface Repository {
  /** The top of the working tree. */
  readonly folder: string;
  readonly gitFolder: string;
  /** What all worktrees of the repository share. Undefined for a worktree whose repository is gone. */
  readonly commonFolder: string | undefined;
}

export interface GitSettings {
  readonly ignoreCase: boolean;
  readonly isBare: boolean;
  /** The user's own ignore file. */
  readonly excludesFile: string;
}

/** The paths in a repository's index. */
export class Tracked {
  readonly #names: string[];
  #folded: string[] | undefined;

  constructor(names: string[]) {
    this.#names = names.sort();
  }

  /** Whether git tracks this file or submodule, or anything in this folder. */
  has(path: string, isFolder: boolean, ignoreCase: boolean): boolean {
    const fold = (name: string) => name.normalize().toLowerCase();
    if (ignoreCase) this.#folded ??= this.#names.map(fold).sort();
    const [names, name] = ignoreCase ? [this.#folded as string[], fold(path)] : [this.#names, path];
    const firstFrom = (start: string) => names[countWhile(names, (other) => other < start)] ?? "";
    return firstFrom(name) === name || (isFolder && firstFrom(`${name}/`).startsWith(`${name}/`));
  }
}

const GIT_MILLISECONDS = 10_000;
const MAX_BYTES = 32 * MEGABYTE;

const pointerIn = (path: string) => (statsOf(path)?.isFile() ? readFileSync(path, "utf8").trim() : undefined);

/** The repository whose top is this folder, if there is one. */
export function repositoryAt(folder: string): Repository | undefined {
  try {
    const target = /^gitdir: (.+)/.exec(pointerIn(join(folder, ".git")) ?? "")?.[1];
    const gitFolder = resolve(folder, target ?? ".git");
    if (!statsOf(join(gitFolder, "HEAD")))
      return /worktrees[\\/][^\\/]+$/.test(target ?? "") ? { folder, gitFolder, commonFolder: undefined } : undefined;
    const commonFolder = realPath(resolve(gitFolder, pointerIn(join(gitFolder, "commondir")) ?? "."));
    return { folder, gitFolder, commonFolder };
  } catch {
    return undefined;
  }
}

/**
 * The records that git prints, or undefined if it is missing or fails. The repository's config can name programs for a
 * file monitor and for fetching missing objects, so both are off. Windows would prefer a `git` in the current folder.
 */
function runGit({ folder, gitFolder }: Repository, ...command: string[]): Promise<string[] | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_ALLOW_PROTOCOL: "", GIT_NO_LAZY_FETCH: "1" };
  const args = ["-C", folder, `--git-dir=${gitFolder}`, "--work-tree=.", "-c", "core.fsmonitor=", ...command, "-z"];
  const cwd = dirname(process.execPath);
  const options = { cwd, env, timeout: GIT_MILLISECONDS, maxBuffer: 8 * MAX_BYTES, windowsHide: true };
  return new Promise((done) => {
    execFile("git", args, options, (error, output) => done(error ? undefined : output.split("\0").slice(0, -1)));
  });
}

const userFile = (name: string) => join(process.env.XDG_CONFIG_HOME || join(homeFolder(), ".config"), "git", name);
const pathIn = (folder: string, setting: string) =>
  resolve(
    folder,
    setting.replace(/^~(?=\/)/, () => homeFolder()),
  );
const isTrue = (setting: string | undefined) => setting !== undefined && !/^(false|no|off|0|)$/i.test(setting);

interface Answer<Value> {
  readonly value: Value;
  /** The files that it came from, or would have if they existed. */
  readonly sources: readonly string[];
  /** Undefined if git gave no answer, so that it is asked again. */
  readonly bytes: number | undefined;
}

async function askSettings(repository: Repository): Promise<Answer<GitSettings>> {
  const { folder, gitFolder, commonFolder = gitFolder } = repository;
  const records = await runGit(repository, "config", "--list", "--show-origin");
  const { GIT_CONFIG_GLOBAL = join(homeFolder(), ".gitconfig"), GIT_CONFIG_SYSTEM = "/etc/gitconfig" } = process.env;
  const sources = new Set([GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, userFile("config"), join(commonFolder, "config")]);
  sources.add(join(gitFolder, "config.worktree")).add(join(gitFolder, "HEAD"));
  const settings = new Map<string, string>();
  for (let at = 0; records && at < records.length; at += 2) {
    const origin = resolve(folder, (records[at] as string).replace(/^file:/, ""));
    const [key = "", value = "true"] = (records[at + 1] as string).split("\n");
    settings.set(key, value);
    sources.add(origin);
    if (/^include(if\..*)?\.path$/.test(key)) sources.add(pathIn(dirname(origin), value));
  }
  const value = {
    ignoreCase: isTrue(settings.get("core.ignorecase")),
    isBare: isTrue(settings.get("core.bare")) && gitFolder === commonFolder,
    excludesFile: pathIn(folder, settings.get("core.excludesfile") ?? userFile("ignore")),
  };
  return { value, sources: [...sources], bytes: records && 4096 };
}

async function askTracked(repository: Repository): Promise<Answer<Tracked>> {
  const records = await runGit(repository, "ls-files", "--cached");
  const bytes = records?.reduce((sum, name) => sum + name.length + 40, 4096);
  return { value: new Tracked(records ?? []), sources: [join(repository.gitFolder, "index")], bytes };
}

/** Asks git again only when a file behind its last answer has changed. */
export class Git {
  readonly #answers = new LRUCache<string, { value: unknown; isCurrent(): boolean }>({ maxSize: MAX_BYTES });

  settings(repository: Repository): Promise<GitSettings> {
    return this.#ask(["settings", repository], () => askSettings(repository));
  }

  tracked(repository: Repository): Promise<Tracked> {
    return this.#ask(["tracked", repository], () => askTracked(repository));
  }

  async #ask<Value>(question: unknown[], ask: () => Promise<Answer<Value>>): Promise<Value> {
    const key = JSON.stringify(question);
    const kept = this.#answers.get(key);
    if (kept?.isCurrent()) return kept.value as Value;
    const asked = Date.now();
    const { value, sources, bytes } = await ask();
    const stamps = sources.map((path) => ({ path, stats: statsOf(path) }));
    const isCurrent = () =>
      stamps.every(({ path, stats }) => {
        const now = statsOf(path);
        return stats && now ? isSameStamp(stats, now) : stats === now;
      });
    if (bytes && stamps.every(({ path, stats }) => !stats || isSettled(path, stats, asked)))
      this.#answers.set(key, { value, isCurrent }, { size: bytes });
    return value;
  }
}
