import type { Fault } from "./engine.js";
import { indexOrEnd, matchAt } from "./spans.js";
import type { StringSpan } from "./types.js";

/** A bracket, tag or quote. */
export interface Mark extends StringSpan {
  /** The same for an opener and its closer. */
  readonly key: string;
  /** As shown to the user. */
  readonly token: string;
  /** `whole` is a void or self-closing tag. */
  readonly side: "open" | "close" | "whole";
  /** The element's name, on a tag. */
  readonly tag?: string;
  /** On a tag whose end tag is optional: the keys of the start tags that end it. */
  readonly endedBy?: ReadonlySet<string> | undefined;
}

export interface Pair {
  readonly open: Mark;
  /** Absent if the end is implied or missing. */
  readonly close?: Mark;
  /** The end of the closer; without one, the offset that the opener cannot reach past. */
  readonly to: number;
}

export interface Matching {
  /** One for every opener, in source order. */
  readonly pairs: readonly Pair[];
  /** In source order. */
  readonly unmatched: readonly Mark[];
}

export const bracket = (token: string, from: number): Mark => {
  const closes = ")]}".indexOf(token);
  return { key: "([{"[closes] ?? token, token, side: closes < 0 ? "open" : "close", from, to: from + token.length };
};

export const faultsOf = ({ unmatched }: Matching): Fault[] =>
  unmatched.map(({ from, to, token, side }) => ({
    from,
    to,
    token,
    problem: side === "close" ? "unexpected" : "unclosed",
  }));

/** How far down the stack a closer looks for its opener, which keeps matching linear. */
const REACH = 64;
const INDENT = /[ \t]*/y;
export const widthOf = (indent: string): number => indent.replaceAll("\t", "    ").length;

interface Opened {
  readonly pair: { open: Mark; close?: Mark; to: number };
  /** That of the line where its statement starts. */
  readonly indent: number;
}

/**
 * Pairs the marks. Where counts show that one is missing or extra, indentation says which: plain stack matching
 * would blame the outermost bracket for an inner one's fault. `broken` holds those known to be unclosed already.
 */
export function matchMarks(source: string, marks: readonly Mark[], broken: readonly Mark[] = []): Matching {
  const surplus = new Map<string, number>();
  const spare = (key: string) => surplus.get(key) ?? 0;
  const count = ({ key }: Mark, by: number) => surplus.set(key, spare(key) + by);
  for (const mark of marks) if (mark.side !== "whole") count(mark, mark.side === "open" ? 1 : -1);

  const pairs: Pair[] = [];
  const unmatched = [...broken];
  const stack: Opened[] = [];
  const abandon = (limit: number) => {
    const { pair } = stack.pop() as Opened;
    pair.to = limit;
    count(pair.open, -1);
    if (!pair.open.endedBy) unmatched.push(pair.open);
  };

  /** The index of this closer's opener, or -1. `indent` is given if the closer starts its line. */
  const openerOf = ({ key }: Mark, indent: number | undefined): number => {
    let nearest = -1;
    for (let index = stack.length - 1; index >= Math.max(0, stack.length - REACH); index--) {
      const opened = stack[index] as Opened;
      const { open } = opened.pair;
      if (open.key !== key) {
        if (spare(open.key) > 0 || open.endedBy) continue;
        if (nearest >= 0 || spare(key) < 0) break;
      } else if (indent === undefined || opened.indent === indent) return index;
      else if (opened.indent < indent) return nearest >= 0 || spare(key) < 0 ? nearest : index;
      else if (spare(key) <= 0) return index;
      else if (nearest < 0) nearest = index;
    }
    return nearest;
  };

  let lineEnd = -1;
  let indent = 0;
  /** Where a closer must stand to count as starting its line: `})` both do. */
  let lead = 0;
  for (const mark of marks) {
    if (mark.from > lineEnd) {
      const start = mark.from === 0 ? 0 : source.lastIndexOf("\n", mark.from - 1) + 1;
      const space = matchAt(INDENT, source, start)?.[0] ?? "";
      [lineEnd, indent, lead] = [indexOrEnd(source, "\n", mark.from), widthOf(space), start + space.length];
    }
    if (mark.side === "close") {
      const index = openerOf(mark, mark.from === lead ? indent : undefined);
      if (mark.from === lead) lead = mark.to;
      if (index < 0) {
        unmatched.push(mark);
        count(mark, 1);
        continue;
      }
      while (stack.length > index + 1) abandon(mark.from);
      const opened = stack.pop() as Opened;
      opened.pair.close = mark;
      opened.pair.to = mark.to;
      indent = Math.min(indent, opened.indent);
      continue;
    }
    for (let top = stack.at(-1); top?.pair.open.endedBy?.has(mark.key); top = stack.at(-1)) {
      if (spare(top.pair.open.key) <= 0) break;
      abandon(mark.from);
    }
    const pair = { open: mark, to: mark.to };
    pairs.push(pair);
    if (mark.side === "open") stack.push({ pair, indent });
  }
  while (stack.length > 0) abandon(source.length);
  return { pairs: withLikelyEnds(source, pairs), unmatched: unmatched.sort((a, b) => a.from - b.from) };
}

const MOST_ESTIMATES = 100;
/** A line that starts with a closer belongs to what is above it. */
const NEXT_LINE = /\n([ \t]*)(?=[^\s#)\]}])/g;

/** Ends each unclosed pair where the indentation falls back to that of its opener. */
function withLikelyEnds(source: string, pairs: readonly Pair[]): Pair[] {
  let estimates = 0;
  return pairs.map((pair) => {
    const { open } = pair;
    if (pair.close || open.side === "whole") return pair;
    let { to } = pair;
    if (!open.endedBy && estimates++ < MOST_ESTIMATES) {
      const indent = widthOf(matchAt(INDENT, source, source.lastIndexOf("\n", open.from) + 1)?.[0] ?? "");
      let line = matchAt(NEXT_LINE, source, open.to);
      while (line && line.index < to && widthOf(line[1] ?? "") > indent) line = NEXT_LINE.exec(source);
      to = Math.min(to, line?.index ?? to);
    }
    return { open, to: Math.max(open.to, open.from + source.slice(open.from, to).trimEnd().length) };
  });
}
