// The one place where a position changes its unit. Splices count UTF-8 bytes; parsers and regular expressions count
// UTF-16 indexes; people count lines and columns from 1; language servers count lines and characters from 0.
import { countWhile } from "./sorted.js";
import type { Span } from "./splice.js";
import type { LineRange } from "./text.js";

/** Indexes into a string; `to` is exclusive. */
export interface StringSpan {
  readonly from: number;
  readonly to: number;
}

/** As the Language Server Protocol counts: from 0, and in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

const STRIDE = 64;

/** Each half of a surrogate pair counts as two of its character's four bytes. */
const bytesOfUnit = (unit: number) => (unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) === 0xd800 ? 2 : 3);

/**
 * Converts in logarithmic time, once a linear pass has made the table that the question needs. Only LF ends a line.
 * A table is kept only when whole, since a regex's time limit can cut a pass short.
 */
export class Positions {
  readonly #string: string;
  #lineStarts: number[] | undefined;
  /** The byte offset of every `STRIDE`th index. Empty for ASCII, where the two are equal. */
  #byteMarks: number[] | undefined;

  constructor(string: string) {
    this.#string = string;
  }

  /** The line that holds this index. */
  lineAt(index: number): number {
    return countWhile(this.#lines(), (start) => start <= index);
  }

  /** The index where a line starts; Infinity past the last line. */
  lineStart(line: number): number {
    return this.#lines()[line - 1] ?? Infinity;
  }

  /** The lines that a span touches. */
  linesOf({ from, to }: StringSpan): LineRange {
    return { start: this.lineAt(from), end: this.lineAt(Math.max(from, to - 1)) };
  }

  placeAt(index: number): { line: number; column: number } {
    const { line, character } = this.positionAt(index);
    return { line: line + 1, column: character + 1 };
  }

  positionAt(index: number): Position {
    const line = this.lineAt(index);
    return { line: line - 1, character: index - this.lineStart(line) };
  }

  /** A character past its line's end means that end, and a line past the last means the text's. */
  indexAt({ line, character }: Position): number {
    const feed = this.lineStart(line + 2) - 1;
    const end = this.#string[feed - 1] === "\r" ? feed - 1 : feed;
    return Math.min(this.lineStart(line + 1) + character, end, this.#string.length);
  }

  byteAt(index: number): number {
    const block = Math.floor(index / STRIDE);
    const mark = this.#bytes()[block];
    return mark === undefined ? index : mark + this.#bytesBetween(block * STRIDE, index);
  }

  indexAtByte(byte: number): number {
    const block = countWhile(this.#bytes(), (mark) => mark <= byte) - 1;
    let [index, at] = [block * STRIDE, this.#bytes()[block]];
    if (at === undefined) return byte;
    while (at < byte) at += bytesOfUnit(this.#string.charCodeAt(index++));
    return index;
  }

  byteSpan({ from, to }: StringSpan): Span {
    return { from: this.byteAt(from), to: this.byteAt(to) };
  }

  stringSpan({ from, to }: Span): StringSpan {
    return { from: this.indexAtByte(from), to: this.indexAtByte(to) };
  }

  #lines(): number[] {
    if (this.#lineStarts) return this.#lineStarts;
    const starts = [0];
    for (let start = this.#string.indexOf("\n") + 1; start > 0; start = this.#string.indexOf("\n", start) + 1)
      starts.push(start);
    this.#lineStarts = starts;
    return starts;
  }

  #bytes(): number[] {
    this.#byteMarks ??= Buffer.byteLength(this.#string) === this.#string.length ? [] : this.#markBytes();
    return this.#byteMarks;
  }

  #markBytes(): number[] {
    const string = this.#string;
    const marks: number[] = [];
    const nonAscii = /[\u0080-\uffff]/g;
    for (let index = 0, byte = 0, asciiUntil = 0; index <= string.length; index += STRIDE) {
      marks.push(byte);
      nonAscii.lastIndex = index;
      if (asciiUntil <= index) asciiUntil = nonAscii.test(string) ? nonAscii.lastIndex - 1 : Infinity;
      byte += index + STRIDE <= asciiUntil ? STRIDE : this.#bytesBetween(index, index + STRIDE);
    }
    return marks;
  }

  #bytesBetween(from: number, to: number): number {
    let bytes = 0;
    for (let at = from; at < to; at++) bytes += bytesOfUnit(this.#string.charCodeAt(at));
    return bytes;
  }
}
