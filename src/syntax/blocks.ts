import { growth, type Span, type Splice } from "../text/splice.js";
import { Text } from "../text/text.js";

/** How to tell a block of statements by its first line, and how to parse its body apart from its file. */
export interface Blocks {
  readonly header: RegExp;
  /** Surrounds a body so that it parses only if it is a list of statements that stays inside. */
  readonly frame: readonly [head: string, tail: string];
}

/** A line that ends `) {`, `) Type {` or `=> {`, and does not open members or cases. */
const OPENS_STATEMENTS =
  /^(?!.*\b(?:class|interface|struct|enum|record|new|switch|match|macro_rules)\b).*(?:\)(?:[^(){}=,]*[\w>\]])?|=>) ?\{$/;

export const braced = (head: string, tail: string): Blocks => ({
  header: OPENS_STATEMENTS,
  frame: [`${head}{\n`, `}${tail}\n`],
});

/** What could end a string or a comment that the block only seems to be outside of. */
const ENDS_QUOTED_CODE = /`|\*\/|"""|'''|"#|\$\{|\)\w*"|\\\r?\n/;
const NEARBY_BYTES = 2;
const FARTHEST = 16_384;
const LONGEST_LINE = 400;

function keepsBrackets(removed: string, inserted: string): boolean {
  const depths = (text: string) =>
    ["()", "[]", "{}"].map((pair) => text.split(pair[0] as string).length - text.split(pair[1] as string).length);
  return depths(removed).join() === depths(inserted).join();
}

/** The indentation of the line that starts here. A blank line has no limit to it. */
function indentAt({ bytes }: Text, start: number): number {
  let end = start;
  while (bytes[end] === 0x20 || bytes[end] === 0x09) end++;
  return end === bytes.length || bytes[end] === 0x0a || bytes[end] === 0x0d ? Infinity : end - start;
}

function leastIndent(text: Text, { from, to }: Span): number {
  let least = Infinity;
  for (
    let start = text.startOfLine(from);
    start < to || (start < from && start < text.length);
    start = text.nextLine(start)
  ) {
    least = Math.min(least, indentAt(text, start));
  }
  return least;
}

interface Block {
  /** The indentation of its header. */
  readonly level: number;
  /** Where the first line of its body starts, and that line's indentation. */
  readonly first: number;
  readonly indent: number;
}

const lineFrom = (text: Text, start: number) =>
  text.slice(start, Math.min(text.endOfLine(start), start + LONGEST_LINE));

/** The innermost block whose header is left of `indent`. */
function blockAround(text: Text, span: Span, indent: number, { header }: Blocks): Block | undefined {
  let [start, level] = [text.startOfLine(span.from), indent];
  for (let isHeader = false; !isHeader; ) {
    if (start === 0 || level === 0 || span.from - start > FARTHEST) return undefined;
    start = text.startOfLine(start - 1);
    if (indentAt(text, start) >= level) continue;
    level = indentAt(text, start);
    isHeader = header.test(lineFrom(text, start));
  }
  let first = text.nextLine(start);
  while (first < span.from && indentAt(text, first) === Infinity) first = text.nextLine(first);
  // An edited line left of the first would have moved the margin that the other statements keep to.
  const margin = indentAt(text, first);
  return first <= span.from && margin > level && margin <= indent && margin < Infinity
    ? { level, first, indent: margin }
    : undefined;
}

const CONTINUES = /^\s*(?:[^\w$@\s]|(?:else|elif|except|finally|catch|while)\b)/;
const HAS_NO_CODE = /^\s*(?:$|\/\/|# )/;
const IS_UNFINISHED = /[,([=+\-*&|?.:\\]\s*$|^\s*(?:@|#\[)/;
/** An edit this near the start of a statement can join it to the one before, or cut it off. */
const FIRST_WORD_BYTES = 8;

/** The whole statements of a block that an edit touches, going by indentation. */
function statementsAround(
  text: Text,
  span: Span,
  block: Block,
  isBraced: boolean,
): (Span & { isLast: boolean }) | undefined {
  const startsStatement = (start: number) => {
    if (indentAt(text, start) !== block.indent || CONTINUES.test(lineFrom(text, start))) return false;
    let previous = text.startOfLine(start - 1);
    while (previous > block.first && HAS_NO_CODE.test(lineFrom(text, previous)))
      previous = text.startOfLine(previous - 1);
    return !IS_UNFINISHED.test(lineFrom(text, previous));
  };
  let from = text.startOfLine(span.from);
  while (from > block.first && !(from + block.indent + FIRST_WORD_BYTES < span.from && startsStatement(from))) {
    from = text.startOfLine(from - 1);
  }
  let to = from;
  for (; to < text.length && indentAt(text, to) > block.level; to = text.nextLine(to)) {
    if (to - from > FARTHEST) return undefined;
    if (to > span.to && startsStatement(to)) return { from, to, isLast: false };
  }
  const closes = !isBraced || (indentAt(text, to) === block.level && text.bytes[to + block.level] === 0x7d);
  return closes && to >= span.to ? { from, to, isLast: true } : undefined;
}

/**
 * The statements that hold an edit, each run framed as a file of its own; undefined if it reaches outside any block.
 * A statement may stand wherever another did, so if these parse cleanly the edit has added no error to its file.
 */
export function editedBlocks(
  before: Text,
  after: Text,
  splices: readonly Splice[],
  blocks: Blocks,
): Text[] | undefined {
  const [head, tail] = blocks.frame;
  const framed: Text[] = [];
  let [shift, size] = [0, 0];
  let last: Span | undefined;
  for (const splice of splices) {
    const span = { from: splice.from + shift, to: splice.from + shift + splice.insert.length };
    shift += growth(splice);
    if (Math.max(splice.to - splice.from, splice.insert.length) > FARTHEST) return undefined;
    const sides = [[before, splice] as const, [after, span] as const];
    const nearby = sides.map(([text, { from, to }]) => text.slice(Math.max(0, from - NEARBY_BYTES), to + NEARBY_BYTES));
    if (nearby.some((text) => ENDS_QUOTED_CODE.test(text))) return undefined;
    if (!keepsBrackets(before.slice(splice.from, splice.to), splice.insert.toString())) return undefined;
    const block = blockAround(after, span, Math.min(...sides.map(([text, side]) => leastIndent(text, side))), blocks);
    const run = block && statementsAround(after, span, block, tail !== "");
    if (!run) return undefined;
    if (last && last.from <= run.from && run.to <= last.to) continue;
    last = run;
    size += run.to - run.from;
    if (size > after.length) return undefined;
    // One plain statement stands for all those on either side.
    const others = (any: boolean) => (any ? `${after.slice(block.first, block.first + block.indent)}return;\n` : "");
    framed.push(
      Text.of(head + others(run.from > block.first) + after.slice(run.from, run.to) + others(!run.isLast) + tail),
    );
  }
  return framed;
}
