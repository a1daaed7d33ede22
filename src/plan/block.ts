// The whole lines that a wrap or a move works on.
import { refuse } from "../problem.js";
import { indentOf, isBlank } from "../text/indent.js";
import type { Span } from "../text/splice.js";
import { splitLines, type Text } from "../text/text.js";
import type { Site, Target } from "./actions/action.js";
import { follow, type Region } from "./region.js";

/** How much text on each side of a block, or of its new place, is looked at for blank lines and indentation. */
export const SURROUNDING_BYTES = 2048;

/** Whole lines of a draft's text so far. */
export interface Block {
  readonly text: Text;
  readonly span: Span;
  /** Each line with its ending. A `fixed` one is blank, begins inside a string or is a remark left of the code, and stays as it is. */
  readonly lines: readonly { readonly text: string; readonly fixed: boolean }[];
  /** The least indentation among the other lines. */
  readonly indent: string;
}

/** A comment or a directive, whose indentation says nothing of the code's. */
export const IS_REMARK = /^\s*(?:\/\/|\/\*|\*[ /]|#(?![[!])|-- )/;

function blockAt(text: Text, span: Span, isInString: (row: number) => boolean): Block {
  const all = splitLines(text.slice(span.from, span.to));
  const isFree = (line: string, index: number) => !isBlank(line) && !isInString(index);
  const free = all.filter(isFree);
  const code = free.filter((line) => !IS_REMARK.test(line));
  const indents = (code.length > 0 ? code : free).map(indentOf);
  const indent = indents.reduce((least, one) => (one.length < least.length ? one : least), indents[0] ?? "");
  const lines = all.map((line, index) => ({
    text: line,
    fixed: !isFree(line, index) || indentOf(line).length < indent.length,
  }));
  return { text, span, lines, indent };
}

/** Claims the lines, with a declaration's doc comment, and takes them as earlier text matches have left them. */
export async function takeBlock(
  { file, draft, located }: Target,
  { files, index }: Site,
): Promise<{ block: Block; region: Region; claimed: Span }> {
  const { declaration, end } = located;
  if (end < located.start) refuse({ code: "needs_lines" });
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
  return { block: blockAt(text, span, (row) => inStrings.has(lines.start + row)), region, claimed };
}
