import type { Declaration, StringSpan } from "../syntax/types.js";
import { isJson } from "../text/json.js";
import { NO_BYTES, type Span } from "../text/splice.js";
import { withEnding } from "../text/text.js";
import type { Draft } from "./draft.js";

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
 * Replaces a JSON member, or just its value if that is all the caller sent; or puts one at its `side`.
 * Returns false for anything else, and where deleting or inserting whole lines will do.
 */
export function writeMember(
  draft: Draft,
  declaration: Declaration,
  content: string,
  side?: "before" | "after",
): boolean {
  const { member, inline } = declaration;
  if (!member || (!inline && (content === "" || side))) return false;
  const { text } = draft.original;
  const bare = content.trim().replace(/,$/, "");
  const put = ({ from, to }: StringSpan, insert: string) => {
    const span = text.positions.byteSpan({ from, to });
    draft.replace(span, Buffer.from(withEnding(insert, text.endingAt(span.from))));
    return span;
  };
  if (side === "before") put({ from: member.from, to: member.from }, `${bare},`);
  else if (side === "after") put({ from: member.to, to: member.to }, `,${bare}`);
  else if (content !== "") put(isJson(bare) ? member.value : member, bare);
  else
    mendCommasLater(draft, put({ from: member.from, to: (member.commaAfter ?? member.to - 1) + 1 }, ""), declaration);
  return true;
}
