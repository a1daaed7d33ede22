// Takes a block out of its place and puts it in another, with the blank lines right at both.
import { CLOSES_BLOCK, indentOf, isBlank, OPENS_BLOCK, STARTS_CLAUSE } from "../text/indent.js";
import { NO_BYTES, type Splice } from "../text/splice.js";
import { type Text, withEnding } from "../text/text.js";
import { type Block, shiftBlock } from "./block.js";

/** The run of blank lines on one side of an offset, and the line beyond it. */
function lookAround(text: Text, offset: number, step: -1 | 1): { blanks: number; edge: number; line?: string } {
  const first = text.lineAt(offset) + Math.min(step, 0);
  let line = first;
  while (text.hasLine(line) && isBlank(text.line(line))) line += step;
  const edge = text.lineStart(step < 0 ? line + 1 : line);
  return { blanks: Math.abs(line - first), edge, line: text.hasLine(line) ? text.line(line) : undefined };
}

/** Removes a block, and the blank lines that would be left doubled or at the edge of a file or body. */
export function cutBlock({ text, span, indent }: Block): Splice[] {
  const [above, below] = [lookAround(text, span.from, -1), lookAround(text, span.to, 1)];
  const cut = (from: number, to: number) => (to > from ? [{ from, to, insert: NO_BYTES }] : []);
  const wasFirst = above.line === undefined || (OPENS_BLOCK.test(above.line) && indentOf(above.line) < indent);
  const wasLast = below.line === undefined || indentOf(below.line) < indent;
  const dropsAbove = wasLast
    ? below.line === undefined || below.blanks > 0 || CLOSES_BLOCK.test(below.line)
    : !wasFirst && above.blanks < below.blanks;
  const dropsBelow = !wasLast && (wasFirst || above.blanks >= below.blanks);
  return [
    ...(dropsAbove ? cut(above.edge, span.from) : []),
    ...cut(span.from, span.to),
    ...(dropsBelow ? cut(span.to, below.edge) : []),
  ];
}

export interface Landing {
  readonly text: Text;
  readonly offset: number;
  readonly remark: RegExp;
  /** Known when the gap is named by a declaration or is the file's end. */
  readonly indent: string | undefined;
  /** False in prose, where indentation is content. */
  readonly reindents: boolean;
  /** One level of indentation there, if that is known. */
  readonly unit: string | undefined;
  /** How many blank lines set the block apart at the top level; 0 for loose lines. */
  readonly spacing: number;
}

/** The lines of code on one side of an offset, nearest first. */
function* codeAround({ text, offset, remark }: Landing, step: -1 | 1): Generator<string> {
  for (let line = text.lineAt(offset) + Math.min(step, 0); text.hasLine(line); line += step) {
    const content = text.line(line);
    if (!isBlank(content) && !remark.test(content)) yield content;
  }
}

/** Whether a line above the gap stands at this level, with none further left since. */
function isLevelOpen(landing: Landing, indent: string): boolean {
  for (const line of codeAround(landing, -1)) {
    if (indentOf(line).length <= indent.length) return indentOf(line) === indent;
  }
  return false;
}

function indentAt(landing: Landing, block: Block, unit: string): string {
  const { text, offset, spacing } = landing;
  const [[above], [below = ""]] = [codeAround(landing, -1), codeAround(landing, 1)];
  const [previous, next] = [indentOf(above ?? ""), indentOf(below)];
  if (above === undefined || next.length > previous.length) return next;
  if (OPENS_BLOCK.test(above)) return previous + unit;
  const endsBody = CLOSES_BLOCK.test(below) || STARTS_CLAUSE.test(below);
  const fitsBelow = endsBody ? block.indent.length > next.length : block.indent.length >= next.length;
  // Where bodies end, the gap belongs to several levels, and the block's own is the likeliest.
  if (fitsBelow && isLevelOpen(landing, block.indent)) return block.indent;
  return !endsBody && (spacing > 0 || lookAround(text, offset, -1).blanks > 0) ? next : previous;
}

/** The block's text, indented and spaced for its new place. */
export function pasteBlock(block: Block, landing: Landing): Splice {
  const { text, offset } = landing;
  const unit = landing.unit ?? block.unit ?? "    ";
  const indent = landing.reindents ? (landing.indent ?? indentAt(landing, block, unit)) : block.indent;
  const lines = shiftBlock(block, indent, landing.reindents ? unit : undefined);
  const spacing = indent === "" ? landing.spacing : Math.min(landing.spacing, 1);
  const [above, below] = [lookAround(text, offset, -1), lookAround(text, offset, 1)];
  const ownBlanks = lines.length - 1 - lines.findLastIndex((line) => !isBlank(line));
  const padding = (side: typeof above, edge: RegExp, present: number) =>
    side.line === undefined || (landing.reindents && edge.test(side.line))
      ? ""
      : "\n".repeat(Math.max(0, spacing - present));
  const padded =
    padding(above, OPENS_BLOCK, above.blanks) + lines.join("") + padding(below, CLOSES_BLOCK, below.blanks + ownBlanks);
  const ending = text.length > 0 ? text.endingAt(Math.max(0, offset - 1)) : block.text.endingAt(block.span.from);
  return { from: offset, to: offset, insert: Buffer.from(withEnding(padded, ending)) };
}
