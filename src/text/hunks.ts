// The lines that differ between two texts, from their splices or by a diff.
import { diffArrays } from "diff";
import { MEGABYTE } from "../limits.js";
import { growth, type Span, type Splice, sharedHead, sharedTail } from "./splice.js";
import { splitLines, type Text } from "./text.js";

/** `removed` lines from `start` became `added` lines from `newStart`. */
export interface Hunk {
  readonly start: number;
  readonly removed: number;
  readonly newStart: number;
  readonly added: number;
}

const DIFF_MILLISECONDS = 150;
const MAX_DIFF_BYTES = 48 * MEGABYTE;

/** The runs that differ between two lists, counted from 0. One run covers everything if comparing takes too long. */
export function diffRuns(before: string[], after: string[]): Hunk[] {
  const changes = diffArrays(before, after, { timeout: DIFF_MILLISECONDS });
  if (!changes) return [{ start: 0, removed: before.length, newStart: 0, added: after.length }];
  const runs: { -readonly [Key in keyof Hunk]: number }[] = [];
  let open: (typeof runs)[number] | undefined;
  let [start, newStart] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (!added && !removed) open = undefined;
    else {
      if (!open) {
        open = { start, removed: 0, newStart, added: 0 };
        runs.push(open);
      }
      open[added ? "added" : "removed"] += count;
    }
    if (!added) start += count;
    if (!removed) newStart += count;
  }
  return runs;
}

/** The hunk between two runs of whole lines, less the lines that they share at either end. */
function hunkBetween(before: Text, old: Span, after: Text, fresh: Span): Hunk[] {
  const [oldBytes, newBytes] = [before.bytes.subarray(old.from, old.to), after.bytes.subarray(fresh.from, fresh.to)];
  const shared = sharedHead(oldBytes, newBytes);
  if (shared === oldBytes.length && shared === newBytes.length) return [];
  const head = before.startOfLine(old.from + shared) - old.from;
  let tail = sharedTail(oldBytes.subarray(head), newBytes.subarray(head));
  if (tail > 0 && !(before.startsLine(old.to - tail) && after.startsLine(fresh.to - tail))) {
    tail = old.to - before.nextLine(old.to - tail);
  }
  const count = (text: Text, from: number, to: number, first: number) =>
    to > from ? text.lineAt(to - 1) - first + 1 : 0;
  const [start, newStart] = [before.lineAt(old.from + head), after.lineAt(fresh.from + head)];
  const removed = count(before, old.from + head, old.to - tail, start);
  return [{ start, removed, newStart, added: count(after, fresh.from + head, fresh.to - tail, newStart) }];
}

/** The lines that these splices changed. */
export function hunksOf(before: Text, after: Text, splices: readonly Splice[]): Hunk[] {
  const hunks: Hunk[] = [];
  let shift = 0;
  for (let next = 0; next < splices.length; ) {
    const from = before.startOfLine((splices[next] as Splice).from);
    const newFrom = from + shift;
    const endsLine = (offset: number) => before.startsLine(offset) && after.startsLine(offset + shift);
    let to = -1;
    do {
      const splice = splices[next++] as Splice;
      shift += growth(splice);
      if (splice.to >= to) to = endsLine(splice.to) ? splice.to : before.nextLine(splice.to);
    } while (next < splices.length && ((splices[next] as Splice).from < to || !endsLine(to)));
    hunks.push(...hunkBetween(before, { from, to }, after, { from: newFrom, to: to + shift }));
  }
  return hunks;
}

/** These lines with their endings, one character a byte. */
export function rawLines(text: Text, start: number, count: number): string[] {
  const { from, to } = text.span({ start, end: start + count - 1 });
  return splitLines(text.bytes.toString("latin1", from, to));
}

/** Splits a hunk around the lines that it leaves as they were. */
export function refineHunk(before: Text, after: Text, hunk: Hunk): Hunk[] {
  const { start, removed, newStart, added } = hunk;
  if (removed === 0 || added === 0 || removed + added === 2) return [hunk];
  const size = (text: Text, first: number, count: number) => text.lineStart(first + count) - text.lineStart(first);
  if (size(before, start, removed) + size(after, newStart, added) > MAX_DIFF_BYTES) return [hunk];
  const runs = diffRuns(rawLines(before, start, removed), rawLines(after, newStart, added));
  return runs.map((run) => ({ ...run, start: start + run.start, newStart: newStart + run.newStart }));
}

/** The lines that differ between two texts, when nothing is known of how one became the other. */
export function diffHunks(before: Text, after: Text): Hunk[] {
  const whole = hunkBetween(before, { from: 0, to: before.length }, after, { from: 0, to: after.length });
  return whole.flatMap((hunk) => refineHunk(before, after, hunk));
}

export function diffSplices(before: Text, after: Text): Splice[] {
  return diffHunks(before, after).map(({ start, removed, newStart, added }) => ({
    ...before.span({ start, end: start + removed - 1 }),
    insert: after.bytes.subarray(after.lineStart(newStart), after.lineStart(newStart + added)),
  }));
}
