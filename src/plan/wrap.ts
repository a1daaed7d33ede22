import { indentOf, indentUnit, indentUnitNear, isBlank } from "../text/indent.js";
import type { Span, Splice } from "../text/splice.js";
import { splitLines, type Text, withEnding } from "../text/text.js";
import { terminated } from "./replace-lines.js";

/** Whole lines of a draft's text so far. */
export interface Block {
  readonly text: Text;
  readonly span: Span;
  /** Each line with its ending. A `fixed` one is blank, begins inside a string or is a remark left of the code, and stays as it is. */
  readonly lines: readonly { readonly text: string; readonly fixed: boolean }[];
  /** The least indentation among the other lines. */
  readonly indent: string;
}

/** A comment or a directive, whose indentation says nothing of the code's. */
export const IS_REMARK = /^\s*(?:\/\/|\/\*|\*[ /]|#(?![[!])|-- )/;

export function blockAt(text: Text, span: Span, insideStrings: ReadonlySet<number>): Block {
  const first = text.lineAt(span.from);
  const all = splitLines(text.slice(span.from, span.to));
  const isFree = (line: string, index: number) => !isBlank(line) && !insideStrings.has(first + index);
  const free = all.filter(isFree);
  const code = free.filter((line) => !IS_REMARK.test(line));
  const indents = (code.length > 0 ? code : free).map(indentOf);
  const indent = indents.reduce((least, one) => (one.length < least.length ? one : least), indents[0] ?? "");
  const lines = all.map((line, index) => ({
    text: line,
    fixed: !isFree(line, index) || indentOf(line).length < indent.length,
  }));
  return { text, span, lines, indent };
}

/** Puts `head` and `tail` around a block, and indents it one level. */
export function wrapBlock({ text, span, lines, indent }: Block, head: string, tail: string): Splice {
  const unit = indentUnitNear(text, span.from) ?? (indent.includes("\t") ? "\t" : indent || "    ");
  // The caller may have indented both to their place already.
  const margin = indentOf(head);
  const frame = (sent: string) => {
    const rows = splitLines(terminated(sent)).map((row) => (row.startsWith(margin) ? row.slice(margin.length) : row));
    const sentUnit = indentUnit(rows) ?? unit;
    const restyle = (row: string) => indentOf(row).replaceAll(sentUnit, unit) + row.slice(indentOf(row).length);
    return withEnding(
      rows.map((row) => (isBlank(row) ? row : indent + restyle(row))).join(""),
      text.endingAt(span.from),
    );
  };
  const body = lines.map((line) => (line.fixed ? line.text : indent + unit + line.text.slice(indent.length)));
  return { ...span, insert: Buffer.from(frame(head) + body.join("") + frame(tail)) };
}
