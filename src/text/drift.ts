import { diffHunks, type Hunk, rawLines } from "./hunks.js";
import type { LineRange, Text } from "./text.js";

/** A hunk, with how many lines on each side of it could as well be other lines with the same text. */
export interface Drift extends Hunk {
  readonly doubtBefore?: number;
  readonly doubtAfter?: number;
}

/** Stands for a change of which nothing is known. */
export const UNKNOWN_DRIFT: readonly Drift[] = [{ start: 1, removed: Infinity, newStart: 1, added: 0 }];

/** A last line that only gained or lost its ending is still the same line. */
export function knownDrift(before: Text, after: Text, hunks: readonly Hunk[]): readonly Drift[] {
  const last = hunks.at(-1);
  if (!last || last.removed === 0 || last.added === 0 || last.removed === last.added) return hunks;
  const { start, removed, newStart, added } = last;
  if (Math.min(removed, added) > 1 || before.line(start) !== after.line(newStart)) return hunks;
  return hunks.with(-1, { start: start + 1, removed: removed - 1, newStart: newStart + 1, added: added - 1 });
}

function repeatedLines(text: Text): Set<string> {
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  for (const line of rawLines(text, 1, text.lineCount)) (seen.has(line) ? repeated : seen).add(line);
  return repeated;
}

/** How lines moved in a change that we did not make. A diff can only guess among equal lines, so those are marked. */
export function guessDrift(before: Text, after: Text): Drift[] {
  const hunks = knownDrift(before, after, diffHunks(before, after));
  if (hunks.length === 1 && hunks[0]?.removed === before.lineCount) return [...hunks];
  const removed = hunks.map((hunk) => rawLines(before, hunk.start, hunk.removed));
  const added = hunks.map((hunk) => rawLines(after, hunk.newStart, hunk.added));

  // Once a line of its own has moved, the diff may have paired the like bodies of two different blocks.
  const arrived = new Set(added.flat());
  const reappeared = removed.flat().filter((line) => arrived.has(line));
  const repeated = reappeared.length > 0 ? repeatedLines(before) : undefined;
  const lookAlikes = reappeared.some((line) => !repeated?.has(line)) ? repeated : undefined;

  return hunks.map((hunk, index) => {
    const involved = new Set([removed[index] ?? [], added[index] ?? []].flat());
    const doubt = (first: number, step: number, stop: number) => {
      let count = 0;
      for (let line = first; line !== stop; line += step, count++) {
        const [text = ""] = rawLines(before, line, 1);
        if (!involved.has(text) && !lookAlikes?.has(text)) break;
      }
      return count;
    };
    const previous = hunks[index - 1];
    return {
      ...hunk,
      doubtBefore: doubt(hunk.start - 1, -1, previous ? previous.start + previous.removed - 1 : 0),
      doubtAfter: doubt(hunk.start + hunk.removed, 1, hunks[index + 1]?.start ?? before.lineCount + 1),
    };
  });
}

/**
 * Where these lines are after the drift, or undefined if they changed or can't be told from their neighbours.
 * With `rewritable`, lines that were rewritten one for one count as the same lines.
 */
export function carryLines(range: LineRange, drift: readonly Drift[], rewritable = false): LineRange | undefined {
  let shift = 0;
  for (const { start, removed, added, doubtBefore = 0, doubtAfter = 0 } of drift) {
    if (rewritable && removed === added) continue;
    if (start > range.end) {
      if (range.start >= start - doubtBefore) return undefined;
      break;
    }
    if (start + removed > range.start || range.end < start + removed + doubtAfter) return undefined;
    shift += added - removed;
  }
  return { start: range.start + shift, end: range.end + shift };
}
