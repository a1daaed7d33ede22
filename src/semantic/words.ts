// Where a name stands in a text, and whether that is in code.
import { languageOf } from "../syntax/languages.js";
import { lex } from "../syntax/scanner/lexer.js";
import * as lexicons from "../syntax/scanner/lexicons.js";
import { masked, outerFirst } from "../syntax/spans.js";
import type { StringSpan } from "../text/positions.js";
import type { Text } from "../text/text.js";

/** An index into a file's text. Where the engine names a file that it was not shown, the index is unknown: -1. */
export interface Spot {
  readonly path: string;
  readonly index: number;
  readonly line: number;
}

export const keyOf = ({ path, index, line }: Spot): string => `${path}:${line}:${index}`;

export const spotAt = (path: string, text: Text, index: number): Spot => ({
  path,
  index,
  line: text.positions.lineAt(index),
});

const ENDS_IN_NAME = /[\p{ID_Continue}$]$/u;
const STARTS_IN_NAME = /^[\p{ID_Continue}$]/u;

/** The indexes where a word stands by itself. */
export function placesOf(word: string, string: string): number[] {
  const places = [];
  for (let at = string.indexOf(word); at >= 0; at = string.indexOf(word, at + 1)) {
    const [before, end] = [string.slice(Math.max(0, at - 2), at), at + word.length];
    if (!ENDS_IN_NAME.test(before) && !STARTS_IN_NAME.test(string.slice(end, end + 2))) places.push(at);
  }
  return places;
}

export const spansOf = (pattern: RegExp | undefined, string: string): StringSpan[] =>
  pattern ? Array.from(string.matchAll(pattern), (one) => ({ from: one.index, to: one.index + one[0].length })) : [];

const codes = new WeakMap<Text, string>();

/** The text with its strings and comments blanked. */
export function codeOf(path: string, text: Text): string {
  let code = codes.get(text);
  if (code === undefined) {
    const { strings, comments } = lex(text.string, lexicons[languageOf(path, text).lexicon ?? "UNKNOWN"]);
    code = masked(text.string, [...strings, ...comments].sort(outerFirst));
    codes.set(text, code);
  }
  return code;
}
