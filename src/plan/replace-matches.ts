// Replaces `old_string`: its exact matches, or failing those the forgiven ones.
import { findClosest } from "../locate/matchers/closest.js";
import { ForgivingMatcher } from "../locate/matchers/forgiving.js";
import { LiteralMatcher } from "../locate/matchers/literal.js";
import { allMatches, type Matcher } from "../locate/matchers/matcher.js";
import { inEndingsOf } from "../locate/matchers/merge.js";
import { matcherFor } from "../locate/matchers/pattern.js";
import { refuse } from "../problem.js";
import { excerptAt } from "../text/excerpt.js";
import { NO_BYTES, type Span } from "../text/splice.js";
import type { Text } from "../text/text.js";
import { checkSize, type Draft } from "./draft.js";
import { guardText, inPlaceOf } from "./guards.js";
import { fitInBlock, mayNotFit } from "./inside-indentation.js";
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

/** Line endings usually match alike and follow the file, so replacing one by the other needs a matcher of its own. */
export function matcherOf(substitution: Substitution): Matcher {
  const { old_string, new_string, use_regex } = substitution;
  const sent = use_regex ? old_string.replace("\\r", "\r").replace("\\n", "\n").replace("\r?", "?") : old_string;
  if (/^\r?\n$/.test(new_string) && (use_regex ? /^[\r?]?\n$/ : /^\r?\n$/).test(sent) && sent !== new_string)
    return matcherFor(new_string === "\n" ? "\\r\\n" : "(?<!\\r)\\n", { use_regex: true, literal: true });
  return matcherFor(old_string, substitution);
}

export const takesAll = ({ replace_all, count }: MatchOptions): boolean => Boolean(replace_all) || count !== undefined;

/** Tells the number of matches to a caller who can't know it. */
export function noteCount({ notes }: Pick<Draft, "notes">, { count }: MatchOptions, found: number): void {
  if (found > 1 && count === undefined) notes.push({ kind: "replaced", count: found });
}

export function refuseSeveral(text: Text, matches: readonly Span[]): never {
  const lines = new Map(matches.slice(0, SHOWN_MATCHES).map(({ from }) => [text.lineAt(from), excerptAt(text, from)]));
  return refuse({ code: "many_matches", count: matches.length, lines: [...lines.values()] });
}

/** Replaces matches that were found in the target's text. */
export function applyMatches<Match extends Span>(
  target: Editable & Pick<Draft, "notes">,
  matcher: Matcher<Match>,
  matches: readonly Match[],
  { new_string, force, literal }: Pick<Substitution, "new_string" | "force" | "literal">,
  name: string,
): void {
  const { text } = target;
  guardText(new_string, inPlaceOf(matches[0] as Match, text, name), force);
  let [written, insert, size] = ["", NO_BYTES, 0];
  const isExact = matcher instanceof LiteralMatcher && !literal;
  let isFitted = false;
  const splices = matches.map((match) => {
    const fitted = isExact && mayNotFit(text, match, new_string) && fitInBlock(text, match, new_string, name);
    const replacement = fitted
      ? inEndingsOf(text, fitted, fitted.written)
      : matcher.replacement(match, new_string, text);
    isFitted ||= Boolean(fitted);
    if (replacement !== written) [written, insert] = [replacement, Buffer.from(replacement)];
    size += insert.length;
    checkSize(size);
    return { from: (fitted || match).from, to: match.to, insert };
  });
  target.apply(splices);
  if (isFitted) target.notes.push({ kind: "tolerance", tolerances: ["indentation"] });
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

function refuseUnmatched(text: Text, { old_string, new_string }: Substitution, within: Span): never {
  let alreadyAt: number | undefined;
  if (/\w/.test(new_string) && !old_string.includes(new_string)) {
    const note = ({ from }: Span) => {
      alreadyAt ??= text.lineAt(from);
    };
    matcherFor(new_string, { word: true }).each(text, note, { within });
  }
  return refuse({ code: "no_match", ...findClosest(old_string, text, within), alreadyAt });
}

/** Replaces `old_string` in the text so far, or in a span of it. */
export function replaceMatches(draft: Draft, substitution: Substitution, name: string, span?: Span): void {
  const { text } = draft;
  const { old_string, new_string, use_regex, literal, count } = substitution;
  const within = span ?? { from: 0, to: text.length };
  const replaceWith = <Match extends Span>(matcher: Matcher<Match>): Match[] => {
    const matches = allMatches(matcher, text, { within: span, name, overlapping: !takesAll(substitution) });
    if (matches.length === 0) return matches;
    if (count !== undefined && count !== matches.length)
      refuse({ code: "wrong_count", expected: count, found: matches.length, files: [] });
    if (matches.length > 1 && !takesAll(substitution)) refuseSeveral(text, matches);
    applyMatches(draft, matcher, matches, substitution, name);
    noteCount(draft, substitution, matches.length);
    return matches;
  };
  if (replaceWith(matcherOf(substitution)).length > 0) return;
  if (use_regex || literal) refuseUnmatched(text, substitution, within);
  if ((count ?? 1) === 1 && replaceUnterminated(draft, substitution, within, name)) return;
  const forgiven = replaceWith(new ForgivingMatcher(old_string, new_string, name));
  if (forgiven.length === 0) refuseUnmatched(text, substitution, within);
  draft.notes.push({ kind: "tolerance", tolerances: [...new Set(forgiven.flatMap(({ tolerances }) => tolerances))] });
}
