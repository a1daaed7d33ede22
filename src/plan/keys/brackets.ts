// Members between brackets: JSON throughout, YAML's flow collections, and TOML's arrays and inline tables.

import { lineage, type Member } from "../../syntax/keys/tree.js";
import { indentBefore } from "../../syntax/lines.js";
import { matchAt } from "../../syntax/spans.js";
import type { TextEdit } from "../../syntax/types.js";
import { indentOf } from "../../text/indent.js";
import { entriesIn, flushLeft, hang, hangAt, type Value } from "./notation.js";

export interface BracketStyle {
  /** A key with the sign that follows it. */
  key(name: string): string;
  leaf(text: string): string;
  /** No spaces after commas. */
  readonly isTight?: boolean;
  /** Inside the braces of a map on one line. */
  readonly padding: string;
}

/** With a `unit` of indentation, each member has a line of its own. */
export function bracketed(value: Value, style: BracketStyle, unit?: string): string {
  if (typeof value === "string") return style.leaf(value);
  const [open, close, padding] = Array.isArray(value) ? ["[", "]", ""] : ["{", "}", style.padding];
  const members = entriesIn(value).map(([name, one]) => bracketedMember(name, one, style, unit));
  if (members.length === 0) return open + close;
  if (unit === undefined) return open + padding + members.join(style.isTight ? "," : ", ") + padding + close;
  return `${open}${hang(`\n${members.join(",\n")}`, unit)}\n${close}`;
}

/** An item has no name. */
export const bracketedMember = (name: string | undefined, value: Value, style: BracketStyle, unit?: string): string =>
  (name === undefined ? "" : style.key(name)) + bracketed(value, style, unit);

/** The member itself if it has a key, else the nearest around it that has. */
export const nearestKeyed = (member: Member): Member | undefined =>
  lineage(member).findLast(({ head, from }) => head > from);

/** The member whose brackets are around this one, if commas separate it from its neighbours. */
export function bracketsAround(member: Member): Member | undefined {
  const container = lineage(member).findLast((one) => one !== member && one.form !== "dotted");
  return container?.form === "brackets" ? container : undefined;
}

/** The padding of the nearest map that is on one line. */
export function paddingNear(member: Member): string {
  const { source } = member.tree;
  const isInlineMap = ({ holds, form, children: [first] }: Member) =>
    holds === "map" && form === "brackets" && first !== undefined && indentBefore(source, first.from) === undefined;
  const first = lineage(member).findLast(isInlineMap)?.children[0];
  return first && source[first.from - 1] === "{" ? "" : " ";
}

/** Text from column 0, whether its first line was sent with its indentation or without. */
export function fromMargin(text: string): string {
  const flush = flushLeft(text);
  const last = flush.slice(flush.lastIndexOf("\n") + 1);
  return /^\s+[\]}]/.test(last) ? flush.replaceAll(`\n${indentOf(last)}`, "\n") : flush;
}

const REST_OF_LINE = /[ \t]*,?[ \t]*(?:(?:#|\/\/)[^\n]*|\/\*.*?\*\/[ \t]*,?[ \t]*)?\r?\n/y;

/** Members after another, laid out as that is. The commas at either end are left to `commas.ts`. */
export function after(neighbour: Member, members: readonly string[]): TextEdit {
  const { source } = neighbour.tree;
  const indent = indentBefore(source, neighbour.from);
  const lines = members.map((text) => (indent ?? "") + hangAt(neighbour, text, indent ?? ""));
  if (indent !== undefined && matchAt(REST_OF_LINE, source, neighbour.to)) {
    return { from: REST_OF_LINE.lastIndex, to: REST_OF_LINE.lastIndex, text: `${lines.join(",\n")}\n` };
  }
  const separator = indent === undefined ? separatorNear(neighbour) : ",\n";
  return { from: neighbour.to, to: neighbour.to, text: separator + lines.join(separator) };
}

export function separatorNear(member: Member): string {
  const { source, format } = member.tree;
  const second = member.parent?.children[1];
  const key = nearestKeyed(member);
  const isTight = second
    ? source[second.from - 1] === ","
    : format === "json" && key !== undefined && key.head === key.value.from;
  return isTight ? "," : ", ";
}

/** Members in brackets that hold nothing but comments. */
export function into({ tree: { source }, value }: Member, members: readonly string[]): TextEdit {
  const closer = value.to - 1;
  const outer = indentBefore(source, closer);
  if (outer === undefined) return { from: closer, to: closer, text: members.join(", ") };
  const indent = /\n([ \t]*)[^\s\]}]/.exec(source.slice(value.from, value.to))?.[1] ?? `${outer}  `;
  const from = closer - outer.length;
  return { from, to: from, text: `${indent}${hang(members.join(",\n"), indent)}\n` };
}
