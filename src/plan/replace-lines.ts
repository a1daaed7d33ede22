// Replaces whole lines or a declaration, or fills a gap.
import { inEndingsOf } from "../locate/matchers/merge.js";
import type { Located } from "../locate/part.js";
import { refuse } from "../problem.js";
import type { Document } from "../text/document.js";
import { excerpt } from "../text/excerpt.js";
import { asCell } from "../text/notebook/cells.js";
import type { StringSpan } from "../text/positions.js";
import { type LineRange, withEnding } from "../text/text.js";
import { atDepthOf, droppedBy, firstReplaced, spacedBeside } from "./at-name.js";
import type { Draft } from "./draft.js";
import { guardText } from "./guards.js";
import { writeShared } from "./shared-names.js";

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

/** What shares its line, with what parts it from a neighbour: a comma or else a space, after it or else before. */
function withSeparator(draft: Draft, { from, to }: StringSpan): StringSpan {
  const { string, positions } = draft.original.text;
  const [head, tail] = [string.slice(Math.max(0, from - 200), from), string.slice(to, to + 200)];
  const widened = (before: RegExp, after: RegExp) => {
    const next = after.exec(tail)?.[0];
    if (next !== undefined) return { from, to: to + next.length };
    const previous = before.exec(head)?.[0];
    return previous === undefined ? undefined : { from: from - previous.length, to };
  };
  const spaced = widened(/(?<=\S)[ \t]+$/, /^;?[ \t]*(?=[^\s;])/);
  // A neighbour that was deleted may have taken the space.
  const isFree = spaced && draft.find(positions.byteSpan(spaced));
  return widened(/,\s*$/, /^\s*,[ \t]*/) ?? (isFree ? spaced : { from, to });
}

/** The bytes for new text in these lines or this gap. At a name it is fitted to its place; at a number it is as sent. */
export function newLines(draft: Draft, located: Located, sent: string, edit: Omit<LineEdit, "index">): Buffer {
  const { text } = draft.original;
  const { declaration, side, start } = located;
  const { name, literal, force } = edit;
  const span = text.span(located);
  guardText(sent, { name, text, line: () => start, removed: () => text.slice(span.from, span.to) }, force);
  // The file's own byte order mark stays, so one that was sent with its first line would be a second.
  let content = span.from === 0 && draft.mark.length > 0 ? sent.replace(/^\ufeff/, "") : sent;
  const ending = text.endingAt(located.end < start ? Math.max(0, span.from - 1) : span.from);
  if (literal) return Buffer.from(content === "" || content.endsWith("\n") ? content : content + ending);
  if (declaration?.kind === "cell")
    return Buffer.from(asCell(terminated(content), side ? undefined : text.line(declaration.start)));
  if (declaration) content = atDepthOf(declaration, content, text, name);
  if (declaration && side) content = spacedBeside(declaration, side, content, text, name);
  const lines = terminated(content);
  return Buffer.from(located.end < start ? withEnding(lines, ending) : inEndingsOf(text, span, lines));
}

/** Empty text deletes, and takes a declaration's doc comment along. */
export function replaceLines(draft: Draft, located: Located, sent: string, edit: LineEdit): void {
  const { text } = draft.original;
  const { declaration, side } = located;
  if (located.end < located.start && sent === "")
    refuse({ code: located.imports && !side ? "no_imports" : "empty_insert" });
  const isReplaced = declaration && !side && !declaration.inline && (sent === "" || !edit.literal);
  const range = isReplaced ? { ...located, start: firstReplaced(declaration, sent, text) } : located;
  const lines = newLines(draft, range, sent, edit);
  const isCode = isReplaced && sent !== "" && ["function", "class", "type"].includes(declaration.kind);
  const dropped = isCode ? droppedBy(declaration, sent, text) : [];
  if (dropped.length > 0) draft.notes.push({ kind: "dropped", names: dropped });

  if (declaration?.shared && !side) writeShared(draft, declaration.shared, lines.toString());
  else if (declaration?.inline) {
    const span = sent === "" ? withSeparator(draft, declaration.inline) : declaration.inline;
    draft.replace(text.positions.byteSpan(span), Buffer.from(lines.toString().trim()));
  } else draft.replace(draft.claim(range, edit.index), lines);
}
