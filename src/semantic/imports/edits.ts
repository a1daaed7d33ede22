// Small edits of source text that every language needs: whole lines, and items of a comma-separated list.
import { startOfLine } from "../../syntax/lines.js";
import { indentOf } from "../../text/indent.js";
import type { StringSpan } from "../../text/positions.js";

/** Line feeds in `text` become the file's own line ending. */
export interface Edit extends StringSpan {
  readonly text: string;
}

export const insertion = (at: number, text: string): Edit => ({ from: at, to: at, text });

export const replacement = ({ from, to }: StringSpan, text: string): Edit => ({ from, to, text });

export const holds = (outer: StringSpan, inner: StringSpan): boolean =>
  outer.from <= inner.from && inner.to <= outer.to;

export const nextLine = (source: string, at: number): number => source.indexOf("\n", at) + 1 || source.length;

export const indentAt = (source: string, at: number): string => indentOf(source.slice(startOfLine(source, at), at));

export const startsLine = (source: string, at: number): boolean => !source.slice(startOfLine(source, at), at).trim();

const blankLinesAt = (source: string, at: number) => /^(?:[ \t]*\r?\n)*/.exec(source.slice(at))?.[0] ?? "";

export const pastBlankLines = (source: string, at: number): number => at + blankLinesAt(source, at).length;

const LINE_REST = /^[ \t]*[,;]?[ \t]*(?:(?:\/\/|#).*)?\r?\n?$/;

const hasOwnLines = (source: string, { from, to }: StringSpan) =>
  startsLine(source, from) && LINE_REST.test(source.slice(to, nextLine(source, to)));

/** Removes a statement, with its lines and its trailing comment unless other code shares them. */
export function removal(source: string, span: StringSpan): Edit {
  if (hasOwnLines(source, span))
    return { from: startOfLine(source, span.from), to: nextLine(source, span.to), text: "" };
  const gap = /^[ \t]*;?[ \t]*/.exec(source.slice(span.to, nextLine(source, span.to)))?.[0] ?? "";
  return { from: span.from, to: span.to + gap.length, text: "" };
}

/** Adds statements right after another, at its depth. */
export function linesAfter(source: string, span: StringSpan, lines: readonly string[]): Edit {
  const end = nextLine(source, span.to);
  const followsColon = source.slice(startOfLine(source, span.from), span.from).includes(":");
  if (followsColon || !LINE_REST.test(source.slice(span.to, end)))
    return insertion(span.from, lines.map((line) => `${line.replace(/;?$/, ";")} `).join(""));
  const text = lines.map((line) => line && `${indentAt(source, span.from)}${line}`).join("\n");
  return insertion(end, source[end - 1] === "\n" ? `${text}\n` : `\n${text}`);
}

/** Adds a paragraph at the start of a line, with `blanks` blank lines between it and the code below. */
export function paragraphAt(source: string, at: number, lines: readonly string[], blanks = 1): Edit {
  const present = blankLinesAt(source, at).split("\n").length - 1;
  const above = at === 0 || /\n\r?\n$/.test(source.slice(0, at)) ? "" : source[at - 1] === "\n" ? "\n" : "\n\n";
  const below = source.slice(at).trim() ? "\n".repeat(Math.max(0, blanks - present)) : "";
  return insertion(at, `${above}${lines.join("\n")}\n${below}`);
}

/** Takes items out of a list and adds others at its end, in its layout. Something must be left in it. */
export function editList(
  source: string,
  items: readonly StringSpan[],
  isRemoved: (index: number) => boolean,
  added: readonly string[],
): Edit[] {
  const last = items.findLastIndex((_, index) => !isRemoved(index));
  const [first, end, kept] = [items[0] as StringSpan, items.at(-1) as StringSpan, items[last]];
  const isColumn = items.every((item) => hasOwnLines(source, item));
  const indent = indentAt(source, first.from);
  if (!kept) return [{ from: first.from, to: end.to, text: added.join(isColumn ? `,\n${indent}` : ", ") }];
  const hasComma = ({ to }: StringSpan) => /^[ \t]*,/.test(source.slice(to, nextLine(source, to)));
  if (isColumn) {
    const edits = items.filter((_, index) => isRemoved(index)).map((item) => removal(source, item));
    if (added.length === 0) return edits;
    if (!hasComma(kept)) edits.push(insertion(kept.to, ","));
    const lines = added.map((item) => indent + item).join(",\n");
    return [...edits, insertion(nextLine(source, kept.to), `${lines}${hasComma(end) ? "," : ""}\n`)];
  }
  const inner = items
    .slice(0, last)
    .flatMap(({ from }, index) =>
      isRemoved(index) ? { from, to: (items[index + 1] as StringSpan).from, text: "" } : [],
    );
  return [...inner, { from: kept.to, to: end.to, text: added.map((item) => `, ${item}`).join("") }];
}

/** Widens runs of removed lines over the blank lines that they would leave doubled, or at an end of the file. */
export function withoutStrayBlanks(source: string, edits: readonly Edit[]): Edit[] {
  const joined: Edit[] = [];
  for (const edit of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    const previous = joined.at(-1);
    const isNext = previous && !previous.text && !edit.text && /^\s*$/.test(source.slice(previous.to, edit.from));
    if (
      previous &&
      (previous.to === edit.from || (isNext && source[previous.to - 1] === "\n" && source[edit.to - 1] === "\n"))
    )
      joined[joined.length - 1] = { from: previous.from, to: edit.to, text: previous.text + edit.text };
    else joined.push(edit);
  }
  return joined.map((edit, index) => {
    const { from, to, text } = edit;
    if (text && from === 0 && to > 0) return { from, to, text: text.replace(/^\n+/, "") };
    if (text || from !== startOfLine(source, from) || (source[to - 1] !== "\n" && to < source.length)) return edit;
    const above = /(?<=\n)(?:\r?\n)*$/.exec(source.slice(joined[index - 1]?.to ?? 0, from))?.[0].length ?? 0;
    const below = /^(?:\r?\n)*/.exec(source.slice(to, joined[index + 1]?.from))?.[0].length ?? 0;
    if (from === 0) return { from, to: to + below, text };
    return { from: from - (to === source.length ? above : Math.min(above, below)), to, text };
  });
}
