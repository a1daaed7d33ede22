// Writes new text over a match, keeping the file's own bytes wherever the old and the new text agree.

import { diffRuns } from "../../text/hunks.js";
import { indentOf } from "../../text/indent.js";
import type { Span } from "../../text/splice.js";
import { type LineEnding, splitLines, type Text, withEnding } from "../../text/text.js";

/** A piece of text as the caller sent it, and as it is or will be in the file. */
interface Token {
  readonly sent: string;
  readonly real: string;
}

export interface Indentation {
  /** Whether the match takes in its first line's indentation. */
  readonly indented: boolean;
  /** The file's indentation for one of the caller's; undefined where it would fall left of the margin. */
  reindent(indent: string): string | undefined;
  /** By line of the new text: it stays as sent. */
  readonly fixed?: readonly boolean[];
}

/** A character with the marks that combine with it. Look-alike texts have the same number of these. */
export const unitsOf = (text: string): string[] => text.match(/[\s\S](?:\p{M}|[\u1160-\u11ff])*/gu) ?? [];

export const splitMargins = (line: string): { indent: string; core: string; trail: string } => {
  let end = line.length;
  while (line[end - 1] === " " || line[end - 1] === "\t") end--;
  const indent = indentOf(line.slice(0, end));
  return { indent, core: line.slice(indent.length, end), trail: line.slice(end) };
};

const joinReal = (tokens: readonly Token[]) => tokens.map(({ real }) => real).join("");
const joinSent = (tokens: readonly Token[]) => tokens.map(({ sent }) => sent).join("");

/** Keeps the old items wherever both lists agree, and lets `resolve` write each run where they don't. */
function merge<Item>(
  old: readonly Item[],
  fresh: readonly Item[],
  key: (item: Item) => string,
  keep: (items: Item[]) => string,
  resolve: (old: Item[], fresh: Item[]) => string,
): string {
  let [result, next] = ["", 0];
  for (const { start, removed, newStart, added } of diffRuns(old.map(key), fresh.map(key))) {
    result +=
      keep(old.slice(next, start)) +
      resolve(old.slice(start, start + removed), fresh.slice(newStart, newStart + added));
    next = start + removed;
  }
  return result + keep(old.slice(next));
}

function parts(line: string): { indent: string; units: string[]; end: string } {
  const body = line.replace(/\r?\n$/, "");
  const { indent, core, trail } = splitMargins(body);
  return { indent, units: unitsOf(core), end: trail + line.slice(body.length) };
}

/** The markers keep indentation and line ends from being paired with spaces inside a line. */
function tokenize(sent: string, real: string): Token[] {
  const [from, to] = [parts(sent), parts(real)];
  return [
    // A blank line has no indentation, so it must not take that of a line sent from column 0, nor lend its own.
    { sent: from.units.length > 0 ? `\0^${from.indent}` : "\0_", real: to.indent },
    ...from.units.map((unit, index) => ({ sent: unit, real: to.units[index] ?? "" })),
    { sent: `\0$${from.end}`, real: to.end },
  ];
}

/**
 * The text to write in place of `found`, which matched `sent`: `replacement`, with the file's own characters,
 * whitespace and line endings wherever it agrees with `sent`. Undefined if it can't be indented to fit.
 */
export function mergeInto(
  found: string,
  sent: string,
  replacement: string,
  ending: LineEnding,
  indentation?: Indentation,
): string | undefined {
  if (!indentation && found === withEnding(found, ending)) return withEnding(replacement, ending);
  const foundLines = splitLines(found);
  const old = splitLines(withEnding(sent, "\n")).map((line, index) => tokenize(line, foundLines[index] ?? ""));
  const fresh: Token[][] = [];
  for (const [index, line] of splitLines(withEnding(replacement, "\n")).entries()) {
    const { indent, units } = parts(line);
    const shifts =
      indentation && units.length > 0 && (index > 0 || indentation.indented) && !indentation.fixed?.[index];
    const real = shifts ? indentation.reindent(indent) : indent;
    if (real === undefined) return undefined;
    fresh.push(tokenize(line, withEnding(real + line.slice(indent.length), ending)));
  }
  const withinLines = (before: Token[][], after: Token[][]) =>
    merge(
      before.flat(),
      after.flat(),
      (token) => token.sent,
      joinReal,
      (_, added) => joinReal(added),
    );
  return merge(old, fresh, joinSent, (lines) => joinReal(lines.flat()), withinLines);
}

/** New text for a span, in the line endings that the span has. */
export function inEndingsOf(text: Text, { from, to }: Span, sent: string): string {
  if (!sent.includes("\n")) return sent;
  if (!text.hasCarriageReturn) return withEnding(sent, "\n");
  const found = text.slice(from, to);
  return mergeInto(found, found, sent, text.endingAt(from)) as string;
}
