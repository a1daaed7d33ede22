// Fits new text to the declaration that it replaces or stands beside: its depth, its doc comment and the blank lines around it.
import { exceptRetyped } from "../locate/matchers/shift.js";
import type { Located } from "../locate/part.js";
import { hasHeader } from "../syntax/keys/tree.js";
import { fixedInNewText, shiftingOf } from "../syntax/shifting.js";
import type { Declaration } from "../syntax/types.js";
import { CLOSES_BLOCK, DECORATES, indentOf, indentUnit, isBlank, OPENS_BLOCK, reindent } from "../text/indent.js";
import { splitLines, type Text } from "../text/text.js";

const HEADING = /^\s*(?: {0,3}#{1,6}(?:\s|$)|.+\r?\n {0,3}(?:-+|=+)[ \t]*(?:\r?\n|$))/;

const linesIn = (text: Text, start: number, end: number) => {
  const { from, to } = text.span({ start, end });
  return text.slice(from, to);
};

const ownName = (qualified: string) => qualified.slice(qualified.lastIndexOf(".") + 1);

/** Whether only the first line lacks its indentation, as when the sender began at its first word. */
function lacksFirstIndent(
  [first = "", ...rest]: readonly string[],
  old: readonly string[],
  depth: string,
  remark: RegExp,
): boolean {
  const indents = rest.filter((line) => !remark.test(line)).map(indentOf);
  if (indentOf(first) !== "" || indents.length === 0 || !indents.every((one) => one.startsWith(depth))) return false;
  if (DECORATES.test(first) || remark.test(first)) return true;
  if (CLOSES_BLOCK.test(rest.at(-1) ?? "")) return indents.at(-1) === depth && indentOf(old.at(-1) ?? "") === depth;
  const body = old.map(indentOf).find((one) => one.length > depth.length);
  return /:\s*$/.test(first) && indents[0] === body;
}

/** The text at the declaration's depth, from whatever depth it was sent at. */
export function atDepthOf(
  declaration: Pick<Declaration, "docStart" | "start" | "end">,
  sent: string,
  text: Text,
  name: string,
): string {
  const { flat, rigid, remark } = shiftingOf(name, text);
  const depth = indentOf(text.line(declaration.start));
  const lines = splitLines(sent);
  const head = lines.find((line) => !isBlank(line) && !remark.test(line)) ?? lines.find((line) => !isBlank(line));
  const opening = lines.find((line) => !isBlank(line));
  if (flat || head === undefined || opening === undefined) return sent;
  const replaced = linesIn(text, declaration.docStart, declaration.end);
  const old = splitLines(replaced).filter((line) => !isBlank(line));
  const margin = indentOf(head);
  if (margin === depth && (head === opening || old.includes(opening) || indentOf(opening) !== "")) return sent;
  const inString = fixedInNewText(name, text, sent);
  const code = lines.filter((line, row) => !inString[row] && !isBlank(line));
  if (lacksFirstIndent(code, old, depth, remark)) return lines.with(lines.indexOf(opening), depth + opening).join("");

  const unit = indentUnit(code);
  const ownUnit = depth.includes("\t") ? "\t" : (indentUnit(old) ?? depth);
  const converts = !rigid && unit && ownUnit && (unit === "\t") !== (ownUnit === "\t");
  const shift = reindent(code, margin, depth, converts ? [unit, ownUnit] : undefined);
  const fixed = exceptRetyped(
    inString,
    lines,
    { lines: splitLines(replaced), fixed: fixedInNewText(name, text, replaced) },
    shift,
  );
  // A directive or a comment that stood left of the declaration stays there.
  const outliers = new Set(
    old.filter((line) => !line.startsWith(depth) && remark.test(line)).map((line) => line.trimEnd()),
  );
  const stays = (line: string, row: number) =>
    fixed[row] || outliers.has(line.trimEnd()) || (isBlank(line) && !(rigid && line.startsWith(`${margin} `)));
  return lines.map((line, row) => (stays(line, row) ? line : shift(line))).join("");
}

/** The first line that new text replaces: that of the doc comment if it brings its own, and past the heading if it has none. */
export function firstReplaced({ kind, name, docStart, start, end }: Declaration, sent: string, text: Text): number {
  if (sent === "") return docStart;
  if (kind === "section") {
    if (HEADING.test(sent)) return start;
    let line = start + (/^ {0,3}#/.test(text.line(start)) ? 1 : 2);
    while (line < end && isBlank(text.line(line))) line++;
    return line;
  }
  if (docStart === start) return start;
  const [doc, opening] = [text.line(docStart).trim(), sent.trimStart()];
  // Two comments may both be wanted, but not two that each document the declaration.
  const documents = ["/**", "///", `// ${ownName(name)} `].find((mark) => doc.startsWith(mark));
  return opening.startsWith(documents ?? doc) ? docStart : start;
}

/** The decorators and overloads of a declaration that its new text lacks. Its sender may never have seen them. */
export function droppedBy({ name, start, end }: Declaration, sent: string, text: Text): string[] {
  const old = splitLines(linesIn(text, start, end));
  const firstCode = old.findIndex((line) => !DECORATES.test(line));
  const above = old.slice(0, Math.max(0, firstCode));
  const decorators = above.flatMap((line) => /[@#[]+[\w.]+/.exec(line) ?? []).filter((one) => !sent.includes(one));
  const own = ownName(name);
  const heads = (lines: readonly string[]) => {
    const depth = indentOf(lines.find((line) => !isBlank(line)) ?? "");
    return lines.filter((line) => indentOf(line) === depth && (line.includes(`${own}(`) || line.includes(`${own}<`)));
  };
  const overloads = heads(old).slice(Math.max(0, heads(splitLines(sent)).length - 1), -1);
  return [...new Set(decorators), ...overloads.map((line) => line.trim().slice(0, 60))];
}

/** The blank lines between a declaration and its neighbour on one side, if it has one there. */
function spacingBeside({ kind, docStart, start, end }: Declaration, text: Text, step: -1 | 1): number | undefined {
  const edge = step < 0 ? docStart : end;
  let line = edge + step;
  while (text.hasLine(line) && isBlank(text.line(line))) line += step;
  if (!text.hasLine(line)) return undefined;
  const [other, depth] = [text.line(line), indentOf(text.line(start))];
  const isOutside =
    indentOf(other).length < depth.length || (step < 0 ? OPENS_BLOCK.test(other) : CLOSES_BLOCK.test(other));
  return kind !== "section" && isOutside ? undefined : Math.abs(line - edge) - 1;
}

/** The blank lines that set such a declaration apart, where its neighbours don't tell. */
export function usualSpacing(
  { kind, start, end, member }: Pick<Declaration, "kind" | "start" | "end" | "member">,
  depth: string,
  name: string,
): number {
  const isPlainKey = kind === "key" && !(member && hasHeader(member));
  if (isPlainKey || kind === "tag" || (kind === "variable" && start === end)) return 0;
  return /\.pyw?$/.test(name) && !depth ? 2 : 1;
}

/** New text for a declaration's gap, with the blank lines that its neighbours have. */
export function spacedBeside(
  declaration: Declaration,
  side: Located["side"],
  sent: string,
  text: Text,
  name: string,
): string {
  const all = splitLines(sent.endsWith("\n") ? sent : `${sent}\n`);
  const [first, last] = [all.findIndex((line) => !isBlank(line)), all.findLastIndex((line) => !isBlank(line))];
  const lines = all.slice(first, last + 1);
  const { kind, start, end } = declaration;
  const step = side === "before" ? -1 : 1;
  const ending = lines.at(-1) ?? "";
  const belongsToIt =
    kind !== "section" &&
    step < 0 &&
    (shiftingOf(name, text).remark.test(ending) || DECORATES.test(ending) || /\*\/\s*$/.test(ending));
  const continuesList =
    kind === "section" &&
    step > 0 &&
    [text.line(end), lines[0]].every((line) => /^\s*(?:[-*+|>]|\d+[.)])/.test(line ?? ""));
  if (first < 0 || belongsToIt || continuesList) return sent;

  const [near, far] = [spacingBeside(declaration, text, step), spacingBeside(declaration, text, step < 0 ? 1 : -1)];
  const depth = indentOf(text.line(start));
  const isShort = start === end && kind !== "section";
  const usual = usualSpacing({ ...declaration, end: isShort ? start + lines.length - 1 : end }, depth, name);
  let spacing = near ?? far ?? usual;
  // One-line declarations stand in runs, so blank lines on one side alone only mark the run's end.
  if (isShort && lines.length === 1) spacing = Math.min(near ?? usual, far ?? usual);
  else if (isShort && kind !== "key" && kind !== "tag") spacing = Math.max(near ?? 0, far ?? 0) || usual;
  const [before, after] = [first, all.length - 1 - last];
  const inner = "\n".repeat(Math.max(spacing, step < 0 ? after : before));
  const outer = near === undefined ? "" : "\n".repeat(Math.max(0, Math.max(spacing, step < 0 ? before : after) - near));
  return step < 0 ? outer + lines.join("") + inner : inner + lines.join("") + outer;
}
