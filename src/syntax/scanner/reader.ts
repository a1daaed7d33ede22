// The scanner as a reader: the lexer, then the brackets, then the outline.
import { faultsOf } from "../brackets/delimiters.js";
import { matchMarks } from "../brackets/matching.js";
import { type Analysis, once, type Reader } from "../reader.js";
import type { Dialect } from "./heads.js";
import { type Lexed, lex } from "./lexer.js";
import { codeOf, outline } from "./outline.js";

export interface Scan extends Analysis {
  lexed(): Lexed;
}

export function scan(source: string, dialect: Dialect): Scan {
  const lexed = once(() => lex(source, dialect.lexicon));
  const code = once(() => codeOf(source, lexed()));
  const delimiters = once(() => matchMarks(source, lexed().marks, { broken: lexed().broken, code }));
  return {
    lexed,
    delimiters,
    strings: () => lexed().strings,
    definitions: () => ({ definitions: outline(source, code, dialect, delimiters()), comments: lexed().comments }),
  };
}

/** For a language without a parser: the only errors it knows are unmatched brackets and quotes. */
export const scannerReader = (dialect: Dialect): Reader => ({
  read: async ({ text }) => scan(text.string, dialect),
  faults: async ({ text }) => faultsOf(scan(text.string, dialect).delimiters()),
});
