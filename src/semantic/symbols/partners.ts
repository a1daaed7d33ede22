// A type can fit an interface by its shape alone, and an override must keep a parameter's name. No engine follows
// either, so such a partner is looked for among the namesakes: it is the one whose renaming ends a type error.
import type { TypeIssue } from "../../results.js";
import { placesOf } from "../../text/words.js";
import type { Project } from "../project.js";
import type { Spot } from "../spots.js";
import type { Trace } from "./trace.js";

/** How many namesakes are tried that no error points to. */
const MOST_GUESSES = 5;

/** The type that a member probably belongs to: a Go receiver, or the last one declared before it. */
function ownerAt(source: string, index: number): string {
  const owners = source.slice(0, index).matchAll(/\b(?:class|interface|type)\s+(\w+)|^func \((?:\w+ )?\*?(\w+)/gm);
  const [, type, receiver] = [...owners].at(-1) ?? [];
  return type ?? receiver ?? "\0";
}

/** The likeliest first. */
export function possiblePartners({ survey, uses }: Trace, errors: readonly TypeIssue[], project: Project): Spot[] {
  const messages = errors.map(({ message }) => message).join("\n");
  const places = new Set(errors.map(({ file, line }) => `${file}:${line}`));
  const isBlamed = (spot: Spot) =>
    places.has(project.placeOf(spot)) || placesOf(ownerAt(survey.textOf(spot).string, spot.index), messages).length > 0;
  const namesakes = survey.spots.filter((spot) => !uses.has(spot) && survey.declaresItself(spot));
  return [...namesakes.filter(isBlamed), ...namesakes.filter((spot) => !isBlamed(spot)).slice(0, MOST_GUESSES)];
}
