// Rule sets from what users write: patterns in the syntax of `.gitignore`, and the globs of `--deny` and `--allow`.
import { isAbsolute } from "node:path";
import { compileGlobs } from "../glob.js";
import { parseIgnoreRules } from "../ignore-rules.js";
import { toAbsolute, withSlashes } from "../paths.js";
import { realPathIfOpen } from "../real-path.js";
import { below, comparable, folded, type Restriction, type Rule, type RuleSet } from "./rule.js";

export interface Line {
  /** In the syntax of `.gitignore`. */
  readonly pattern: string;
  readonly rule: Rule;
}

/** Plain text that a name must hold, in lower case, to fit a pattern's last part. */
const wordOf = (pattern: string) =>
  /[[\\]/.test(pattern) ? "" : (/([\w.-]*)[^\w./-]*\/?\s*$/.exec(pattern)?.[1]?.toLowerCase() ?? "");

export function ignoreStyle(restriction: Restriction, folder: string, lines: readonly Line[]): RuleSet {
  const tests = lines.map(({ pattern, rule }) => ({
    rule,
    word: wordOf(pattern),
    test: parseIgnoreRules(folded(pattern), true),
  }));
  const top = comparable(folder);
  /** A walk asks about one folder's files in a row. */
  let last: { parent: string; rule: Rule | undefined } = { parent: "", rule: undefined };
  const ruleFor = (rest: string, isFolder: boolean): Rule | undefined => {
    if (rest === "") return undefined;
    const parent = rest.slice(0, Math.max(0, rest.lastIndexOf("/")));
    if (last.parent !== parent) last = { rule: ruleFor(parent, true), parent };
    if (last.rule) return last.rule;
    const name = rest.slice(rest.lastIndexOf("/") + 1).toLowerCase();
    const decisive = tests.findLast(({ word, test }) => name.includes(word) && test(rest, isFolder) !== undefined);
    return decisive?.test(rest, isFolder) ? decisive.rule : undefined;
  };
  return {
    restriction,
    rules: lines.map(({ rule }) => rule),
    match: (path, isFolder) => ruleFor(below(top, path), isFolder),
  };
}

/** Splits an absolute pattern into the real folder before its first wildcard, and the rest. */
export function anchored(pattern: string): { folder: string; rest: string } {
  const cut = pattern.lastIndexOf("/", pattern.search(/[*?[{]|\/?$/) - 1) + 1;
  return { folder: realPathIfOpen(pattern.slice(0, cut)), rest: pattern.slice(cut) };
}

/** A glob without a slash applies at any depth, and one that names a folder takes all below it. It starts at each root. */
export function globSet(flag: string, globs: readonly string[], roots: readonly string[], home: string): RuleSet {
  // An allowance must not reach a namesake in another case, where there can be one.
  const inCase = (text: string) => (flag === "--allow" && process.platform === "linux" ? text : text.toLowerCase());
  const matchers = globs.map((written) => {
    const glob = withSlashes(written).replace(/(?<=.)\/(\*\*)?$/, "");
    const places =
      isAbsolute(glob) || /^(~|\.\.?)(\/|$)/.test(glob)
        ? roots.map((root) => anchored(withSlashes(toAbsolute(glob, root, home))))
        : roots.map((folder) => ({ folder, rest: withSlashes(written).match(/\/./) ? glob : `**/${glob}` }));
    const tests = places.map(({ folder, rest }) => {
      const fits = compileGlobs(rest === "" ? ["**"] : [rest, `${rest}/**`].map((one) => inCase(folded(one))));
      const top = comparable(folder);
      return (path: string) => fits(inCase(below(top, path)));
    });
    return { rule: { restriction: "hidden", pattern: written, source: flag } as const, tests };
  });
  return {
    restriction: "hidden",
    rules: matchers.map(({ rule }) => rule),
    match: (path) => matchers.find(({ tests }) => tests.some((test) => test(path)))?.rule,
  };
}
