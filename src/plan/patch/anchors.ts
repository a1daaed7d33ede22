// Which lines of a file lie under a hunk's anchors, such as `class Cart:` and then `def add(self):`.
import { indentOf, isBlank } from "../../text/indent.js";
import { countWhile } from "../../text/sorted.js";

/** Line indexes, both included. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
}

export const ANYWHERE: readonly Stretch[] = [{ from: 0, to: Infinity }];

/**
 * The items of a sorted list that lie in one of some sorted stretches, or up to `lead` before it. It skips ahead in both
 * lists, so the shorter one decides the cost.
 */
export function* inStretches(sorted: readonly number[], stretches: readonly Stretch[], lead = 0): Generator<number> {
  for (let at = 0; at < sorted.length; ) {
    const item = sorted[at] as number;
    const stretch = stretches[countWhile(stretches, ({ to }) => to < item)];
    if (!stretch) return;
    if (item < stretch.from - lead) at = countWhile(sorted, (other) => other < stretch.from - lead);
    else yield sorted[at++] as number;
  }
}

export interface Anchored {
  /** The lines that are the last anchor, within what lies under those before it. */
  readonly lines: readonly number[];
  /** From each of those to the next line of its rank. */
  readonly stretches: readonly Stretch[];
}

const NEARBY_LINES = 500;
const HEADING = /^(?:#+ |\[)/;
/** The letters are those by which git finds the line that it quotes. */
const STARTS_WITH_WORD = /^\s*[A-Za-z_$]/;
/** Git cuts an anchor at 80 bytes, in the middle of a word if need be. */
const MAY_BE_CUT = 70;

const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

/** For each wanted key, the index of every line that has it. */
function indexBy(lines: readonly string[], wanted: readonly string[], keysOf: (line: string) => Iterable<string>) {
  const index = new Map(wanted.map((key) => [key, [] as number[]]));
  for (const [at, line] of lines.entries()) for (const key of keysOf(line)) index.get(key)?.push(at);
  return index;
}

export class Anchors {
  readonly #lines: readonly string[];
  readonly #wanted: readonly string[];
  readonly #known = new Map<string, Anchored>();
  readonly #ends = new Map<number, number>();
  #byText: Map<string, number[]> | undefined;
  #byWord: Map<string, number[]> | undefined;

  constructor(lines: readonly string[], wanted: readonly string[]) {
    this.#lines = lines;
    this.#wanted = wanted;
  }

  under(anchors: readonly string[]): Anchored {
    const last = anchors.at(-1);
    if (last === undefined) return { lines: [], stretches: [] };
    const key = anchors.join("\n");
    const known = this.#known.get(key);
    if (known) return known;
    const outer = anchors.length > 1 ? this.under(anchors.slice(0, -1)).stretches : ANYWHERE;
    const lines = [...inStretches(this.#linesOf(last), outer)];
    const stretches: Stretch[] = [];
    for (const from of lines) if (from >= (stretches.at(-1)?.to ?? 0)) stretches.push({ from, to: this.#endOf(from) });
    this.#known.set(key, { lines, stretches });
    return { lines, stretches };
  }

  /** Whether the line is a heading, or has deeper lines under it. */
  opensBlock(index: number): boolean {
    const line = this.#lines[index] as string;
    const next = this.#lines.slice(index + 1, index + NEARBY_LINES).find((other) => !isBlank(other)) ?? "";
    return HEADING.test(line) || next.trim() === "{" || indentOf(next).length > indentOf(line).length;
  }

  /** The line that would serve as an anchor here: the nearest above that opens a block or a section. */
  above(start: number): number | undefined {
    const from = Math.max(0, start - NEARBY_LINES);
    const first = this.#lines.slice(start, start + NEARBY_LINES).find((line) => !isBlank(line)) ?? "";
    const opens = (line: string) =>
      HEADING.test(line) || (indentOf(line).length < indentOf(first).length && STARTS_WITH_WORD.test(line));
    const index = this.#lines.slice(from, start).findLastIndex(opens);
    return index < 0 ? undefined : from + index;
  }

  /** The lines that are an anchor, or failing those, that hold it as whole words. */
  #linesOf(anchor: string): readonly number[] {
    this.#byText ??= indexBy(this.#lines, this.#wanted, (line) => [line.trim()]);
    const equal = this.#byText.get(anchor) ?? [];
    if (equal.length > 0) return equal;
    this.#byWord ??= indexBy(this.#lines, this.#wanted.flatMap(wordsOf), (line) => new Set(wordsOf(line)));
    const words = wordsOf(anchor).slice(0, anchor.length > MAY_BE_CUT ? -1 : undefined);
    const [rarest = []] = words.map((word) => this.#byWord?.get(word) ?? []).sort((a, b) => a.length - b.length);
    return rarest.filter((index) => {
      const line = this.#lines[index] as string;
      return line.includes(anchor) && words.every((word) => wordsOf(line).includes(word));
    });
  }

  /** After a heading, the next one that is no deeper; after code, the next word that is indented no further. */
  #endOf(anchor: number): number {
    const lines = this.#lines;
    const line = lines[anchor] as string;
    const heading = HEADING.exec(line)?.[0];
    const depth = indentOf(line).length;
    const isPeer = (other: string) =>
      heading
        ? (HEADING.exec(other)?.[0].length ?? Infinity) <= heading.length
        : indentOf(other).length <= depth && (STARTS_WITH_WORD.test(other) || other.trim()[0] === line.trim()[0]);
    let end = this.#ends.get(anchor) ?? anchor + 1;
    while (end < lines.length && !isPeer(lines[end] as string)) end++;
    this.#ends.set(anchor, end);
    return end;
  }
}
