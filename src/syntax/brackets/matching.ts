// Pairs openers with closers, and picks the likeliest culprit where they don't balance.
import { depthOf, indentFrom, startOfLine } from "../lines.js";
import { indexOrEnd, matchAt } from "../spans.js";
import type { Mark, Matching, Pair } from "./delimiters.js";

/** How far down the stack a closer looks for its opener, which keeps matching linear. */
const REACH = 64;
const MOST_ESTIMATES = 100;

/** The start of a line whose indentation tells what it is inside: not a closer, a label or a directive. */
const NEXT_LINE = /\n([ \t]*)(?![\s#)\]}]|<\/|\{[/:]|(?:case\b.*|[\w ]+):[ \t]*\r?\n|$)/g;
const ENDS_LINE = /[ \t]*\r?\n/y;

interface Opened {
  readonly pair: { open: Mark; close?: Mark; to: number };
  /** That of the line where its statement starts. */
  readonly indent: number;
  /** What it holds is not indented, as in a namespace, so indentation cannot show its end. */
  readonly isFlat: boolean;
}

class Pairing {
  readonly #code: string;
  readonly #followsDedents: boolean;
  /** Openers less closers, by key. */
  readonly #surplus = new Map<string, number>();
  readonly #stack: Opened[] = [];
  readonly pairs: Pair[] = [];
  readonly unmatched: Mark[] = [];
  #lineEnd = -1;
  #indent = 0;
  /** Where a closer must stand to count as starting its line: `})` both do. */
  #lead = 0;
  #nextLine: RegExpExecArray | null;

  constructor(code: string, marks: readonly Mark[], followsDedents: boolean) {
    this.#code = code;
    this.#followsDedents = followsDedents;
    this.#nextLine = followsDedents ? matchAt(NEXT_LINE, code, 0) : null;
    for (const mark of marks) if (mark.side !== "whole") this.#count(mark, mark.side === "open" ? 1 : -1);
    for (const mark of marks) {
      if (mark.from > this.#lineEnd) this.#enterLine(mark.from);
      if (mark.side === "close") this.#close(mark);
      else this.#open(mark);
    }
    while (this.#stack.length > 0) this.#abandon(code.length);
  }

  #spare(key: string): number {
    return this.#surplus.get(key) ?? 0;
  }

  #count({ key }: Mark, by: number): void {
    this.#surplus.set(key, this.#spare(key) + by);
  }

  #enterLine(offset: number): void {
    const code = this.#code;
    for (let line = this.#nextLine; line && line.index < offset; line = this.#nextLine) {
      const indent = depthOf(line[1] ?? "");
      this.#abandonWhile((top) => !top.isFlat && top.indent >= indent && top.pair.to <= line.index, line.index);
      this.#nextLine = matchAt(NEXT_LINE, code, line.index + 1);
    }
    const start = startOfLine(code, offset);
    const space = indentFrom(code, start);
    this.#lineEnd = indexOrEnd(code, "\n", offset);
    this.#indent = depthOf(space);
    this.#lead = start + space.length;
  }

  #open(mark: Mark): void {
    this.#abandonWhile(({ pair }) => pair.open.endedBy?.has(mark.key) ?? false, mark.from);
    const pair = { open: mark, to: mark.to };
    this.pairs.push(pair);
    if (mark.side === "whole") return;
    const next = this.#nextLine;
    const holdsLines =
      this.#followsDedents && (mark.tag !== undefined || matchAt(ENDS_LINE, this.#code, mark.to) !== null);
    this.#stack.push({ pair, indent: this.#indent, isFlat: holdsLines && depthOf(next?.[1] ?? "") <= this.#indent });
  }

  #close(mark: Mark): void {
    const leads = mark.from === this.#lead;
    if (leads) this.#lead = mark.to;
    const index = this.#openerOf(mark, leads ? this.#indent : undefined);
    if (index < 0) {
      this.unmatched.push(mark);
      this.#count(mark, 1);
      return;
    }
    while (this.#stack.length > index + 1) this.#abandon(mark.from);
    const { pair, indent } = this.#stack.pop() as Opened;
    pair.close = mark;
    pair.to = mark.to;
    this.#indent = Math.min(this.#indent, indent);
  }

  /** The index of this closer's opener, or -1. `indent` is given if the closer starts its line. */
  #openerOf({ key }: Mark, indent: number | undefined): number {
    const spare = this.#spare(key);
    let nearest = -1;
    for (let index = this.#stack.length - 1; index >= Math.max(0, this.#stack.length - REACH); index--) {
      const opened = this.#stack[index] as Opened;
      const { open } = opened.pair;
      if (open.key !== key) {
        if (this.#spare(open.key) > 0 || open.endedBy) continue;
        if (nearest >= 0 || spare < 0) break;
      } else if (indent === undefined || opened.indent === indent) return index;
      else if (opened.indent < indent) return nearest >= 0 || spare < 0 ? nearest : index;
      else if (spare <= 0) return index;
      else if (nearest < 0) nearest = index;
    }
    return nearest;
  }

  /** Only while closers of that kind are short. */
  #abandonWhile(hasEnded: (top: Opened) => boolean, limit: number): void {
    for (let top = this.#stack.at(-1); top && hasEnded(top); top = this.#stack.at(-1)) {
      if (this.#spare(top.pair.open.key) <= 0) return;
      this.#abandon(limit);
    }
  }

  #abandon(limit: number): void {
    const { pair } = this.#stack.pop() as Opened;
    pair.to = limit;
    this.#count(pair.open, -1);
    if (!pair.open.endedBy) this.unmatched.push(pair.open);
  }
}

/** Ends each unclosed pair where the indentation falls back to that of its opener. */
function withLikelyEnds(code: string, pairs: readonly Pair[]): Pair[] {
  let estimates = 0;
  return pairs.map((pair) => {
    const { open } = pair;
    if (pair.close || open.side === "whole") return pair;
    let { to } = pair;
    if (!open.endedBy && estimates++ < MOST_ESTIMATES) {
      const indent = depthOf(indentFrom(code, startOfLine(code, open.from)));
      let line = matchAt(NEXT_LINE, code, open.to);
      while (line && line.index < to && depthOf(line[1] ?? "") > indent) line = NEXT_LINE.exec(code);
      to = Math.min(to, line?.index ?? to);
    }
    return { open, to: Math.max(open.to, open.from + code.slice(open.from, to).trimEnd().length) };
  });
}

interface Clues {
  /** Marks already known to be unclosed. */
  readonly broken?: readonly Mark[];
  /** The source without the comments and strings whose indentation would mislead. */
  readonly code?: () => string;
}

/**
 * Pairs the marks. Where counts show that one is missing or extra, indentation says which: plain stack matching
 * would blame the outermost bracket for an inner one's fault.
 */
export function matchMarks(source: string, marks: readonly Mark[], { broken = [], code }: Clues = {}): Matching {
  let text = source;
  let best = new Pairing(text, marks, false);
  if (best.unmatched.length > 0) {
    text = code?.() ?? source;
    const byDedents = new Pairing(text, marks, true);
    if (byDedents.unmatched.length <= best.unmatched.length) best = byDedents;
  }
  return {
    pairs: withLikelyEnds(text, best.pairs),
    unmatched: [...broken, ...best.unmatched].sort((a, b) => a.from - b.from),
  };
}
