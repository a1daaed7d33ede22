// What a value that a caller sent is in a file's own syntax.
import { refuse } from "../../problem.js";
import type { Member } from "../../syntax/keys/tree.js";
import { flushLeft, type Notation, type Value } from "./notation.js";

/** Where a value goes: over `old`, or else into `container` as something new. */
export interface ValueSlot {
  readonly container: Member;
  readonly old?: Member;
  readonly notation: Notation;
}

function literalOf(data: unknown, { container, notation }: ValueSlot, like?: Member): Value {
  const inner = (one: unknown) => literalOf(one, { container, notation }, like);
  if (typeof data === "string") return notation.quote(data, like);
  if (Array.isArray(data)) return data.map(inner);
  if (typeof data === "object" && data !== null)
    return new Map(Object.entries(data).map(([name, one]) => [name, inner(one)]));
  const text = JSON.stringify(data) ?? "";
  const isFaithful = typeof data !== "number" || Number.isFinite(data);
  return isFaithful && notation.isValue(text, container)
    ? text
    : refuse({ code: "not_a_value", text: String(data), format: container.tree.format });
}

/**
 * Text is read in the file's syntax. Where strings belong, over one or among nothing else, text that is no value is a string.
 * `staysString` goes further: over a string, only what is quoted or bracketed is anything else.
 */
export function typedValue(sent: unknown, spot: ValueSlot, staysString: boolean): Value {
  const { container, old, notation } = spot;
  if (typeof sent !== "string") {
    const firstString = old?.children.find(({ holds }) => holds === "string");
    return literalOf(sent, spot, firstString);
  }
  const text = flushLeft(sent);
  const { children, tree } = container;
  const like = old ?? children.at(-1);
  const isOverString = old !== undefined && notation.holdsString(old);
  if (!(staysString && isOverString && !notation.isMarked(text)) && notation.isValue(text, old ?? container))
    return text;
  const isAmongStrings = !old && children.length > 0 && children.every(({ holds }) => holds === "string");
  if (!(isOverString || isAmongStrings) || /^[[{]\s*"/.test(text))
    refuse({ code: "not_a_value", text, format: tree.format });
  return notation.quote(staysString ? sent.replaceAll("\r\n", "\n") : text, like);
}
