import type { Matching } from "../delimiters.js";
import type { Definition } from "../engine.js";
import { countWhile } from "../spans.js";
import type { ParsedDefinition } from "./definitions.js";

/** Statements that a confused parser takes for methods. */
const STATEMENT = /^(?:if|for|while|switch|catch|return|else)$/;

/**
 * The definitions of a file that did not parse. A parser's recovery can run one function into the next or lose a class,
 * where the scanner, going by indentation, stays local. So the scanner decides wherever there is damage.
 */
export function reconcile(
  parsed: readonly ParsedDefinition[],
  scanned: readonly Definition[],
  { unmatched }: Matching,
  trustsScanner: boolean,
): Definition[] {
  const holdsUnmatched = ({ from, to }: Definition) =>
    (unmatched[countWhile(unmatched, (mark) => mark.from < from)]?.from ?? Infinity) < to;
  const byName = new Map<string | undefined, Definition[]>();
  for (const definition of scanned) {
    const namesakes = byName.get(definition.name) ?? [];
    namesakes.push(definition);
    byName.set(definition.name, namesakes);
  }

  const unclaimed = new Set(scanned);
  const kept: Definition[] = [];
  for (const definition of parsed) {
    const namesakes = byName.get(definition.name) ?? [];
    const next = countWhile(namesakes, ({ from }) => from <= definition.from);
    const twin = [namesakes[next - 1], namesakes[next]].find(
      (other) => other && unclaimed.has(other) && other.from < definition.to && definition.from < other.to,
    );
    if (twin) {
      unclaimed.delete(twin);
      const isSound = !definition.isDamaged && !trustsScanner && !holdsUnmatched(twin);
      kept.push(isSound ? definition : { ...definition, from: twin.from, to: twin.to });
    } else if (!definition.isDamaged || unmatched.length === 0) {
      if (!STATEMENT.test(definition.name ?? "")) kept.push(definition);
    }
  }
  // The two may name one declaration differently, but then they agree on its closing brace.
  const ends = new Set(kept.filter(({ name }) => name !== undefined).map(({ to }) => to));
  const added = [...unclaimed].filter(
    (definition) => trustsScanner || unmatched.length > 0 || !ends.has(definition.to),
  );
  const addedEnds = new Set(added.filter(({ kind }) => kind === "function").map(({ to }) => to));
  return [...kept.filter(({ name, to }) => name !== undefined || !addedEnds.has(to)), ...added];
}
