// The arithmetic of an answer's budget, which counts UTF-8 bytes.
import { type Style, wordsOf } from "./style.js";

export const sizeOf = (text: string): number => Buffer.byteLength(text);

/** The bytes to set aside for what the renderer puts around names and text. Whoever chooses what to show asks here. */
export const FRAME = {
  /** An answer's first line, or a last one that says how much is left out. */
  headline: 40,
  /** A file's line in a report of changes, or above its hits. */
  file: 70,
  /** A view's header and its "go on from" line. */
  view: 85,
  /** The header of a range, or a symbol's label. */
  range: 22,
  /** A line's number, tab and ending. */
  line: 10,
  /** A problem, or a search's summary. */
  paragraph: 400,
} as const;

export interface Page<Item> {
  readonly items: Item[];
  readonly size: number;
}

/** As many items as fit, and at least one. */
export function takeWhile<Item>(all: readonly Item[], cost: (item: Item) => number, budget: number): Page<Item> {
  let [count, size] = [0, 0];
  for (const item of all) {
    if (count > 0 && size + cost(item) > budget) break;
    size += cost(item);
    count++;
  }
  return { items: all.slice(0, count), size };
}

/** Cuts at a line end and says that something is missing. */
export function fit(text: string, budget: number, style: Style): string {
  if (sizeOf(text) <= budget) return text;
  const note = `\n${wordsOf(style).cut}`;
  const kept = Buffer.from(text).toString("utf8", 0, Math.max(0, budget - sizeOf(note)));
  const end = kept.lastIndexOf("\n");
  return (end > 0 ? kept.slice(0, end) : kept.replace(/\ufffd$/, "")) + note;
}

/** Fits several texts into one budget: the short stay whole, and the long share what is left. */
export function fitFairly(texts: readonly string[], budget: number, style: Style, least = 0): string[] {
  let [left, share] = [budget, Infinity];
  const lengths = texts.map((text) => sizeOf(text) + 1).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    if (length * (lengths.length - index) > left) {
      share = Math.floor(left / (lengths.length - index)) - 1;
      break;
    }
    left -= length;
  }
  return texts.map((text) => fit(text, Math.max(share, least), style));
}
