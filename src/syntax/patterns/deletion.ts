// An empty replacement deletes statements and the items of lists, with the lines and commas that they would leave behind.
import type { StringSpan } from "../../text/positions.js";
import { blanksAfter, blanksBefore, endsLine, startsLine } from "../lines.js";
import { looseIn } from "./comments.js";
import type { Match, Reason } from "./find.js";
import { isInBody, stopOf } from "./fitting.js";
import { type Node, outermost } from "./node.js";
import type { PieceEdit } from "./pieces.js";

const isSeparator = (node: Node | undefined): node is Node => node !== undefined && (node.is(",") || node.is(";"));

const LISTS = /^(?:arguments|argument_list|array|list|set|initializer_list|array_(?:initializer|creation_expression))$/;

const holderOf = ({ nodes }: Match) => outermost(nodes[0] as Node).parent;

/** The matches that cannot simply go, and why. */
export const undeletable = (matches: readonly Match[], root: Node): (readonly [Match, Reason])[] =>
  matches.flatMap((match): (readonly [Match, Reason])[] => {
    if (looseIn(root, { from: match.from, to: stopOf(match) }).length > 0) return [[match, "comment"]];
    return match.member || isInBody(match) || LISTS.test(holderOf(match)?.type ?? "") ? [] : [[match, "syntax"]];
  });

/** The matches that a comment cannot replace: those outside a body, and the whole of a body that may not be empty. */
export function indispensable(matches: readonly Match[]): Match[] {
  const gone = new Set(matches.flatMap(({ nodes }) => nodes.map(outermost)));
  return matches.filter((match) => {
    const holder = holderOf(match);
    if (!holder?.isBody) return true;
    return (
      holder.parent && holder.source.idiom.nothing && holder.parts.every((part) => !part.isNamed || gone.has(part))
    );
  });
}

/** With its whole lines if nothing else is on them, else with the blanks on one side. */
function widened(text: string, { from, to }: StringSpan): StringSpan {
  if (!endsLine(text, to) && !/^\/?[>)\]]/.test(text.slice(to, to + 2))) return { from, to: blanksAfter(text, to) };
  const start = blanksBefore(text, from);
  if (!endsLine(text, to)) return { from: startsLine(text, from) ? from : start, to };
  return { from: start, to: startsLine(text, from) ? text.indexOf("\n", to) + 1 || text.length : to };
}

export function deletions(matches: readonly Match[], root: Node): PieceEdit[] {
  const { text, idiom } = root.source;
  const byHolder = new Map<Node, Map<Node, Match>>();
  for (const match of matches) {
    for (const node of match.nodes.map(outermost)) {
      const holder = node.parent ?? root;
      byHolder.set(holder, (byHolder.get(holder) ?? new Map()).set(node, match));
    }
  }
  const edits: PieceEdit[] = [];
  for (const [holder, gone] of byHolder) {
    const { code } = holder;
    const isKept = (node: Node | undefined) => node?.isNamed && !gone.has(node) && !/_clause$/.test(node.type);
    let lastComma: Node | undefined;
    let hasKept = false;
    for (const [index, node] of code.entries()) {
      const match = gone.get(node);
      if (!match) {
        // In a shell's `if`, each keyword starts a new list of commands.
        if (!isSeparator(node)) hasKept = Boolean(isKept(node));
        if (node.is(",") && !gone.has(code[index - 1] as Node)) lastComma = node;
        continue;
      }
      if (node !== outermost(match.nodes.at(-1) as Node)) continue;
      const separator = isSeparator(code[index + 1]) ? code[index + 1] : undefined;
      const next = code[index + (separator ? 2 : 1)];
      const isLast = !next?.isNamed || /_clause$/.test(next.type);
      const span = { from: match.from, to: stopOf(match) };
      const emptiesBody = isLast && !hasKept && holder.parent;
      const filler = isInBody(match) && (holder.isBody ? emptiesBody && idiom.nothing : (idiom.nothing ?? "{}"));
      if (filler) {
        edits.push({ match, ...span, items: [filler] });
        continue;
      }
      const joins = separator && /^[ \t]*$/.test(text.slice(span.to, separator.from));
      if (separator && !joins) edits.push({ match, from: separator.from, to: separator.to, items: [] });
      if (!separator && isLast && lastComma && !isInBody(match)) {
        const isBeside =
          !text.slice(lastComma.to, span.from).includes("\n") &&
          !looseIn(root, { from: lastComma.to, to: span.from }).length;
        edits.push({ match, from: lastComma.from, to: isBeside ? span.to : lastComma.to, items: [] });
        if (isBeside) continue;
      }
      edits.push({ match, ...widened(text, joins ? { ...span, to: separator.to } : span), items: [] });
    }
  }
  // Neighbours may claim the same blanks.
  let reach = 0;
  return edits
    .sort((a, b) => a.from - b.from)
    .map((edit) => {
      const from = Math.max(edit.from, reach);
      reach = Math.max(edit.to, from);
      return { ...edit, from, to: reach };
    });
}
