import { Positions } from "./positions.js";
import { applySplices, type Span, type Splice } from "./splice.js";

export const LF = 0x0a;
export const CR = 0x0d;

export type LineEnding = "\n" | "\r\n";

/** Lines count from 1 and both ends are included. The gap after line N is `{ start: N + 1, end: N }`. */
export interface LineRange {
  readonly start: number;
  readonly end: number;
}

const STRIDE = 1024;

function pastFeeds(bytes: Buffer, from: number, count: number): number {
  let at = from;
  for (let left = count; left > 0 && at < bytes.length; at++) if (bytes[at] === LF) left--;
  return at;
}

/** Immutable UTF-8 bytes without a BOM. Lines are indexed, and the whole decoded, only when asked for. */
export class Text {
  readonly bytes: Buffer;
  readonly length: number;
  /** `#breaks[k]` is the number of line feeds before byte `k * STRIDE`. */
  #breaks = [0];
  #words: DataView | undefined;
  #string: string | undefined;
  #positions: Positions | undefined;
  #hasCarriageReturn: boolean | undefined;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.length = bytes.length;
  }

  static of(string: string): Text {
    return new Text(Buffer.from(string));
  }

  get string(): string {
    this.#string ??= this.bytes.toString();
    return this.#string;
  }

  /** Converts indexes of `string` to and from bytes, lines and columns. */
  get positions(): Positions {
    this.#positions ??= new Positions(this.string);
    return this.#positions;
  }

  get hasCarriageReturn(): boolean {
    this.#hasCarriageReturn ??= this.bytes.includes(CR);
    return this.#hasCarriageReturn;
  }

  get lineCount(): number {
    return this.length === 0 ? 0 : this.lineAt(this.length - 1);
  }

  slice(from: number, to: number): string {
    return this.bytes.toString("utf8", from, to);
  }

  /** The line that holds this byte. */
  lineAt(offset: number): number {
    const block = Math.floor(offset / STRIDE);
    while (this.#breaks.length <= block) this.#indexBlock();
    return (this.#breaks[block] as number) + this.#countBreaks(block * STRIDE, offset) + 1;
  }

  /** The offset where a line starts; the text's length for any line past the last. */
  lineStart(line: number): number {
    const breaks = this.#breaks;
    const wanted = line - 1;
    if (wanted <= 0) return 0;
    while ((breaks.at(-1) as number) < wanted && breaks.length * STRIDE <= this.length) this.#indexBlock();
    let [low, high] = [0, breaks.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((breaks[middle] as number) < wanted) low = middle;
      else high = middle - 1;
    }
    return pastFeeds(this.bytes, low * STRIDE, wanted - (breaks[low] as number));
  }

  hasLine(line: number): boolean {
    return line >= 1 && this.lineStart(line) < this.length;
  }

  /** The bytes of whole lines, with the last one's ending. */
  span({ start, end }: LineRange): Span {
    return { from: this.lineStart(start), to: this.lineStart(end + 1) };
  }

  /** The lines that a span touches. */
  linesOf({ from, to }: Span): LineRange {
    return { start: this.lineAt(from), end: this.lineAt(Math.max(from, to - 1)) };
  }

  /** A line's text, without its ending. */
  line(line: number): string {
    const from = this.lineStart(line);
    return this.slice(from, this.endOfLine(from));
  }

  startsLine(offset: number): boolean {
    return offset === 0 || this.bytes[offset - 1] === LF;
  }

  startOfLine(offset: number): number {
    return offset === 0 ? 0 : this.bytes.lastIndexOf(LF, offset - 1) + 1;
  }

  /** Where the line holding this byte stops, before its ending. */
  endOfLine(offset: number): number {
    const feed = this.bytes.indexOf(LF, offset);
    if (feed < 0) return this.length;
    return this.bytes[feed - 1] === CR ? feed - 1 : feed;
  }

  nextLine(offset: number): number {
    return this.bytes.indexOf(LF, offset) + 1 || this.length;
  }

  /** The ending of the line holding this byte, else of the line before. */
  endingAt(offset: number): LineEnding {
    const next = this.bytes.indexOf(LF, offset);
    const feed = next < 0 ? this.bytes.lastIndexOf(LF) : next;
    return this.bytes[feed - 1] === CR ? "\r\n" : "\n";
  }

  apply(splices: readonly Splice[]): Text {
    const [first] = splices;
    if (!first) return this;
    const result = new Text(applySplices(this.bytes, splices));
    result.#breaks = this.#breaks.slice(0, Math.floor(first.from / STRIDE) + 1);
    return result;
  }

  #indexBlock(): void {
    const from = (this.#breaks.length - 1) * STRIDE;
    this.#breaks.push((this.#breaks.at(-1) as number) + this.#countBreaks(from, from + STRIDE));
  }

  #countBreaks(from: number, limit: number): number {
    const { bytes } = this;
    this.#words ??= new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const words = this.#words;
    const to = Math.min(limit, bytes.length);
    let count = 0;
    let at = from;
    // Four bytes a step: a byte's top bit ends up set exactly when it is a line feed, and the product sums those bits.
    for (; at + 4 <= to; at += 4) {
      const word = words.getInt32(at, true) ^ 0x0a0a0a0a;
      const feeds = ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | 0 | word) & 0x80808080;
      count += Math.imul(feeds >>> 7, 0x01010101) >>> 24;
    }
    for (; at < to; at++) if (bytes[at] === LF) count++;
    return count;
  }
}

export const NO_TEXT = Text.of("");

export const withEnding = (text: string, ending: LineEnding): string => text.replace(/\r?\n/g, ending);

/** Splits after each line feed, so the pieces join back into the text. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
