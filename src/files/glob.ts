// Globs as git reads them (`*`, `?`, `**`, `[a-z]`, `[!a]`, `[[:digit:]]`, `\*`), compiled so that none can run away:
// the text after a star is taken at its first fit, inside a lookahead, which the regex engine never goes back into.
import { refuse } from "../problem.js";

const MAX_ALTERNATIVES = 1000;
const TOKEN = /\\.?|\[[!^]?(?:\]|(?!\]))(?:\[:[a-z]+:\]|\\.|[^\]\\]){0,255}\]|\*+|./gsu;
const MEMBER = /\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?/gsu;
/** Syntax of other dialects. As plain text it would fit nothing, and in `exclude` an edit would then reach too far. */
const FOREIGN = /(?<![\\@])\([^/()|]*\|[^/()]*\)|[!+?]\([^/()]*\)|@\([^|()]*\*[^|()]*\)|\{\w+\.\.\w+\}/;
const FOLDERS = "(?:[^/]+/)*";
const NAMED: Record<string, string> = {
  ...{ alnum: "a-zA-Z0-9", alpha: "a-zA-Z", blank: " \\t", cntrl: "\\0-\\x1f\\x7f", digit: "0-9", graph: "!-~" },
  ...{ lower: "a-z", print: " -~", punct: "!-/:-@[-`{-~", space: " \\t\\n\\r", upper: "A-Z", xdigit: "0-9a-fA-F" },
};

let groups = 0;
const firstFit = (source: string) => `(?=(?<g${++groups}>${source}))\\k<g${groups}>`;
const literal = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

function characterSource(token: string): string {
  if (token === "?") return "[^/]";
  if (token[0] !== "[" || token === "[") return token === "\\" ? "[]" : literal(token.replace(/^\\/, ""));
  const isNegated = /^.[!^]/.test(token);
  const members = token.slice(isNegated ? 2 : 1, -1).replace(MEMBER, (_, name, low, high) => {
    return name ? (NAMED[name] ?? "") : literal(low) + (high >= low ? `-${literal(high)}` : "");
  });
  return `(?!/)[${isNegated ? "^" : ""}${members}]`;
}

/** Joins pieces that each have a wildcard before them, but for the first. Only the last is tied to the end. */
function joinPieces([first, ...rest]: readonly string[], wildcard: string): string {
  return (
    first + rest.map((one, at) => (at < rest.length - 1 ? firstFit(`${wildcard}?${one}`) : wildcard + one)).join("")
  );
}

/** The source of a regex, for the flag `u`, that takes a whole path. Braces are plain text. */
export function globSource(glob: string): string {
  const tokens =
    glob
      .replace(/(?<=^|\/)\*\*+$/, "**/*")
      .match(TOKEN)
      ?.map((token) => (token === "\\/" ? "/" : token)) ?? [];
  const runs = [""];
  let pieces = [""];
  for (const [at, token] of [...tokens, "/"].entries()) {
    if (token[0] === "*") pieces.push("");
    else if (token !== "/") pieces[pieces.length - 1] += characterSource(token);
    else {
      if (pieces.length === 2 && pieces.join("") === "" && tokens[at - 1] !== "*") runs.push("");
      else runs[runs.length - 1] += joinPieces(pieces, "[^/]*") + (at < tokens.length ? "/" : "$");
      pieces = [""];
    }
  }
  return `^${joinPieces(runs, FOLDERS)}`;
}

/** Every way to read `{a,b}` and `@(a|b)`, and `[id]` both as a class and as a name. */
export function expandGlob(glob: string): string[] {
  if (FOREIGN.test(glob)) refuse({ code: "bad_glob", limit: MAX_ALTERNATIVES });
  const [open, done] = [[glob.replace(/(?<!\\)\[(\[?[\w.-]+\]?)\]/g, "{$&,\\[$1]}")], new Set<string>()];
  for (const one of open) {
    const choice = /(?<!\\)(?:\{([^{},]*,[^{}]*)\}|@\(([^()|]*\|[^()]*)\))/.exec(one);
    if (!choice) done.add(one);
    for (const option of choice?.[1]?.split(",") ?? choice?.[2]?.split("|") ?? [])
      open.push(one.replace(choice?.[0] as string, () => option));
    if (open.length > 2 * MAX_ALTERNATIVES) refuse({ code: "bad_glob", limit: MAX_ALTERNATIVES });
  }
  return [...done];
}

export function compileGlobs(globs: readonly string[]): (path: string) => boolean {
  const regexes = globs.flatMap(expandGlob).map((glob) => new RegExp(globSource(glob), "u"));
  return (path) => regexes.some((regex) => regex.test(path));
}
