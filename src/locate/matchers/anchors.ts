import type { Span } from "../../text/splice.js";
import type { Text } from "../../text/text.js";

/** A word of the wanted text, and the line of that text that holds it, from 0. */
export interface Anchor {
  readonly word: string;
  readonly row: number;
  /** How often the file has it, counted no further than `COMMON`. */
  readonly count: number;
}

const MOST_ANCHORS = 12;
export const COMMON = 200;

/** The longest plain words of these lines, rarest in the file first. They lead to likely places without decoding it. */
export function findAnchors(lines: readonly string[], text: Text, within: Span): Anchor[] {
  const rows = new Map<string, number>();
  lines.slice(0, 500).forEach((line, row) => {
    for (const word of line.normalize().slice(0, 2000).match(/\w+/g) ?? []) if (!rows.has(word)) rows.set(word, row);
  });
  return [...rows]
    .sort(([a], [b]) => b.length - a.length)
    .slice(0, MOST_ANCHORS)
    .map(([word, row]) => {
      let count = 0;
      for (const _ of linesHolding(word, text, within)) if (++count === COMMON) break;
      return { word, row, count };
    })
    .sort((a, b) => a.count - b.count);
}

/** The number of each line that holds the word; of every line, for an empty word. */
export function* linesHolding(word: string, text: Text, { from, to }: Span): Generator<number> {
  const bytes = text.bytes.subarray(0, to);
  for (let at = bytes.indexOf(word, from); at >= 0 && at < to; at = bytes.indexOf(word, text.nextLine(at))) {
    yield text.lineAt(at);
  }
}
