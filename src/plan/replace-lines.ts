import type { Located } from "../locate/part.js";
import { refuse } from "../problem.js";
import type { Document } from "../text/document.js";
import { excerpt } from "../text/excerpt.js";
import { type LineRange, withEnding } from "../text/text.js";
import type { Draft } from "./draft.js";
import { guardText } from "./guards.js";
import { byteSpan, mendCommasLater, replaceMember } from "./json-member.js";
import { rewrite } from "./rewrite.js";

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

/** Replaces whole lines, or fills a gap. Empty content deletes, and takes a declaration's doc comment along. */
export function replaceLines(draft: Draft, located: Located, content: string, edit: LineEdit): void {
  const { text } = draft.original;
  const isGap = located.end < located.start;
  const declaration = isGap ? undefined : located.declaration;
  if (isGap && content === "") refuse({ code: "empty_insert" });
  const start = content === "" && declaration && !declaration.inline ? declaration.docStart : located.start;
  const range = { start, end: located.end };
  const { from, to } = text.span(range);
  const removed = () => text.slice(from, to);
  guardText(content, { name: edit.name, text, line: () => start, removed }, edit.force);

  if (declaration && replaceMember(draft, declaration, content)) return;
  const ending = text.endingAt(isGap ? Math.max(0, from - 1) : from);
  if (declaration?.inline) {
    draft.replace(byteSpan(text, declaration.inline), Buffer.from(withEnding(content.trim(), ending)));
    return;
  }
  let lines = terminated(content);
  if (edit.literal) lines = lines === content ? content : content + ending;
  else if (text.hasCarriageReturn && content !== "") lines = rewrite(removed(), removed(), lines, ending) as string;
  else lines = withEnding(lines, ending);
  draft.replace(draft.claim(range, edit.index), Buffer.from(lines));
  if (located.declaration) mendCommasLater(draft, { from, to }, located.declaration);
}
