// Fits new text to a file's import block, which its sender may not have read.
import type { Located } from "../locate/part.js";
import { indentOf, isBlank } from "../text/indent.js";
import type { Text } from "../text/text.js";
import { atDepthOf } from "./at-name.js";

const trimmed = (lines: string) => `\n${lines.trim().replace(/\s*\n\s*/g, "\n")}\n`;
const GO_IMPORT = /^[ \t]*(?:import +)?(?=(?:[\w.]+ +)?"[^"\n]*"\s*(?:\/\/.*)?$)/gm;

/** Where the text goes and how it is written. Undefined if it is there already: a second would be an error. */
export function atImports(located: Located, sent: string, text: Text, name: string): [Located, string] | undefined {
  const { imports, side } = located;
  if (!imports) return [located, sent];
  const { start, end } = imports;
  // Go's imports can be written alone or in a group, and new ones follow the file.
  const isGo =
    name.endsWith(".go") &&
    side !== undefined &&
    sent.split("\n").every((line) => isBlank(line) || line.search(GO_IMPORT) === 0);
  const joinsGroup = isGo && side === "after" && end > start && text.line(end).trim() === ")";
  const lines = isGo ? sent.replace(GO_IMPORT, joinsGroup ? indentOf(text.line(end - 1)) || "\t" : "import ") : sent;
  if (end < start) return [located, lines];
  const { from, to } = text.span(imports);
  if (side && trimmed(text.slice(from, to)).includes(trimmed(lines))) return undefined;
  if (joinsGroup) return [{ start: end, end: end - 1 }, lines];
  return [located, atDepthOf({ start, end, docStart: start }, lines, text, name)];
}
