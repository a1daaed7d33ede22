// Finds exact text in a file's bytes, taking LF and CRLF alike.
import { isAscii, isUtf8 } from "node:buffer";
import { findByteOrderMark } from "../../text/encodings.js";
import type { Span } from "../../text/splice.js";
import { CR, LF, type Text } from "../../text/text.js";
import type { Matcher, PatternOptions, Scope } from "./matcher.js";
import { inEndingsOf } from "./merge.js";
import { isWholeWord } from "./words.js";

const LINE_FEED = Buffer.of(LF);

/** Grows a match of `lines[anchor]` at `at` over the other lines, taking LF and CRLF alike. */
function extend(lines: readonly Buffer[], anchor: number, bytes: Buffer, at: number): Span | undefined {
  const holds = (line: Buffer, from: number) => from >= 0 && line.equals(bytes.subarray(from, from + line.length));
  let from = at;
  let to = at + (lines[anchor] as Buffer).length;
  for (let index = anchor + 1; index < lines.length; index++) {
    const line = lines[index] as Buffer;
    if (bytes[to] === CR) to++;
    if (bytes[to++] !== LF || !holds(line, to)) return undefined;
    to += line.length;
  }
  for (let index = anchor - 1; index >= 0; index--) {
    const line = lines[index] as Buffer;
    if (bytes[--from] !== LF) return undefined;
    from -= line.length + (bytes[from - 1] === CR ? 1 : 0);
    if (!holds(line, from)) return undefined;
  }
  return { from, to };
}

export class LiteralMatcher implements Matcher {
  readonly words: readonly string[];
  readonly #options: PatternOptions;
  /** The pattern's lines, without their endings. */
  readonly #lines: Buffer[];
  readonly #longest: Buffer;
  /** Its end, from a byte that is rare in text: a search stops at every byte that equals its first. */
  readonly #tail: Buffer;
  readonly #whole: Buffer;

  constructor(pattern: string, options: PatternOptions) {
    const lines = options.literal ? [pattern] : pattern.split(/\r?\n/);
    this.words = lines.filter(Boolean);
    this.#options = options;
    this.#lines = lines.map((line) => Buffer.from(line));
    this.#longest = this.#lines.reduce((longest, line) => (line.length > longest.length ? line : longest));
    this.#tail = this.#longest.subarray(Math.max(0, this.#longest.toString("latin1").search(/[A-Z_jkqxz].../)));
    this.#whole = lines.length === 1 ? this.#longest : Buffer.from(lines.join("\n"));
  }

  rulesOut(raw: Buffer): boolean {
    if (raw.includes(this.#tail) && raw.includes(this.#longest)) return false;
    return isAscii(this.#longest) ? !((raw[0] === 0 || (raw[0] ?? 0) > 0xfd) && findByteOrderMark(raw)) : isUtf8(raw);
  }

  each(text: Text, visit: (match: Span) => void, { within, name, overlapping }: Scope = {}): void {
    const [lines, longest, offset] = [this.#lines, this.#longest, within?.from ?? 0];
    const bytes = text.bytes.subarray(offset, within?.to);
    const plain = lines.length === 1 || !text.hasCarriageReturn;
    const needle = plain ? this.#whole : longest.length > 0 ? longest : LINE_FEED;
    const anchor = lines.indexOf(longest);
    let floor = 0;
    for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, Math.max(at + 1, floor))) {
      const start = needle === LINE_FEED && bytes[at - 1] === CR ? at - 1 : at;
      const found = plain ? { from: at, to: at + needle.length } : extend(lines, anchor, bytes, start);
      if (!found || found.from < floor) continue;
      const match = { from: offset + found.from, to: offset + found.to };
      if (this.#options.word && !isWholeWord(text, match, name)) continue;
      visit(match);
      if (!overlapping) floor = found.to;
    }
  }

  replacement(match: Span, sent: string, text: Text): string {
    return this.#options.literal ? sent : inEndingsOf(text, match, sent);
  }
}
