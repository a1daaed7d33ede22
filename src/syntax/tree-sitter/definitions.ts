// Reads the definitions out of a tree.
import type { Node } from "web-tree-sitter";
import type { StringSpan } from "../../text/positions.js";
import type { Analysis, Definition, Definitions } from "../reader.js";
import { endOfCodeBefore, matchAt, spanAt } from "../spans.js";
import { field, type Grammar, type NodeDefinition, spanOf } from "./grammar.js";

const COMMENTS = ["comment", "line_comment", "block_comment"];
const SEMICOLON = /[ \t]*;/y;

export interface ParsedDefinition extends Definition {
  /** The parser had to recover inside it. */
  readonly isDamaged: boolean;
}

function describe(node: Node, rule: Grammar["definitions"][string] | undefined): readonly NodeDefinition[] {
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
    for (const { node: own, value, links = [], among, ...found } of describe(node, grammar.definitions[type])) {
      for (const read of value ? [value] : links) bound.add(read.id);
      const span = own ? spanOf(own) : outer;
      const isLoopVariable = found.kind === "variable" && source[outer.from - 1] === "(";
      if (isLoopVariable) continue;
      const extent = ({ from, to }: StringSpan, takesSemicolon: boolean) => {
        const end = endOfCodeBefore(source, to, comments);
        return {
          from: withPrefixes(from),
          to: takesSemicolon && matchAt(SEMICOLON, source, end) ? SEMICOLON.lastIndex : end,
        };
      };
      const whole = extent(span, Boolean(found.name) && !found.partial);
      const shared = among && { ...among, statement: found.partial ? extent(outer, true) : whole };
      definitions.push({ ...found, ...whole, shared, isDamaged: (own ?? node).hasError });
    }
  }
  return { definitions, comments };
}

/** Adds the declarations inside nodes that the grammar does not parse, such as the items in a Rust macro call. */
export function withOpaque(parsed: Definitions, root: Node, { opaque }: Grammar, scanned: Analysis): Definitions {
  const spans = opaque ? root.descendantsOfType(opaque).map(spanOf) : [];
  if (spans.length === 0) return parsed;
  const inside = scanned.definitions().definitions.filter(({ from, to }) => to < (spanAt(spans, from)?.to ?? 0));
  return { ...parsed, definitions: [...parsed.definitions, ...inside] };
}
