// Finds a regular expression, or plain text in any case.
import type { Span } from "../../text/splice.js";
import { Text } from "../../text/text.js";
import type { Matcher, PatternOptions, Scope, Words } from "./matcher.js";
import { inEndingsOf } from "./merge.js";
import { compileRegex, expandReplacement } from "./regex-syntax.js";
import { wordsOfRegex } from "./regex-words.js";
import { matchesOf, withTimeLimit } from "./time-limit.js";
import { isWholeWord } from "./words.js";

interface RegexMatch extends Span {
  readonly groups: RegExpExecArray;
}

const splitsPair = (string: string, index: number) => index > 0 && (string.codePointAt(index - 1) ?? 0) > 0xffff;

/** Visits each match with its byte offsets. CRLF reads as LF, unless the pattern itself demands a `\r`. */
function eachRegex(
  regex: RegExp,
  pattern: string,
  text: Text,
  lines: Span | undefined,
  visit: (match: RegexMatch) => unknown,
): void {
  const demanded = pattern.replaceAll("\r", "\\r").replace(/\[(?:\\.|[^\]\\])*\]|\\r[?*]/g, "");
  const { from, to } = lines ?? { from: 0, to: text.length };
  // So that `$` means the end of the addressed lines, their last ending is left out unless the pattern asks for one.
  const stop = lines && to > from && text.startsLine(to) && !/\n|\\[nr]/.test(demanded) ? text.endOfLine(to - 1) : to;
  const part = stop - from === text.length ? text : new Text(text.bytes.subarray(from, stop));
  const original = part.string;
  const subject = text.hasCarriageReturn && !demanded.includes("\\r") ? original.replaceAll("\r\n", "\n") : original;
  // Nothing after the last line ending belongs to the addressed lines.
  const noLineAt = stop === to && subject.endsWith("\n") && lines ? subject.length : -1;
  let hidden = 0;
  let nextReturn = subject.length < original.length ? original.indexOf("\r\n") : -1;
  const offsetOf = (position: number) => {
    for (; nextReturn >= 0 && nextReturn - hidden < position; hidden++)
      nextReturn = original.indexOf("\r\n", nextReturn + 2);
    return from + part.positions.byteAt(position + hidden);
  };
  let end = -1;
  for (const groups of matchesOf(regex, subject)) {
    // `.*` would match each line, and then the nothing after it.
    if (groups[0] === "" && groups.index === end) continue;
    end = groups.index + groups[0].length;
    if (groups.index === noLineAt || splitsPair(subject, groups.index) || splitsPair(subject, end)) continue;
    visit({ from: offsetOf(groups.index), to: offsetOf(end), groups });
  }
}

export class RegexMatcher implements Matcher<RegexMatch> {
  readonly canRunAway = true;
  readonly words: Words;
  readonly ignoresCase: boolean;
  readonly #options: PatternOptions;
  readonly #regex: RegExp;
  readonly #source: string;

  constructor(pattern: string, options: PatternOptions) {
    this.#options = options;
    this.#source = options.use_regex ? pattern : pattern.replace(/[\\\r[]/g, "");
    this.#regex = compileRegex(pattern, options);
    this.words = wordsOfRegex(this.#regex);
    this.ignoresCase = this.#regex.ignoreCase;
  }

  each(text: Text, visit: (match: RegexMatch) => void, { within, name }: Scope = {}): void {
    const accept = (match: RegexMatch) => (!this.#options.word || isWholeWord(text, match, name)) && visit(match);
    withTimeLimit(text.length, () => eachRegex(this.#regex, this.#source, text, within, accept));
  }

  replacement(match: RegexMatch, sent: string, text: Text): string {
    const expanded = this.#options.use_regex ? expandReplacement(sent, match.groups, this.#options.literal) : sent;
    return this.#options.literal ? expanded : inEndingsOf(text, match, expanded);
  }
}
