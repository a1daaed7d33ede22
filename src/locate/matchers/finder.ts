import { isAscii, isUtf8 } from "node:buffer";
import { MAX_MATCHES } from "../../limits.js";
import { refuse } from "../../problem.js";
import { findByteOrderMark } from "../../text/encodings.js";
import type { Span } from "../../text/splice.js";
import type { Text } from "../../text/text.js";
import { eachLiteral, isWholeWord } from "./literal.js";
import { compileRegex, eachRegex, RegexClock } from "./regex.js";

export interface Pattern {
  readonly text: string;
  readonly use_regex?: boolean;
  readonly word?: boolean;
  readonly ignore_case?: boolean;
  /** Line endings must be exactly the pattern's. */
  readonly literal?: boolean;
}

export interface Match extends Span {
  readonly groups?: RegExpExecArray;
}

export interface Scope {
  readonly within?: Span;
  /** The file's name, which decides whether `$` is part of a word. */
  readonly name?: string;
  /** Also count literal matches that overlap, as `aa` does twice in `aaa`. */
  readonly overlapping?: boolean;
}

/** Languages in which `$name` uses `name`, rather than being a name of its own. */
const DOLLAR_IS_SIGIL =
  /\.(php|sh|bash|zsh|p[lm]|ps1|rb|kts?|dart|scala|scss|groovy|gradle|ya?ml|mk)$|(Make|Docker)file$/;

/** Finds a pattern, for searches and edits alike. */
export class Finder {
  readonly #pattern: Pattern;
  readonly #regex: RegExp | undefined;
  readonly #clock = new RegexClock();
  /** A literal pattern's lines, without their endings. */
  readonly #lines: Buffer[];
  readonly #longestLine: Buffer;
  readonly #isAscii: boolean;

  constructor(pattern: Pattern) {
    if (pattern.text === "") refuse({ code: "empty_old_string" });
    this.#pattern = pattern;
    this.#regex = pattern.use_regex || pattern.ignore_case ? compileRegex(pattern) : undefined;
    this.#lines = (pattern.literal ? [pattern.text] : pattern.text.split(/\r?\n/)).map((line) => Buffer.from(line));
    this.#longestLine = this.#lines.reduce((longest, line) => (line.length > longest.length ? line : longest));
    this.#isAscii = isAscii(this.#longestLine);
  }

  /** Whether a file can be passed over without decoding it. */
  rulesOut(raw: Buffer): boolean {
    if (this.#regex || raw.includes(this.#longestLine)) return false;
    return this.#isAscii ? !((raw[0] === 0 || (raw[0] ?? 0) > 0xfd) && findByteOrderMark(raw)) : isUtf8(raw);
  }

  /** Runs many searches under one timer, which is cheaper than one each. `work` may be cut off at any point. */
  timed<Result>(work: () => Result): Result {
    return this.#pattern.use_regex ? this.#clock.run(work) : work();
  }

  each(text: Text, visit: (match: Match) => void, scope: Scope = {}): void {
    const { within = { from: 0, to: text.length }, name = "", overlapping = false } = scope;
    const dollarIsLetter = this.#pattern.word && !DOLLAR_IS_SIGIL.test(name);
    const accept = (match: Match) => {
      if (this.#pattern.word && !isWholeWord(text, match, Boolean(dollarIsLetter))) return false;
      visit(match);
      return true;
    };
    const regex = this.#regex;
    if (regex) this.timed(() => eachRegex(regex, text, scope.within, accept));
    else eachLiteral(this.#lines, this.#longestLine, text, within, (match) => accept(match) && !overlapping);
  }

  all(text: Text, scope?: Scope): Match[] {
    const matches: Match[] = [];
    this.each(
      text,
      (match) => matches.push(match) > MAX_MATCHES && refuse({ code: "too_many_matches", limit: MAX_MATCHES }),
      scope,
    );
    return matches;
  }
}
