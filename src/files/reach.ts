// Which paths a folder or a glob reaches, less those that `exclude` takes.
import { basename, dirname, join } from "node:path";
import { isGlob } from "../locate/address.js";
import { entryStats } from "./disk.js";
import { compileGlobs, expandGlob } from "./glob.js";
import { nameFrom, pathBelow, withSlashes } from "./paths.js";
import type { Roots } from "./roots.js";

export interface Reach {
  /** The real path before the first wildcard. */
  readonly start: string;
  readonly isGlob: boolean;
  /** How many levels of folders a match can lie in, counting `start`. */
  readonly depth: number;
  /** Folders that the glob spells out in braces, as `{dist,lib}/*` does. */
  readonly named: ReadonlySet<string>;
  /** For a path below `start`. A folder is taken unless it is excluded. */
  takes(path: string, isFolder: boolean): boolean;
}

/** An exclusion without a slash applies at any depth, and one that names a folder takes all below it. */
function excluder(exclude: readonly string[], start: string, roots: Roots): ((path: string) => boolean) | undefined {
  const globs = exclude.flatMap((one) => {
    const glob = withSlashes(one)
      .replace(/^!(?!\()/, "")
      .replace(/\/+$/, "");
    if (glob === "") return [];
    const full = !glob.includes("/") ? `**/${glob}` : roots.refer(roots.absolute(glob)).name;
    return [full, `${full}/**`];
  });
  const matches = compileGlobs(globs.map((glob) => glob.replace(/^\//, "")));
  const isExcluded = (path: string) =>
    matches(roots.refer(path).name.replace(/^\//, "")) || matches(withSlashes(pathBelow(start, path) || "."));
  return globs.length > 0 ? isExcluded : undefined;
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

export function reachOf(pattern: string, exclude: readonly string[], roots: Roots): Reach {
  const { start, glob } = splitGlob(pattern, roots);
  const fits = glob === undefined || /^\*\*(\/\*)?$/.test(glob) ? undefined : compileGlobs([glob]);
  const isExcluded = excluder(exclude, start, roots);
  const spelled = expandGlob(glob ?? "").flatMap((one) => [...(/^[^*?[]*\//.exec(one)?.[0] ?? "").matchAll(/\//g)]);
  return {
    start,
    isGlob: glob !== undefined,
    depth: glob === undefined || glob.includes("**") ? Infinity : glob.split("/").length,
    named: new Set(spelled.map(({ input, index }) => join(start, input.slice(0, index)))),
    takes: (path, isFolder) => (isFolder || !fits || fits(nameFrom(start, path))) && !isExcluded?.(path),
  };
}
