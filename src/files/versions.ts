// What one connection has been shown, and how each file's lines have moved since.
import { LRUCache } from "lru-cache";
import { MEGABYTE } from "../limits.js";
import type { Located } from "../locate/part.js";
import type { Move } from "../plan/change.js";
import type { Seen } from "../plan/files.js";
import { rebased } from "../plan/layout.js";
import { refuse } from "../problem.js";
import type { Document } from "../text/document.js";
import { carryBack, type Drift, guessDrift, UNKNOWN_DRIFT } from "../text/drift.js";
import { AS_JSON } from "../text/notebook/cells.js";
import type { LineRange } from "../text/text.js";
import {
  addRange,
  advance,
  carryThrough,
  checkSightings,
  covers,
  MAX_RANGES,
  reading,
  roughly,
  type Sighting,
  type Trail,
  without,
} from "./trail.js";

const MAX_TRAILS = 5000;
const MAX_SIGHTINGS = 50;

/** Trails follow a notebook's cells. The lines of its JSON hold only for the version that showed them. */
const isUntracked = ({ format }: Document) => format.named === AS_JSON;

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
    advance(this.#trail(path, before), after, drift, true);
    if (!after.isSetAside) this.#texts.set(after.id + path, after);
  }

  /** The caller supplied the whole file, so it knows every line. */
  writtenWhole(path: string, document: Document): void {
    Object.assign(this.#trail(path, document), { sightings: [], unread: undefined });
    this.read(path, document);
  }

  changedByOthers(path: string, before: Document, after: Document): void {
    const trail = this.#trails.get(path);
    if (trail && trail.head === before.id) advance(trail, after, guessDrift(before.text, after.text), false);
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
    if (id === undefined) return checkSightings(trail, document, range);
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

  /** The trail, brought up to this version. */
  #trail(path: string, document: Document): Trail {
    const trail = this.#trails.get(path) ?? { head: document.id, steps: [], sightings: [] };
    this.#trails.set(path, trail);
    advance(trail, document, UNKNOWN_DRIFT, false);
    return trail;
  }
}
