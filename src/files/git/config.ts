// A repository's settings, from the files of git-config(1) in their order, with what they include.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MEGABYTE } from "../../limits.js";
import { homeFolder } from "../../store/store.js";
import { globSource } from "../glob.js";
import { withSlashes } from "../paths.js";
import { realPathIfOpen } from "../real-path.js";
import { StampedCache } from "../stamps.js";
import { pointerIn, type Repository } from "./repository.js";

export interface GitSettings {
  readonly ignoreCase: boolean;
  readonly isBare: boolean;
  /** The user's own ignore file. */
  readonly excludesFile: string;
  readonly hashBytes: number;
}

type Setting = readonly [key: string, value: string];

const MOST_INCLUDES = 100;
/** A comment, a section with its subsection, or a key with its value. */
const STATEMENT =
  /[#;].*|\[([\w.-]+)(?:[ \t]+"((?:\\.|[^"\\\n])*)")?\]|([a-z][\w-]*)[ \t]*(?:=[ \t]*((?:"(?:\\[\s\S]|[^"\\\n])*"|\\[\s\S]|[^"\\#;\n])*))?/gi;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", b: "\b", "\n": "" };

function parseConfig(text: string): Setting[] {
  let prefix = "";
  return [...text.replaceAll("\r\n", "\n").matchAll(STATEMENT)].flatMap(([, section, subsection, key, value]) => {
    if (section) prefix = `${section.toLowerCase()}.${subsection ? `${subsection.replace(/\\(.)/g, "$1")}.` : ""}`;
    const plain = value?.trimEnd().replace(/\\([\s\S])|"/g, (_, escaped = "") => ESCAPES[escaped] ?? escaped);
    return key ? [[prefix + key.toLowerCase(), plain ?? "true"] as const] : [];
  });
}

const userFile = (name: string) => join(process.env.XDG_CONFIG_HOME || join(homeFolder(), ".config"), "git", name);
const fromHome = (path: string) => path.replace(/^~(?=\/)/, () => realPathIfOpen(homeFolder()));
const isTrue = (value: string | undefined) => value !== undefined && !/^(false|no|off|0|)$/i.test(value);

/** Whether the condition of an `includeIf` in a config file holds. */
function holds(condition: string, file: string, { gitFolder }: Repository, urls: () => string[]): boolean {
  const [, kind, pattern = ""] = /^(gitdir(?:\/i)?|onbranch|hasconfig:remote\.\*\.url):(.*)/.exec(condition) ?? [];
  const fits = (glob: string, subject = "") =>
    new RegExp(globSource(glob.replace(/\/$/, "/**")), kind === "gitdir/i" ? "iu" : "u").test(subject);
  if (kind === "onbranch") return fits(`ref: refs/heads/${pattern}`, pointerIn(join(gitFolder, "HEAD")));
  if (!kind?.startsWith("gitdir")) return kind !== undefined && urls().some((url) => fits(pattern, url));
  const glob = withSlashes(fromHome(pattern).replace(/^\.(?=\/)/, () => dirname(file)));
  const rooted = /^(\/|[a-z]:)/i.test(glob) ? glob : `**/${glob}`;
  return fits(rooted.replace(/^\//, ""), withSlashes(gitFolder).replace(/^\//, ""));
}

export class GitConfig {
  readonly #files = new StampedCache<Setting[]>(4 * MEGABYTE, (settings) => settings.flat().join().length * 4);

  settingsOf(repository: Repository): GitSettings {
    const { folder, gitFolder, commonFolder = gitFolder } = repository;
    const { GIT_CONFIG_NOSYSTEM, GIT_CONFIG_SYSTEM = "/etc/gitconfig", GIT_CONFIG_GLOBAL } = process.env;
    const [settings, own] = [new Map<string, string>(), join(commonFolder, "config")];
    const urls = () => this.#read(own).flatMap(([key, value]) => (/^remote\..*\.url$/.test(key) ? value : []));
    let includes = 0;
    const take = (file: string) => {
      for (const [key, value] of this.#read(file)) {
        settings.set(key, value);
        const condition = /^includeif\.(.*)\.path$/.exec(key)?.[1];
        const isIncluded = condition ? holds(condition, file, repository, urls) : key === "include.path";
        if (isIncluded && includes++ < MOST_INCLUDES) take(resolve(dirname(file), fromHome(value)));
      }
    };
    this.#files.nextRound();
    if (!isTrue(GIT_CONFIG_NOSYSTEM)) take(GIT_CONFIG_SYSTEM);
    if (GIT_CONFIG_GLOBAL === undefined) take(userFile("config"));
    take(GIT_CONFIG_GLOBAL ?? join(homeFolder(), ".gitconfig"));
    take(own);
    if (isTrue(settings.get("extensions.worktreeconfig"))) take(join(gitFolder, "config.worktree"));
    return {
      ignoreCase: isTrue(settings.get("core.ignorecase")),
      isBare: isTrue(settings.get("core.bare")) && realPathIfOpen(gitFolder) === commonFolder,
      excludesFile: resolve(folder, fromHome(settings.get("core.excludesfile") ?? userFile("ignore"))),
      hashBytes: settings.get("extensions.objectformat") === "sha256" ? 32 : 20,
    };
  }

  #read(path: string): Setting[] {
    try {
      return this.#files.get(path, (stats) => (stats.isFile() ? parseConfig(readFileSync(path, "utf8")) : [])) ?? [];
    } catch {
      return [];
    }
  }
}
