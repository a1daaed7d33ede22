import { linesAddress } from "../locate/part.js";
import type { Read } from "../plan/reads.js";
import type { View } from "../results.js";
import { type Paging, pageFolder, pageText, rangeOf, takeWhile } from "./page.js";

export interface Paged {
  readonly shown: readonly { readonly read: Read; readonly view: View }[];
  /** The addresses that there was no room for. */
  readonly unread: readonly string[];
}

/** Room for what frames the lines, besides names: a file's header and its "go on from" line, and each range's header. */
const FILE_CHARS = 85;
const RANGE_CHARS = 22;
/** A smaller share of the budget is not worth its header. */
const LEAST_SHARE = 300;
const UNREAD_SHARE = 0.05;

const nameOf = (read: Read) => ("folder" in read ? read.folder : read.file).name;
const headerChars = (read: Read) => RANGE_CHARS + (("symbol" in read && read.symbol?.length) || 0);
const addressOf = (read: Read) =>
  "folder" in read || !read.range ? nameOf(read) : linesAddress(read.file.name, read.range);

/** At least the characters that a read takes whole. The size of a folder or an outline is not known beforehand. */
function charsOf(read: Read, { brief }: Paging): number {
  if (brief || "folder" in read || read.outline) return headerChars(read) + (brief ? 0 : LEAST_SHARE);
  const range = rangeOf(read);
  const { from, to } = read.document.text.span(range);
  return headerChars(read) + to - from + (range.end - range.start + 1) * (String(range.end).length + 2);
}

/** Reads of one file that follow each other, and so share a header. */
interface Group {
  readonly reads: Read[];
  readonly frame: number;
  chars: number;
  shown: Paged["shown"];
}

function groupByFile(reads: readonly Read[], paging: Paging): Group[] {
  const groups: Group[] = [];
  let previous: Read | undefined;
  for (const read of reads) {
    const continues = previous && "document" in previous && "document" in read && previous.document === read.document;
    if (!continues) groups.push({ reads: [], frame: FILE_CHARS + 2 * nameOf(read).length, chars: 0, shown: [] });
    const group = groups.at(-1) as Group;
    group.reads.push(read);
    group.chars += charsOf(read, paging);
    previous = read;
  }
  return groups;
}

/** Shows a file's ranges whole and in order until its share is spent, and returns what that took. */
async function fill(group: Group, share: number, paging: Paging): Promise<number> {
  const shown = [];
  let used = 0;
  for (const read of group.reads) {
    const room = share - used - headerChars(read);
    if (shown.length > 0 && room < LEAST_SHARE && charsOf(read, paging) > share - used) break;
    const [view, chars] =
      "folder" in read ? pageFolder(read.folder, read.start, room) : await pageText(read, room, paging);
    shown.push({ read, view });
    used += headerChars(read) + chars;
    if (view.kind === "text" && view.next) break;
  }
  group.shown = shown;
  return used;
}

/** Shares a budget of characters fairly among files: the smallest go first, and what they leave passes to the larger. */
export async function paginate(reads: readonly Read[], budget: number, paging: Paging): Promise<Paged> {
  const groups = groupByFile(reads, paging);
  const fitsWhole = reads.length === 1 || groups.reduce((sum, { frame, chars }) => sum + frame + chars, 0) <= budget;
  const room = fitsWhole ? budget : budget - Math.max(budget * UNREAD_SHARE, 100);
  const fitting = takeWhile(groups, ({ frame, chars }) => frame + Math.min(chars, LEAST_SHARE), room).items;
  let left = fitting.reduce((rest, { frame }) => rest - frame, room);
  for (const [turn, group] of fitting.toSorted((a, b) => a.chars - b.chars).entries()) {
    left -= await fill(group, Math.floor(left / (fitting.length - turn)), paging);
  }
  return {
    shown: groups.flatMap(({ shown }) => shown),
    unread: groups.flatMap((group) => group.reads.slice(group.shown.length).map(addressOf)),
  };
}
