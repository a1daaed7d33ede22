// `$A` is one node and `$$$A` any number. `$_` and `$$$` have no name, and `\$A` is the text `$A`.
import { indentOf } from "../../text/indent.js";

export interface Wildcard {
  /** As written, such as `$$$ARGS`. */
  readonly written: string;
  /** Empty if it has none. */
  readonly name: string;
  readonly isMany: boolean;
}

const WILDCARD = /(\\?)(?:\$\$\$(?:([A-Z][A-Z\d_]*)|_)?|\$(?:([A-Z][A-Z\d_]*)|_))(?!\w)/g;

/** The text between the wildcards, at even indexes, and the wildcards. */
export function splitAtWildcards(text: string): (string | Wildcard)[] {
  const pieces: (string | Wildcard)[] = [];
  let [plain, at] = ["", 0];
  for (const { 0: written, 1: backslash, 2: many, 3: one, index } of text.matchAll(WILDCARD)) {
    plain += text.slice(at, index) + (backslash ? written.slice(1) : "");
    at = index + written.length;
    if (backslash) continue;
    pieces.push(plain, { written, name: many ?? one ?? "", isMany: written.startsWith("$$$") });
    plain = "";
  }
  return [...pieces, plain + text.slice(at)];
}

export const wildcardsIn = (text: string): Wildcard[] =>
  splitAtWildcards(text).filter((piece) => typeof piece !== "string");

/** Without blank lines around it, line endings as LF, and the indentation that all its lines share. */
export function tidied(sent: string): string {
  const text = sent
    .replaceAll("\r\n", "\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
  const margin = indentOf(text);
  return text.replaceAll(`\n${margin}`, "\n").slice(margin.length);
}
