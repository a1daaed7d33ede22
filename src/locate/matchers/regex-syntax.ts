// JavaScript's regular expressions, as an editor needs them: ^ and $ are a line's ends, \A and \z the text's, and what
// other dialects would read differently is refused.
import { causeOf, refuse } from "../../problem.js";
import type { PatternOptions } from "./matcher.js";
import { LETTER } from "./words.js";

/** No line starts or ends after the last line ending. */
const ANCHORS: Record<string, string> = {
  "^": "(?:(?<=\\n)(?=[^])|(?<![^]))",
  $: "(?=\\r?\\n|(?<!\\n)(?![^]))",
  "\\A": "(?<![^])",
  "\\z": "(?![^])",
};
const ESCAPE = /\\(?:c[a-z]|x[\da-f]{2}|u[\da-f]{4}|[upP]\{[^}]*\}|k<[^>]*>|[\s\S])/gi;
const TOKEN = new RegExp(`\\[\\^?(?:\\[:\\w+:\\]|\\\\[^]|[^\\]\\\\])*\\]|${ESCAPE.source}|[$^]`, "gi");

/** Unicode mode rejects habits such as `\-`, so those are spelt by their codes. */
function translateEscape(sequence: string, inClass: boolean): string {
  if (/^\\[a-z]$/i.test(sequence) && !(inClass ? /[bdDsSwWfnrtv]/ : /[bBdDsSwWfnrtv]/).test(sequence))
    refuse({ code: "regex_escape", sequence });
  return /^\\[ -/:-@[-`{-~]$/.test(sequence) ? `\\x${sequence.charCodeAt(1).toString(16)}` : sequence;
}

function translate(token: string): string {
  if (!token.startsWith("[")) return ANCHORS[token] ?? translateEscape(token, false);
  const posix = /\[:\w+:\]/.exec(token.slice(1))?.[0];
  if (posix) refuse({ code: "regex_escape", sequence: posix });
  return token.replace(ESCAPE, (sequence) => translateEscape(sequence, true));
}

const escapeRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\r\n/g, "\n");

/** Unicode mode keeps characters whole, but rejects a lone brace or bracket, so such patterns run without it. */
export function compileRegex(text: string, { use_regex, word, ignore_case }: PatternOptions): RegExp {
  const [prefix = "", named = ""] = (use_regex && /^\(\?([ims]+)\)/.exec(text)) || [];
  const sent = use_regex ? text.slice(prefix.length) : escapeRegex(text);
  const source = sent.replace(TOKEN, translate);
  const flags = [...new Set(`g${named}${ignore_case ? "i" : ""}`)].join("");
  const build = (letter: string, mode: string) => {
    const regex = new RegExp(source, flags + mode);
    // Without the lookahead, `go|gone` would stop at `go` and never find the word `gone`.
    return word ? new RegExp(`(?:${source})(?!(?<=${letter})${letter})`, flags + mode) : regex;
  };
  try {
    return build(LETTER, "u");
  } catch (error) {
    try {
      if (/\\[upP]\{/.test(source)) throw error;
      return build("\\w", "");
    } catch (failure) {
      return refuse({ code: "bad_regex", cause: causeOf(failure).replace(source, () => sent) });
    }
  }
}

/** Fills in `$1`, `$<name>`, `$&` and the rest as `String.prototype.replace` does. */
export function expandReplacement(template: string, match: RegExpExecArray, literal?: boolean): string {
  const isGroup = (number: number) => number > 0 && number < match.length;
  const foreign = match.length > 1 && !literal && /(?<!\\)\\(?:([1-9])|g<\w+>)|(?<!\$)\$\{([1-9])\}/.exec(template);
  if (foreign && isGroup(Number(foreign[1] ?? foreign[2] ?? 1)))
    refuse({ code: "regex_reference", sequence: foreign[0] });
  return template.replace(/\$(?:(\d)(\d)?|<([^>]*)>|[$&`'])/g, (whole, first?: string, second = "", name?: string) => {
    if (name !== undefined) {
      if (match.groups && !(name in match.groups)) refuse({ code: "regex_reference", sequence: whole });
      return match.groups ? (match.groups[name] ?? "") : whole;
    }
    if (first !== undefined) {
      if (isGroup(Number(first + second))) return match[Number(first + second)] ?? "";
      if (isGroup(Number(first))) return (match[Number(first)] ?? "") + second;
      return match.length > 1 ? refuse({ code: "regex_reference", sequence: whole }) : whole;
    }
    if (whole === "$`") return match.input.slice(0, match.index);
    if (whole === "$'") return match.input.slice(match.index + match[0].length);
    return whole === "$&" ? match[0] : "$";
  });
}
