// What every way of finding text has in common. A search and an edit use the same matcher, so they find the same places.
import { MAX_MATCHES } from "../../limits.js";
import { refuse } from "../../problem.js";
import { isInHeader, isNotebookPath } from "../../text/notebook/cells.js";
import type { Span } from "../../text/splice.js";
import type { Text } from "../../text/text.js";

export interface PatternOptions {
  readonly use_regex?: boolean;
  readonly word?: boolean;
  readonly ignore_case?: boolean;
  /** Line endings must be exactly the pattern's, and are written as sent. */
  readonly literal?: boolean;
}

export interface Scope {
  readonly within?: Span;
  /** The file's name, which tells its language. */
  readonly name?: string;
  /** Also visit matches that overlap, as `aa` does twice in `aaa`. */
  readonly overlapping?: boolean;
}

/** Texts that every match holds. A list among them stands for any one of its own. */
export type Words = readonly (string | readonly string[])[];

export interface Matcher<Match extends Span = Span> {
  /** A file without them has no match. */
  readonly words?: Words;
  /** The words may stand in any case. */
  readonly ignoresCase?: boolean;
  /** It is meant for a notebook's JSON. */
  readonly literal?: boolean;
  /** Visits the matches in order. */
  each(text: Text, visit: (match: Match) => void, scope?: Scope): void;
  /** What to write in place of a match, given the caller's new text. */
  replacement(match: Match, sent: string, text: Text): string;
  /** Whether a file can be passed over without decoding it. */
  rulesOut?(raw: Buffer): boolean;
  /** `each` has a time limit, and belongs within `withTrial`. */
  readonly canRunAway?: boolean;
}

/** Visits the matches in what a file really holds, which the headers of a notebook's cells are not. */
export function eachMatch<Match extends Span>(
  matcher: Matcher<Match>,
  text: Text,
  visit: (match: Match) => void,
  scope?: Scope,
): void {
  const hasHeaders = isNotebookPath(scope?.name ?? "") && !matcher.literal;
  matcher.each(text, hasHeaders ? (match) => isInHeader(text, match) || visit(match) : visit, scope);
}

export function allMatches<Match extends Span>(matcher: Matcher<Match>, text: Text, scope?: Scope): Match[] {
  const matches: Match[] = [];
  const keep = (match: Match) =>
    matches.push(match) > MAX_MATCHES && refuse({ code: "too_many_matches", limit: MAX_MATCHES });
  eachMatch(matcher, text, keep, scope);
  return matches;
}
