// Finds a pattern in one tree. Only the branches that hold the pattern's rarest word are read.
import type { StringSpan } from "../../text/positions.js";
import { countWhile } from "../../text/sorted.js";
import { outerFirst, spanAt } from "../spans.js";
import { type Capture, Comparison } from "./match.js";
import type { Node } from "./node.js";
import { type Form, leavesOf, type Shape } from "./shape.js";

/** Its span leaves out a final `;`. */
export interface Match extends StringSpan {
  readonly nodes: readonly Node[];
  /** The span of each that is not empty is exactly its code. */
  readonly captures: readonly Capture[];
  readonly member: boolean;
  /** The matches inside its captures. */
  readonly inner: Match[];
}

/**
 * `differs`: it has more than the pattern mentions. `unparsed`: the grammar does not read the code there.
 * `comment`: the replacement has no place for its comment. `syntax`: the replacement would not be the same code there.
 */
export type Reason = "differs" | "unparsed" | "comment" | "syntax";

export interface Miss {
  readonly at: number;
  readonly reason: Reason;
}

const UNPARSED = /^(?:ERROR|token_tree|preproc_arg)$/;
const MEMBER_NAME = /property_identifier|^field_identifier$/;

function offsetsOf(word: string, text: string, most = Infinity): number[] {
  const offsets: number[] = [];
  const joins = (inner: string | undefined, outer = "") => /[a-z_]{2}/i.test(inner + outer);
  for (let at = text.indexOf(word); at >= 0 && offsets.length < most; at = text.indexOf(word, at + 1)) {
    if (!joins(word.at(-1), text[at + word.length]) && !(joins(word[0], text[at - 1]) && text[at - 2] !== "\\"))
      offsets.push(at);
  }
  return offsets;
}

/** The texts that every match of a form holds, longest first. */
export function wordsOf({ shapes }: Form): string[] {
  const tokens = leavesOf(shapes).flatMap(({ token = "" }) => token.split(/[\s'"]+/).filter(Boolean));
  const words = tokens.filter((token) => /\w/.test(token));
  return [...new Set(words.length > 0 ? words : tokens)].sort((a, b) => b.length - a.length);
}

export const hasWords = (text: string, form: Form): boolean =>
  wordsOf(form).every((word) => offsetsOf(word, text, 1).length > 0);

function matchOf(nodes: readonly Node[], { captures }: Comparison, { member }: Form): Match {
  const exact = captures.map((capture) => {
    const [first, last] = [capture.nodes[0], capture.nodes.at(-1)];
    // Among an element's children, white space can be text.
    if (capture.isMany && first?.parent?.type === "jsx_element") {
      const { parts } = first.parent;
      return {
        ...capture,
        from: parts[parts.indexOf(first) - 1]?.to ?? first.from,
        to: parts[parts.indexOf(last as Node) + 1]?.from ?? first.to,
      };
    }
    return first && last ? { ...capture, from: first.start, to: last.end } : capture;
  });
  return { from: (nodes[0] as Node).start, to: (nodes.at(-1) as Node).end, nodes, captures: exact, member, inner: [] };
}

function search(root: Node, form: Form, matches: Match[], misses: Miss[]): void {
  const { text } = root.source;
  const words = wordsOf(form);
  const [anchors = [root.from]] = words
    .slice(0, 4)
    .map((word) => offsetsOf(word, text))
    .sort((a, b) => a.length - b.length);
  const [strict, loose] = [new Comparison(false, text.length), new Comparison(true, text.length)];
  const [first] = form.shapes as [Shape];
  const found = (nodes: readonly Node[]) => {
    if (nodes.some((node) => node.hasError)) misses.push({ at: nodes[0]?.start ?? 0, reason: "unparsed" });
    else matches.push(matchOf(nodes, strict, form));
  };

  const visitRuns = (holder: Node) => {
    if (form.holder ? holder.type !== form.holder : !holder.isBody) return;
    for (let index = 0; index < holder.parts.length; index++) {
      if (!holder.parts[index]?.isNamed) continue;
      const length = strict.run(form.shapes, holder, index);
      if (length > 0) found(holder.parts.slice(index, index + length));
      else if (loose.run(form.shapes, holder, index))
        misses.push({ at: holder.parts[index]?.start ?? 0, reason: "differs" });
      if (first.wildcard?.isMany && length === 0) return;
      index += Math.max(0, length - 1);
    }
  };
  const visitName = (node: Node) => {
    if (
      !node.is(first.token ?? "") ||
      node.children.some(({ isNamed }) => isNamed) ||
      node.isExtra ||
      node.parent?.isQuoted
    )
      return;
    if (
      node.type === first.type ||
      (/identifier$|^(?:name|constant|pr(?:edefined|imitive)_type)$/.test(node.type) && !MEMBER_NAME.test(node.type))
    ) {
      if (strict.matches(first, node)) found([node]);
    } else if (MEMBER_NAME.test(node.type)) misses.push({ at: node.from, reason: "differs" });
  };
  const visitNode = (node: Node) => {
    if (node.type !== first.type && node.type !== `generator_${first.type}`) return;
    if (strict.matches(first, node)) found([node]);
    else if (loose.matches(first, node))
      misses.push({ at: node.start, reason: node.hasError ? "unparsed" : "differs" });
  };
  const visit = form.shapes.length > 1 ? visitRuns : first.token === undefined ? visitNode : visitName;

  // Each entry is a node and the range of anchors that lie in it.
  const pending: [Node, number, number][] = anchors.length > 0 ? [[root, 0, anchors.length]] : [];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    const [node, low, high] = entry;
    visit(node);
    const isUnparsed = UNPARSED.test(node.type) && words.every((word) => node.text.includes(word));
    const { children } = node;
    if (isUnparsed && children.length === 0) misses.push({ at: anchors[low] as number, reason: "unparsed" });
    for (let next = low; next < high && children.length > 0; ) {
      const at = anchors[next] as number;
      const child = children[countWhile(children, ({ from }) => from <= at) - 1];
      const from = next++;
      if (!child || child.to <= at) continue;
      while (next < high && (anchors[next] as number) < child.to) next++;
      if (isUnparsed && child.children.length === 0 && !child.isComment && !child.isQuoted)
        misses.push({ at, reason: "unparsed" });
      if (!child.isComment) pending.push([child, from, next]);
    }
  }
}

/** The outermost matches in order, each with those in its captures. One that overlaps another in any other way is dropped. */
function nested(matches: Match[]): Match[] {
  const outermost: Match[] = [];
  const open: Match[] = [];
  for (const match of matches.sort(outerFirst)) {
    while ((open.at(-1)?.to ?? Infinity) <= match.from) open.pop();
    const outer = open.at(-1);
    const holds = ({ from, to, isRepeat }: Capture) => from <= match.from && match.to <= to && !isRepeat;
    if (outer && (!outer.captures.some(holds) || (outer.from === match.from && outer.to === match.to))) continue;
    (outer?.inner ?? outermost).push(match);
    open.push(match);
  }
  return outermost;
}

export function findMatches(
  root: Node,
  forms: readonly Form[],
  within: StringSpan,
): { matches: Match[]; misses: Miss[] } {
  const all: Match[] = [];
  const misses: Miss[] = [];
  for (const form of forms) search(root, form, all, misses);
  const matches = nested(all.filter(({ from, to }) => from >= within.from && to <= within.to));
  const isNew = ({ at, reason }: Miss) =>
    at >= within.from && at < within.to && (reason === "differs" || !spanAt(matches, at));
  return { matches, misses: misses.filter(isNew) };
}

/** With the matches inside them, in order. */
export function flattened(matches: readonly Match[]): Match[] {
  const all: Match[] = [];
  const pending = matches.toReversed();
  for (let match = pending.pop(); match; match = pending.pop()) {
    all.push(match);
    for (const inner of match.inner.toReversed()) pending.push(inner);
  }
  return all;
}
