// What one connection has been shown, and how each file's lines have moved since.
import { LRUCache } from "lru-cache";
import { MEGABYTE } from "../limits.js";
import type { Located } from "../locate/part.js";
import type { Move } from "../plan/change.js";
import type { Seen } from "../plan/files.js";
import { rebased } from "../plan/layout.js";
import { type Reading, refuse } from "../problem.js";
import type { Document } from "../text/document.js";
import { carryBack, carryLines, type Drift, guessDrift, UNKNOWN_DRIFT } from "../text/drift.js";
import { excerpt } from "../text/excerpt.js";
import { AS_JSON } from "../text/notebook/cells.js";
import type { LineRange } from "../text/text.js";

/** One change of a file: from this version to that of the next step, or to the head. */
interface Step {
  readonly from: string;
  readonly drift: readonly Drift[];
  readonly own: boolean;
}

/** Lines whose numbers the caller was shown. */
interface Sighting {
  readonly id: string;
  /** The index of the first step since; negative once a step that mattered has been forgotten. */
  step: number;
  ranges: LineRange[];
}

interface Trail {
  head: string;
  steps: Step[];
  /** Newest first. */
  sightings: Sighting[];
  /** The last version that held nothing unknown to the caller, if it has ever seen the file. */
  seen?: string;
  /** The lines that others have changed since, and that no read has shown. Absent if they have changed nothing. */
  unread?: LineRange[];
}

const MAX_TRAILS = 5000;
const MAX_STEPS = 200;
const MAX_SIGHTINGS = 50;
const MAX_RANGES = 500;
const MAX_DRIFT = 20_000;

/** Trails follow a notebook's cells. The lines of its JSON hold only for the version that showed them. */
const isUntracked = ({ format }: Document) => format.named === AS_JSON;

const covers = (outer: LineRange, inner: LineRange) => outer.start <= inner.start && inner.end <= outer.end;

const without = (range: LineRange, cut: LineRange): LineRange[] =>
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
function addRange(ranges: LineRange[], { start, end }: LineRange): void {
  const first = ranges.findLastIndex((range) => range.end < start - 1) + 1;
  const last = ranges.findLastIndex((range) => range.start <= end + 1);
  const touched = ranges.slice(first, last + 1);
  const joined = { start: Math.min(start, touched[0]?.start ?? start), end: Math.max(end, touched.at(-1)?.end ?? end) };
  if (start <= end) ranges.splice(first, touched.length, joined);
}

const reading = (document: Document, range: LineRange | undefined, id = document.id): Reading => ({
  viewed_code_id: id,
  lines: range ? excerpt(document.text, range) : [],
});

function carryThrough(range: LineRange, steps: readonly Step[], rewritable: boolean): LineRange | undefined {
  let carried: LineRange | undefined = range;
  for (const { drift, own } of steps) carried &&= carryLines(carried, drift, rewritable && own);
  return carried;
}

export class Versions {
  readonly #trails = new LRUCache<string, Trail>({ max: MAX_TRAILS });
  /** The texts behind the ids that were given out last. */
  readonly #texts = new LRUCache<string, Document>({
    maxSize: 16 * MEGABYTE,
    maxEntrySize: 2 * MEGABYTE,
    sizeCalculation: ({ raw }) => raw.length + 1024,
  });
  readonly #earlier: (path: string, id: string, current: Document) => Document | undefined;
  readonly #leftBy: (call: string) => ReadonlyMap<string, string>;
  #lastCall: { name: string; ids: ReadonlyMap<string, string> } | undefined;

  /** `earlier` rebuilds a version that this connection has no trail to; `leftBy` gives the ids that a call left. */
  constructor(
    earlier: (path: string, id: string, current: Document) => Document | undefined,
    leftBy: (call: string) => ReadonlyMap<string, string>,
  ) {
    this.#earlier = earlier;
    this.#leftBy = leftBy;
  }

  /** The caller read these lines, and so knows what others did to them. */
  read(path: string, document: Document, ...ranges: LineRange[]): void {
    const trail = this.#trail(path, document);
    const beyond = { start: document.text.lineCount + 1, end: Infinity };
    trail.unread =
      trail.unread &&
      [...ranges, beyond].reduce((rest, range) => rest.flatMap((one) => without(one, range)), trail.unread);
    if (!trail.unread?.length) Object.assign(trail, { seen: document.id, unread: undefined });
    this.shown(path, document, ...ranges);
  }

  wasSeen(path: string): boolean {
    return this.#trails.get(path)?.seen !== undefined;
  }

  /** The caller was shown line numbers, as by a search. That does not allow it to overwrite others' changes. */
  shown(path: string, shown: Document, ...lines: LineRange[]): void {
    const [document, ranges] = isUntracked(shown) ? [shown.as(undefined), []] : [shown, lines];
    const trail = this.#trail(path, document);
    trail.seen ??= document.id;
    this.#texts.set(document.id + path, document);
    const { sightings, steps } = trail;
    if (sightings[0]?.step !== steps.length) sightings.unshift({ id: document.id, step: steps.length, ranges: [] });
    const newest = sightings[0] as Sighting;
    for (const range of ranges.slice(-MAX_RANGES)) addRange(newest.ranges, range);
    newest.ranges.splice(MAX_RANGES);
    if (sightings.length === 1) return;
    const stillMatters = (sighting: Sighting) =>
      sighting === newest || sighting.ranges.some((old) => !newest.ranges.some((range) => covers(range, old)));
    trail.sightings = sightings.filter(stillMatters).slice(0, MAX_SIGHTINGS);
  }

  changedByUs(path: string, before: Document, after: Document, drift: readonly Drift[]): void {
    this.#advance(this.#trail(path, before), after, drift, true);
    if (!after.isSetAside) this.#texts.set(after.id + path, after);
  }

  /** The caller supplied the whole file, so it knows every line. */
  writtenWhole(path: string, document: Document): void {
    Object.assign(this.#trail(path, document), { sightings: [], unread: undefined });
    this.read(path, document);
  }

  changedByOthers(path: string, before: Document, after: Document): void {
    const trail = this.#trails.get(path);
    if (trail && trail.head === before.id) this.#advance(trail, after, guessDrift(before.text, after.text), false);
  }

  /** What was seen under the old name holds under the new. */
  renamed(moves: readonly (readonly [from: string, to: string])[]): void {
    const trails = moves.map(([from]) => this.#trails.get(from));
    for (const path of moves.flat()) this.#trails.delete(path);
    for (const [index, [, to]] of moves.entries()) if (trails[index]) this.#trails.set(to, trails[index]);
  }

  moved({ from, to }: Move): void {
    const paths = [...this.#trails.keys()].map((path) => [path, rebased(path, from, to) ?? path] as const);
    this.renamed(paths.filter(([old, fresh]) => old !== fresh));
  }

  /** The version that a `viewed_code_id` means. A call's id stands for each file as that call left it. */
  resolve(path: string, name: string | undefined): string | undefined {
    if (!name?.startsWith("t")) return name;
    if (this.#lastCall?.name !== name || this.#lastCall.ids.size === 0)
      this.#lastCall = { name, ids: this.#leftBy(name) };
    return this.#lastCall.ids.get(path) ?? name;
  }

  checkSeen(path: string, document: Document, sent: string | undefined): void {
    const id = this.resolve(path, sent);
    if (!this.#trails.has(path) && (id ?? document.id) === document.id) return;
    const { steps, unread } = this.#trail(path, document);
    const since = steps.findLastIndex((step) => step.from === id);
    const isOld = (id ?? document.id) !== document.id && (since < 0 || steps.slice(since).some((step) => !step.own));
    if (!isOld && !unread) return;
    const total = document.text.lineCount;
    const lines = unread?.[0] && {
      start: Math.min(unread[0].start, total),
      end: Math.min(unread.at(-1)?.end ?? total, total),
    };
    refuse({ code: "changed_since_read", unread: total > 0 ? lines : undefined });
  }

  renumber(path: string, document: Document, range: LineRange, sent: string | undefined): LineRange {
    const id = this.resolve(path, sent);
    const trail = this.#trail(path, document);
    if (isUntracked(document)) {
      const isCurrent = (id ?? trail.sightings[0]?.id ?? document.id) === document.id;
      return isCurrent ? range : refuse({ code: "lines_changed", ...reading(document, range) });
    }
    if (id === undefined) return this.#checkSightings(trail, document, range);
    if (id === document.id) return range;
    const since = trail.steps.findLastIndex((step) => step.from === id);
    let steps = trail.steps.slice(since);
    if (since < 0 || steps.some((step) => step.drift === UNKNOWN_DRIFT)) {
      const old = this.#textOf(path, id, document) ?? refuse({ code: "unknown_version", ...reading(document, range) });
      steps = [{ from: id, drift: guessDrift(old.text, document.text), own: false }];
    }
    const carried = carryThrough(range, steps, false);
    return carried ?? refuse({ code: "lines_changed", ...reading(document, roughly(range, steps)) });
  }

  lastSeen(path: string, document: Document, range: Located, sent: string | undefined): Seen | undefined {
    const id = this.resolve(path, sent);
    const withEdge = range.declaration !== undefined;
    if (id === document.id || (id === undefined && !this.#trails.has(path))) return undefined;
    const { steps, sightings } = this.#trail(path, document);
    if (isUntracked(document)) {
      const seen = id ?? sightings[0]?.id ?? document.id;
      return seen === document.id
        ? undefined
        : { document: this.#textOf(path, seen, document)?.as(AS_JSON), isTouched: true };
    }
    const since = steps.findLastIndex((step) => step.from === id);
    if (id !== undefined && since < 0) {
      const old = this.#textOf(path, id, document) ?? refuse({ code: "unknown_version", ...reading(document, range) });
      return { document: old, isTouched: carryBack(range, guessDrift(old.text, document.text), withEdge).isTouched };
    }
    // Going back: to the named version, or to one that showed all of the lines, or else to the first that showed some.
    let seen = id === undefined ? sightings[0] : { id, step: since };
    let [lines, touchedAt] = [range, -1];
    for (let at = steps.length; at >= Math.max(0, since); at--) {
      const step = steps[at];
      const earlier = step && carryBack(lines, step.drift, withEdge);
      if (earlier?.isTouched && !step?.own) touchedAt = Math.max(touchedAt, at);
      lines = earlier ?? lines;
      const sighting = id === undefined ? sightings.find((one) => one.step === at) : undefined;
      if (sighting?.ranges.some(({ start, end }) => start <= lines.end && lines.start <= end)) seen = sighting;
      if (sighting?.ranges.some((shown) => covers(shown, lines))) break;
    }
    if (!seen || seen.id === document.id) return undefined;
    const textOf = () => this.#textOf(path, seen.id, document);
    return {
      isTouched: touchedAt >= Math.max(0, seen.step),
      get document() {
        return textOf();
      },
    };
  }

  #textOf(path: string, id: string, current: Document): Document | undefined {
    return this.#texts.get(id + path) ?? this.#earlier(path, id, current);
  }

  /** Each line is judged by the last sighting that showed it; a line never shown, by the last sighting of all. */
  #checkSightings({ sightings, steps }: Trail, document: Document, range: LineRange): LineRange {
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

  /** The trail, brought up to this version. */
  #trail(path: string, document: Document): Trail {
    const trail = this.#trails.get(path) ?? { head: document.id, steps: [], sightings: [] };
    this.#trails.set(path, trail);
    this.#advance(trail, document, UNKNOWN_DRIFT, false);
    return trail;
  }

  #advance(trail: Trail, to: Document, drift: readonly Drift[], own: boolean): void {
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
}

/** About where changed lines are now, for showing them. */
function roughly(range: LineRange, steps: readonly Step[]): LineRange {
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
