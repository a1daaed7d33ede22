// Moves new text sideways to fit where it lands, leaving the inside of its strings alone.
import { refuse } from "../../problem.js";
import { fixedInNewText, shiftingOf, stringStart } from "../../syntax/shifting.js";
import { excerpt } from "../../text/excerpt.js";
import type { Span } from "../../text/splice.js";
import { splitLines, type Text } from "../../text/text.js";

const FOLLOWING_BYTES = 4096;

/** A sender who retypes a string that is there has shifted its lines with the rest, so those are not fixed after all. */
export function exceptRetyped(
  fixed: readonly boolean[],
  lines: readonly string[],
  replaced: { lines: readonly string[]; fixed: readonly boolean[] },
  shift: (line: string) => string | undefined,
): boolean[] {
  const old = replaced.lines.map((line) => line.trimEnd());
  const inStrings = new Set(old.filter((line, row) => line !== "" && replaced.fixed[row]));
  const shifted = (line = "") => shift(line)?.trimEnd() ?? "";
  const result = [...fixed];
  for (let first = fixed.indexOf(true), end = 0; first >= 0; first = fixed.indexOf(true, end)) {
    for (end = first; fixed[end]; ) end++;
    const moved = lines.slice(first, end).filter((line) => inStrings.has(shifted(line)));
    const kept = lines.slice(first, end).filter((line) => inStrings.has(line.trimEnd()));
    if (
      moved.length > kept.length &&
      (moved.some((line) => /\w/.test(line)) || old.includes(shifted(lines[first - 1])))
    )
      result.fill(false, first, end);
  }
  return result;
}

/** Which lines of a match's new text must not be shifted. Refuses where a line may be in a string, but need not be. */
export function fixedInMatch(
  name: string,
  text: Text,
  match: Span,
  sent: string,
  shift: (line: string) => string | undefined,
): boolean[] {
  const lines = splitLines(sent);
  if (lines.length < 2) return [];
  const from = text.startOfLine(stringStart(name, text, text.startOfLine(match.from)) ?? match.from);
  const [lead, rest] = [text.slice(from, match.from), text.slice(match.to, match.to + FOLLOWING_BYTES)];
  const inStrings = fixedInNewText(name, text, sent, lead, rest);
  if (!inStrings.includes(true)) return inStrings;
  const found = text.slice(match.from, match.to);
  const replaced = { lines: splitLines(found), fixed: fixedInNewText(name, text, found, lead, rest) };
  const fixed = exceptRetyped(inStrings, lines, replaced, shift);
  if (!shiftingOf(name, text).knowsStrings && lines.some((line, row) => fixed[row] && shift(line) !== line))
    refuseShift(text, match);
  return fixed;
}

export const refuseShift = (text: Text, match: Span): never =>
  refuse({ code: "unsafe_shift", lines: excerpt(text, text.linesOf(match)) });
