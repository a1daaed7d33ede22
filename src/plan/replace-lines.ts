import type { Located } from "../locate/part.js";
import { refuse } from "../problem.js";
import type { Declaration, StringSpan } from "../syntax/types.js";
import type { Document } from "../text/document.js";
import { excerpt } from "../text/excerpt.js";
import type { Span } from "../text/splice.js";
import { type LineRange, type Text, withEnding } from "../text/text.js";
import type { Draft } from "./draft.js";
import { guardText } from "./guards.js";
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

export function byteSpan(text: Text, { from, to }: StringSpan): Span {
  const start = Buffer.byteLength(text.string.slice(0, from));
  return { from: start, to: start + Buffer.byteLength(text.string.slice(from, to)) };
}

function isJsonValue(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Replaces a JSON member, or just its value if that is all the caller sent. The commas stay right either way. */
function replaceMember(draft: Draft, { member, inline }: Declaration, content: string): boolean {
  if (!member) return false;
  const { text } = draft.original;
  const put = (span: StringSpan, insert: string) => {
    const bytes = byteSpan(text, span);
    draft.replace(bytes, Buffer.from(withEnding(insert, text.endingAt(bytes.from))));
  };
  const bare = content.trim().replace(/,$/, "");
  if (content !== "") {
    put(isJsonValue(bare) ? member.value : member, bare);
    return true;
  }
  const { commaAfter, commaBefore } = member;
  if (commaAfter === undefined && commaBefore !== undefined) {
    const comma = { from: commaBefore, to: commaBefore + 1 };
    const left = draft.find(byteSpan(text, comma));
    if (left && left.to > left.from) put(comma, "");
  }
  if (inline) put({ from: member.from, to: commaAfter === undefined ? member.to : commaAfter + 1 }, "");
  return inline !== undefined;
}

/** Replaces whole lines, or fills a gap. Empty content deletes, and takes a declaration's doc comment along. */
export function replaceLines(draft: Draft, located: Located, content: string, edit: LineEdit): void {
  const { text } = draft.original;
  const { declaration } = located;
  const isGap = located.end < located.start;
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
}
