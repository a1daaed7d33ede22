import type { Span } from "../../text/splice.js";
import { CR, LF, type Text } from "../../text/text.js";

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

/** Visits each match of these lines. `visit` returns true to go on after the match, false to look inside it too. */
export function eachLiteral(
  lines: readonly Buffer[],
  longest: Buffer,
  text: Text,
  within: Span,
  visit: (match: Span) => boolean,
): void {
  const bytes = text.bytes.subarray(within.from, within.to);
  const plain = lines.length === 1 || !text.hasCarriageReturn;
  const whole = lines.length === 1 ? longest : Buffer.concat(lines.flatMap((line) => [LINE_FEED, line]).slice(1));
  const needle = plain ? whole : longest.length > 0 ? longest : LINE_FEED;
  const anchor = lines.indexOf(longest);
  let floor = 0;
  for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, Math.max(at + 1, floor))) {
    const start = needle === LINE_FEED && bytes[at - 1] === CR ? at - 1 : at;
    const match = plain ? { from: at, to: at + needle.length } : extend(lines, anchor, bytes, start);
    if (!match || match.from < floor) continue;
    if (visit({ from: within.from + match.from, to: within.from + match.to })) floor = match.to;
  }
}

export const LETTER = "[\\p{L}\\p{M}\\p{N}_]";

const ENDS_IN_LETTER = /[\p{L}\p{M}\p{N}_]$/u;
const STARTS_WITH_LETTER = /^[\p{L}\p{M}\p{N}_]/u;

/** Whether neither end of the match falls in the middle of a word. */
export function isWholeWord(text: Text, { from, to }: Span, dollarIsLetter: boolean): boolean {
  const splitsWord = (offset: number) => {
    const [left, right] = [text.slice(Math.max(0, offset - 4), offset), text.slice(offset, offset + 4)];
    return (
      (ENDS_IN_LETTER.test(left) || (dollarIsLetter && left.endsWith("$"))) &&
      (STARTS_WITH_LETTER.test(right) || (dollarIsLetter && /^\$(?!\{)/.test(right)))
    );
  };
  return !splitsWord(from) && !splitsWord(to);
}
