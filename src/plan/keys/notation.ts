// What editing keys needs to know of a format, and the values that it writes.

import type { Pieces } from "../../syntax/keys/path.js";
import type { Member } from "../../syntax/keys/tree.js";
import { columnAt } from "../../syntax/lines.js";
import { matchAt } from "../../syntax/spans.js";
import type { Declaration, TextEdit } from "../../syntax/types.js";
import { indentOf, isBlank } from "../../text/indent.js";

/** A value to write. A string is text in the file's own syntax, as if it began in column 0. */
export type Value = string | Collection;
export type Collection = Value[] | Map<string, Value>;

/** Whole lines to add. */
export interface Insertion {
  /** They follow this line. */
  readonly line: number;
  readonly text: string;
  /** Of several at one place, the highest comes first. */
  readonly rank: number;
  /** Where they must come before the lines that other operations put there. */
  readonly before?: RegExp;
}

export type Declare = (member: Member) => Declaration;

export interface Notation {
  /** Whether the text is one whole value, fit to be written at or in this member. */
  isValue(text: string, at: Member): boolean;
  /** Whether a value is plainly meant as such, and not as the content of a string. */
  isMarked(value: string): boolean;
  /** Whether every reader takes this member's value for a string. */
  holdsString(member: Member): boolean;
  /** Text that is to stand at or beside a member, with what a line there needs and its sender may have left out. */
  complete(text: string, member: Member, isBeside: boolean): string;
  /** Refuses members that would parse there, but not mean what they say. */
  checkFits?(text: string, member: Member, side: "before" | "after" | undefined): void;
  /** Whether text sent for a member is only its value. Undefined if it could be either that or a new member. */
  isBare(text: string, member: Member): boolean | undefined;
  /** A string's literal, quoted like the old value where it can be. */
  quote(string: string, old?: Member): string;
  /** A member as it is written between the brackets of `container`. Items have no name. */
  entry(name: string | undefined, value: Value, container: Member): string;
  rewrite(member: Member, value: Value): TextEdit;
  /** Adds to a container that has no brackets. */
  insert?(pieces: Pieces, entries: Collection, declare: Declare): Insertion[];
  /** The keys of a value that is a map, for a format that can spread them under a header. */
  entriesOf?(text: string): Map<string, Value> | undefined;
}

export const entriesIn = (collection: Collection): [name: string | undefined, value: Value][] =>
  Array.isArray(collection) ? collection.map((item) => [undefined, item]) : [...collection];

const COMMENT_LINE = /.*(?:\r?\n[ \t]*(?=\r?\n))*\r?\n([ \t]*)#.*/y;

/** In YAML, comments that follow a member and are deeper than it are part of it. `line` is its last line without them. */
export function endWithInnerComments({ tree, parent, from, to }: Member, line: number): { line: number; to: number } {
  const { source } = tree;
  const start = source[to - 1] === "\n" ? to - 1 : to;
  let end = start;
  while (parent?.form === "lines" && (matchAt(COMMENT_LINE, source, end)?.[1]?.length ?? -1) > columnAt(source, from)) {
    end = COMMENT_LINE.lastIndex;
  }
  return { line: line + source.slice(start, end).split("\n").length - 1, to: end };
}

/** Indents all lines but the first, which goes on where something else began. */
export const hang = (text: string, indent: string): string => text.replace(/\n(?=[^\r\n])/g, `\n${indent}`);

/** `hang` for text that is written at a member. TOML's strings may span lines, so nothing in it is shifted. */
export const hangAt = ({ tree }: Member, text: string, indent: string): string =>
  tree.format === "toml" ? text : hang(text, indent);

/** The text from column 0, without the blank lines around it. */
export function flushLeft(text: string): string {
  const lines = text.replace(/^\s*\n|\s+$/g, "").split(/\r?\n/);
  const margin = lines.reduce(
    (least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line).length)),
    Infinity,
  );
  return lines.map((line) => line.slice(margin)).join("\n");
}

/** A string between double quotes, with the escapes that all three formats share. */
export const doubleQuoted = (string: string): string =>
  JSON.stringify(string).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff]/g,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
