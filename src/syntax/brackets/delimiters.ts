// Brackets, quotes and tags as one kind of mark, and the pairs that they make.

import type { StringSpan } from "../../text/positions.js";
import type { Fault } from "../reader.js";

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
