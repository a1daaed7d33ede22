// The kinds of comment and string that lexicons are made of.
import { LRUCache } from "lru-cache";
import { escapeRegExp } from "../../text/words.js";
import { once } from "../reader.js";
import { indexOrEnd, matchAt } from "../spans.js";
import type { Lexer, LexRule } from "./lexer.js";

export const lineComment = (start: RegExp): LexRule => ({
  start,
  read(lexer, from) {
    lexer.at = indexOrEnd(lexer.source, "\n", from);
    lexer.comments.push({ from, to: lexer.at });
  },
});

export function blockComment(open: string, close: string, nests = false): LexRule {
  const edges = new RegExp((nests ? [close, open] : [close]).map(escapeRegExp).join("|"), "g");
  return {
    start: new RegExp(escapeRegExp(open)),
    read(lexer, from) {
      for (let depth = 1; depth > 0; ) {
        const edge = matchAt(edges, lexer.source, lexer.at);
        lexer.at = edge ? edges.lastIndex : lexer.source.length;
        depth += edge?.[0] === close ? -1 : 1;
        if (edge) continue;
        lexer.addUnclosed(from, open);
        break;
      }
      lexer.comments.push({ from, to: lexer.at });
    },
  };
}

/** Something that the pattern matches in full, such as a character literal. */
export const literal = (start: RegExp): LexRule => ({ start, read: (lexer, from) => lexer.addString(from, lexer.at) });

/** Code in which quotes and brackets mean nothing, such as an escaped character. */
export const plain = (start: RegExp): LexRule => ({ start, read() {} });

/** A stretch that is not code, from `start` to the end of the next match of `end`. */
export const inert = (start: RegExp, end: RegExp): LexRule => ({
  start,
  read(lexer, from) {
    lexer.at = matchAt(end, lexer.source, lexer.at) ? end.lastIndex : lexer.source.length;
    lexer.inert.push({ from, to: lexer.at });
  },
});

export interface Quoting {
  /** Works out the closer from the opener; without it, the closer is the opener's last character. */
  readonly close?: (opener: string) => string;
  readonly multiline?: boolean;
  /** What to pass over inside; a backslash and the next character unless given. */
  readonly escape?: RegExp | false;
  /** Ends with the bracket that opens code inside the string. */
  readonly interpolation?: RegExp;
  /** A bracket that nests inside, as in Ruby's `%w(a (b))`. */
  readonly nests?: (opener: string) => string | undefined;
}

const BACKSLASH = /\\(?:\r\n|[\s\S])/;
const MOST_CLOSERS = 64;

export function quoted(start: RegExp, quoting: Quoting = {}): LexRule {
  const {
    close = (opener: string) => opener.slice(-1),
    escape: skipped = BACKSLASH,
    multiline,
    interpolation,
  } = quoting;
  const stopsByCloser = once(() => new LRUCache<string, RegExp>({ max: MOST_CLOSERS }));
  function stopsOf(opener: string): RegExp {
    const closer = close(opener);
    const known = stopsByCloser().get(closer);
    if (known) return known;
    const nested = quoting.nests?.(opener);
    const groups = [
      skipped ? skipped.source : undefined,
      escapeRegExp(closer),
      interpolation?.source,
      nested && escapeRegExp(nested),
    ];
    const stops = new RegExp(groups.map((group) => `(${group || "(?!)"})`).join("|") + (multiline ? "" : "|\\n"), "g");
    stopsByCloser().set(closer, stops);
    return stops;
  }
  return {
    start,
    read(lexer, from, opener) {
      const { source } = lexer;
      const stops = stopsOf(opener);
      let depth = 0;
      const resume = (): void => {
        for (let stop = matchAt(stops, source, lexer.at); ; stop = stops.exec(source)) {
          if (!stop || stop[0] === "\n") {
            lexer.addUnclosed(from, opener.replace(/^\w+/, ""));
            lexer.addString(from, stop?.index ?? source.length);
            return;
          }
          const end = stops.lastIndex;
          if (stop[4]) depth++;
          else if (stop[3] && lexer.interpolate(end - 1, resume)) return;
          else if (stop[2] && depth-- === 0) {
            lexer.addString(from, end);
            return;
          }
        }
      };
      resume();
    },
  };
}

/** Applies a rule only where a value can start. */
export const asValue = (rule: LexRule, also?: (lexer: Lexer, from: number) => boolean): LexRule => ({
  start: rule.start,
  read(lexer, from, opener) {
    if (lexer.expectsValue(from) || also?.(lexer, from)) rule.read(lexer, from, opener);
    else lexer.at = from + 1;
  },
});

const REGEX_BODY = /(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,500}\]){1,2000}\//y;

/** A JavaScript regex literal. After `)` only spacing can tell it from a division. */
export const regexLiteral: LexRule = asValue(
  {
    start: /\/(?![/*])/,
    read(lexer, from) {
      if (matchAt(REGEX_BODY, lexer.source, lexer.at)) lexer.addString(from, REGEX_BODY.lastIndex);
    },
  },
  ({ source }, from) => matchAt(/(?<=\) )\/[^\s=].{0,200}?\/[a-z]*\.(?:test|exec)\(/y, source, from) !== null,
);

interface Heredoc {
  /** What must follow the terminator; the end of the line unless given. */
  readonly afterTerminator?: string;
  /** Global. Ends with the bracket that opens code inside a body whose terminator is not in single quotes. */
  readonly interpolation?: RegExp;
}

/** `start` ends with the terminator, perhaps quoted. The body begins on the next line. */
export const heredoc = (start: RegExp, { afterTerminator = "\\r?$", interpolation }: Heredoc = {}): LexRule => ({
  start,
  read(lexer, openerFrom, opener) {
    const word = opener.replace(/^<+[-~]?\s*|["'`\\]/g, "");
    const from = indexOrEnd(lexer.source, "\n", lexer.bodies.at(-1)?.to ?? lexer.at);
    const terminator = new RegExp(`^[ \\t]*${escapeRegExp(word)}(?=${afterTerminator})`, "gm");
    const isClosed = matchAt(terminator, lexer.source, from) !== null;
    if (!isClosed) lexer.addUnclosed(openerFrom, opener);
    const to = isClosed ? terminator.lastIndex : lexer.source.length;
    const upToEnd = lexer.source.slice(0, to);
    const read = (): void => {
      while (interpolation && !opener.endsWith("'") && matchAt(interpolation, upToEnd, lexer.at)) {
        lexer.at = interpolation.lastIndex;
        if (lexer.interpolate(lexer.at - 1, read)) return;
      }
      lexer.at = Math.max(lexer.at, to);
    };
    lexer.bodies.push({ from, to, read });
    lexer.strings.push({ from, to });
  },
});
