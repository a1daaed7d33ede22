import type { Node } from "web-tree-sitter";
import type { Definition, Fault } from "../reader.js";
import type { DeclarationKind, StringSpan } from "../types.js";
import type { Gaps } from "./gaps.js";
import { pointAfter } from "./trees.js";

/** A definition that spans its own node, unless `node` names another. */
export interface Found extends Omit<Definition, "from" | "to"> {
  readonly node?: Node;
  /** The function or class that it binds to its name, which is then no definition of its own. */
  readonly value?: Node | undefined;
}

export type Describe = (node: Node) => Found | readonly Found[] | undefined;

/** How to read the trees of one tree-sitter grammar. Everything is keyed by node type. */
export interface Grammar {
  /** As in `tree-sitter-NAME.wasm`. */
  readonly wasm: string;
  /** A bare kind takes its name from the node's `name` field; a function without one is anonymous. */
  readonly definitions: Readonly<Record<string, DeclarationKind | Describe>>;
  /** Nodes that extend the definition which is their last child, as `export` does. */
  readonly wrappers?: readonly string[];
  /** Nodes that belong to the definition after them, as Rust's attributes do. */
  readonly prefixes?: readonly string[];
  /** Nodes that the grammar leaves as bare tokens. The scanner looks for declarations in them. */
  readonly opaque?: string;
  readonly gaps?: Gaps;
  /** Finds errors that the grammar lets through, at least those that touch the span. */
  readonly overlooked?: (root: Node, source: string, span: StringSpan) => Fault[];
}

export const field = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;

export const childrenOfType = (node: Node, ...types: string[]): Node[] =>
  node.namedChildren.filter(({ type }) => types.includes(type));

/** One of several declared by a statement spans only itself; a lone one spans the statement. */
export const declarators = (parts: readonly Node[], describe: (part: Node) => Found | undefined): Found[] =>
  parts.flatMap((node) => {
    const found = describe(node);
    if (found?.name === undefined) return [];
    return parts.length > 1 ? { ...found, node, partial: true } : found;
  });

/** Splits `A::B<T>::c` or `a.b.c` into a name and its owners. */
export function splitName(written: string): Pick<Definition, "name" | "owners"> {
  const [, path = "", operator] = /^(.*?)(\boperator\b.*)?$/s.exec(written) ?? [];
  const parts = withoutGenerics(path).split(/\s*(?:::|\.|\\)\s*/);
  const last = parts.pop();
  return { name: operator?.replace(/\s+(?!\w)/g, "") ?? last, owners: parts.filter(Boolean) };
}

export const withoutGenerics = (type: string): string => type.replace(/[<[].*[>\]]/s, "");

/** Describes a node whose `name` field may be qualified. */
export const qualifiedAs =
  (kind: DeclarationKind): Describe =>
  (node) => {
    const name = field(node, "name");
    return name && { kind, ...splitName(name.text) };
  };

/** One pattern that matches what any of these does. */
export const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

/** The nodes of one type that overlap the span. */
export function nodesTouching(root: Node, type: string, source: string, span: StringSpan): Node[] {
  const start = pointAfter(source, { from: 0, to: span.from });
  return root.descendantsOfType(type, start, pointAfter(source, span, start));
}

/** Finds reserved words that a grammar reads as names of this node type, as it does a closer that has lost its opener. */
export const strayWords =
  (type: string, words: RegExp): NonNullable<Grammar["overlooked"]> =>
  (root, source) =>
    [...source.matchAll(words)].flatMap(({ 0: line, index }) => {
      const token = line.trim();
      const [from, to] = [index + line.length - token.length, index + line.length];
      const node = root.descendantForIndex(from, to);
      const isName = node?.endIndex === to && node.startIndex === from && node.type === type;
      return isName && node.parent?.type !== "array" && field(node.parent, "method")?.id !== node.id
        ? { from, to, problem: "unexpected", token }
        : [];
    });
