// The one way from a folder or a glob to its files, and to those of them that hold a match.
import type { Matcher } from "../locate/matchers/matcher.js";
import { refuse } from "../problem.js";
import type { Control } from "./control.js";
import { entryStats } from "./disk.js";
import { pathBelow } from "./paths.js";
import { reachOf } from "./reach.js";
import type { Roots } from "./roots.js";
import { Scanner } from "./scan.js";
import { type Walk, Walker } from "./walk.js";

export interface Query {
  /** Files, folders or globs. */
  readonly paths: readonly string[];
  readonly exclude: readonly string[];
  readonly matcher?: Matcher;
}

export interface Selected extends Omit<Walk, "closed"> {
  /** What protection kept out by its name, whatever it holds. Judging every name takes a while. */
  withheld(): string[];
  /** With a matcher: the number of matches in each of `paths` that has any. */
  readonly counts: Map<string, number> | undefined;
}

/** Keeps what the last selections learned of a workspace's files. */
export class Selector {
  readonly #roots: Roots;
  readonly #walker: Walker;
  readonly #scanner = new Scanner();

  constructor(roots: Roots) {
    this.#roots = roots;
    this.#walker = new Walker(roots);
  }

  async select(query: Query, control: Control, nearNames: (path: string) => string[]): Promise<Selected> {
    const walks: Walk[] = [];
    for (const path of query.paths) walks.push(await this.#walk(path, query.exclude, control, nearNames));
    // Only roots within roots can give a file twice.
    const all = walks.length === 1 ? (walks[0] as Walk).paths : [...new Set(walks.flatMap((walk) => walk.paths))];
    const { matcher } = query;
    const { protection } = this.#roots;
    const isOpen = (path: string) => path.endsWith("/") || !protection.ruleForEntry(path, false);
    // Judging every name would take longer than a warm scan, which therefore asks only about the files that may match.
    const paths = matcher && all.some(isOpen) ? all : all.filter(isOpen);
    const scanned = matcher && (await this.#scanner.scan(paths, matcher, control, (path) => protection.hides(path)));
    return {
      paths,
      counts: scanned?.counts,
      unreadable: [...walks.flatMap((walk) => walk.unreadable), ...(scanned?.unreadable ?? [])].filter(isOpen),
      ignored: walks.flatMap((walk) => walk.ignored).filter(isOpen),
      withheld: () => [
        ...walks.flatMap((walk) => walk.closed),
        ...[...all, ...walks.flatMap((walk) => walk.ignored)].filter((path) => !isOpen(path)),
      ],
      covers: (path) => walks.some((walk) => walk.covers(path)),
    };
  }

  async #walk(path: string, exclude: readonly string[], control: Control, near: (path: string) => string[]) {
    const reach = reachOf(path, exclude, this.#roots);
    const { start, isGlob } = reach;
    const stats = entryStats(start);
    if (stats?.isDirectory()) return this.#walker.walk(reach, control);
    if (!stats && !isGlob) refuse({ code: "not_found", near: near(start) });
    if (stats && !stats.isFile()) refuse({ code: "not_a_file", isFolder: false });
    const covers = (other: string) =>
      isGlob ? Boolean(pathBelow(start, other)) && reach.takes(other, false) : other === start;
    return { paths: isGlob ? [] : [start], unreadable: [], ignored: [], closed: [], covers };
  }
}

const selectors = new WeakMap<Roots, Selector>();

export function selectorOf(roots: Roots): Selector {
  if (!selectors.has(roots)) selectors.set(roots, new Selector(roots));
  return selectors.get(roots) as Selector;
}
