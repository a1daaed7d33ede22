// Finds the definitions of a file that does not parse.
import type { Node } from "web-tree-sitter";
import { countWhile } from "../../text/sorted.js";
import type { Matching } from "../brackets/delimiters.js";
import { type Definition, type Definitions, moved } from "../reader.js";
import type { Dialect } from "../scanner/heads.js";
import { type Scan, scan } from "../scanner/reader.js";
import { endOfCodeBefore } from "../spans.js";
import { definitionsIn, type ParsedDefinition, withOpaque } from "./definitions.js";
import { recoveries } from "./faults.js";
import type { Grammar } from "./grammar.js";
import { type Mended, mendings } from "./mending.js";

/** Statements that a confused parser takes for methods. */
const STATEMENT = /^(?:if|for|while|switch|catch|return|else)$/;

/**
 * A parser's recovery can run one function into the next or lose a class,
 * where the scanner, going by indentation, stays local. So the scanner decides wherever there is damage.
 */
function reconcile(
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

interface Reparser {
  readonly grammar: Grammar;
  readonly dialect: Dialect;
  /** The tree is valid until the next call. */
  parse(source: string): Node | undefined;
}

/** The mending that leaves the least text unparsed. */
function likeliest(guesses: readonly Mended[], { parse }: Reparser): Mended | undefined {
  let best: { guess: Mended; damage: number } | undefined;
  for (const guess of guesses) {
    const root = parse(guess.source);
    if (!root) break;
    if (!root.hasError) return guess;
    const damage = recoveries(root, guess.source).reduce((sum, { from, to }) => sum + to - from + 1, 0);
    if (!best || damage < best.damage) best = { guess, damage };
  }
  return best?.guess;
}

/** The definitions of a source that does not parse, read from a copy with its brackets mended. */
export function recover(source: string, scanned: Scan, reparser: Reparser): Definitions {
  const { grammar, dialect } = reparser;
  const { comments } = scanned.lexed();
  const mended = likeliest(mendings(source, scanned.delimiters(), comments), reparser);
  const root = reparser.parse(mended?.source ?? source);
  if (!root) return scanned.definitions();
  const parsed = definitionsIn(root, mended?.source ?? source, grammar);
  const second = mended ? scan(mended.source, dialect) : scanned;
  const definitions = root.hasError
    ? reconcile(parsed.definitions, second.definitions().definitions, second.delimiters(), dialect.blocks !== undefined)
    : withOpaque(parsed, root, grammar, second).definitions;
  const restored = ({ original }: Mended) =>
    definitions.map((definition) =>
      moved(definition, ({ from, to }) => ({ from: original(from), to: endOfCodeBefore(source, original(to)) })),
    );
  return { definitions: mended ? restored(mended) : definitions, comments };
}
