// A replacement, in a form that can be laid out again for each match. Marks from Unicode's noncharacters stand for its
// wildcards, and hide the brackets, commas and white space of its strings and comments.
import { indentOf, indentUnit } from "../../text/indent.js";
import type { Lexed } from "../scanner/lexer.js";
import { indexOrEnd, masked, outerFirst, spanAt } from "../spans.js";
import { splitAtWildcards, type Wildcard } from "./wildcards.js";

export interface WildcardUse extends Wildcard {
  /** It is in a string, a comment or a longer word, where it need not stay a node. */
  readonly isText: boolean;
}

export interface Template {
  /** Indented with a tab for each level. */
  readonly marked: string;
  /** By the number in their marks. */
  readonly uses: readonly WildcardUse[];
  /** One level of the file's indentation, or else of its own. */
  readonly unit: string;
}

const HIDDEN = "\n()[]{},; \t";
const FIRST_HIDDEN = 0xfdd4;
const COMMENT = /\ufdd2[^\ufdd3]*\ufdd3/g;
export const SLOT = /\ufdd0(\d+)\ufdd1/g;

export const slot = (number: number): string => `\ufdd0${number}\ufdd1`;
export const asComment = (marked: string): string => `\ufdd2${marked}\ufdd3`;

export const endsInLineComment = (marked: string): boolean => /\ufdd2(?:\/\/|#)[^\ufdd3]*\ufdd3$/.test(marked);

const hide = (text: string) =>
  text.replace(/[\n()[\]{},; \t]/g, (mark) => String.fromCharCode(FIRST_HIDDEN + HIDDEN.indexOf(mark)));

export const reveal = (marked: string): string =>
  marked.replace(/[\ufdd2-\ufdde]/g, (mark) => HIDDEN[mark.charCodeAt(0) - FIRST_HIDDEN] ?? "");

export function templateOf(
  sent: string,
  bound: readonly Pick<Wildcard, "name">[],
  lex: (source: string) => Lexed,
  fileUnit: string | undefined,
): Template {
  const uses: WildcardUse[] = [];
  const wildcards: Wildcard[] = [];
  // One that is only text in the pattern, as in "costs $USD", is only text here.
  const mark = (piece: Wildcard) =>
    bound.some(({ name }) => name === piece.name) ? slot(wildcards.push(piece) - 1) : piece.written;
  const plain = splitAtWildcards(sent)
    .map((piece) => (typeof piece === "string" ? piece : mark(piece)))
    .join("");
  const { strings, comments } = lex(plain);
  const inert = [...strings, ...comments].sort(outerFirst);
  for (const { 0: mark, 1: number, index } of plain.matchAll(SLOT)) {
    const isGlued = /[\w\ufdd1]/.test(plain[index - 1] ?? "") || plain[index + mark.length] === "\ufdd0";
    uses.push({
      ...(wildcards[Number(number)] as Wildcard),
      isText: isGlued || spanAt(inert, index) !== undefined,
    });
  }
  const lines = masked(plain, inert, (text, span) =>
    comments.includes(span) ? asComment(hide(text)) : hide(text),
  ).split("\n");
  const own = indentUnit(lines) ?? fileUnit ?? "    ";
  const inTabs = lines.map((line) => indentOf(line).replaceAll(own, "\t") + line.slice(indentOf(line).length));
  return { marked: inTabs.join("\n"), uses, unit: fileUnit ?? own };
}

/** The text before the first code, the code, and the text after the last. */
export function splitAtCode(marked: string): [string, string, string] {
  const blanked = marked.replace(COMMENT, (comment) => " ".repeat(comment.length));
  const to = blanked.trimEnd().length;
  const from = Math.min(to, blanked.length - blanked.trimStart().length);
  return [marked.slice(0, from), marked.slice(from, to), marked.slice(to)];
}

/** The same length, with all that is inside brackets blanked. */
export function outsideBrackets(marked: string): string {
  let depth = 0;
  return marked.replace(/[\s\S]/g, (character) => {
    if (")]}".includes(character)) depth--;
    const shown = depth > 0 ? " " : character;
    if ("([{".includes(character)) depth++;
    return shown;
  });
}

export function lineAround(marked: string, at: number): { from: number; to: number; indent: string } {
  const from = marked.lastIndexOf("\n", at - 1) + 1;
  return { from, to: indexOrEnd(marked, "\n", at), indent: indentOf(marked.slice(from)) };
}

function bracketsAround(marked: string, at: number): { open: number; close: number } | undefined {
  const openers: number[] = [];
  for (const { 0: bracket, index } of marked.matchAll(/[()[\]{}]/g)) {
    const open = "([{".includes(bracket) ? void openers.push(index) : openers.pop();
    if (open !== undefined && open < at && at < index) return { open, close: index };
  }
  return undefined;
}

/** Gives a slot a line of its own, along with whatever else is between the brackets around it. */
export function onOwnLine(
  marked: string,
  mark: string,
  how: { unit: string; isStatement: boolean; finalComma: boolean },
): string {
  const at = marked.indexOf(mark);
  const line = lineAround(marked, at);
  const [before, indent] = [marked.slice(line.from, at), `\n${line.indent}${how.unit}`];
  if (how.isStatement && /:\s*$/.test(before)) return marked.slice(0, at).trimEnd() + indent + marked.slice(at);
  const { open = -1, close = Infinity } = bracketsAround(marked, at) ?? {};
  if (open < line.from || close > line.to || (how.isStatement && marked[open] !== "{")) return marked;
  const inside = marked.slice(open + 1, close);
  const ends = how.isStatement ? /;|\ufdd1(?=\s+[\w\ufdd0])|(?<=\})(?=\s+\ufdd0)/g : /,/g;
  const cuts = [0, ...[...outsideBrackets(inside).matchAll(ends)].map(({ 0: end, index }) => index + end.length)];
  const items = cuts.map((from, index) => inside.slice(from, cuts[index + 1]).trim()).filter(Boolean);
  const isList = items.length > 1 || marked[open] !== "(" || /[\w\ufdd1>]/.test(marked[open - 1] ?? "");
  const comma = how.finalComma && isList && !items.at(-1)?.endsWith(",") ? "," : "";
  return `${marked.slice(0, open + 1)}${indent}${items.join(indent)}${comma}\n${line.indent}${marked.slice(close)}`;
}

/** Takes out the slot of an empty capture, with the separator or the line that it leaves behind. */
export function withoutSlot(marked: string, mark: string): string {
  const rules = [
    `\\n[ \\t]*${mark}[,;]?(?=\\n|$)|^${mark}[,;]?\\n`,
    `(?<=[([{])[ \\t]*${mark}[,;]?[ \\t]*(?=[)\\]}])`,
    `(?<=^|[,([{;|<]\\s*|\\ufdd3 )${mark}[,;][ \\t]*`,
    `,\\s*${mark}`,
    `${mark} +| +${mark}|${mark}`,
  ].map((source) => new RegExp(source));
  return marked.replace(rules.find((rule) => rule.test(marked)) ?? mark, "");
}
