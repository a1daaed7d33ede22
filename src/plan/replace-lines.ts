import { inEndingsOf } from "../locate/matchers/merge.js";
import type { Located } from "../locate/part.js";
import { refuse } from "../problem.js";
import type { Declaration, StringSpan } from "../syntax/types.js";
import type { Document } from "../text/document.js";
import { excerpt } from "../text/excerpt.js";
import { indentOf, isBlank } from "../text/indent.js";
import { type LineRange, withEnding } from "../text/text.js";
import type { Draft } from "./draft.js";
import { guardText } from "./guards.js";
import { mendCommasLater, writeMember } from "./json-member.js";

export interface LineEdit {
  readonly name: string;
  /** The operation's place in its batch. */
  readonly index: number;
  readonly literal?: boolean;
  readonly force?: boolean;
}

export const terminated = (text: string): string => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

export function checkOldLines({ text, id }: Document, range: LineRange, old: string): void {
  const { from, to } = text.span(range);
  const normal = (lines: string) => terminated(withEnding(lines, "\n"));
  if (![old, `${old}\n`].some((sent) => normal(sent) === normal(text.slice(from, to)))) {
    refuse({ code: "old_differs", viewed_code_id: id, lines: excerpt(text, range, 20) });
  }
}

/** Text that stands in for a declaration, or beside one, may mean something else than its sender thinks. */
function noteSurprises(draft: Draft, { kind, name, start }: Declaration, content: string, isGap: boolean): void {
  const first = content.split("\n").find((line) => !isBlank(line));
  if (first === undefined) return;
  if (kind === "section") {
    if (!isGap && !/^ {0,3}#|^.+\r?\n[-=]+\s*$/m.test(content.trimStart().split("\n", 2).join("\n")))
      draft.notes.push({ kind: "heading_replaced", name });
  } else if (indentOf(first) !== indentOf(draft.original.text.line(start)))
    draft.notes.push({ kind: "other_indent", name });
}

/** An item of a list with the comma after it, or else the one before. */
function withSeparator(source: string, { from, to }: StringSpan): StringSpan {
  const after = /^\s*,[ \t]*/.exec(source.slice(to, to + 200))?.[0];
  const before = after ? undefined : /,\s*$/.exec(source.slice(Math.max(0, from - 200), from))?.[0];
  return { from: from - (before?.length ?? 0), to: to + (after?.length ?? 0) };
}

/** Replaces whole lines, or fills a gap. Empty content deletes, and takes a declaration's doc comment along. */
export function replaceLines(draft: Draft, located: Located, sent: string, edit: LineEdit): void {
  const { text } = draft.original;
  const { declaration } = located;
  const isGap = located.end < located.start;
  if (isGap && sent === "") refuse({ code: "empty_insert" });
  const start = sent === "" && declaration && !declaration.inline ? declaration.docStart : located.start;
  const range = { start, end: located.end };
  const { from, to } = text.span(range);
  const removed = () => text.slice(from, to);
  guardText(sent, { name: edit.name, text, line: () => start, removed }, edit.force);

  if (declaration && writeMember(draft, declaration, sent, located.side)) return;
  const ending = text.endingAt(isGap ? Math.max(0, from - 1) : from);
  if (declaration?.inline) {
    const span = sent === "" ? withSeparator(text.string, declaration.inline) : declaration.inline;
    draft.replace(text.positions.byteSpan(span), Buffer.from(withEnding(sent.trim(), ending)));
    return;
  }
  // Indentation means nothing in JSON, so a member sent without any lines up with its neighbour.
  const content =
    declaration?.member && sent.startsWith('"')
      ? sent.replace(/^(?=.)/gm, indentOf(text.line(declaration.start)))
      : sent;
  // The file's own byte order mark stays, so one that was sent with its first line would be a second.
  let lines = terminated(from === 0 && draft.mark.length > 0 ? content.replace(/^\ufeff/, "") : content);
  if (edit.literal) lines = content.endsWith("\n") ? lines : lines.replace(/\n$/, ending);
  else lines = isGap ? withEnding(lines, ending) : inEndingsOf(text, { from, to }, lines);
  draft.replace(draft.claim(range, edit.index), Buffer.from(lines));
  if (!declaration) return;
  mendCommasLater(draft, { from, to }, declaration);
  noteSurprises(draft, declaration, content, isGap);
}
