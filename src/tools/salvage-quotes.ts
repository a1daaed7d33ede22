// Finds where a JSON string ends when its quotes were not escaped.
import { matchAt } from "../syntax/spans.js";

export type Closer = "}" | "]";

/** `end` is the closing quote's offset, or the input's length if there is none. */
interface StringEnd {
  end: number;
  doubtful: boolean;
}

export const KEY_NAME = /[\w$./-]{1,100}/y;
const SPACE = /\s*/y;
const KEY = new RegExp(`"(${KEY_NAME.source})"\\s*:`, "y");
const MISQUOTED_KEY = /\s*,\s*'?(\w{1,100})'?\s*:/y;
const OBJECT_START = /\{(?:\s|\\[nrt]){0,200}"[^"]{0,200}"\s*:/y;
/** Code that stops where a string literal would start. */
const AWAITS_LITERAL = /(?:[=([+] ?|[,:?] |\b(?:return|case) )$/;

export function skipSpace(source: string, at: number): number {
  SPACE.lastIndex = at;
  return SPACE.test(source) ? SPACE.lastIndex : at;
}

/** Ends a string at its first unescaped quote. `closers` are those of the containers around it, outermost first. */
export function findPlainEnd(source: string, start: number, closers: readonly Closer[]): StringEnd {
  let end = start;
  while (end < source.length && source[end] !== '"') end += source[end] === "\\" ? 2 : 1;
  if (end >= source.length) return { end: source.length, doubtful: false };
  return { end, doubtful: awaitsLiteral(source, start, end) && sequel(source, end + 1, closers) === "end" };
}

/** Ends a member's string at the first quote after which the request can go on, taking earlier ones as content. */
export function findLooseEnd(
  source: string,
  start: number,
  closers: readonly Closer[],
  isKnownKey: (key: string) => boolean,
): StringEnd {
  const isKnown = (pattern: RegExp, at: number) => {
    const key = matchAt(pattern, source, at)?.[1];
    return key !== undefined && isKnownKey(key);
  };
  let quotes = 0;
  let tripleQuoted = false;
  let brackets = 0;
  /** Open braces of a JSON object in the content, whose keys are its own even if they look like ours. */
  let objectDepth = 0;
  let doubtful = false;

  for (let at = start; at < source.length; at++) {
    const char = source[at] as string;
    const inLiteral = quotes % 2 === 1;
    if (char === "\\") at++;
    else if (char === '"') {
      const next = sequel(source, at + 1, closers);
      if (next && !inLiteral && quotes === 0) return findPlainEnd(source, start, closers);
      if (next === "end") {
        // The closers may be the content's own, with the rest of the request lost.
        if (inLiteral && objectDepth > 0) break;
        doubtful ||= inLiteral || brackets !== 0 || awaitsLiteral(source, start, at);
        return { end: at, doubtful };
      }
      if (next && objectDepth === 0) {
        return { end: at, doubtful: doubtful || inLiteral || !isKnownKey(next.key) };
      }
      if (next && !inLiteral) return { end: at, doubtful: true };
      // One of our keys here suggests another mistake, such as a missing comma.
      doubtful ||= objectDepth === 0 && (isKnown(KEY, at) || (!inLiteral && isKnown(MISQUOTED_KEY, at + 1)));
      quotes++;
      if (!inLiteral) tripleQuoted = source.startsWith('"""', at - 2);
    } else if (inLiteral) {
      // A stray quote, as in `'"'`, turns literals and code inside out.
      doubtful ||= (char === "\n" && !tripleQuoted) || (char === "{" && matchAt(OBJECT_START, source, at) !== null);
    } else {
      if (char === "(" || char === "[" || char === "{") brackets++;
      else if (char === ")" || char === "]" || char === "}") brackets--;
      if (char === "{" && (objectDepth > 0 || matchAt(OBJECT_START, source, at))) objectDepth++;
      else if (char === "}" && objectDepth > 0) objectDepth--;
    }
  }
  return { end: source.length, doubtful };
}

function awaitsLiteral(source: string, start: number, end: number): boolean {
  return AWAITS_LITERAL.test(source.slice(Math.max(start, end - 8), end));
}

/** How the request goes on if a value ends at `from`: it ends, has a next key ("" for a bare item), or can't go on. */
function sequel(source: string, from: number, closers: readonly Closer[]): "end" | { key: string } | undefined {
  let at = skipSpace(source, from);
  for (let depth = closers.length - 1; depth >= 0; depth--) {
    const comma = source[at] === ",";
    if (comma) at = skipSpace(source, at + 1);
    if (source[at] !== closers[depth]) {
      if (!comma) return undefined;
      const inList = closers[depth] === "]";
      if (inList && source[at] === "{") at = skipSpace(source, at + 1);
      const key = matchAt(KEY, source, at)?.[1];
      return key !== undefined || inList ? { key: key ?? "" } : undefined;
    }
    at = skipSpace(source, at + 1);
  }
  return at === source.length ? "end" : undefined;
}
