// Finds a regular expression, or plain text in any case.
import { causeOf, refuse } from "../../problem.js";
import type { Span } from "../../text/splice.js";
import { Text } from "../../text/text.js";
import type { Matcher, PatternOptions, Scope, Words } from "./matcher.js";
import { inEndingsOf } from "./merge.js";
import { wordsOfRegex } from "./regex-words.js";
import { withTimeLimit } from "./time-limit.js";
import { isWholeWord, LETTER } from "./words.js";

interface RegexMatch extends Span {
  readonly groups: RegExpExecArray;
}

const escapeRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\r\n/g, "\n");

/** Unicode mode keeps characters whole, but rejects habits such as `\-`, so those patterns run without it. */
function compileRegex(text: string, { use_regex, word, ignore_case }: PatternOptions): RegExp {
  const [prefix = "", named = ""] = (use_regex && /^\(\?([ims]+)\)/.exec(text)) || [];
  const source = use_regex ? text.slice(prefix.length) : escapeRegex(text);
  const flags = [...new Set(`g${named}${ignore_case ? "i" : ""}`)].join("");
  const build = (letter: string, mode: string) => {
    const regex = new RegExp(source, flags + mode);
    // Without the lookahead, `go|gone` would stop at `go` and never find the word `gone`.
    return word ? new RegExp(`(?:${source})(?!(?<=${letter})${letter})`, flags + mode) : regex;
  };
  try {
    return build(LETTER, "u");
  } catch {
    try {
      return build("\\w", "");
    } catch (error) {
      return refuse({ code: "bad_regex", cause: causeOf(error) });
    }
  }
}

const splitsPair = (string: string, index: number) => index > 0 && (string.codePointAt(index - 1) ?? 0) > 0xffff;

/** Visits each match with its byte offsets. CRLF reads as LF, unless the pattern itself demands a `\r`. */
function eachRegex(regex: RegExp, text: Text, lines: Span | undefined, visit: (match: RegexMatch) => unknown): void {
  const demanded = regex.source.replace(/\[(?:\\.|[^\]\\])*\]|\\r[?*]/g, "");
  const { from, to } = lines ?? { from: 0, to: text.length };
  // So that `$` means the end of the addressed lines, their last ending is left out unless the pattern asks for one.
  const stop = lines && to > from && text.startsLine(to) && !/\n|\\[nr]/.test(demanded) ? text.endOfLine(to - 1) : to;
  const part = stop - from === text.length ? text : new Text(text.bytes.subarray(from, stop));
  const original = part.string;
  const subject = text.hasCarriageReturn && !demanded.includes("\\r") ? original.replaceAll("\r\n", "\n") : original;
  // No line starts after the last line ending.
  const noLineAt = stop === to && subject.endsWith("\n") && (lines || regex.multiline) ? subject.length : -1;
  let hidden = 0;
  let nextReturn = subject.length < original.length ? original.indexOf("\r\n") : -1;
  const offsetOf = (position: number) => {
    for (; nextReturn >= 0 && nextReturn - hidden < position; hidden++)
      nextReturn = original.indexOf("\r\n", nextReturn + 2);
    return from + part.positions.byteAt(position + hidden);
  };
  for (const groups of subject.matchAll(regex)) {
    const end = groups.index + groups[0].length;
    if (groups.index === noLineAt || splitsPair(subject, groups.index) || splitsPair(subject, end)) continue;
    visit({ from: offsetOf(groups.index), to: offsetOf(end), groups });
  }
}

/** Fills in `$1`, `$<name>`, `$&` and the rest as `String.prototype.replace` does. */
function expandReplacement(template: string, match: RegExpExecArray): string {
  return template.replace(/\$(?:(\d)(\d)?|<([^>]*)>|[$&`'])/g, (whole, first?: string, second = "", name?: string) => {
    if (name !== undefined) return match.groups ? (match.groups[name] ?? "") : whole;
    if (first !== undefined) {
      const isGroup = (number: number) => number > 0 && number < match.length;
      if (isGroup(Number(first + second))) return match[Number(first + second)] ?? "";
      return isGroup(Number(first)) ? (match[Number(first)] ?? "") + second : whole;
    }
    if (whole === "$`") return match.input.slice(0, match.index);
    if (whole === "$'") return match.input.slice(match.index + match[0].length);
    return whole === "$&" ? match[0] : "$";
  });
}

export class RegexMatcher implements Matcher<RegexMatch> {
  readonly timed = withTimeLimit;
  readonly words: Words;
  readonly ignoresCase: boolean;
  readonly #options: PatternOptions;
  readonly #regex: RegExp;

  constructor(pattern: string, options: PatternOptions) {
    this.#options = options;
    this.#regex = compileRegex(pattern, options);
    this.words = wordsOfRegex(this.#regex);
    this.ignoresCase = this.#regex.ignoreCase;
  }

  each(text: Text, visit: (match: RegexMatch) => void, { within, name }: Scope = {}): void {
    const accept = (match: RegexMatch) => (!this.#options.word || isWholeWord(text, match, name)) && visit(match);
    this.timed([text], () => eachRegex(this.#regex, text, within, accept));
  }

  replacement(match: RegexMatch, sent: string, text: Text): string {
    const expanded = this.#options.use_regex ? expandReplacement(sent, match.groups) : sent;
    return this.#options.literal ? expanded : inEndingsOf(text, match, expanded);
  }
}
