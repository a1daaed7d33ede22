import type { Located } from "../locate/part.js";
import { problemsOf, Refusal, refuse } from "../problem.js";
import { isCode } from "../syntax/languages.js";
import { indentOf } from "../text/indent.js";
import type { Draft } from "./draft.js";
import type { FileRef } from "./files.js";
import { guardText } from "./guards.js";
import { mendCommasLater } from "./json-member.js";
import { cutBlock, pasteBlock } from "./move.js";
import { locate, type Place, type Planning, placeOf } from "./place.js";
import type { LineEdit } from "./replace-lines.js";
import { type Block, blockAt, wrapBlock } from "./wrap.js";

/** The lines that a wrap or a move works on. */
export interface Source {
  readonly file: FileRef;
  readonly place: Place;
  readonly draft: Draft;
  readonly located: Located;
}

/** Claims the lines, with a declaration's doc comment, and takes them as earlier text matches have left them. */
async function takeBlock({ file, draft, located }: Source, index: number, { files }: Planning): Promise<Block> {
  const { declaration, end } = located;
  if (end < located.start) refuse({ code: "needs_lines" });
  if (declaration?.inline) refuse({ code: "shares_line", line: located.start });
  const span = draft.follow(draft.claim({ start: declaration?.docStart ?? located.start, end }, index));
  const { text } = draft;
  if (!text.startsLine(span.from) || !text.startsLine(span.to)) refuse({ code: "overlap", other: undefined });
  return blockAt(text, span, (await files.structure(file, text)).linesInsideStrings(text.linesOf(span)));
}

export async function wrapLines(
  source: Source,
  [head, tail]: readonly [string, string],
  edit: LineEdit,
  planning: Planning,
): Promise<void> {
  const { draft } = source;
  guardText(`${head}\n${tail}`, { name: edit.name, text: draft.text, line: () => 0, removed: () => "" }, edit.force);
  draft.apply([wrapBlock(await takeBlock(source, edit.index, planning), head, tail)]);
}

/** Blank lines around a declaration: one, or two where its language or its old place had them. */
function spacingFor(block: Block, name: string): number {
  const { text, span, indent } = block;
  const twoBlankAbove = /\n\r?\n\r?\n$/.test(text.slice(Math.max(0, span.from - 6), span.from));
  return /\.pyi?$/.test(name) || (indent === "" && twoBlankAbove) ? 2 : 1;
}

export async function moveLines(source: Source, address: string, edit: LineEdit, planning: Planning): Promise<void> {
  const { files, tree } = planning;
  const place = placeOf({ file_path: address }, source.place, false, planning);
  if (place.part && !place.gap) refuse({ code: "needs_gap", address });
  const file = files.locate(place.path);
  const isSameFile = file.path === source.file.path;
  const block = await takeBlock(source, edit.index, planning);
  if (!isSameFile) source.draft.original.checkPortable(block.text.slice(block.span.from, block.span.to));
  const reindents = isCode(file.path);
  const isAtAnEnd = !place.part || (place.part.kind === "lines" && place.part.end === 0);
  if (isAtAnEnd && !tree.find(file)) {
    const fill = (blank: Draft) =>
      blank.apply([pasteBlock(block, { text: blank.text, offset: 0, indent: "", reindents, spacing: 0 })]);
    tree.create(file, source.place.encoding, fill);
    source.draft.apply(cutBlock(block));
    return;
  }
  const draft = tree.edit(file);
  // The operation's one version is for the destination only if the source has no line numbers to need it.
  const hasVersion = isSameFile || source.place.part?.kind !== "lines";
  const destination = { ...place, gap: place.gap ?? "after", version: hasVersion ? source.place.version : undefined };
  const gap = await locate(destination, file, draft, { use: "edit" }, planning).catch((error) => {
    const problems = problemsOf(error, { file: file.name });
    throw new Refusal(
      hasVersion || problems[0]?.code !== "lines_moved" ? problems : [{ code: "gap_moved", file: file.name }],
    );
  });
  if (gap.declaration?.inline) refuse({ code: "shares_line", line: gap.end });
  const claimed = draft.claim(gap, edit.index);
  const offset = place.part ? draft.follow(claimed).from : draft.text.length;
  const { text } = draft;
  if (!text.startsLine(offset)) refuse({ code: "overlap", other: undefined });
  if (isSameFile && (offset === block.span.from || offset === block.span.to)) return;

  const { declaration } = source.located;
  if (declaration) mendCommasLater(source.draft, source.draft.original.text.span(source.located), declaration);
  if (declaration?.member) mendCommasLater(draft, claimed, gap.declaration ?? declaration);
  const named = declaration ?? gap.declaration;
  const spaced =
    named && named.kind !== "key" && named.kind !== "tag" && (named.kind !== "variable" || named.end > named.start);
  const paste = pasteBlock(block, {
    text,
    offset,
    indent: gap.declaration ? indentOf(draft.original.text.line(gap.declaration.start)) : place.part ? undefined : "",
    reindents,
    spacing: spaced ? spacingFor(block, file.name) : 0,
  });
  if (isSameFile) {
    const cuts = cutBlock(block).filter(({ from, to }) => !(from < offset && offset < to));
    draft.apply([...cuts, paste].sort((a, b) => a.from - b.from || a.to - b.to));
  } else {
    draft.apply([paste]);
    source.draft.apply(cutBlock(block));
  }
}
