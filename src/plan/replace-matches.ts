// Replaces `old_string`: its exact matches, or failing those a forgiven one.
import { findClosest } from "../locate/matchers/closest.js";
import { ForgivingMatcher } from "../locate/matchers/forgiving.js";
import { allMatches, type Matcher } from "../locate/matchers/matcher.js";
import { matcherFor } from "../locate/matchers/pattern.js";
import { refuse } from "../problem.js";
import { excerptAt } from "../text/excerpt.js";
import { NO_BYTES, type Span } from "../text/splice.js";
import type { Text } from "../text/text.js";
import { checkSize, type Draft } from "./draft.js";
import { guardText } from "./guards.js";
import type { Operation } from "./operation.js";
import type { Editable } from "./region.js";

export type MatchOptions = Pick<
  Operation,
  "use_regex" | "word" | "ignore_case" | "replace_all" | "count" | "literal" | "force"
>;

export interface Substitution extends MatchOptions {
  readonly old_string: string;
  readonly new_string: string;
}

const SHOWN_MATCHES = 8;

function refuseSeveral(text: Text, matches: readonly Span[]): never {
  const lines = new Map(matches.slice(0, SHOWN_MATCHES).map(({ from }) => [text.lineAt(from), excerptAt(text, from)]));
  return refuse({ code: "many_matches", count: matches.length, lines: [...lines.values()] });
}

/** Replaces matches that were found in the target's text. */
export function applyMatches<Match extends Span>(
  target: Editable,
  matcher: Matcher<Match>,
  matches: readonly Match[],
  { new_string, force }: Pick<Substitution, "new_string" | "force">,
  name: string,
): void {
  const [{ text }, { from, to }] = [target, matches[0] as Match];
  guardText(new_string, { name, text, line: () => text.lineAt(from), removed: () => text.slice(from, to) }, force);
  let [written, insert, size] = ["", NO_BYTES, 0];
  const splices = matches.map((match) => {
    const replacement = matcher.replacement(match, new_string, text);
    if (replacement !== written) [written, insert] = [replacement, Buffer.from(replacement)];
    size += insert.length;
    checkSize(size);
    return { from: match.from, to: match.to, insert };
  });
  target.apply(splices);
}

/** Matches text that was sent with a final newline against a last line that has none. */
function replaceUnterminated(draft: Draft, substitution: Substitution, within: Span, name: string): boolean {
  const { text } = draft;
  const bare = (lines: string) => lines.replace(/\r?\n$/, "");
  const old_string = bare(substitution.old_string);
  if (old_string === substitution.old_string || !/\S/.test(old_string) || text.startsLine(text.length)) return false;
  const tail = { from: Math.max(within.from, text.length - 2 * Buffer.byteLength(old_string)), to: within.to };
  const matcher = matcherFor(old_string, { word: true });
  const match = allMatches(matcher, text, { within: tail, overlapping: true }).at(-1);
  if (match?.to !== text.length) return false;
  applyMatches(draft, matcher, [match], { ...substitution, new_string: bare(substitution.new_string) }, name);
  draft.notes.push({ kind: "tolerance", tolerances: ["trailing whitespace"] });
  return true;
}

/** With no exact match: replaces the one tolerable match, or refuses with the closest lines. */
function replaceInexact(draft: Draft, substitution: Substitution, within: Span, name: string): void {
  const { text } = draft;
  const { old_string, new_string, use_regex, literal, count = 1 } = substitution;
  const mayDiffer = !use_regex && !literal && count === 1;
  if (mayDiffer && replaceUnterminated(draft, substitution, within, name)) return;
  const matcher = new ForgivingMatcher(old_string, new_string);
  const matches = mayDiffer ? allMatches(matcher, text, { within }) : [];
  if (matches.length > 1) refuseSeveral(text, matches);
  if (matches[0]) {
    applyMatches(draft, matcher, matches, substitution, name);
    draft.notes.push({ kind: "tolerance", tolerances: matches[0].tolerances });
    return;
  }
  let alreadyAt: number | undefined;
  if (/\w/.test(new_string) && !old_string.includes(new_string)) {
    const note = ({ from }: Span) => {
      alreadyAt ??= text.lineAt(from);
    };
    matcherFor(new_string, { word: true }).each(text, note, { within });
  }
  refuse({ code: "no_match", ...findClosest(old_string, text, within), alreadyAt });
}

/** Replaces `old_string` in the text so far, or in a span of it. */
export function replaceMatches(draft: Draft, substitution: Substitution, name: string, span?: Span): void {
  const { text } = draft;
  const { use_regex, replace_all, count } = substitution;
  const within = span ?? { from: 0, to: text.length };
  const takesAll = replace_all || count !== undefined;
  const matcher = matcherFor(substitution.old_string, substitution);
  const matches = allMatches(matcher, text, { within: span, name, overlapping: !takesAll });
  if (matches.length === 0) {
    replaceInexact(draft, substitution, within, name);
    return;
  }
  if (count !== undefined && count !== matches.length) {
    refuse({ code: "wrong_count", expected: count, found: matches.length, files: [] });
  }
  if (matches.length > 1 && !takesAll && !use_regex) refuseSeveral(text, matches);
  applyMatches(draft, matcher, takesAll ? matches : matches.slice(0, 1), substitution, name);
  if (matches.length > 1 && count === undefined) {
    draft.notes.push({ kind: replace_all ? "replaced" : "first_match", count: matches.length });
  }
}
