// How lines moved between two versions of a file, and carrying line numbers across.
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
export function knownDrift(before: Text, after: Text, hunks: readonly Drift[]): readonly Drift[] {
  const last = hunks.at(-1);
  if (!last || last.removed === last.added) return hunks;
  const { start, removed, newStart, added } = last;
  if (removed === 0 || added === 0) {
    // Lines that came or went after an unterminated line look the same before it, if the last of them is like it.
    const couldFollow =
      !before.startsLine(before.length) &&
      start + removed === before.lineCount &&
      before.line(start + removed) === (added > 0 ? after.line(newStart) : before.line(start));
    return couldFollow ? hunks.with(-1, { ...last, doubtAfter: 1 }) : hunks;
  }
  if (Math.min(removed, added) > 1 || before.line(start) !== after.line(newStart)) return hunks;
  return hunks.with(-1, { start: start + 1, removed: removed - 1, newStart: newStart + 1, added: added - 1 });
}

/** Without their endings, which a last line may lack. A rollback compares raw UTF-16, where they hold NULs. */
const bareLines = (text: Text, start: number, count: number) =>
  rawLines(text, start, count).map((line) => line.slice(0, -5) + line.slice(-5).replace(/[\0\r\n]+$/, ""));

function repeatedLines(text: Text, start = 1, count = text.lineCount): Set<string> {
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  for (const line of bareLines(text, start, count)) (seen.has(line) ? repeated : seen).add(line);
  return repeated;
}

const NEARBY_LINES = 50;

/**
 * For each hunk, the lines that it could have been confused with: those that it `changed`, and where only repeated
 * lines part it from a neighbour, those lines and the neighbour's too, since the diff may have paired any of them.
 */
function involvedLines(before: Text, hunks: readonly Hunk[], changed: readonly string[][]): Set<string>[] {
  const from = Math.max(1, (hunks[0]?.start ?? 1) - NEARBY_LINES);
  const last = hunks.at(-1);
  let repeated: Set<string> | undefined;
  const isRepeated = (line: string) => {
    repeated ??= repeatedLines(before, from, (last?.start ?? 1) + (last?.removed ?? 0) + NEARBY_LINES - from);
    return repeated.has(line);
  };
  let involved = new Set<string>();
  let end = -Infinity;
  return hunks.map(({ start, removed }, index) => {
    const between = start - end <= NEARBY_LINES ? bareLines(before, end, start - end) : undefined;
    if (between?.every(isRepeated)) for (const line of between) involved.add(line);
    else involved = new Set();
    for (const line of changed[index] ?? []) involved.add(line);
    end = start + removed;
    return involved;
  });
}

/** How lines moved in a change that we did not make. A diff can only guess among equal lines, so those are marked. */
export function guessDrift(before: Text, after: Text): Drift[] {
  const hunks = knownDrift(before, after, diffHunks(before, after));
  if (hunks.length === 1 && hunks[0]?.removed === before.lineCount) return [...hunks];
  const removed = hunks.map((hunk) => bareLines(before, hunk.start, hunk.removed));
  const added = hunks.map((hunk) => bareLines(after, hunk.newStart, hunk.added));

  // Once a line of its own has moved, the diff may have paired the like bodies of two different blocks.
  const arrived = new Set(added.flat());
  const reappeared = removed.flat().filter((line) => arrived.has(line));
  const repeated = reappeared.length > 0 ? repeatedLines(before) : undefined;
  const lookAlikes = reappeared.some((line) => !repeated?.has(line)) ? repeated : undefined;

  const involved = involvedLines(
    before,
    hunks,
    removed.map((lines, index) => lines.concat(added[index] ?? [])),
  );

  return hunks.map((hunk, index) => {
    const doubt = (first: number, step: number, stop: number) => {
      let count = 0;
      for (let line = first; line !== stop; line += step, count++) {
        const [text = ""] = bareLines(before, line, 1);
        if (!involved[index]?.has(text) && !lookAlikes?.has(text)) break;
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

/** Where today's lines were before the drift, and whether it changed any of them. `withEdge` counts lines taken from just after them. */
export function carryBack(
  range: LineRange,
  drift: readonly Drift[],
  withEdge: boolean,
): LineRange & { isTouched: boolean } {
  if (drift === UNKNOWN_DRIFT) return { ...range, isTouched: true };
  let [{ start, end }, isTouched] = [range, false];
  for (const hunk of drift) {
    const [first, next] = [hunk.newStart, hunk.newStart + hunk.added];
    const shift = hunk.start + hunk.removed - next;
    if (first <= range.start) start = range.start < next ? hunk.start : range.start + shift;
    if (first <= range.end) end = range.end < next ? hunk.start + hunk.removed - 1 : range.end + shift;
    isTouched ||=
      hunk.added > 0
        ? first <= range.end && next > range.start
        : first > range.start && first <= range.end + Number(withEdge);
  }
  return { start, end, isTouched };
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
