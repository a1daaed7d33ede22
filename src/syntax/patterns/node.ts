// A syntax tree as patterns see it: code apart from comments, and meaning apart from punctuation. Read on demand.
import type { Node as Parsed } from "web-tree-sitter";
import type { StringSpan } from "../../text/positions.js";
import { countWhile } from "../../text/sorted.js";
import type { Idiom } from "./idioms.js";

export interface Source {
  readonly text: string;
  readonly idiom: Idiom;
  /** The offsets of TypeScript's `!` marks that were kept from the parser (`misparses.ts`). */
  readonly assertions?: ReadonlySet<number>;
}

const OPERAND = /identifier$|^(?:this|array|object|(?:member|call|subscript|parenthesized|new|non_null)_expression)$/;

/** Nodes whose white space and punctuation are their content. */
const QUOTED =
  /string(?!_array|_interpolation)|heredoc|nowdoc|^regex|^char|rune_literal|subshell_text|^text(?:_interpolation)?$/;
/** Nodes in which a `,` or a `;` says something that white space does not. */
const PUNCTUATED = /^(?:for_clause|for_statement|c_style_for_statement|array_expression|array_type|token_tree)$/;

export class Node implements StringSpan {
  readonly source: Source;
  readonly parent: Node | undefined;
  readonly from: number;
  readonly #parsed: Parsed | undefined;
  #to: number | undefined;
  #type: string | undefined;
  #children: readonly Node[] | undefined;
  #code: readonly Node[] | undefined;
  #parts: readonly Node[] | undefined;

  private constructor(source: Source, parent: Node | undefined, from: number, parsed?: Parsed) {
    this.source = source;
    this.parent = parent;
    this.from = from;
    this.#parsed = parsed;
  }

  static root(parsed: Parsed, source: Source): Node {
    return new Node(source, undefined, parsed.startIndex, parsed);
  }

  /** A child that the grammar has no node for. Without a type it is a bare token. */
  invent({ from, to }: StringSpan, type = "", children: readonly Node[] = []): Node {
    const node = new Node(this.source, this, from);
    [node.#to, node.#type, node.#children] = [to, type, children];
    return node;
  }

  /** `from` and `to` are the parser's, and may take in comments at the edges. */
  get to(): number {
    this.#to ??= this.#parsed?.endIndex ?? this.from;
    return this.#to;
  }

  get type(): string {
    this.#type ??= this.#parsed?.type ?? "";
    return this.#type;
  }

  get isNamed(): boolean {
    return this.#parsed?.isNamed ?? this.#type !== "";
  }

  /** Whether it may stand anywhere: a comment, but also a heredoc's body or a `#region`. */
  get isExtra(): boolean {
    return this.#parsed?.isExtra === true && !this.#parsed.isError;
  }

  get isComment(): boolean {
    return this.type.endsWith("comment");
  }

  get isQuoted(): boolean {
    return QUOTED.test(this.type) && this.type !== "concatenated_string" && this.isNamed;
  }

  /** Whether its parts are statements, or a class's members. */
  get isBody(): boolean {
    return this.source.idiom.bodies.test(this.type) && this.isNamed;
  }

  get hasError(): boolean {
    return this.#parsed?.hasError ?? false;
  }

  get children(): readonly Node[] {
    this.#children ??= this.#parsed?.children.map((child) => this.#child(child)) ?? [];
    return this.#children;
  }

  #child(parsed: Parsed): Node {
    const child = new Node(this.source, this, parsed.startIndex, parsed);
    if (!this.source.assertions?.has(child.to) || child.to >= this.to) return child;
    const mark = { from: child.to, to: child.to + 1 };
    child.#to = mark.to;
    if (!OPERAND.test(child.type)) return child;
    const asserted = this.invent(child, "non_null_expression");
    asserted.#children = [new Node(this.source, asserted, child.from, parsed), asserted.invent(mark)];
    return asserted;
  }

  /** The children without the extras, and with a token for any text that the grammar hides between them. */
  get code(): readonly Node[] {
    if (this.#code) return this.#code;
    const code: Node[] = [];
    let at = this.from;
    const addHidden = (to: number) => {
      if (to <= at) return;
      const hidden = this.source.text.slice(at, to);
      const first = hidden.search(/[^\s\\]/);
      if (this.isQuoted) code.push(this.invent({ from: at, to }));
      else if (first >= 0) code.push(this.invent({ from: at + first, to: at + hidden.trimEnd().length }));
    };
    for (const child of this.children) {
      addHidden(child.from);
      at = child.to;
      const isBlank = /^\s*$/.test(this.source.text.slice(child.from, child.to)) && !this.isQuoted;
      if (!isBlank && !child.isExtra) code.push(child);
    }
    if (this.children.length > 0) addHidden(this.to);
    this.#code = this.source.idiom.reshape?.(this, code) ?? code;
    return this.#code;
  }

  /** The code that a pattern must account for: all but separators, a final `;` and optional words. */
  get parts(): readonly Node[] {
    this.#parts ??= this.code.length < 2 || this.isQuoted ? this.code : this.code.filter(this.#says, this);
    return this.#parts;
  }

  #says(child: Node, index: number, code: readonly Node[]): boolean {
    if (child.to - child.from > 4 || child.isNamed) return true;
    const { text } = child;
    if (text === ";") return index < code.length - 1 && PUNCTUATED.test(this.type);
    if (text !== ",") return !this.source.idiom.isOptional?.(child);
    const isElision = code[index - 1]?.is(",") || code[index - 1]?.is("[");
    return Boolean(isElision || this.type === "token_tree" || this.source.idiom.commaMatters?.(this));
  }

  /** Where its first token starts. */
  get start(): number {
    let node: Node = this;
    while (node.code[0]) node = node.code[0];
    return node.from;
  }

  /** Where its last token ends. */
  get stop(): number {
    let node: Node = this;
    while (node.code.length > 0) node = node.code.at(-1) as Node;
    return node.to;
  }

  /** Where it ends without a final `;`. */
  get end(): number {
    for (let node: Node = this; ; ) {
      const last = node.code.at(node.code.length > 1 && node.code.at(-1)?.is(";") && !node.isQuoted ? -2 : -1);
      if (!last) return node.to;
      node = last;
    }
  }

  get text(): string {
    return this.source.text.slice(this.from, this.to);
  }

  is(token: string): boolean {
    return this.to - this.from === token.length && this.source.text.startsWith(token, this.from);
  }

  /** Its one part, if it is no more than a wrapper around that. */
  get only(): Node | undefined {
    return this.code.length === 1 ? this.code[0] : undefined;
  }

  /** What it is, inside any wrappers. */
  get core(): Node {
    return this.only?.core ?? this;
  }

  /** The deepest node that holds the whole span. */
  around({ from, to }: StringSpan): Node {
    for (let node: Node = this; ; ) {
      const child: Node | undefined = node.children[countWhile(node.children, (each) => each.from <= from) - 1];
      if (!child || child.to < to) return node;
      node = child;
    }
  }

  /** The nodes that pass the test, in order, looking only into those that `enters`. */
  find(passes: (node: Node) => boolean, enters: (node: Node) => boolean = () => true): Node[] {
    const found: Node[] = [];
    const pending: Node[] = [this];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (!enters(node)) continue;
      if (passes(node)) found.push(node);
      else for (const child of node.children.toReversed()) pending.push(child);
    }
    return found;
  }

  /** The places where the parser recovered. */
  errors(): Node[] {
    const isCause = (node: Node) => node.type === "ERROR" || !node.children.some((child) => child.hasError);
    return this.find(isCause, (node) => node.hasError);
  }
}

const STATEMENT = /_(?:statement|declaration|definition|item)$|^declaration$/;

/** The node with the wrappers that add at most a `;` to it. */
export function outermost(node: Node): Node {
  const { parent } = node;
  const isWrapped = parent && !parent.isBody && parent.parts.length === 1 && parent.start === node.start;
  return isWrapped && parent.end === node.end ? outermost(parent) : node;
}

export function isStatement(node: Node): boolean {
  const outer = outermost(node);
  if (outer.type.includes("parameter")) return false;
  return outer.isBody || STATEMENT.test(outer.type) || (outer.parent?.isBody ?? false);
}
