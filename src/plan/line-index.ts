// Finds the lines of all of a batch's patterns in one pass over a file (Aho-Corasick), so that thousands of text
// operations need not read it once each. It only says where to look: the usual matcher then decides.
import type { Span } from "../text/splice.js";
import type { Draft, Nearby } from "./draft.js";

const KEY_BYTES = 200;
/** A pass costs about as much as this many plain searches. */
const PLAIN_SEARCHES = 100;
const MOST_PLACES = 16;

const keysOf = (pattern: string) =>
  pattern.split(/\r?\n/, 20).flatMap((line) => (/\S/.test(line) ? Buffer.from(line).subarray(0, KEY_BYTES) : []));

/** A trie of keys. A state is a number, and 0 is the root. */
class Automaton {
  readonly #next = new Map<number, number>();
  /** By state: the longest proper suffix that is a state, and the longest that is a key. */
  readonly #suffix = [0];
  readonly #shorterKey = [0];
  readonly #keys = new Set<number>();

  constructor(keys: readonly Buffer[]) {
    // Level by level, so that every suffix is there when it is needed.
    let growing = keys.map((key) => ({ key, state: 0 }));
    for (let depth = 0; growing.length > 0; growing = growing.filter(({ key }) => key.length > depth)) {
      for (const one of growing) {
        const byte = one.key[depth] as number;
        const edge = one.state * 256 + byte;
        if (!this.#next.has(edge)) {
          const suffix = depth === 0 ? 0 : this.#step(this.#suffix[one.state] as number, byte);
          this.#next.set(edge, this.#suffix.push(suffix) - 1);
          this.#shorterKey.push(this.#keys.has(suffix) ? suffix : (this.#shorterKey[suffix] as number));
        }
        one.state = this.#next.get(edge) as number;
        if (depth === one.key.length - 1) this.#keys.add(one.state);
      }
      depth++;
    }
  }

  stateOf = (key: Buffer): number => key.reduce((state, byte) => this.#step(state, byte), 0);

  scan(bytes: Buffer, visit: (key: number, end: number) => void): void {
    for (let at = 0, state = 0; at < bytes.length; at++) {
      state = this.#step(state, bytes[at] as number);
      if (this.#keys.has(state)) visit(state, at);
      for (let key = this.#shorterKey[state]; key; key = this.#shorterKey[key]) visit(key, at);
    }
  }

  #step(from: number, byte: number): number {
    for (let state = from; ; state = this.#suffix[state] as number) {
      const next = this.#next.get(state * 256 + byte);
      if (next !== undefined || state === 0) return next ?? 0;
    }
  }
}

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
    this.#automaton ??= new Automaton(this.#patterns.flatMap(keysOf));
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
