// Which lines of a file lie under a hunk's anchors, such as `class Cart:` and then `def add(self):`.
import { indentOf, isBlank } from "../../text/indent.js";
import { countWhile } from "../../text/sorted.js";

/** Line indexes: the anchor's own, and that of the next line of its rank. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** The items of a sorted list from `from` to `to`, both included. */
export function* between(sorted: readonly number[], from: number, to: number): Generator<number> {
  for (let at = countWhile(sorted, (item) => item < from); (sorted[at] ?? Number.NaN) <= to; at++)
    yield sorted[at] as number;
}

const NEARBY_LINES = 500;

export class Anchors {
  readonly #lines: readonly string[];
  readonly #equal = new Map<string, number[]>();
  readonly #partial = new Map<string, number[]>();
  readonly #ends = new Map<number, number>();

  constructor(lines: readonly string[], wanted: readonly string[]) {
    this.#lines = lines;
    for (const anchor of wanted) this.#equal.set(anchor, []);
    if (wanted.length > 0) for (const [index, line] of lines.entries()) this.#equal.get(line.trim())?.push(index);
  }

  /**
   * What lies under the last anchor, within what lies under those before; nothing if one of them is not there.
   * With `inPart`, an anchor that no line equals may be some whole words of one, which takes a pass over the file.
   */
  under(anchors: readonly string[], inPart: boolean): Stretch[] {
    let stretches = anchors.length > 0 ? [{ from: -1, to: this.#lines.length }] : [];
    for (const anchor of anchors) {
      const equal = this.#equal.get(anchor) ?? [];
      const lines = equal.length > 0 || !inPart ? equal : this.#holding(anchor);
      const inside = new Set(stretches.flatMap(({ from, to }) => [...between(lines, from + 1, to)]));
      stretches = [...inside].map((from) => ({ from, to: this.#endOf(from) }));
    }
    return stretches;
  }

  /** The line that would serve as an anchor here: the nearest above that opens a block or a section. */
  above(start: number): number | undefined {
    const from = Math.max(0, start - NEARBY_LINES);
    const first = this.#lines.slice(start, start + NEARBY_LINES).find((line) => !isBlank(line)) ?? "";
    const opens = (line: string) =>
      /^#+ /.test(line) || (indentOf(line).length < indentOf(first).length && /^\s*[\p{L}_$]/u.test(line));
    const index = this.#lines.slice(from, start).findLastIndex(opens);
    return index < 0 ? undefined : from + index;
  }

  #holding(anchor: string): number[] {
    const holds = (line: string) => {
      const at = line.indexOf(anchor);
      const joins = (offset: number) => offset > 0 && /^\w\w$/.test(line.slice(offset - 1, offset + 1));
      // Git cuts an anchor at 80 bytes, in the middle of a word if need be.
      return at >= 0 && !joins(at) && (anchor.length > 70 || !joins(at + anchor.length));
    };
    const lines = this.#partial.get(anchor) ?? this.#lines.flatMap((line, index) => (holds(line) ? index : []));
    this.#partial.set(anchor, lines);
    return lines;
  }

  /** After a heading, the next one that is no deeper; after code, the next word that is indented no further. */
  #endOf(anchor: number): number {
    const lines = this.#lines;
    const line = lines[anchor] as string;
    const heading = /^(?:#+ |\[)/.exec(line)?.[0];
    const depth = indentOf(line).length;
    const isPeer = (other: string) =>
      heading
        ? (/^(?:#+ |\[)/.exec(other)?.[0].length ?? Infinity) <= heading.length
        : !isBlank(other) &&
          indentOf(other).length <= depth &&
          (/^\s*[\p{L}_$]/u.test(other) || other.trim()[0] === line.trim()[0]);
    let end = this.#ends.get(anchor) ?? anchor + 1;
    while (end < lines.length && !isPeer(lines[end] as string)) end++;
    this.#ends.set(anchor, end);
    return end;
  }
}
