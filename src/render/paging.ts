// Shares an answer's budget among the reads of one call.
import { linesAddress } from "../locate/part.js";
import type { Read } from "../plan/reads.js";
import type { View } from "../results.js";
import { FRAME, sizeOf, takeWhile } from "./budget.js";
import { pageOutlines } from "./folder-outline.js";
import { type Paging, pageFolder, pageText, rangeOf } from "./page.js";

export interface Paged {
  readonly shown: readonly { readonly read: Read; readonly view: View }[];
  /** The addresses that there was no room for. */
  readonly unread: readonly string[];
}

/** A smaller share of the budget is not worth its header. */
const LEAST_SHARE = 300;
const UNREAD_SHARE = 0.05;

const nameOf = (read: Read) => ("folder" in read ? read.folder : read.file).name;
const headerSize = (read: Read) => FRAME.range + sizeOf(("symbol" in read && read.symbol) || "");
const addressOf = (read: Read) =>
  "folder" in read || !read.range ? nameOf(read) : linesAddress(read.file.name, read.range);

/** At least the bytes that a read takes whole. The size of a folder or an outline is not known beforehand. */
function wholeSize(read: Read, { brief }: Paging): number {
  if (brief || "folder" in read || read.outline) return headerSize(read) + (brief ? 0 : LEAST_SHARE);
  const range = rangeOf(read);
  const { from, to } = read.document.text.span(range);
  return headerSize(read) + to - from + (range.end - range.start + 1) * (String(range.end).length + 2);
}

/** Reads of one file that follow each other, and so share a header. */
interface Group {
  readonly reads: Read[];
  readonly frame: number;
  size: number;
  shown: Paged["shown"];
}

function groupByFile(reads: readonly Read[], paging: Paging): Group[] {
  const groups: Group[] = [];
  let previous: Read | undefined;
  for (const read of reads) {
    const continues = previous && "document" in previous && "document" in read && previous.document === read.document;
    if (!continues) groups.push({ reads: [], frame: FRAME.view + 2 * sizeOf(nameOf(read)), size: 0, shown: [] });
    const group = groups.at(-1) as Group;
    group.reads.push(read);
    group.size += wholeSize(read, paging);
    previous = read;
  }
  return groups;
}

/** Shows a file's ranges whole and in order until its share is spent, and returns what that took. */
async function fill(group: Group, share: number, paging: Paging): Promise<number> {
  const shown = [];
  let used = 0;
  for (const read of group.reads) {
    const room = share - used - headerSize(read);
    if (shown.length > 0 && room < LEAST_SHARE && wholeSize(read, paging) > share - used) break;
    const [view, size] =
      "folder" in read ? (read.outlines ? pageOutlines : pageFolder)(read, room) : await pageText(read, room, paging);
    shown.push({ read, view });
    used += headerSize(read) + size;
    if (view.kind === "text" && view.next) break;
  }
  group.shown = shown;
  return used;
}

/** Shares a budget fairly among files: the smallest go first, and what they leave passes to the larger. */
export async function paginate(reads: readonly Read[], budget: number, paging: Paging): Promise<Paged> {
  const groups = groupByFile(reads, paging);
  const fitsWhole = reads.length === 1 || groups.reduce((sum, { frame, size }) => sum + frame + size, 0) <= budget;
  const room = fitsWhole ? budget : budget - Math.max(budget * UNREAD_SHARE, 100);
  const fitting = takeWhile(groups, ({ frame, size }) => frame + Math.min(size, LEAST_SHARE), room).items;
  let left = fitting.reduce((rest, { frame }) => rest - frame, room);
  for (const [turn, group] of fitting.toSorted((a, b) => a.size - b.size).entries()) {
    left -= await fill(group, Math.floor(left / (fitting.length - turn)), paging);
  }
  return {
    shown: groups.flatMap(({ shown }) => shown),
    unread: groups.flatMap((group) => group.reads.slice(group.shown.length).map(addressOf)),
  };
}
