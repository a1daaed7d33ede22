// What each file in `grammars/` provides, and the helpers that they share.
import type { Node } from "web-tree-sitter";
import type { StringSpan } from "../../text/positions.js";
import type { Definition, Fault } from "../reader.js";
import { endOfCodeBefore } from "../spans.js";
import type { DeclarationKind, SharedName } from "../types.js";
import type { Gaps } from "./gaps.js";
import { pointAfter } from "./trees.js";

/** A definition that spans its own node, unless `node` names another. */
export interface NodeDefinition extends Omit<Definition, "from" | "to" | "shared"> {
  /** Its place among the other names of its statement. */
  readonly among?: Omit<SharedName, "statement"> | undefined;
  readonly node?: Node;
  /** The function or class that it binds to its name, which is then no definition of its own. */
  readonly value?: Node | undefined;
  /** The assignments that it has read, which need no second reading. */
  readonly links?: readonly Node[];
}

export type Describe = (node: Node) => NodeDefinition | readonly NodeDefinition[] | undefined;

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

export const spanOf = (node: Node): StringSpan => ({ from: node.startIndex, to: node.endIndex });

/** What each part of a statement declares. One of several declarators spans only itself; anything else, the statement. */
export function declarators(
  nodes: readonly Node[],
  describe: (part: Node) => NodeDefinition | undefined,
  form: SharedName["form"] = "declarators",
): NodeDefinition[] {
  const parts = nodes.map(spanOf);
  return nodes.flatMap((node, index) => {
    const found = describe(node);
    if (found?.name === undefined) return [];
    if (parts.length === 1) return found;
    const among = { parts, own: parts[index] as StringSpan, form };
    return form === "declarators" ? { ...found, node, partial: true, among } : { ...found, among };
  });
}

/** Describes `a = 1`, `a = b = 1` and `a, b = 1, 2`, where a name is a node of this type. */
export const assignments =
  (nameType: string): Describe =>
  (node) => {
    const chain = [node];
    for (let next = field(node, "right"); next?.type === node.type; next = field(next, "right")) chain.push(next);
    const unpack = (target: Node): Node[] =>
      /pattern$|pattern_list$|left_assignment/.test(target.type) ? target.namedChildren.flatMap(unpack) : [target];
    const targets = chain.flatMap((link) => field(link, "left") ?? []);
    const parts = targets.flatMap(unpack);
    const value = field(chain.at(-1), "right");
    const kind = nameType === "identifier" && value?.type === "lambda" ? "function" : "variable";
    const describe = ({ type, text }: Node): NodeDefinition => ({
      kind,
      name: type === nameType ? text : undefined,
      links: chain,
    });
    return declarators(parts, describe, parts.length === targets.length ? "names" : "tangle");
  };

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

/** The same, but only where the node has a body. */
export const withBody =
  (kind: DeclarationKind): Describe =>
  (node) =>
    field(node, "body") && qualifiedAs(kind)(node);

/** One pattern that matches what any of these does. */
export const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags);

/** The nodes of these types that overlap the span, or end just before it. */
export function nodesTouching(root: Node, type: string | string[], source: string, span: StringSpan): Node[] {
  const from = Math.max(0, endOfCodeBefore(source, span.from) - 1);
  const start = pointAfter(source, { from: 0, to: from });
  return root.descendantsOfType(type, start, pointAfter(source, { from, to: span.to }, start));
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
