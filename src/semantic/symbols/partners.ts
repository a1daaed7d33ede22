// A type can fit an interface by its shape alone, and an override must keep a parameter's name. No engine follows
// either, and a checker may see a use that its engine does not resolve. Such a partner's renaming ends a type error.
import type { TypeIssue } from "../../results.js";
import { placesOf } from "../../text/words.js";
import type { Project } from "../project.js";
import type { Spot } from "../spots.js";
import type { Trace } from "./trace.js";

/** How many namesakes are tried that no error points to. */
const MOST_GUESSES = 5;

/** What to try, the likeliest first: all the unresolved uses that errors name, and then one namesake at a time. */
export function possiblePartners({ survey, uses }: Trace, errors: readonly TypeIssue[], project: Project): Spot[][] {
  const messages = errors.map(({ message }) => message).join("\n");
  const messageAt = new Map(errors.map(({ file, line, message }) => [`${file}:${line}`, message]));
  const left = survey.spots.filter((spot) => !uses.has(spot));
  const unresolved = left.filter((spot) => survey.definitions(spot).length === 0 && survey.isName(spot));
  const named = unresolved.filter(
    (spot) =>
      placesOf(survey.word, messageAt.get(project.placeOf(spot)) ?? "").length > 0 &&
      !unresolved.some((other) => other !== spot && other.path === spot.path && other.line === spot.line),
  );
  const isBlamed = (spot: Spot) =>
    messageAt.has(project.placeOf(spot)) || placesOf(survey.ownerOf(spot) || "\0", messages).length > 0;
  const namesakes = left.filter((spot) => survey.declaresItself(spot));
  const guesses = namesakes.filter((spot) => !isBlamed(spot)).slice(0, MOST_GUESSES);
  return [...(named.length > 0 ? [named] : []), ...[...namesakes.filter(isBlamed), ...guesses].map((spot) => [spot])];
}
