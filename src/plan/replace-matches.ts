import { findAnchors } from "../locate/matchers/anchors.js";
import { findClosest } from "../locate/matchers/closest.js";
import { Finder, type Match } from "../locate/matchers/finder.js";
import { isWholeWord } from "../locate/matchers/literal.js";
import { expandReplacement } from "../locate/matchers/regex.js";
import { findTolerant } from "../locate/matchers/tolerant.js";
import { refuse } from "../problem.js";
import { excerptAt } from "../text/excerpt.js";
import type { Span, Splice } from "../text/splice.js";
import { type Text, withEnding } from "../text/text.js";
import { checkSize, type Draft } from "./draft.js";
import { guardText } from "./guards.js";
import type { Operation } from "./operation.js";
import { rewrite } from "./rewrite.js";

export type MatchOptions = Pick<
  Operation,
  "use_regex" | "word" | "ignore_case" | "replace_all" | "count" | "literal" | "force"
>;

export interface Substitution extends MatchOptions {
  readonly old_string: string;
  readonly new_string: string;
}

const SHOWN_MATCHES = 8;

export const finderFor = ({ old_string, use_regex, word, ignore_case, literal }: Substitution): Finder =>
  new Finder({ text: old_string, use_regex, word, ignore_case, literal });

function refuseSeveral(text: Text, matches: readonly Span[]): never {
  const lines = new Map(matches.slice(0, SHOWN_MATCHES).map(({ from }) => [text.lineAt(from), excerptAt(text, from)]));
  return refuse({ code: "many_matches", count: matches.length, lines: [...lines.values()] });
}

function guard(text: Text, match: Span, { new_string, force }: Substitution, name: string): void {
  const destination = {
    name,
    text,
    line: () => text.lineAt(match.from),
    removed: () => text.slice(match.from, match.to),
  };
  guardText(new_string, destination, force);
}

/** Replaces matches that were found in the draft's text. */
export function applyMatches(draft: Draft, matches: readonly Match[], substitution: Substitution, name: string): void {
  const { text } = draft;
  const { new_string, use_regex, literal } = substitution;
  if (matches[0]) guard(text, matches[0], substitution, name);
  const expands = use_regex && new_string.includes("$");
  const asSent = (replacement: string) => literal || !replacement.includes("\n");
  const constant = !expands && (asSent(new_string) || !text.hasCarriageReturn);
  const shared = constant ? Buffer.from(literal ? new_string : withEnding(new_string, "\n")) : undefined;
  let size = 0;
  const splices = matches.map(({ from, to, groups }): Splice => {
    if (shared) return { from, to, insert: shared };
    const replacement = expands && groups ? expandReplacement(new_string, groups) : new_string;
    const found = text.slice(from, to);
    const insert = Buffer.from(
      asSent(replacement) ? replacement : (rewrite(found, found, replacement, text.endingAt(from)) as string),
    );
    size += insert.length;
    checkSize(size);
    return { from, to, insert };
  });
  draft.apply(splices);
}

/** Matches text that was sent with a final newline against a last line that has none. */
function replaceUnterminated(draft: Draft, substitution: Substitution, within: Span, name: string): boolean {
  const { text } = draft;
  const bare = (lines: string) => lines.replace(/\r?\n$/, "");
  const old_string = bare(substitution.old_string);
  if (old_string === substitution.old_string || !/\S/.test(old_string) || text.startsLine(text.length)) return false;
  const tail = { from: Math.max(within.from, text.length - 2 * Buffer.byteLength(old_string)), to: within.to };
  const match = new Finder({ text: old_string, word: true }).all(text, { within: tail, overlapping: true }).at(-1);
  if (match?.to !== text.length) return false;
  applyMatches(draft, [match], { ...substitution, old_string, new_string: bare(substitution.new_string) }, name);
  draft.notes.push({ kind: "tolerance", tolerances: ["trailing whitespace"] });
  return true;
}

/** With no exact match: replaces the one tolerable match, or refuses with the closest lines. */
function replaceInexact(draft: Draft, substitution: Substitution, within: Span, name: string): void {
  const { text } = draft;
  const { old_string, new_string, use_regex, literal, count = 1 } = substitution;
  const mayDiffer = !use_regex && !literal && count === 1;
  if (mayDiffer && replaceUnterminated(draft, substitution, within, name)) return;
  const anchors = findAnchors(old_string.split(/\r?\n/), text, within);
  const tolerable = mayDiffer ? findTolerant(old_string, new_string, text, within, anchors) : [];
  const matches = tolerable.filter((match) => isWholeWord(text, match, true));
  const [match] = matches;
  if (matches.length > 1) refuseSeveral(text, matches);
  const written =
    match && rewrite(text.slice(match.from, match.to), old_string, new_string, text.endingAt(match.from), match);
  if (match && written !== undefined) {
    guard(text, match, substitution, name);
    draft.apply([{ from: match.from, to: match.to, insert: Buffer.from(written) }]);
    draft.notes.push({ kind: "tolerance", tolerances: match.tolerances });
    return;
  }
  let alreadyAt: number | undefined;
  if (/\w/.test(new_string) && !old_string.includes(new_string)) {
    const note = ({ from }: Span) => {
      alreadyAt ??= text.lineAt(from);
    };
    new Finder({ text: new_string, word: true }).each(text, note, { within });
  }
  refuse({ code: "no_match", ...findClosest(old_string, text, within, anchors), alreadyAt });
}

/** Replaces `old_string` in the text so far, or in a span of it. */
export function replaceMatches(draft: Draft, substitution: Substitution, name: string, span?: Span): void {
  const { text } = draft;
  const { use_regex, replace_all, count } = substitution;
  const within = span ?? { from: 0, to: text.length };
  const takesAll = replace_all || count !== undefined;
  const matches = finderFor(substitution).all(text, { within: span, name, overlapping: !takesAll });
  if (matches.length === 0) {
    replaceInexact(draft, substitution, within, name);
    return;
  }
  if (count !== undefined && count !== matches.length) {
    refuse({ code: "wrong_count", expected: count, found: matches.length, files: [] });
  }
  if (matches.length > 1 && !takesAll && !use_regex) refuseSeveral(text, matches);
  applyMatches(draft, takesAll ? matches : matches.slice(0, 1), substitution, name);
  if (matches.length > 1 && count === undefined) {
    draft.notes.push({ kind: replace_all ? "replaced" : "first_match", count: matches.length });
  }
}
