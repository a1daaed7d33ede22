// Finds the lines of all of a batch's patterns in one pass over a file, so that thousands of text operations
// need not read it once each. It only says where to look: the usual matcher then decides.
import { Automaton } from "../text/automaton.js";
import type { Span } from "../text/splice.js";
import type { Draft, Nearby } from "./draft.js";

const KEY_BYTES = 200;
/** A pass costs about as much as this many plain searches. */
const PLAIN_SEARCHES = 100;
const MOST_PLACES = 16;

const keysOf = (pattern: string) =>
  pattern.split(/\r?\n/, 20).flatMap((line) => (/\S/.test(line) ? Buffer.from(line).subarray(0, KEY_BYTES) : []));

export class LineIndex {
  readonly #patterns: readonly string[];
  readonly #searches = new Map<Draft, number>();
  /** For each key: the spans of a draft's original that may hold it by now. */
  readonly #places = new Map<Draft, Map<number, Span[]>>();
  #automaton: Automaton | undefined;

  constructor(patterns: readonly string[]) {
    this.#patterns = patterns;
  }

  /** Regions that hold every match of one of the patterns. Undefined where searching the whole text is as quick. */
  regionsFor(pattern: string, draft: Draft): Nearby[] | undefined {
    const searches = this.#searches.get(draft) ?? 0;
    this.#searches.set(draft, searches + 1);
    if (searches < PLAIN_SEARCHES) return undefined;
    this.#automaton ??= new Automaton(this.#patterns.flatMap(keysOf), 256);
    const automaton = this.#automaton;
    const places = this.#places.get(draft) ?? this.#follow(draft, automaton);
    const lists = keysOf(pattern).map((key) => places.get(automaton.stateOf(key)) ?? []);
    const [rarest] = lists.sort((a, b) => a.length - b.length);
    if (!rarest || rarest.length > MOST_PLACES) return undefined;
    // Each line may be longer in the file by a carriage return. Near places make one region, or a match would count twice.
    const margin = 2 * Buffer.byteLength(pattern) + 1;
    const spans: Span[] = [];
    for (const { from, to } of rarest.toSorted((a, b) => a.from - b.from)) {
      const last = spans.at(-1);
      if (last && from - last.to < 1000) spans[spans.length - 1] = { from: last.from, to: Math.max(last.to, to) };
      else spans.push({ from, to });
    }
    return spans.map((span) => draft.around(span, margin));
  }

  /** Indexes a draft, and keeps up with it until all of its text is edited at once. */
  #follow(draft: Draft, automaton: Automaton): Map<number, Span[]> {
    const places = new Map<number, Span[]>();
    const note = (key: number, span: Span) => {
      const spans = places.get(key) ?? [];
      if (spans.length <= MOST_PLACES && spans.at(-1) !== span) places.set(key, [...spans, span]);
    };
    automaton.scan(draft.original.text.bytes, (key, at) => note(key, { from: at, to: at + 1 }));
    this.#places.set(draft, places);
    draft.watch((changed) => {
      if (!changed) {
        this.#places.delete(draft);
        this.#searches.delete(draft);
        return;
      }
      // A byte more on each side takes in whatever was inserted at the span's ends.
      const span = { from: changed.from - 1, to: changed.to + 1 };
      automaton.scan(draft.around(span, 1).text.bytes, (key) => note(key, span));
    });
    return places;
  }
}
