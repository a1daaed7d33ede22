import type { Head } from "./heads.js";
import type { Rule } from "./lexer.js";

/** What the scanner needs to know of a language. */
export interface Dialect {
  readonly lexicon: readonly Rule[];
  /** Tried in order at the start of each statement. */
  readonly heads: readonly Head[];
  /** How a body ends: at its brace unless given; where the indentation ends; or at an `end` line. */
  readonly blocks?: "indent" | "end";
}
