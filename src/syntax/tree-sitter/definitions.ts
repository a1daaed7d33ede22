import type { Node } from "web-tree-sitter";
import type { Definition } from "../reader.js";
import { endOfCodeBefore, matchAt } from "../spans.js";
import type { StringSpan } from "../types.js";
import { type Found, field, type Grammar } from "./grammar.js";

const COMMENTS = ["comment", "line_comment", "block_comment"];
const SEMICOLON = /[ \t]*;/y;

export interface ParsedDefinition extends Definition {
  /** The parser had to recover inside it. */
  readonly isDamaged: boolean;
}

export const spanOf = (node: Node): StringSpan => ({ from: node.startIndex, to: node.endIndex });

function describe(node: Node, rule: Grammar["definitions"][string] | undefined): readonly Found[] {
  if (typeof rule !== "string") return [rule?.(node) ?? []].flat();
  const name = field(node, "name")?.text;
  return name || rule === "function" ? [{ kind: rule, name }] : [];
}

/** One pass inside the runtime picks out the nodes that matter. None is asked for its parent, which costs a descent. */
export function definitionsIn(root: Node, source: string, grammar: Grammar) {
  const { wrappers = [], prefixes = [] } = grammar;
  const nodes = root.descendantsOfType([...Object.keys(grammar.definitions), ...wrappers, ...prefixes, ...COMMENTS]);
  const comments = nodes.filter(({ type }) => COMMENTS.includes(type)).map(spanOf);
  const definitions: ParsedDefinition[] = [];
  const wrapped = new Map<number, StringSpan>();
  const bound = new Set<number>();
  /** Where each run of prefixes starts, by where it ends. */
  const prefixed = new Map<number, number>();
  const withPrefixes = (from: number) => prefixed.get(endOfCodeBefore(source, from, comments)) ?? from;

  for (const node of nodes) {
    const { type } = node;
    if (prefixes.includes(type)) prefixed.set(node.endIndex, withPrefixes(node.startIndex));
    const outer = wrapped.get(node.id) ?? spanOf(node);
    if (wrappers.includes(type)) {
      const inner = node.namedChildren.findLast(({ isExtra }) => !isExtra);
      if (inner) wrapped.set(inner.id, outer);
    }
    if (bound.has(node.id)) continue;
    for (const { node: own, value, ...found } of describe(node, grammar.definitions[type])) {
      if (value) bound.add(value.id);
      const span = own ? spanOf(own) : outer;
      const isLoopVariable = found.kind === "variable" && source[outer.from - 1] === "(";
      if (isLoopVariable) continue;
      let to = endOfCodeBefore(source, span.to, comments);
      if (found.name && !found.partial && matchAt(SEMICOLON, source, to)) to = SEMICOLON.lastIndex;
      definitions.push({ ...found, from: withPrefixes(span.from), to, isDamaged: (own ?? node).hasError });
    }
  }
  return { definitions, comments };
}
