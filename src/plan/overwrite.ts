// Gives a file that exists a whole new text.
import { refuse } from "../problem.js";
import { diffSplices } from "../text/hunks.js";
import { NO_BYTES } from "../text/splice.js";
import { type LineEnding, splitLines, Text, withEnding } from "../text/text.js";
import { checkSize, type Draft } from "./draft.js";
import { guardText } from "./guards.js";
import type { LineEdit } from "./replace-lines.js";

/** The new text in the file's commonest line ending. In a file of mixed endings, lines that stay keep theirs. */
function inFileEndings(text: Text, content: string): string {
  if (!text.bytes.includes("\n")) return content;
  if (!text.hasCarriageReturn) return withEnding(content, "\n");
  const lines = splitLines(text.string).filter((line) => line.endsWith("\n"));
  const returns = lines.filter((line) => line.endsWith("\r\n")).length;
  const ending: LineEnding = returns * 2 >= lines.length ? "\r\n" : "\n";
  if (returns === lines.length) return withEnding(content, ending);
  const plain = Text.of(withEnding(text.string, "\n"));
  const splices = diffSplices(plain, Text.of(withEnding(content, "\n"))).map(({ from, to, insert }) => {
    const real = (offset: number) => (offset === plain.length ? text.length : text.lineStart(plain.lineAt(offset)));
    return { from: real(from), to: real(to), insert: Buffer.from(withEnding(insert.toString(), ending)) };
  });
  return text.apply(splices).string;
}

/** Replaces all of a draft's text, as the few splices that differ. */
export function overwrite(draft: Draft, content: string, { name, literal, force }: LineEdit): void {
  if (draft.isEdited) refuse({ code: "overlap", other: undefined });
  const { original, text } = draft;
  const marked = content.startsWith("\ufeff");
  const body = marked ? content.slice(1) : content;
  checkSize(body.length);
  guardText(body, { name, text, line: () => (text.length > 0 ? 1 : 0), removed: () => text.string }, force);
  if (marked) draft.mark = original.possibleMark;
  else if (literal && original.format.codec.name === "utf-8") draft.mark = NO_BYTES;
  draft.apply(diffSplices(text, Text.of(literal ? body : inFileEndings(text, body))));
  draft.overwritten = true;
}
