// What the reader of each language gives, for `structure.ts` and the syntax check to build on.

import type { StringSpan } from "../text/positions.js";
import type { Text } from "../text/text.js";
import type { Matching, Pair } from "./brackets/delimiters.js";
import type { KeyTree } from "./keys/tree.js";
import type { Trees } from "./tree-sitter/trees.js";
import type { Declaration, DeclarationKind, SyntaxEdit, SyntaxIssue } from "./types.js";

/** A declaration or anonymous function as a parser found it. Its place among the others follows from its span. */
export interface Definition extends StringSpan {
  readonly kind: DeclarationKind;
  /** Unqualified; absent for an anonymous function. */
  readonly name?: string | undefined;
  /** Qualifiers written in the declaration itself: a Go receiver, the `A` of `A::f`. */
  readonly owners?: readonly string[] | undefined;
  /** What qualifies its members, where that is not its name: `Point` for `impl Point`. Empty for nothing. */
  readonly scope?: string | undefined;
  /** Other names, tried when nothing has the name asked for. */
  readonly aliases?: readonly string[];
  /**
   * `prototype`: yields to a definition of that name. `overload`: joins the next declaration of that name.
   * `holder`: matters only as the home of a function. `unlisted`: found by name, but left out of the outline.
   */
  readonly role?: "prototype" | "overload" | "holder" | "unlisted" | undefined;
  /** Part of a larger statement, even when it has its lines to itself. */
  readonly partial?: boolean;
  readonly member?: Declaration["member"];
  readonly shared?: Declaration["shared"];
}

/** A definition with each of its spans carried into another text. */
export function moved(definition: Definition, carry: (span: StringSpan) => StringSpan): Definition {
  const { shared: old } = definition;
  const shared = old && { ...old, statement: carry(old.statement), parts: old.parts.map(carry), own: carry(old.own) };
  return { ...definition, ...carry({ from: definition.from, to: definition.to }), shared };
}

export interface Definitions {
  readonly definitions: readonly Definition[];
  /** In source order. */
  readonly comments: readonly StringSpan[];
}

/** One version of a file, as its reader sees it. Each part is worked out when asked for. */
export interface Analysis {
  definitions(): Definitions;
  /** Only for JSON, YAML and TOML. */
  keys?(): KeyTree;
  delimiters(): Matching;
  /** Tag pairs, where they are not among the delimiters that must balance. */
  elements?(): readonly Pair[];
  /** In source order. */
  strings(): readonly StringSpan[];
  /** Whether a real parser accepts the text, which overrules doubts about its delimiters. */
  isWellFormed?(): boolean;
}

export interface Fault extends StringSpan, Pick<SyntaxIssue, "problem" | "token"> {
  /** Comes from a parser's error recovery, so an unrelated edit can move it. */
  readonly vague?: boolean;
  /** Probably a gap in the grammar: never reported, but a sign that the file did not parse. */
  readonly excused?: boolean;
}

export interface SourceFile {
  /** Keys the cache of trees. */
  readonly path: string;
  readonly text: Text;
  readonly trees: Trees;
}

/** The code that understands one language. */
export interface Reader {
  read(file: SourceFile): Promise<Analysis>;
  /** Everything wrong with this version. Given the edit that made it, may answer nothing if that edit broke nothing. */
  faults?(file: SourceFile, edit?: SyntaxEdit): Promise<readonly Fault[]>;
}

/** Thrown by `Reader.faults` when the answer would take too long. */
export class OutOfTime extends Error {}

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
