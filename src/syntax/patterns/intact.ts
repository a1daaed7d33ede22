// Whether a piece is still itself in the tree of the rewritten source.
import type { StringSpan } from "../../text/positions.js";
import { countWhile } from "../../text/sorted.js";
import { type Node, outermost } from "./node.js";
import type { Placed } from "./render.js";

/** The nodes that a span is exactly, a final `;` aside. */
function nodesAt(root: Node, span: StringSpan, startsNamed: boolean): readonly Node[] {
  const { from } = span;
  const to = span.to - Number(span.to - from > 1 && /[;,]/.test(root.source.text[span.to - 1] ?? ""));
  const ends = (node: Node | undefined) => node?.end === to || node?.stop === span.to;
  let node = root.around({ from, to });
  while (!node.isNamed && node.parent) node = node.parent;
  // The node may stand in its parent's code in another shape.
  if (node.type === "generator_expression" && node.from < from)
    node = node.parent?.code.find(({ to }) => to === node.to) ?? node;
  const isWhole = node.start === from && ends(node);
  if (isWhole && !node.isBody) return [node];
  const parts = node.parts.slice(
    countWhile(node.parts, (part) => part.from < from && part.to <= from),
    countWhile(node.parts, (part) => part.from < to),
  );
  if (parts[0]?.start === from && ends(parts.at(-1)) && parts[0].isNamed === startsNamed) return parts;
  return isWhole ? [node] : [];
}

function placeOf(item: Node): string {
  const { parent } = outermost(item);
  return `${parent?.parts.indexOf(outermost(item))} of ${parent?.parts.length}`;
}

export function isIntact({ piece, from, to }: Placed, root: Node): boolean {
  if (from === to) return true;
  const { idiom } = root.source;
  const nodes = nodesAt(root, { from, to }, piece.startsNamed);
  const [node] = nodes;
  const isInParentheses = piece.wraps[piece.tried - 1]?.[0].endsWith("(");
  if (piece.fit === "text" && !isInParentheses && nodes.length !== 1) {
    const inside = root.around({ from, to });
    return (
      !inside.hasError &&
      (inside.children.length === 0 || inside.isComment || inside.isQuoted || inside.type === "jsx_element")
    );
  }
  if (!node || node.parent?.type === "ERROR" || (nodes.length > 1 && piece.fit !== "run")) return false;
  const bare = (isInParentheses && node.parts[1]) || node;
  if ([bare, ...nodes].some((each) => each.hasError || idiom.rejects?.(each))) return false;
  const { match, origin } = piece;
  if (piece.isPinned && placeOf(node) !== placeOf(origin)) return false;
  const captured = origin === match.nodes[0] ? match.captures.flatMap((capture) => capture.nodes) : [];
  if (captured.some((capture) => idiom.loses?.(capture, origin, bare))) return false;
  if (isInParentheses) return /^parenthesized|^generator_expression$|^tuple(?:_type)?$/.test(node.type);
  return nodes.length > 1 || !idiom.misread?.(node, piece.origin);
}
