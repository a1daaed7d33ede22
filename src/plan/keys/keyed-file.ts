// A file of keys as one operation edits it: removing a member, giving it a value, adding to it.

import { refuse } from "../../problem.js";
import { type Pieces, piecesOf } from "../../syntax/keys/path.js";
import { hasHeader, isItem, type KeyTree, type Member } from "../../syntax/keys/tree.js";
import { endOfLine } from "../../syntax/lines.js";
import { pastMatch } from "../../syntax/spans.js";
import type { OpenedTarget, Site } from "../actions/action.js";
import { type LineEdit, replaceLines } from "../replace-lines.js";
import { KeyBatch } from "./batch.js";
import { bracketsAround } from "./brackets.js";
import { type Collection, type Declare, endWithInnerComments, type Notation, type Value } from "./notation.js";

export interface KeyedFile extends Pick<OpenedTarget, "draft"> {
  readonly batch: KeyBatch;
  readonly notation: Notation;
  readonly declare: Declare;
  readonly edit: LineEdit;
}

async function notationOf({ format }: KeyTree): Promise<Notation> {
  if (format === "json") return (await import("./json.js")).notation;
  return (format === "yaml" ? await import("./yaml.js") : await import("./toml.js")).notation;
}

export async function keyedFile(
  { file, draft }: Omit<OpenedTarget, "located">,
  tree: KeyTree,
  edit: LineEdit,
  { files }: Site,
): Promise<KeyedFile> {
  const { declarationOf: declare } = await files.structure(file, draft.original.text);
  return { draft, batch: KeyBatch.of(draft, file.name, tree), notation: await notationOf(tree), declare, edit };
}

function removePiece(member: Member, { draft, batch, declare, edit }: KeyedFile, keepsComment = false): void {
  const { source } = member.tree;
  const { text } = draft.original;
  const declaration = declare(member);
  const { line: end, to } = endWithInnerComments(member, declaration.end);
  if (!declaration.inline) {
    const docStart = keepsComment ? declaration.start : declaration.docStart;
    const span = text.span({ start: docStart, end });
    replaceLines(draft, { start: declaration.start, end, declaration: { ...declaration, docStart, end } }, "", edit);
    batch.wroteAt(span, member, true);
    return;
  }
  const last = bracketsAround(member) ? pastMatch(/[ \t]*,[ \t]*/y, source, member.to) : endOfLine(source, to);
  batch.wroteAt(batch.write({ from: member.from, to: last, text: "" }), member, true);
}

/** With its comment, and wherever else in the file its table goes on. */
export function removeMember(member: Member, keyed: KeyedFile): void {
  for (const piece of piecesOf(member)) removePiece(piece, keyed);
}

/** What is to be added to a container, or to a null that will become a list or a map. */
export function additionsTo(
  pieces: Pieces,
  isList: boolean,
  { batch, notation, declare, edit }: KeyedFile,
): Collection {
  return batch.entriesOf({ pieces, entries: isList ? [] : new Map(), index: edit.index, notation, declare });
}

/** A TOML table that is spread over lines has no value to write over, so its keys go and others come. */
export function assign(member: Member, value: Value, keyed: KeyedFile): void {
  const { batch, notation } = keyed;
  if (!hasHeader(member) && member.form !== "dotted") {
    batch.replaceValue(member, notation.rewrite(member, value));
    return;
  }
  const pieces = piecesOf(member);
  const entries = typeof value === "string" ? notation.entriesOf?.(value) : value;
  const keepsHeader = entries instanceof Map && pieces.some(({ form }) => form === "table");
  if (!keepsHeader && isItem(member)) refuse({ code: "needs_table" });
  for (const piece of pieces) {
    for (const gone of keepsHeader && piece.form === "table" ? piece.children : [piece])
      removePiece(gone, keyed, gone === piece);
  }
  const home = keepsHeader ? pieces : piecesOf(member.parent ?? member);
  const added = additionsTo(home, false, keyed) as Map<string, Value>;
  for (const [name, one] of keepsHeader ? entries : [[member.name, value] as const]) added.set(name, one);
}
