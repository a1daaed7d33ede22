// Cuts one view, of lines, an outline or a folder, to its share of the budget.
import { MAX_LINE_CHARS, MEGABYTE } from "../limits.js";
import type { Files } from "../plan/files.js";
import type { Excerpt, FolderRead } from "../plan/reads.js";
import type { FolderView, OutlineEntry, TextView } from "../results.js";
import { clipLine, pieceOfLine } from "../text/excerpt.js";
import { countWhile } from "../text/sorted.js";
import type { LineRange, Text } from "../text/text.js";
import { FRAME, type Page, sizeOf, takeWhile } from "./budget.js";

const LEAD_LINES = 5;
/** A larger file is outlined only on request. */
const OUTLINED_BYTES = 2 * MEGABYTE;

export const rangeOf = ({ range, document }: Excerpt): LineRange => range ?? { start: 1, end: document.text.lineCount };

/** As many numbered lines as fit, and at least one. Lines are clipped only under a budget. */
function takeLines(text: Text, { start, end }: LineRange, budget: number): Page<string> {
  const prefix = String(end).length + 2;
  const items: string[] = [];
  let size = 0;
  for (let line = start, from = text.lineStart(start); line <= end; line++) {
    const to = text.endOfLine(from);
    const shown = clipLine(text, from, to, budget === Infinity ? Infinity : MAX_LINE_CHARS);
    const grown = size + prefix + sizeOf(shown);
    if (grown > budget) break;
    size = grown;
    items.push(shown);
    from = to + (text.bytes[to] === 0x0d ? 2 : 1);
  }
  if (items.length > 0 || end < start) return { items, size };
  const { shown } = pieceOfLine(text, start, budget - prefix);
  return { items: [shown], size: prefix + sizeOf(shown) };
}

/** Labels an outline's entries in turn. Each is shown without the part of its name that its parent already gave. */
function labeller(): (entry: OutlineEntry) => string {
  const parents: string[] = [];
  return ({ name, depth, start, end }) => {
    const parent = parents[depth - 1];
    parents.length = depth;
    parents[depth] = name;
    const own = parent !== undefined && name.startsWith(`${parent}.`) ? name.slice(parent.length + 1) : name;
    return `${" ".repeat(depth)}${start === end ? start : `${start}-${end}`} ${own}`;
  };
}

export const outlineLabels = (entries: readonly OutlineEntry[]): string[] => entries.map(labeller());

/** The outline at the greatest depth that fits; failing that, the start of its top level, and the line to go on from. */
async function takeOutline(
  read: Excerpt,
  budget: number,
  files: Files,
): Promise<Page<OutlineEntry> & { next?: number }> {
  const range = rangeOf(read);
  const entries = (await files.structure(read.file, read.document.text))
    .outline()
    .filter(({ start }) => start >= range.start && start <= range.end)
    .map(({ name, kind, depth, start, end }) => ({ name, kind, depth, start, end }));
  const downTo = (deepest = 0) => {
    const [shown, label] = [entries.filter(({ depth }) => depth <= deepest), labeller()];
    const page = takeWhile(shown, (entry) => sizeOf(label(entry)) + 1, budget);
    return { ...page, next: shown[page.items.length]?.start };
  };
  // A lone entry at the top says too little, so the choice starts at the second shallowest.
  const depths = entries.map(({ depth }) => depth).sort((a, b) => a - b);
  const fitting = countWhile(depths, (depth) => downTo(depth).next === undefined);
  return downTo(depths[Math.max(1, fitting - 1)] ?? depths[0]);
}

export interface Paging {
  readonly files: Files;
  readonly brief: boolean;
  /** The budget of the whole answer. */
  readonly maxChars: number;
}

/** One view within a budget, and how much of it that took. */
export async function pageText(
  read: Excerpt,
  budget: number,
  { files, brief, maxChars }: Paging,
): Promise<[TextView, number]> {
  const { file, document, symbol, original, focus } = read;
  const { text, format } = document;
  const total = text.lineCount;
  let { start, end } = rangeOf(read);
  const guessedEncoding = format.guessed ? format.codec.name : undefined;
  const from = (line: number) => `${file.name}:${line}-${end === total ? "" : end}`;
  const view = (rest: Partial<TextView>): TextView => ({
    kind: "text",
    file: file.name,
    viewed_code_id: document.id,
    start,
    end,
    total,
    lines: [],
    symbol,
    guessedEncoding,
    original,
    ...rest,
  });
  if (brief) return [view({}), 0];
  if (read.outline) {
    const { items, size, next } = await takeOutline(read, budget, files);
    return [view({ outline: items, next: next === undefined ? undefined : from(next) }), size];
  }
  if (read.range && start === end) {
    const prefix = String(end).length + 2;
    const { shown, reached } = pieceOfLine(
      text,
      start,
      Math.max(budget - prefix, FRAME.paragraph),
      read.skip,
      read.until,
    );
    return [
      view({ lines: [shown], next: reached ? `${file.name}:${start}@${reached}` : undefined }),
      sizeOf(shown) + prefix,
    ];
  }
  let page = takeLines(text, { start, end }, budget);
  let outline: Page<OutlineEntry> | undefined;
  if (start + page.items.length <= end && !read.range) {
    if (focus)
      [start, end] = [Math.max(1, Math.min(focus.start, total) - LEAD_LINES), Math.min(total, focus.end + LEAD_LINES)];
    else if (text.length <= OUTLINED_BYTES && text.length + total * 6 > maxChars * 0.9)
      outline = await takeOutline(read, budget / 2, files);
    page = takeLines(text, { start, end }, budget - (outline?.size ?? 0));
  }
  const last = start + page.items.length - 1;
  const next = last < end ? from(last + 1) : undefined;
  return [
    view({ end: last, lines: page.items, outline: outline?.items.length ? outline.items : undefined, next }),
    page.size + (outline?.size ?? 0),
  ];
}

export function pageFolder(
  { folder: { name }, entries: all, start }: FolderRead,
  budget: number,
): [FolderView, number] {
  const { items, size } = takeWhile(all.slice(start - 1), (entry) => sizeOf(entry) + 1, budget);
  return [{ kind: "folder", file: name, start, entries: items, total: all.length }, size];
}
