import type { Node } from "web-tree-sitter";
import type { Analysis, Definitions } from "../reader.js";
import { spanAt } from "../spans.js";
import { type Grammar, spanOf } from "./grammar.js";

/** Adds the declarations inside nodes that the grammar does not parse, such as the items in a Rust macro call. */
export function withOpaque(parsed: Definitions, root: Node, { opaque }: Grammar, scanned: Analysis): Definitions {
  const spans = opaque ? root.descendantsOfType(opaque).map(spanOf) : [];
  if (spans.length === 0) return parsed;
  const inside = scanned.definitions().definitions.filter(({ from, to }) => to < (spanAt(spans, from)?.to ?? 0));
  return { ...parsed, definitions: [...parsed.definitions, ...inside] };
}
