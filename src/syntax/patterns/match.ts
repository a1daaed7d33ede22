// Compares shapes with nodes. A loose comparison also passes over what the pattern does not mention.
import type { StringSpan } from "../../text/positions.js";
import type { Node } from "./node.js";
import type { Shape } from "./shape.js";

/** What a wildcard stands for. If that is nothing, the span is the gap where something could have been. */
export interface Capture extends StringSpan {
  readonly nodes: readonly Node[];
  readonly isMany: boolean;
  /** Empty for a wildcard without a name. */
  readonly name: string;
  /** Only the first place of a name is written again. */
  readonly isRepeat: boolean;
}

/** Thrown when the `$$$` of a pattern can be placed in too many ways. */
export class TooManyWays extends Error {}

/** A small file gets fewer steps, so that it can't hold up the process for seconds. */
const LEAST_STEPS = 1_000_000;
const STEPS_A_CHARACTER = 200;
const MOST_STEPS = 20_000_000;
const OPTIONAL_ACCESS: Readonly<Record<string, string>> = { "?.": ".", "&.": ".", "?->": "->" };
const ALTERNATIVE = /^el(?:se|s?if)(?:_clause)?$/;

function sameToken(token: string, node: Node): boolean {
  if (node.is(token)) return true;
  if (node.type === "jsx_text") return node.text.trim().replace(/\s+/g, " ") === token.trim().replace(/\s+/g, " ");
  if (!node.parent?.isQuoted) return false;
  const isQuote = node.source.idiom.quotesAlike && (node === node.parent.code[0] || node === node.parent.code.at(-1));
  const plain = (text: string) => (isQuote ? text.replaceAll("'", '"') : text.replaceAll("\r\n", "\n"));
  return plain(node.text) === plain(token);
}

function sameCode(first: readonly Node[], second: readonly Node[]): boolean {
  const pending = [[first, second] as const];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [left, right] = pair;
    if (left.length !== right.length) return false;
    for (const [index, node] of left.entries()) {
      const [a, b] = [node.core, (right[index] as Node).core];
      if (a.code.length > 0 && b.code.length > 0) pending.push([a.parts, b.parts]);
      else if (!sameToken(a.text, b)) return false;
    }
  }
  return true;
}

type Next = () => boolean;

export class Comparison {
  /** Those of the comparison that last succeeded, in the pattern's order. */
  captures: Capture[] = [];
  readonly #isLoose: boolean;
  #stepsLeft: number;

  constructor(isLoose: boolean, fileLength: number) {
    this.#stepsLeft = Math.min(LEAST_STEPS + STEPS_A_CHARACTER * fileLength, MOST_STEPS);
    this.#isLoose = isLoose;
  }

  matches(shape: Shape, node: Node): boolean {
    this.captures = [];
    return this.#node(shape, node, () => true);
  }

  /** How many of a node's parts, from this one, the shapes match; 0 if they do not. */
  run(shapes: readonly Shape[], holder: Node, start: number): number {
    this.captures = [];
    let end = start;
    const reaches = (index: number) => {
      end = index;
      // A final `$$$` takes all that is left.
      const next = holder.parts[index];
      return !shapes.at(-1)?.wildcard?.isMany || !next?.isNamed || ALTERNATIVE.test(next.type);
    };
    return this.#parts(shapes, 0, holder, start, false, reaches) ? end - start : 0;
  }

  #bind({ wildcard }: Shape, nodes: readonly Node[], gap: StringSpan, next: Next): boolean {
    const { name = "", isMany = false } = wildcard ?? {};
    const earlier = name ? this.captures.find((capture) => capture.name === name) : undefined;
    if (earlier && !sameCode(earlier.nodes, nodes)) return false;
    this.captures.push({ name, isMany, nodes, isRepeat: earlier !== undefined, from: gap.from, to: gap.to });
    return next() || !this.captures.pop();
  }

  #node(shape: Shape, node: Node, next: Next): boolean {
    if (shape.wildcard) return node.isNamed && this.#bind(shape, [node], node, next);
    if (shape.token !== undefined) {
      const isSame = sameToken(shape.token, node) || (this.#isLoose && OPTIONAL_ACCESS[node.text] === shape.token);
      return isSame && next();
    }
    if (shape.type === node.type || (this.#isLoose && node.type === `generator_${shape.type}`)) {
      const isList = /^[([{]$/.test(shape.parts[0]?.token ?? "");
      const maySkip = this.#isLoose && !node.isBody && !(isList && shape.parts.length === 2);
      const ends = (index: number) => (index === node.parts.length || (maySkip && !isList)) && next();
      return this.#parts(shape.parts, 0, node, 0, maySkip, ends);
    }
    if (node.only && !node.isQuoted) return this.#node(shape, node.only, next);
    const [part] = shape.parts;
    return Boolean(shape.isWrapper && part && !part.wildcard) && this.#node(part as Shape, node, next);
  }

  #parts(
    shapes: readonly Shape[],
    at: number,
    holder: Node,
    index: number,
    maySkip: boolean,
    ends: (index: number) => boolean,
  ): boolean {
    if (--this.#stepsLeft < 0) throw new TooManyWays();
    const shape = shapes[at];
    if (!shape) return ends(index);
    const { parts } = holder;
    const rest = (from: number) => this.#parts(shapes, at + 1, holder, from, maySkip, ends);
    const gap = () => ({ from: parts[index - 1]?.to ?? holder.from, to: parts[index]?.from ?? holder.to });
    if (shape.wildcard?.isMany) {
      const follower = shapes[at + 1]?.token;
      for (let end = index; end <= parts.length; end++) {
        const next = parts[end];
        const mayEnd = follower === undefined || (next && (this.#isLoose || sameToken(follower, next)));
        this.#stepsLeft -= mayEnd ? (end - index) >> 4 : 0;
        if (mayEnd && this.#bind(shape, parts.slice(index, end), gap(), () => rest(end))) return true;
        if (next && holder.isBody && (!next.isNamed || ALTERNATIVE.test(next.type))) break;
      }
      return false;
    }
    for (let from = index; from < parts.length && (maySkip || from === index); from++) {
      if (this.#node(shape, parts[from] as Node, () => rest(from + 1))) return true;
    }
    // Some grammars have no node for an empty body or list.
    const [inner] = shape.parts;
    return (
      Boolean(shape.parts.length === 1 && inner?.wildcard?.isMany) &&
      this.#bind(inner as Shape, [], gap(), () => rest(index))
    );
  }
}
