// Finds many runs of lines in one pass over a file.
import { Automaton } from "../../text/automaton.js";

/** For each run, the index of every line where it starts, in order. Equal runs share their list. */
export function findRuns(runs: readonly (readonly string[])[], lines: readonly string[]): (readonly number[])[] {
  // 0 stands for every line that no run holds.
  const letters = new Map([...new Set(runs.flat())].map((line, index) => [line, index + 1]));
  const spell = (some: readonly string[]) => some.map((line) => letters.get(line) ?? 0);
  const keys = runs.map(spell);
  const automaton = new Automaton(keys, letters.size + 1);
  const found = new Map(keys.map((key) => [automaton.stateOf(key), { length: key.length, starts: [] as number[] }]));
  automaton.scan(spell(lines), (state, last) => {
    const run = found.get(state);
    run?.starts.push(last + 1 - run.length);
  });
  return keys.map((key) => found.get(automaton.stateOf(key))?.starts ?? []);
}
