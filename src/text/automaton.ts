// Finds many keys in one pass (Aho-Corasick).

/** Numbers below the size of the alphabet: bytes, or what stands for whole lines. */
type Letters = Buffer | readonly number[];

/** A trie of keys. A state is a number, and 0 is the root. */
export class Automaton {
  readonly #alphabet: number;
  readonly #next = new Map<number, number>();
  /** By state: the longest proper suffix that is a state, and the longest that is a key. */
  readonly #suffix = [0];
  readonly #shorterKey = [0];
  readonly #keys = new Set<number>();

  /** An empty key is never found. */
  constructor(keys: readonly Letters[], alphabet: number) {
    this.#alphabet = alphabet;
    // Level by level, so that every suffix is there when it is needed.
    let growing = keys.map((key) => ({ key, state: 0 }));
    for (let depth = 0; growing.length > 0; depth++) {
      growing = growing.filter(({ key }) => key.length > depth);
      for (const one of growing) {
        const letter = one.key[depth] as number;
        const edge = one.state * alphabet + letter;
        if (!this.#next.has(edge)) {
          const suffix = depth === 0 ? 0 : this.#step(this.#suffix[one.state] as number, letter);
          this.#next.set(edge, this.#suffix.push(suffix) - 1);
          this.#shorterKey.push(this.#keys.has(suffix) ? suffix : (this.#shorterKey[suffix] as number));
        }
        one.state = this.#next.get(edge) as number;
        if (depth === one.key.length - 1) this.#keys.add(one.state);
      }
    }
  }

  /** The number by which `scan` names a key. */
  stateOf(key: Letters): number {
    let state = 0;
    for (const letter of key) state = this.#step(state, letter);
    return state;
  }

  /** Visits each occurrence with the index of its last letter. */
  scan(letters: Letters, visit: (key: number, last: number) => void): void {
    for (let at = 0, state = 0; at < letters.length; at++) {
      state = this.#step(state, letters[at] as number);
      if (this.#keys.has(state)) visit(state, at);
      for (let key = this.#shorterKey[state]; key; key = this.#shorterKey[key]) visit(key, at);
    }
  }

  #step(from: number, letter: number): number {
    for (let state = from; ; state = this.#suffix[state] as number) {
      const next = this.#next.get(state * this.#alphabet + letter);
      if (next !== undefined || state === 0) return next ?? 0;
    }
  }
}
