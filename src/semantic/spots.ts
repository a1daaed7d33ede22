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

export const spansOf = (pattern: RegExp | undefined, string: string): StringSpan[] =>
  pattern ? Array.from(string.matchAll(pattern), (one) => ({ from: one.index, to: one.index + one[0].length })) : [];

const lexed = new WeakMap<Text, { code: string; strings: readonly StringSpan[] }>();

function lexOnce(path: string, text: Text) {
  let known = lexed.get(text);
  if (!known) {
    const { [languageOf(path, text).lexicon ?? "UNKNOWN"]: lexicon } = lexicons;
    const { strings, comments } = lex(text.string, lexicon);
    known = { strings, code: masked(text.string, [...strings, ...comments].sort(outerFirst)) };
    lexed.set(text, known);
  }
  return known;
}

/** The text with its strings and comments blanked. */
export const codeOf = (path: string, text: Text): string => lexOnce(path, text).code;

export const stringsOf = (path: string, text: Text): readonly StringSpan[] => lexOnce(path, text).strings;
