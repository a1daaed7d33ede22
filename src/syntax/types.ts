// What other folders see of a file's syntax.
import type { StringSpan } from "../text/positions.js";
import type { Splice } from "../text/splice.js";
import type { LineRange, Text } from "../text/text.js";
import type { KeyTree, Member } from "./keys/tree.js";

/** Replaces a span of a string. */
export interface TextEdit extends StringSpan {
  readonly text: string;
}

export type DeclarationKind =
  "function" | "class" | "type" | "variable" | "module" | "rule" | "section" | "key" | "tag" | "cell";

/** Its lines take in decorators, attributes, modifiers and `export`, but not the doc comment. */
export interface Declaration extends LineRange {
  readonly kind: DeclarationKind;
  /** The qualified name, such as `Class.method`. */
  readonly name: string;
  /** 0 at the top level. */
  readonly depth: number;
  /** The first line of the comment attached above it; `start` if it has none. */
  readonly docStart: number;
  /** Present only when other code shares its first or last line: exactly the declaration. */
  readonly inline?: StringSpan;
  /** Present only on a key or an item of JSON, YAML or TOML. */
  readonly member?: Member;
  /** Present only when its statement also declares other names. */
  readonly shared?: SharedName;
}

/** One name's place in a statement that declares several. */
export interface SharedName {
  readonly statement: StringSpan;
  /** What is each name's alone, in source order. */
  readonly parts: readonly StringSpan[];
  readonly own: StringSpan;
  /**
   * `declarators` have a value each, as in `let a = 1, b = 2`. `names` have one between them, and any can be left out,
   * as in `h1, h2 {}`. No part of a `tangle` can go without changing the others, as in `lo, hi = 1, 2`.
   */
  readonly form: "declarators" | "names" | "tangle";
}

export interface Enclosure extends LineRange {
  readonly kind: "function" | "block" | "tag";
  /** Absent for a block or an anonymous function. */
  readonly name?: string;
}

/** A bracket, quote or tag as written, such as `(`, `"`, `<div>` or `</div>`. Lines and columns count from 1. */
export interface Delimiter {
  readonly token: string;
  readonly line: number;
  readonly column: number;
}

export interface Balance {
  /** Empty when the file is balanced. */
  readonly unmatched: readonly (Delimiter & { readonly problem: "unclosed" | "unexpected" })[];
  /** Filled only when asked for. */
  readonly pairs: readonly { readonly open: Delimiter; readonly close: Delimiter }[];
}

export interface SyntaxIssue {
  readonly line: number;
  readonly column: number;
  readonly problem: "missing" | "unexpected" | "unclosed" | "indentation" | "invalid";
  /** At most 30 characters. */
  readonly token?: string;
}

export interface SyntaxCheck {
  /** Only those that the edit added, at their place in the new text. */
  readonly errors: readonly SyntaxIssue[];
  readonly skipped?: "size" | "time";
}

/** What is known of one version of a file. Use it before the next call to its `Syntax`. */
export interface Structure {
  /** Every declaration worth listing, in source order. */
  outline(): readonly Declaration[];
  /**
   * What `file#name` can mean: by the whole qualified name if any has it, else by its last parts.
   * `strictly`, as a write asks, a key's path starts at the top, and a heading is not taken for one that only looks like it.
   */
  find(name: string, strictly?: boolean): readonly Declaration[];
  /** Only for JSON, YAML and TOML. */
  keys(): KeyTree | undefined;
  declarationOf(member: Member): Declaration;
  /** The elements with this tag name. */
  findTags(name: string): readonly Declaration[];
  /** The innermost function holding the line, else the innermost `{}` block. */
  functionAt(line: number): Enclosure | undefined;
  /** The innermost tag pair holding the line. */
  tagAt(line: number): Enclosure | undefined;
  balance(withPairs: boolean): Balance;
  /** The lines in this range that begin inside a string, template or heredoc, where indentation is content. */
  linesInsideStrings(range: LineRange): ReadonlySet<number>;
}

export interface SyntaxEdit {
  /** Absent for a new file. */
  readonly before: Text | undefined;
  readonly after: Text;
  readonly splices: readonly Splice[];
}
