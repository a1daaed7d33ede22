// Editing one of the names that a statement declares. The others are kept, or the edit is refused.
import { refuse } from "../problem.js";
import type { SharedName, TextEdit } from "../syntax/types.js";
import { type Text, withEnding } from "../text/text.js";
import type { Draft } from "./draft.js";

export function refuseShared(text: Text, { statement }: SharedName): never {
  return refuse({ code: "shared_declaration", ...text.positions.linesOf(statement) });
}

/** The part goes with one separator. A comment beside it stays, since it may be about the neighbour. */
function removal(source: string, { statement, parts, own }: SharedName): TextEdit {
  const at = parts.findIndex(({ from }) => from === own.from);
  const next = parts[at + 1];
  const gap = next ? { from: own.to, to: next.from } : { from: parts[at - 1]?.to ?? own.from, to: own.from };
  const between = source.slice(gap.from, gap.to).replace(/^\s*[,=]|[,=]\s*$/, "");
  if (between.trim() !== "" && source.slice(own.to, statement.to) === ";")
    return { from: gap.from, to: statement.to, text: `;${between.trimEnd()}` };
  const text = /^[\s\\]*$/.test(between) ? "" : next ? between.trimStart() : between;
  return { from: Math.min(own.from, gap.from), to: Math.max(own.to, gap.to), text };
}

const DECLARATOR = /^[*&\s]*([\p{L}_$][\p{L}\d_$]*)(?:\s*[=:[(,]|\s*$)/u;

/** The names before and after the commas that are outside strings and brackets. */
function declaredIn(declarators: string): (string | undefined)[] {
  let [flat, previous] = [declarators.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1/gs, ""), ""];
  while (flat !== previous) [flat, previous] = [flat.replace(/[([{][^()[\]{}]*[)\]}]/g, ""), flat];
  return flat.split(",").map((one) => DECLARATOR.exec(one)?.[1]);
}

/** Text that repeats the other parts is the whole statement. Else it can only be one declarator, with or without the keyword. */
function replacement(source: string, { statement, parts, own, form }: SharedName, sent: string): TextEdit | undefined {
  const squeezed = (text: string) => text.replace(/\s+/g, "");
  const [before, after] = [source.slice(statement.from, own.from), source.slice(own.to, parts.at(-1)?.to)];
  const text = sent.trim();
  const rest = squeezed(text).split(squeezed(after) || "\0")[1];
  const keepsAfter = after === "" || (rest !== undefined && !/^[\w$-]/.test(rest));
  if (squeezed(text).startsWith(squeezed(before)) && keepsAfter)
    return { from: statement.from, to: statement.to, text };
  const lead = source.slice(statement.from, parts[0]?.from);
  const declarator = (text.startsWith(lead) ? text.slice(lead.length) : text).replace(/[,;]$/, "");
  if (form !== "declarators" || !DECLARATOR.test(declarator)) return undefined;
  const names = declaredIn(declarator);
  const others = parts
    .filter(({ from }) => from !== own.from)
    .map(({ from, to }) => declaredIn(source.slice(from, to))[0]);
  const repeated = others.filter((name) => name && names.includes(name));
  if (repeated.length === 0) return { ...own, text: declarator };
  return repeated.length === others.length
    ? { ...statement, text: lead + declarator + source.slice(parts.at(-1)?.to, statement.to) }
    : undefined;
}

export function writeShared(draft: Draft, shared: SharedName, sent: string): void {
  const { text } = draft.original;
  if (sent === "" && shared.form === "tangle") refuseShared(text, shared);
  const edit = sent === "" ? removal(text.string, shared) : replacement(text.string, shared, sent);
  if (!edit) refuseShared(text, shared);
  const span = text.positions.byteSpan(edit);
  draft.replace(span, Buffer.from(withEnding(edit.text, text.endingAt(span.from))));
}
