// The whole lines that a wrap or a move works on, and how they are shifted.
import { refuse } from "../problem.js";
import { fixedInNewText, fixedLines, type Shifting, shiftingOf } from "../syntax/shifting.js";
import { indentOf, indentUnit, indentUnitNear, isBlank, reindent } from "../text/indent.js";
import type { Span } from "../text/splice.js";
import { splitLines, type Text, withEnding } from "../text/text.js";
import type { OpenedTarget, Site } from "./actions/action.js";
import { follow, type Region } from "./region.js";
import { terminated } from "./replace-lines.js";
import { refuseShared } from "./shared-names.js";

/** How much text on each side of a block, or of its new place, is looked at for blank lines and indentation. */
export const SURROUNDING_BYTES = 2048;

interface Line {
  /** With its ending. */
  readonly text: string;
  /** It is blank, begins inside a string or is a remark left of the code, and stays as it is. */
  readonly fixed: boolean;
}

/** Whole lines of a draft's text so far. */
export interface Block {
  readonly name: string;
  readonly text: Text;
  readonly span: Span;
  readonly lines: readonly Line[];
  /** The least indentation among the lines that are not fixed. */
  readonly indent: string;
  /** One level of indentation in its file. */
  readonly unit: string | undefined;
  readonly shifting: Shifting;
}

function linesOf(
  all: readonly string[],
  inString: readonly boolean[],
  { rigid, remark }: Shifting,
): Pick<Block, "lines" | "indent"> {
  const free = all.filter((line, row) => !isBlank(line) && !inString[row]);
  const code = free.filter((line) => !remark.test(line));
  const indents = (code.length > 0 ? code : free).map(indentOf);
  const indent = indents.reduce((least, one) => (one.length < least.length ? one : least), indents[0] ?? "");
  // In a block scalar, spaces alone on a line can be content.
  const isFixed = (line: string, row: number) =>
    inString[row] ||
    (isBlank(line) ? !(rigid && line.startsWith(`${indent} `)) : indentOf(line).length < indent.length);
  return { indent, lines: all.map((text, row) => ({ text, fixed: isFixed(text, row) })) };
}

/** The block's lines at another depth, and in another file's `unit` where that changes no meaning. */
export function shiftBlock(
  block: Pick<Block, "lines" | "indent" | "unit" | "shifting">,
  indent: string,
  unit?: string,
): string[] {
  const free = block.lines.filter(({ fixed }) => !fixed).map(({ text }) => text);
  const units = unit && block.unit && !block.shifting.rigid ? ([block.unit, unit] as const) : undefined;
  const shift = reindent(free, block.indent, indent, units);
  return block.lines.map(({ text, fixed }) => (fixed ? text : shift(text)));
}

/** The block between a head and a tail, one level deeper. Those two may have been indented to their place already. */
export function wrapBlock(block: Block, [head, tail]: readonly [string, string]): Block {
  const { name, text, span, shifting } = block;
  const unit = block.unit ?? (block.indent.includes("\t") ? "\t" : indentOf(tail) || block.indent || "    ");
  // Where indentation is content, only a list's belongs to the frame too: a tab would make a recipe of a directive.
  const indent = shifting.flat && block.indent.includes("\t") ? "" : block.indent;
  const frame = (sent: string): Line[] => {
    const rows = splitLines(withEnding(terminated(sent), text.endingAt(span.from)));
    const fixed = fixedInNewText(name, text, rows.join(""));
    const lines = rows.map((row, at) => ({ text: row, fixed: fixed[at] || isBlank(row) }));
    const margin = indentOf(head || tail);
    const sentUnit = indentUnit([`${margin}x`, ...splitLines(head), `${margin}x`, ...splitLines(tail)]);
    const shifted = shiftBlock(
      { lines, indent: margin, unit: sentUnit, shifting },
      indent,
      shifting.flat ? undefined : unit,
    );
    return lines.map((line, at) => ({ ...line, text: shifted[at] as string }));
  };
  const body = shiftBlock(block, shifting.flat ? block.indent : block.indent + unit);
  const lines = block.lines.map((line, at) => ({ ...line, text: body[at] as string }));
  return { ...block, indent, lines: [...frame(head), ...lines, ...frame(tail)] };
}

/** Claims the lines, with a declaration's doc comment, and takes them as earlier text matches have left them. */
export async function takeBlock(
  { file, draft, located }: OpenedTarget,
  { files, index }: Site,
): Promise<{ block: Block; region: Region; claimed: Span }> {
  const { declaration, end } = located;
  if (end < located.start) refuse({ code: "needs_lines" });
  if (declaration?.shared) refuseShared(draft.original.text, declaration.shared);
  if (declaration?.inline) refuse({ code: "shares_line", line: located.start });
  const claimed = draft.claim({ start: declaration?.docStart ?? located.start, end }, index);
  const region = draft.around(claimed, SURROUNDING_BYTES);
  const [{ text }, span, original] = [region, follow(region, claimed), draft.original.text];
  if (!text.startsLine(span.from) || !text.startsLine(span.to)) refuse({ code: "overlap", other: undefined });
  // Untouched lines need no parse besides the one that found them.
  const isUntouched = text.slice(span.from, span.to).trimEnd() === original.slice(claimed.from, claimed.to).trimEnd();
  const whole = isUntouched ? original : draft.text;
  const lines = whole.linesOf(isUntouched ? claimed : follow(draft, claimed));
  const inStrings = (await files.structure(file, whole)).linesInsideStrings(lines);
  const rows = splitLines(text.slice(span.from, span.to));
  const fixed = fixedLines(file.path, rows, {
    text: whole,
    above: () => whole.slice(0, whole.lineStart(lines.start)),
    inString: (row) => inStrings.has(lines.start + row),
  });
  const shifting = shiftingOf(file.path, whole);
  const unit = indentUnitNear(original, claimed.from);
  return { block: { name: file.path, text, span, ...linesOf(rows, fixed, shifting), unit, shifting }, region, claimed };
}
