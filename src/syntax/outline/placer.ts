import type { Positions, StringSpan } from "../../text/positions.js";
import type { Text } from "../../text/text.js";
import { describesKey } from "../keys/comments.js";
import type { Definition } from "../reader.js";
import { isSpace, spanAt } from "../spans.js";
import type { Declaration } from "../types.js";

/** Comments about the file as a whole, which must outlive the declaration below them. */
const FILE_HEADER =
  /^#!|^\/\/!|^\/\*!|^\/\/\/\s*<reference|coding[:=]|copyright|spdx-license|@license|@file|frozen_string_literal|@ts-(?:no)?check/i;

/** Places definitions on lines: what else shares those lines, and which comments belong to them. */
export class Placer {
  readonly #source: string;
  readonly #positions: Positions;
  readonly #comments: readonly StringSpan[];

  constructor(text: Text, comments: readonly StringSpan[]) {
    this.#source = text.string;
    this.#positions = text.positions;
    this.#comments = comments;
  }

  declare(definition: Definition, name: string, depth: number): Declaration {
    const { kind, from, to, member, shared } = definition;
    const range = this.#positions.linesOf(definition);
    return {
      kind,
      name,
      depth,
      ...range,
      docStart: this.#startsLine(from) ? this.#docStart(definition) : range.start,
      ...(this.isInline(definition) && { inline: { from, to } }),
      ...(member && { member }),
      ...(shared && { shared }),
    };
  }

  isInline({ from, to, partial }: Definition): boolean {
    return partial || !this.#startsLine(from) || !this.#endsLine(to);
  }

  #startsLine(offset: number): boolean {
    const start = this.#positions.lineStart(this.#positions.lineAt(offset));
    let at = offset;
    while (at > start) {
      if (isSpace(this.#source[at - 1])) at--;
      else at = spanAt(this.#comments, at - 1)?.from ?? -1;
    }
    return at === start;
  }

  #endsLine(offset: number): boolean {
    const end = Math.min(this.#positions.lineStart(this.#positions.lineAt(offset - 1) + 1), this.#source.length);
    let at = offset;
    while (at < end) {
      const character = this.#source[at];
      if (isSpace(character) || character === ";" || character === ",") at++;
      else at = spanAt(this.#comments, at)?.to ?? Infinity;
    }
    return at === end;
  }

  #docStart({ from, member }: Definition): number {
    const columnOf = (index: number) => this.#positions.placeAt(index).column;
    for (let line = this.#positions.lineAt(from); ; ) {
      let last = this.#positions.lineStart(line) - 1;
      if (last < 0) return line;
      while (last > this.#positions.lineStart(line - 1) && isSpace(this.#source[last])) last--;
      const comment = spanAt(this.#comments, last);
      if (!comment || !this.#startsLine(comment.from)) return line;
      const [text, above] = [this.#source.slice(comment.from, comment.to), this.#positions.lineAt(comment.from)];
      if (FILE_HEADER.test(text)) return line;
      // A comment deeper than the key ends the value before it.
      if (member && (columnOf(comment.from) > columnOf(from) || !describesKey(text, member.name, above === 1)))
        return line;
      line = above;
    }
  }
}
