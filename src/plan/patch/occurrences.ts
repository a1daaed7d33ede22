// Finds many runs of lines in one pass over a file (Aho-Corasick, with lines for letters).

interface State {
  readonly depth: number;
  next?: Map<string, State>;
  /** The longest proper suffix of this run that begins some wanted run. */
  fallback?: State;
  /** The longest proper suffix that is a whole wanted run. */
  shorter?: State;
  starts?: number[];
}

/** For each run, the index of every line where it starts, in order. Equal runs share their list. */
export function findRuns(runs: readonly (readonly string[])[], lines: readonly string[]): (readonly number[])[] {
  const root: State = { depth: 0 };
  const found = runs.map((run) => {
    let state = root;
    for (const line of run) {
      state.next ??= new Map();
      const next = state.next.get(line) ?? { depth: state.depth + 1 };
      state.next.set(line, next);
      state = next;
    }
    if (state !== root) state.starts ??= [];
    return state.starts ?? [];
  });

  const follow = (from: State | undefined, line: string): State => {
    for (let state = from; state; state = state.fallback) {
      const next = state.next?.get(line);
      if (next) return next;
    }
    return root;
  };
  const queue = [root];
  for (const state of queue) {
    for (const [line, next] of state.next ?? []) {
      next.fallback = follow(state.fallback, line);
      next.shorter = next.fallback.starts ? next.fallback : next.fallback.shorter;
      queue.push(next);
    }
  }

  let state = root;
  lines.forEach((line, index) => {
    state = follow(state, line);
    for (let ending: State | undefined = state; ending; ending = ending.shorter)
      ending.starts?.push(index + 1 - ending.depth);
  });
  return found;
}
