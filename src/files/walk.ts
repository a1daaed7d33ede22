import { type Dirent, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { isGlob } from "../locate/address.js";
import { refuse } from "../problem.js";
import { Document } from "../text/document.js";
import { entryStats } from "./disk.js";
import { compileGlobs } from "./glob.js";
import { type IgnoreRules, parseIgnoreRules } from "./ignore-rules.js";
import { ancestry, pathBelow, withSlashes } from "./paths.js";
import type { Roots } from "./roots.js";

interface Rules {
  readonly folder: string;
  readonly patterns: IgnoreRules;
}

export interface Walk {
  /** Real paths of regular files, in name order. Links are not followed. */
  readonly paths: string[];
  readonly unreadable: string[];
  covers(path: string): boolean;
}

const NEVER_WALKED = /^(\.git|\.hg|\.svn|\.deftedit-.*\.tmp(\.old)?)$/;

function readRules(folder: string, name: string): Rules[] {
  const path = join(folder, name);
  try {
    if (!entryStats(path)?.isFile()) return [];
    return [{ folder, patterns: parseIgnoreRules(Document.decode(readFileSync(path)).text.string) }];
  } catch {
    return [];
  }
}

/** `rules` are innermost first, and the first that speaks of the path decides. */
function isIgnored(rules: readonly Rules[], path: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of rules) {
    const verdict = patterns(withSlashes(pathBelow(folder, path) as string), isFolder);
    if (verdict !== undefined) return verdict;
  }
  return false;
}

/** The rules from above a folder: up to its repository, else its root. None hide a folder that was asked for by name. */
function inheritedRules(start: string, roots: Roots): Rules[] {
  const chain = ancestry(start);
  const repository = chain.findIndex((folder) => !roots.isTooWide(folder) && entryStats(join(folder, ".git")));
  const top =
    repository >= 0
      ? repository
      : Math.max(
          0,
          chain.findLastIndex((folder) => roots.roots.includes(folder)),
        );
  const rules = chain.slice(1, top + 1).flatMap((folder) => readRules(folder, ".gitignore"));
  if (repository >= 0) rules.push(...readRules(chain[repository] as string, join(".git", "info", "exclude")));
  const hides = (one: Rules) => chain.slice(0, chain.indexOf(one.folder)).some((up) => isIgnored([one], up, true));
  return rules.filter((one) => !hides(one));
}

/** An exclusion without a slash applies at any depth, and one that names a folder takes all below it. */
function excluder(exclude: readonly string[], start: string, roots: Roots): (path: string) => boolean {
  if (exclude.length === 0) return () => false;
  const globs = exclude.flatMap((one) => {
    const glob = withSlashes(one).replace(/^!/, "").replace(/\/+$/, "");
    if (glob === "") return [];
    const full = !glob.includes("/") ? `**/${glob}` : roots.refer(roots.absolute(glob)).name;
    return [full, `${full}/**`];
  });
  const matches = compileGlobs(globs);
  return (path) => matches(roots.refer(path).name) || matches(withSlashes(pathBelow(start, path) || "."));
}

/** Splits off the folders before the first wildcard. A folder that really has such a name counts as plain. */
function splitGlob(pattern: string, roots: Roots): { start: string; glob: string | undefined } {
  let [start, rest] = [roots.absolute(pattern), [] as string[]];
  while (isGlob(pathBelow(roots.base, start) ?? start) || (rest.length > 0 && /[[{]/.test(start))) {
    if (entryStats(start)) break;
    rest = [basename(start), ...rest];
    start = dirname(start);
  }
  const top = roots.locate(start);
  if (entryStats(top.path)) roots.checkAccess(top, "read");
  return { start: top.path, glob: rest.length > 0 ? rest.join("/") : undefined };
}

const byName = (a: Dirent, b: Dirent) => (a.name < b.name ? -1 : 1);

/** The files under a folder or matching a glob, less those that are ignored or excluded. */
export function walk(
  pattern: string,
  exclude: readonly string[],
  roots: Roots,
  nearNames: (path: string) => string[],
): Walk {
  const { start, glob } = splitGlob(pattern, roots);
  const stats = entryStats(start);
  if (!stats && !glob) refuse({ code: "not_found", near: nearNames(start) });
  if (stats && !stats.isDirectory() && !stats.isFile()) refuse({ code: "not_a_file", isFolder: false });
  const fits = glob === undefined ? undefined : compileGlobs([glob]);
  const depth = glob === undefined || glob.includes("**") ? Infinity : glob.split("/").length;
  const isExcluded = excluder(exclude, start, roots);
  const fitsGlob = (path: string) => !fits || fits(withSlashes(pathBelow(start, path) ?? ""));
  const inherited = stats?.isDirectory() ? inheritedRules(start, roots) : [];
  const [paths, unreadable]: [string[], string[]] = [stats?.isFile() && !glob ? [start] : [], []];
  const rulesByFolder = new Map<string, readonly Rules[]>();

  const visit = (folder: string, outer: readonly Rules[], levels: number) => {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true }).sort(byName);
    } catch {
      unreadable.push(folder);
      return;
    }
    const rules = entries.some(({ name }) => name === ".gitignore")
      ? [...readRules(folder, ".gitignore"), ...outer]
      : outer;
    rulesByFolder.set(folder, rules);
    roots.protection.listed(folder, entries);
    const prefix = folder.endsWith(sep) ? folder : folder + sep;
    for (const entry of entries) {
      if (entry.name[0] === "." && NEVER_WALKED.test(entry.name)) continue;
      const path = prefix + entry.name;
      const isFolder = entry.isDirectory();
      if (isFolder ? levels === 1 || roots.isOwnState(path) : !entry.isFile() || !fitsGlob(path)) continue;
      if (isIgnored(rules, path, isFolder) || isExcluded(path) || roots.protection.ruleForEntry(path, isFolder))
        continue;
      if (isFolder) visit(path, rules, levels - 1);
      else paths.push(path);
    }
  };
  if (stats?.isDirectory()) visit(start, inherited, depth);

  const covers = (path: string) => {
    const rules =
      ancestry(path)
        .map((folder) => rulesByFolder.get(folder))
        .find(Boolean) ?? [];
    return Boolean(pathBelow(start, path)) && fitsGlob(path) && !isExcluded(path) && !isIgnored(rules, path, false);
  };
  return { paths, unreadable, covers };
}
