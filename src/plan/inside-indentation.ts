// An exact match that starts inside its line's indentation was sent without some of it. Its new text may have been too.
import { fixedInMatch, refuseShift } from "../locate/matchers/shift.js";
import { shiftingOf, stringStart } from "../syntax/shifting.js";
import { CLOSES_BLOCK, indentOf, isBlank, OPENS_BLOCK, STARTS_CLAUSE, STARTS_DECLARATION } from "../text/indent.js";
import type { Span } from "../text/splice.js";
import { splitLines, type Text } from "../text/text.js";

/** The indentation before a match, if nothing else is. */
function indentBefore({ bytes }: Text, offset: number): string {
  let from = offset;
  while (bytes[from - 1] === 0x20 || bytes[from - 1] === 0x09) from--;
  return from === 0 || bytes[from - 1] === 0x0a ? bytes.toString("latin1", from, offset) : "";
}

/** Whether the new text might need more than to be written as sent. It looks at no other lines. */
export function mayNotFit(text: Text, match: Span, sent: string): boolean {
  const lacking = indentBefore(text, match.from);
  if (lacking === "") return false;
  const found = text.slice(match.from, match.to);
  const [[first = "", ...later], [sentFirst, ...rest]] = [splitLines(found), splitLines(sent)];
  const depth = lacking + indentOf(first);
  if (isBlank(first)) return false;
  if (sentFirst === undefined) return found.endsWith("\n");
  if (indentOf(sentFirst) === depth) return sent.replace(/\s/g, "") !== found.replace(/\s/g, "");
  // Later lines that matched were sent at their real depth.
  const code = rest.filter((line) => !isBlank(line));
  if (later.some((line) => !isBlank(line)) || code.length === 0) return false;
  const isShallow = (line: string) => indentOf(line).length < depth.length;
  return code.some(isShallow) || lacksBody(sentFirst, code, depth) || continuesItem(sentFirst, code[0]);
}

const lacksBody = (first: string, [second = ""]: readonly string[], depth: string) =>
  OPENS_BLOCK.test(first) &&
  !/^\s*(?:case |default\b|- |public:|private:)/.test(second) &&
  indentOf(second).length <= depth.length &&
  !(CLOSES_BLOCK.test(second) && indentOf(second) === depth);

/** Whether a line is a further key of the YAML list item that `first` starts, counted from that line's own margin. */
const continuesItem = (first: string, line = "") =>
  /^\s*- +[\w"'-]+:/.test(first) && indentOf(line).length === indentOf(first).length + 2 && !/^\s*- /.test(line);

/** Whether a line above the match stands at this depth, with none further left since. */
function isLevelOpen(text: Text, offset: number, indent: string): boolean {
  for (let at = text.startOfLine(offset); at > 0; ) {
    at = text.startOfLine(at - 1);
    const line = text.slice(at, text.endOfLine(at));
    if (/^\s*[^\s#/]/.test(line) && indentOf(line).length <= indent.length) return indentOf(line) === indent;
  }
  return false;
}

function nextCodeIndent(text: Text, offset: number): string {
  for (let at = text.nextLine(offset - 1); at < text.length; at = text.nextLine(at)) {
    const line = text.slice(at, text.endOfLine(at));
    if (!isBlank(line)) return indentOf(line);
  }
  return "";
}

/** For new text that `mayNotFit`: what to write and from where, so that it stays in the block. Undefined if it is right as sent. */
export function fitInBlock(
  text: Text,
  match: Span,
  sent: string,
  name: string,
): (Span & { written: string }) | undefined {
  const lacking = indentBefore(text, match.from);
  const margin = indentOf(text.slice(match.from, match.to));
  const depth = lacking + margin;
  const lines = splitLines(sent);
  const [first = ""] = lines;
  if (sent === "" || indentOf(first) === depth)
    return { from: match.from - lacking.length, to: match.to, written: sent };
  const { flat, rigid, offside } = shiftingOf(name, text);
  if (!rigid && margin === "" && stringStart(name, text, match.from) !== undefined) return undefined;

  const shift = (line: string) => (isBlank(line) ? line : lacking + line);
  const fixed = fixedInMatch(name, text, match, sent, (line) => line);
  const isCode = (line: string, row: number) => row > 0 && !fixed[row] && !isBlank(line);
  const second = lines.find(isCode) ?? "";
  if (rigid && continuesItem(first, second)) {
    const endsThere = nextCodeIndent(text, match.to).length <= indentOf(second).length;
    if (endsThere && indentOf(second) !== depth && isLevelOpen(text, match.from, indentOf(second)))
      refuseShift(text, match);
  } else if (!lacksBody(first, lines.filter(isCode), depth)) {
    const row = lines.findIndex((line, at) => isCode(line, at) && indentOf(line).length < depth.length);
    const line = lines[row];
    if (line === undefined) return undefined;
    // A line may also leave the block on purpose, which shows in what it is and in where it stands.
    const isRealColumn =
      (indentOf(line).length > margin.length && isLevelOpen(text, match.from, indentOf(line))) ||
      indentOf(second) === depth;
    const closes = indentOf(line).length < margin.length || CLOSES_BLOCK.test(line) || STARTS_CLAUSE.test(line);
    const opened = lines.slice(0, row).some((above) => indentOf(above) === indentOf(line) && OPENS_BLOCK.test(above));
    const continues = /[,([{\\]\s*$/.test(lines[row - 1] ?? "") || /^\s*[.?:|&+]/.test(line);
    if (!opened && !continues && (closes || isRealColumn)) return undefined;
    const isApart = !isBlank(first) && isBlank(lines[row - 1] ?? "");
    const mayLeave = isApart && nextCodeIndent(text, match.to).length <= indentOf(line).length;
    if (mayLeave && (flat || STARTS_DECLARATION.test(line))) return undefined;
    if (flat || (mayLeave && offside)) refuseShift(text, match);
  }
  const kept = fixedInMatch(name, text, match, sent, shift);
  return { ...match, written: lines.map((line, row) => (row === 0 || kept[row] ? line : shift(line))).join("") };
}
