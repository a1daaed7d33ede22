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
const LARGEST_BODY = 8192;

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

/** The body of the innermost block whose first and last lines are both left of `indent`, going by indentation. */
function bodyAround(text: Text, span: Span, indent: number, { header, frame }: Blocks): Span | undefined {
  let [start, level] = [text.startOfLine(span.from), indent];
  for (let isHeader = false; !isHeader; ) {
    if (start === 0 || level === 0 || span.from - start > LARGEST_BODY) return undefined;
    start = text.startOfLine(start - 1);
    if (indentAt(text, start) >= level) continue;
    level = indentAt(text, start);
    isHeader = header.test(text.slice(start, Math.min(text.endOfLine(start), start + 400)));
  }
  const from = text.nextLine(start);
  let to = from;
  while (to < text.length && to - from <= LARGEST_BODY && indentAt(text, to) > level) to = text.nextLine(to);
  const closes = frame[1] === "" || (indentAt(text, to) === level && text.bytes[to + level] === 0x7d);
  return closes && to >= span.to && to - from <= LARGEST_BODY ? { from, to } : undefined;
}

/**
 * The bodies of the blocks that hold an edit, each framed as a file of its own; undefined if it reaches outside them.
 * A block may stand wherever another did, so if these parse cleanly the edit has added no error to its file.
 */
export function editedBlocks(
  before: Text,
  after: Text,
  splices: readonly Splice[],
  blocks: Blocks,
): Text[] | undefined {
  const bodies: Span[] = [];
  let [shift, size] = [0, 0];
  for (const splice of splices) {
    const span = { from: splice.from + shift, to: splice.from + shift + splice.insert.length };
    shift += growth(splice);
    if (Math.max(splice.to - splice.from, splice.insert.length) > LARGEST_BODY) return undefined;
    const sides = [[before, splice] as const, [after, span] as const];
    const nearby = sides.map(([text, { from, to }]) => text.slice(Math.max(0, from - NEARBY_BYTES), to + NEARBY_BYTES));
    if (nearby.some((text) => ENDS_QUOTED_CODE.test(text))) return undefined;
    if (!keepsBrackets(before.slice(splice.from, splice.to), splice.insert.toString())) return undefined;
    const body = bodyAround(after, span, Math.min(...sides.map(([text, side]) => leastIndent(text, side))), blocks);
    if (!body) return undefined;
    if (body.to <= (bodies.at(-1)?.to ?? 0) && body.from >= (bodies.at(-1)?.from ?? 0)) continue;
    bodies.push(body);
    size += body.to - body.from;
    if (size > after.length) return undefined;
  }
  const [head, tail] = blocks.frame;
  return bodies.map(({ from, to }) => Text.of(head + after.slice(from, to) + tail));
}
