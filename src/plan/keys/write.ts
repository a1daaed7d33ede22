// Text sent for a key's address: none deletes it, a bare value replaces its value, and anything else is whole members.

import { refuse } from "../../problem.js";
import { pathOf } from "../../syntax/keys/path.js";
import { hasHeader, type Member } from "../../syntax/keys/tree.js";
import { columnAt, endOfLine, indentBefore } from "../../syntax/lines.js";
import type { TextEdit } from "../../syntax/types.js";
import type { OpenedTarget, Site } from "../actions/action.js";
import { guardText } from "../guards.js";
import { type LineEdit, replaceLines } from "../replace-lines.js";
import { after, bracketsAround, fromMargin, separatorNear } from "./brackets.js";
import { assign, type KeyedFile, keyedFile, removeMember } from "./keyed-file.js";
import { endWithInnerComments, flushLeft, hang, hangAt } from "./notation.js";
import { typedValue } from "./values.js";

type Side = OpenedTarget["located"]["side"];

/** Between brackets, on a line that it shares or in place of just the member, whose comma and comment stay. */
function inBrackets(member: Member, text: string, side: Side): TextEdit {
  const { source } = member.tree;
  if (side === "after") return after(member, [text]);
  const indent = indentBefore(source, member.from);
  const shifted = hangAt(member, text, indent ?? "");
  if (!side) return { from: member.from, to: member.to, text: shifted };
  const separator = indent === undefined ? separatorNear(member) : `,\n${indent}`;
  return { from: member.from, to: member.from, text: shifted + separator };
}

function writeMembers(member: Member, text: string, { located }: OpenedTarget, keyed: KeyedFile): void {
  const { draft, batch, declare, edit } = keyed;
  const { source, format } = member.tree;
  const { side } = located;
  const declaration = declare(member);
  keyed.notation.checkFits?.(text, member, side);
  const indent = () => indentBefore(source, member.from) ?? " ".repeat(columnAt(source, member.from));
  const comments = bracketsAround(member) ? member.tree.commentsIn(text) : [];
  const endsInComment = comments.at(-1)?.to === text.length;
  // Text that brings comments of its own replaces whole lines.
  if (bracketsAround(member) && (declaration.inline || !(side || endsInComment || comments[0]?.from === 0))) {
    const rewrite = inBrackets(member, endsInComment ? `${text}\n` : text.replace(/,$/, ""), side);
    batch.wroteAt(batch.write(rewrite), member, !side);
  } else if (declaration.inline && side !== "after") {
    const to = side ? member.from : endOfLine(source, member.value.to);
    const rewrite = { from: member.from, to, text: hang(text, indent()) + (side ? `\n${indent()}` : "") };
    batch.wroteAt(batch.write(rewrite), member, !side);
  } else {
    const { line } = endWithInnerComments(member, declaration.end);
    const replaced = { start: located.start, end: format === "yaml" && /[|>]/.test(text) ? line : located.end };
    const gap = side === "after" ? { start: line + 1, end: line } : located;
    const range = side ? gap : replaced;
    const lines = indent() + hangAt(member, text, indent());
    // A pair after a table goes on with it, so it takes none of the blank lines between tables.
    const isFitted = !declaration.inline && !(side && hasHeader(member) && !/^\[/m.test(text));
    replaceLines(draft, { ...range, side, declaration: isFitted ? declaration : undefined }, lines, edit);
    batch.wroteAt(draft.original.text.span(side ? range : { ...range, start: declaration.docStart }), member, !side);
  }
}

export async function writeKey(
  target: OpenedTarget,
  member: Member,
  sent: string,
  edit: LineEdit,
  site: Site,
): Promise<void> {
  const { side } = target.located;
  const keyed = await keyedFile(target, member.tree, edit, site);
  if (sent === "") return side ? refuse({ code: "empty_insert" }) : removeMember(member, keyed);
  const { notation } = keyed;
  const { source, format } = member.tree;
  const [line, removed] = [() => target.located.start, () => source.slice(member.from, member.to)];
  guardText(sent, { name: edit.name, text: target.draft.original.text, line, removed }, edit.force);
  const isBracketed = bracketsAround(member) !== undefined;
  const text = notation.complete(
    format === "toml" ? sent.trim().replaceAll("\r\n", "\n") : isBracketed ? fromMargin(sent) : flushLeft(sent),
    member,
    side !== undefined,
  );
  const bare = isBracketed ? text.replace(/,$/, "") : text;
  const isBare = !side && (notation.isBare(bare, member) ?? refuse({ code: "key_or_value", path: pathOf(member) }));
  if (isBare)
    assign(member, typedValue(bare, { container: member.parent ?? member, old: member, notation }, false), keyed);
  else writeMembers(member, text, target, keyed);
}
