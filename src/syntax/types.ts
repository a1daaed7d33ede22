import type { StringSpan } from "../text/positions.js";
import type { Splice } from "../text/splice.js";
import type { LineRange, Text } from "../text/text.js";

export type { StringSpan };

export type DeclarationKind =
  "function" | "class" | "type" | "variable" | "module" | "rule" | "section" | "key" | "tag";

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
  /** Present only on a member of a JSON object or array: the member without its comma, its value, and the commas around it. */
  readonly member?: StringSpan & {
    readonly value: StringSpan;
    readonly commaBefore?: number;
    readonly commaAfter?: number;
  };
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
  /** What `file#name` can mean: by the whole qualified name if any has it, else by its last parts. */
  find(name: string): readonly Declaration[];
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
