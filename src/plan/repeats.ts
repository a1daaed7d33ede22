// Finds new text that repeats the untouched lines next to it, as happens when a range is off by one.
import { isBlank } from "../text/indent.js";
import type { Text } from "../text/text.js";
import type { Change } from "./change.js";
import type { Note } from "./draft.js";

const MOST_HUNKS = 5000;
const MOST_LINES = 30;
const MOST_NOTES = 3;

/** Whether the `size` lines from `line` on are those just above them again, and not all blank. */
function repeatsAbove(text: Text, line: number, size: number): boolean {
  if (line - size < 1 || !text.hasLine(line + size - 1)) return false;
  let isBlankSoFar = true;
  for (let at = line; at < line + size; at++) {
    const here = text.line(at);
    if (here !== text.line(at - size)) return false;
    isBlankSoFar &&= isBlank(here);
  }
  return !isBlankSoFar;
}

export function repeatsIn(change: Change): Note[] {
  if (change.whole || !change.splices) return [];
  const [before, after] = change.texts;
  const notes: Note[] = [];
  const hunks = change.hunks.slice(0, MOST_HUNKS);
  for (const [nth, { start, removed, newStart, added }] of hunks.entries()) {
    const [previous, next] = [hunks[nth - 1], hunks[nth + 1]];
    const keptAbove = previous ? start - previous.start - previous.removed : Infinity;
    const keptBelow = next ? next.start - start - removed : Infinity;
    for (let size = 1; size <= Math.min(added, MOST_LINES); size++) {
      const isNew = (old: number, fresh: number) =>
        repeatsAbove(after, fresh, size) && !repeatsAbove(before, old, size);
      const isAbove = size <= keptAbove && isNew(start, newStart);
      if (!isAbove && !(size <= keptBelow && isNew(start + removed, newStart + added))) continue;
      const line = isAbove ? newStart : newStart + added;
      notes.push({ kind: "repeats", line, count: size });
      break;
    }
    if (notes.length === MOST_NOTES) break;
  }
  return notes;
}
