// Keeps valid code that a grammar rejects from counting as an error.

import type { StringSpan } from "../../text/positions.js";
import type { Fault } from "../reader.js";
import type { Lexed } from "../scanner/lexer.js";
import { blank, masked } from "../spans.js";

/** Valid code that a grammar rejects. */
export interface Gaps {
  /** What parses once it is left out. Global. */
  readonly omit?: RegExp;
  /** What parses once it is a plain name. Global. */
  readonly rename?: RegExp;
  /** What parses once it is a plain name, within JSX text and attributes. Global. */
  readonly renameInMarkup?: RegExp;
  /** Line breaks inside brackets mean nothing, but the grammar can take one for the end of a block. */
  readonly joinsBrackets?: boolean;
  /** Where no rewriting helps: errors on a line that matches are not reported. */
  readonly lines?: RegExp;
  /** A file that matches is in a related language, and is judged by its brackets alone. */
  readonly files?: RegExp;
  /** Errors near `#if` are not reported, since a grammar expects it only between whole statements. */
  readonly conditionals?: boolean;
  /** Too many to list, so a new file is judged by its brackets alone. */
  readonly countless?: boolean;
}

const asName = (text: string) => "_".repeat(text.length);

function withBracketsJoined(source: string, { marks, comments }: Lexed): string {
  const outermost: StringSpan[] = [];
  let [depth, from] = [0, 0];
  for (const mark of marks) {
    if ("([{".includes(mark.token)) from = depth++ === 0 ? mark.from : from;
    else if (depth > 0 && --depth === 0) outermost.push({ from, to: mark.from });
  }
  return masked(masked(source, comments, blank), outermost, (text) =>
    text.replace(/\\?\r?\n/g, (end) => " ".repeat(end.length)),
  );
}

/** The source, at the same length, rewritten so that the grammar's gaps no longer show. */
export function disguised(source: string, lexed: Lexed, { omit, rename, renameInMarkup, joinsBrackets }: Gaps): string {
  let result = renameInMarkup ? masked(source, lexed.inert, (text) => text.replace(renameInMarkup, asName)) : source;
  if (omit) result = result.replace(omit, blank);
  if (joinsBrackets) result = withBracketsJoined(result, lexed);
  return rename ? result.replace(rename, asName) : result;
}

const LONGEST_CONTEXT = 400;
const CONDITIONAL = /^[ \t]*#[ \t]*(?:if|el|endif)/m;

export function isExcused({ from, to, token }: Fault, source: string, { lines, conditionals }: Gaps): boolean {
  const before = source.slice(Math.max(0, from - LONGEST_CONTEXT), from).split("\n");
  const after = source.slice(to, to + LONGEST_CONTEXT).split("\n");
  const own = source.slice(from, Math.min(to, from + 10 * LONGEST_CONTEXT));
  const within = (reach: number) => before.slice(-reach).join("\n") + own + after.slice(0, reach).join("\n");
  return Boolean(lines?.test(within(1)) || (conditionals && (CONDITIONAL.test(within(4)) || token === "#endif")));
}
