// One file as a connection knows it: the changes that it has been through, and the lines that were shown in between.
import { type Reading, refuse } from "../problem.js";
import type { Document } from "../text/document.js";
import { carryLines, type Drift, UNKNOWN_DRIFT } from "../text/drift.js";
import { excerpt } from "../text/excerpt.js";
import type { LineRange } from "../text/text.js";

/** One change of a file: from this version to that of the next step, or to the head. */
interface Step {
  readonly from: string;
  readonly drift: readonly Drift[];
  readonly own: boolean;
}

/** Lines whose numbers the caller was shown. */
export interface Sighting {
  readonly id: string;
  /** The index of the first step since; negative once a step that mattered has been forgotten. */
  step: number;
  ranges: LineRange[];
}

export interface Trail {
  head: string;
  steps: Step[];
  /** Newest first. */
  sightings: Sighting[];
  /** The last version that held nothing unknown to the caller, if it has ever seen the file. */
  seen?: string;
  /** The lines that others have changed since, and that no read has shown. Absent if they have changed nothing. */
  unread?: LineRange[];
}

const MAX_STEPS = 200;
export const MAX_RANGES = 500;
const MAX_DRIFT = 20_000;

export const covers = (outer: LineRange, inner: LineRange) => outer.start <= inner.start && inner.end <= outer.end;

export const without = (range: LineRange, cut: LineRange): LineRange[] =>
  [
    { start: range.start, end: Math.min(range.end, cut.start - 1) },
    { start: Math.max(range.start, cut.end + 1), end: range.end },
  ].filter(({ start, end }) => start <= end);

/** The unread lines after one more change. A removal shows in the lines on both sides of it. */
function unreadAfter(unread: readonly LineRange[], drift: readonly Drift[], own: boolean): LineRange[] {
  if (drift === UNKNOWN_DRIFT) return [{ start: 1, end: Infinity }];
  const place = (line: number, isEnd: boolean) => {
    const { start = 0, removed = 0, newStart = 0, added = 0 } = drift.findLast((hunk) => hunk.start <= line) ?? {};
    if (line >= start + removed) return line - start - removed + newStart + added;
    return isEnd ? newStart + added - 1 : newStart;
  };
  const ranges: LineRange[] = [];
  for (const { start, end } of unread) addRange(ranges, { start: place(start, false), end: place(end, true) });
  for (const { newStart, added } of own ? [] : drift)
    addRange(
      ranges,
      added > 0 ? { start: newStart, end: newStart + added - 1 } : { start: Math.max(1, newStart - 1), end: newStart },
    );
  return ranges.length > MAX_RANGES ? [{ start: ranges[0]?.start ?? 1, end: ranges.at(-1)?.end ?? 1 }] : ranges;
}

/** Adds to sorted ranges, joining those that touch. */
export function addRange(ranges: LineRange[], { start, end }: LineRange): void {
  const first = ranges.findLastIndex((range) => range.end < start - 1) + 1;
  const last = ranges.findLastIndex((range) => range.start <= end + 1);
  const touched = ranges.slice(first, last + 1);
  const joined = { start: Math.min(start, touched[0]?.start ?? start), end: Math.max(end, touched.at(-1)?.end ?? end) };
  if (start <= end) ranges.splice(first, touched.length, joined);
}

export const reading = (document: Document, range: LineRange | undefined, id = document.id): Reading => ({
  viewed_code_id: id,
  lines: range ? excerpt(document.text, range) : [],
});

export function carryThrough(range: LineRange, steps: readonly Step[], rewritable: boolean): LineRange | undefined {
  let carried: LineRange | undefined = range;
  for (const { drift, own } of steps) carried &&= carryLines(carried, drift, rewritable && own);
  return carried;
}

export function advance(trail: Trail, to: Document, drift: readonly Drift[], own: boolean): void {
  if (trail.head === to.id) return;
  trail.steps.push({ from: trail.head, drift, own });
  trail.head = to.id;
  if (to.id === trail.seen) trail.unread = undefined;
  else if (trail.seen !== undefined && (trail.unread || !own))
    trail.unread = unreadAfter(trail.unread ?? [], drift, own);
  let size = trail.steps.reduce((sum, step) => sum + step.drift.length, 0);
  while (trail.steps.length > MAX_STEPS || (size > MAX_DRIFT && trail.steps.length > 1)) {
    const oldest = trail.steps.shift() as Step;
    size -= oldest.drift.length;
    const harmless = oldest.own && oldest.drift.every(({ added, removed }) => added === removed);
    for (const sighting of trail.sightings) if (sighting.step !== 0 || !harmless) sighting.step--;
  }
}

/** Each line is judged by the last sighting that showed it; a line never shown, by the last sighting of all. */
export function checkSightings({ sightings, steps }: Trail, document: Document, range: LineRange): LineRange {
  const check = ({ id, step }: Sighting, lines: LineRange) => {
    if (id === document.id) return;
    if (step >= 0 && carryThrough(lines, steps.slice(step), true)?.start === lines.start) return;
    const carried = step < 0 ? undefined : carryThrough(range, steps.slice(step), true);
    refuse({ code: "lines_moved", earlier: reading(document, carried, id), now: reading(document, range) });
  };
  let unjudged = [range];
  for (const sighting of sightings) {
    for (const shown of sighting.ranges) {
      unjudged = unjudged.flatMap((lines) => {
        const [start, end] = [Math.max(lines.start, shown.start), Math.min(lines.end, shown.end)];
        if (start > end) return [lines];
        check(sighting, { start, end });
        return without(lines, shown);
      });
    }
  }
  const [newest] = sightings;
  if (newest) for (const lines of unjudged) check(newest, lines);
  return range;
}

/** About where changed lines are now, for showing them. */
export function roughly(range: LineRange, steps: readonly Step[]): LineRange {
  let { start } = range;
  for (const { drift } of steps) {
    const hunk = drift.findLast((one) => one.start <= start);
    if (hunk)
      start =
        hunk.newStart +
        Math.max(start - hunk.start + hunk.added - hunk.removed, Math.min(start - hunk.start, hunk.added));
  }
  return { start, end: start + (range.end - range.start) };
}
