import { Script } from "node:vm";
import { REGEX_SECONDS } from "../../limits.js";
import { causeOf, errorCode, refuse } from "../../problem.js";
import type { Span } from "../../text/splice.js";
import type { Text } from "../../text/text.js";
import { LETTER } from "./literal.js";

interface RegexSource {
  readonly text: string;
  readonly use_regex?: boolean;
  readonly word?: boolean;
  readonly ignore_case?: boolean;
}

const escapeRegex = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\r\n/g, "\n");

/** Unicode mode keeps characters whole, but rejects habits such as `\-`, so those patterns run without it. */
export function compileRegex({ text, use_regex, word, ignore_case }: RegexSource): RegExp {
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
export function eachRegex(
  regex: RegExp,
  text: Text,
  lines: Span | undefined,
  visit: (match: Span & { groups: RegExpExecArray }) => unknown,
): void {
  const demanded = regex.source.replace(/\[(?:\\.|[^\]\\])*\]|\\r[?*]/g, "");
  const { from, to } = lines ?? { from: 0, to: text.length };
  // So that `$` means the end of the addressed lines, their last ending is left out unless the pattern asks for one.
  const stop = lines && to > from && text.startsLine(to) && !/\n|\\[nr]/.test(demanded) ? text.endOfLine(to - 1) : to;
  const size = stop - from;
  const original = size === text.length ? text.string : text.slice(from, stop);
  const subject = text.hasCarriageReturn && !demanded.includes("\\r") ? original.replaceAll("\r\n", "\n") : original;
  // No line starts after the last line ending.
  const noLineAt = stop === to && subject.endsWith("\n") && (lines || regex.multiline) ? subject.length : -1;
  let hidden = 0;
  let nextReturn = subject.length < original.length ? original.indexOf("\r\n") : -1;
  let [index, offset] = [0, from];
  const offsetOf = (position: number) => {
    for (; nextReturn >= 0 && nextReturn - hidden < position; hidden++)
      nextReturn = original.indexOf("\r\n", nextReturn + 2);
    const target = position + hidden;
    offset += original.length === size ? target - index : Buffer.byteLength(original.slice(index, target));
    index = target;
    return offset;
  };
  for (const groups of subject.matchAll(regex)) {
    const end = groups.index + groups[0].length;
    if (groups.index === noLineAt || splitsPair(subject, groups.index) || splitsPair(subject, end)) continue;
    visit({ from: offsetOf(groups.index), to: offsetOf(end), groups });
  }
}

/** Fills in `$1`, `$<name>`, `$&` and the rest as `String.prototype.replace` does. */
export function expandReplacement(template: string, match: RegExpExecArray): string {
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

const WORK = Symbol.for("deftedit.timedWork");

/** The time that one regular expression may take in all. Only a script's timeout can interrupt a running match. */
export class RegexClock {
  #remaining = REGEX_SECONDS * 1000;
  #running = false;
  #script: Script | undefined;

  run<Result>(work: () => Result): Result {
    if (this.#running) return work();
    this.#script ??= new Script(`globalThis[Symbol.for("${WORK.description}")]()`);
    const started = performance.now();
    this.#running = true;
    Reflect.set(globalThis, WORK, work);
    try {
      return this.#script.runInThisContext({ timeout: Math.max(1, Math.ceil(this.#remaining)), displayErrors: false });
    } catch (error) {
      if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      return refuse({ code: "regex_timeout", seconds: REGEX_SECONDS });
    } finally {
      Reflect.deleteProperty(globalThis, WORK);
      this.#running = false;
      this.#remaining -= performance.now() - started;
    }
  }
}
