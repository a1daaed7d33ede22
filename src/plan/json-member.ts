import type { Declaration, StringSpan } from "../syntax/types.js";
import { NO_BYTES, type Span } from "../text/splice.js";
import { type Text, withEnding } from "../text/text.js";
import type { Draft } from "./draft.js";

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

/** Adds the comma that two members lack at an offset of the text so far, or drops one left before a closing bracket. */
function mendComma(draft: Draft, offset: number, dropsTrailing: boolean): void {
  const { text } = draft;
  const charAt = (at: number) => String.fromCharCode(text.bytes[at] ?? 0);
  let [end, next] = [offset, offset];
  while (/\s/.test(charAt(end - 1))) end--;
  while (/\s/.test(charAt(next))) next++;
  const endsInComment = text
    .slice(text.startOfLine(end), end)
    .replace(/"(?:[^"\\]|\\.)*"/g, "")
    .includes("/");
  if (endsInComment) return;
  const meeting = charAt(end - 1) + charAt(next);
  if (/^[\w"\]}][\w"[{-]$/.test(meeting)) draft.apply([{ from: end, to: end, insert: Buffer.from(",") }]);
  else if (dropsTrailing && /^,[\]}]$/.test(meeting)) draft.apply([{ from: end - 1, to: end, insert: NO_BYTES }]);
}

/** Once the whole batch is planned, puts the commas right at both ends of what was written at a span of the original. */
export function mendCommasLater(draft: Draft, span: Span, { member }: Declaration): void {
  if (!member) return;
  draft.finishWith(() => {
    for (const offset of draft.edges(span).reverse()) mendComma(draft, offset, member.commaAfter === undefined);
  });
}

/**
 * Replaces a JSON member, or just its value if that is all the caller sent. Returns false for anything else,
 * and for the deletion of a member that has its lines to itself.
 */
export function replaceMember(draft: Draft, declaration: Declaration, content: string): boolean {
  const { member, inline } = declaration;
  if (!member || (content === "" && !inline)) return false;
  const { text } = draft.original;
  const bare = content.trim().replace(/,$/, "");
  const withComma = { from: member.from, to: member.commaAfter === undefined ? member.to : member.commaAfter + 1 };
  const span = byteSpan(text, content === "" ? withComma : isJsonValue(bare) ? member.value : member);
  draft.replace(span, Buffer.from(withEnding(bare, text.endingAt(span.from))));
  if (content === "") mendCommasLater(draft, span, declaration);
  return true;
}
