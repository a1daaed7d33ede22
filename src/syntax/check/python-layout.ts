// Checks Python's indentation and line ends, which its grammar is lenient about.
import type { Fault } from "../reader.js";
import { indexOrEnd, matchAt } from "../spans.js";

const STRING_ENDS: Readonly<Record<string, RegExp>> = {
  '"': /\\\r?[\s\S]|"|(?=\n)/g,
  "'": /\\\r?[\s\S]|'|(?=\n)/g,
  '"""': /\\[\s\S]|"""/g,
  "'''": /\\[\s\S]|'''/g,
};
const NEXT_CODE = /(?:[ \t\f\r]*(?:#.*)?\r?\n)*\f?([ \t]*)/y;
/** The grammar reads on past the end of a line for what an operator or a keyword lacks. Python does not. */
const UNFINISHED =
  /(?<=([-+/%&|^~<>=@]|(?<!import[\s\\]*)\*|(?<=[\p{L}_)\]"'])\.|(?<![\p{L}\d_])(?:and|or|not|in|is|if|elif|else|for|while|with|as|from|import|del|assert|global|nonlocal|lambda|def|class|try|except|finally)))/uy;
const NOTABLE = /[\n#"'()[\]{}\\]/g;

function endOfString(source: string, from: number): number {
  const quote = source[from] as string;
  const opener = source.startsWith(quote.repeat(3), from) ? quote.repeat(3) : quote;
  const ends = STRING_ENDS[opener] as RegExp;
  let end = matchAt(ends, source, from + opener.length);
  while (end?.[0].startsWith("\\")) end = ends.exec(source);
  return end ? ends.lastIndex : source.length;
}

/** Where the code of a logical line stops: at a comment, a line feed or the end. */
function endOfStatement(source: string, from: number): number {
  let depth = 0;
  for (NOTABLE.lastIndex = from; NOTABLE.test(source); ) {
    const at = NOTABLE.lastIndex - 1;
    const character = source[at] as string;
    if (character === "\n" || character === "#") {
      if (depth <= 0) return at;
      if (character === "#") NOTABLE.lastIndex = indexOrEnd(source, "\n", at);
    } else if (character === "\\") NOTABLE.lastIndex += source[at + 1] === "\r" ? 2 : 1;
    else if (character === '"' || character === "'") NOTABLE.lastIndex = endOfString(source, at);
    else depth += "([{".includes(character) ? 1 : -1;
  }
  return source.length;
}

/**
 * Python's errors of layout: a missing or unexpected indent, a dedent to no outer level, tabs against spaces,
 * and a statement that its line leaves unfinished.
 * `margin` is the indentation that the first statement should have.
 * It runs on every edit, so it reads only what ends a line, and builds none of what the general lexer does.
 */
export function layoutFaults(source: string, margin: string): Fault[] {
  const faults: Fault[] = [];
  const report = (at: number) => faults.push({ from: at, to: at, problem: "indentation" });
  const levels = [margin];
  let colon: number | undefined;
  for (let at = 0; at < source.length; ) {
    const indent = matchAt(NEXT_CODE, source, at)?.[1] ?? "";
    const from = NEXT_CODE.lastIndex;
    if (from >= source.length || source[from] === "#") break;
    const current = levels.at(-1) ?? "";
    const isDeeper = indent.length > current.length && indent.startsWith(current);
    if (isDeeper !== (colon !== undefined) || (!isDeeper && !levels.includes(indent))) report(from);
    while ((levels.at(-1) ?? "").length > indent.length) levels.pop();
    if (levels.at(-1) !== indent) levels.push(indent);

    let end = endOfStatement(source, from);
    at = indexOrEnd(source, "\n", end) + 1;
    while (source.charCodeAt(end - 1) <= 32) end--;
    const last = matchAt(UNFINISHED, source, end)?.[1];
    if (last) faults.push({ from: end - last.length, to: end, problem: "unexpected", token: last });
    colon = source[end - 1] === ":" ? end - 1 : undefined;
  }
  if (colon !== undefined) report(colon);
  return faults;
}
