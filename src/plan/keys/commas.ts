// Puts the commas right wherever a batch has added or removed members between brackets.
import type { Member } from "../../syntax/keys/tree.js";
import { isSpace, spanAt } from "../../syntax/spans.js";
import type { TextEdit } from "../../syntax/types.js";
import type { StringSpan } from "../../text/positions.js";

/** The white space, comments and commas around an index, and where those commas are. */
function gapAround(source: string, index: number, comments: readonly StringSpan[]) {
  const commas: number[] = [];
  const gapAt = (at: number): StringSpan | undefined => {
    const comment = spanAt(comments, at);
    if (!comment && source[at] === ",") commas.push(at);
    return comment ?? (source[at] === "," || isSpace(source[at]) ? { from: at, to: at + 1 } : undefined);
  };
  let [from, to] = [index, index];
  for (let gap = gapAt(from - 1); gap; gap = gapAt(from - 1)) from = gap.from;
  for (let gap = gapAt(to); gap; gap = gapAt(to)) to = gap.to;
  return { from, to, commas: commas.sort((a, b) => a - b) };
}

function hasTrailingComma({ tree, children }: Member): boolean {
  const last = children.at(-1);
  return last !== undefined && gapAround(tree.source, last.to, tree.comments).commas.length > 0;
}

/** Each edge is an index of the edited source, in the brackets of a container. A trailing comma is kept if it had one. */
export function mendCommas(
  source: string,
  comments: readonly StringSpan[],
  edges: readonly { readonly index: number; readonly container: Member }[],
): TextEdit[] {
  const rewrites: TextEdit[] = [];
  let mendedFrom = Infinity;
  for (const { index, container } of edges.toSorted((a, b) => b.index - a.index)) {
    if (index >= mendedFrom) continue;
    const { from, to, commas } = gapAround(source, index, comments);
    mendedFrom = from;
    const [isFirst, isLast] = ["[{".includes(source[from - 1] ?? ""), "]}".includes(source[to] ?? "")];
    const wanted = isFirst || (isLast && !hasTrailingComma(container)) ? 0 : 1;
    if (wanted > commas.length) rewrites.push({ from, to: from, text: "," });
    for (const comma of commas.slice(wanted)) {
      const spaces = comma < index && /^ *$/.test(source.slice(comma + 1, index));
      rewrites.push({ from: comma, to: spaces ? index : comma + 1, text: "" });
    }
  }
  return rewrites;
}
