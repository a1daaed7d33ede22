// Finds what a failed match most likely meant, to show it.
import { distance } from "fastest-levenshtein";
import type { ProblemDetails } from "../../problem.js";
import { excerpt, excerptAt } from "../../text/excerpt.js";
import type { Span } from "../../text/splice.js";
import type { Text } from "../../text/text.js";
import { type Anchor, COMMON, findAnchors, linesHolding } from "./anchors.js";

const SEARCH_MILLISECONDS = 100;
const COMPARED_ROWS = 40;
const COMPARED_CHARS = 300;
const SHOWN_LINES = 10;
const LEAST_LIKENESS = 0.3;

const head = (text: Text, line: number, bytes: number) => {
  const from = text.lineStart(line);
  return text.slice(from, from + bytes).split(/\r?\n/, 1)[0] as string;
};

/** From 0 to 1. A row that is only part of its line counts as present. */
function likeness(row: string, line: string): number {
  if (row === line || (row !== "" && line.includes(row))) return 1;
  return 1 - distance(row, line) / Math.max(row.length, line.length);
}

function* candidates(anchors: readonly Anchor[], text: Text, within: Span): Generator<number> {
  for (const { word, row } of [...anchors, { word: "", row: 0 }]) {
    let left = word === "" ? COMMON * 10 : COMMON;
    for (const line of linesHolding(word, text, within)) {
      if (left-- === 0) break;
      yield Math.max(1, line - row);
    }
  }
}

function firstDifference(rows: readonly string[], text: Text, first: number): ProblemDetails["no_match"]["difference"] {
  for (const [index, row] of rows.entries()) {
    const line = head(text, first + index, 20_000);
    const [opens, closes] = [index === 0, index === rows.length - 1];
    if (line === row || (opens && !closes && line.endsWith(row)) || (closes && !opens && line.startsWith(row)))
      continue;
    const offset = opens ? Math.max(0, line.indexOf(row.slice(0, 6))) : 0;
    let at = 0;
    while (at < row.length && row[at] === line[offset + at]) at++;
    const sample = (string: string, from: number) => string.slice(from, from + 16).toWellFormed();
    return { line: first + index, column: offset + at + 1, found: sample(line, offset + at), sent: sample(row, at) };
  }
  return undefined;
}

/** The lines most like text that was not found, and where they first differ. Only ever shown, never edited. */
export function findClosest(wanted: string, text: Text, within: Span): Omit<ProblemDetails["no_match"], "alreadyAt"> {
  const rows = wanted.replace(/\r?\n$/, "").split(/\r?\n/);
  const anchors = findAnchors(rows, text, within);
  const compared = rows.slice(0, COMPARED_ROWS).map((row) => row.slice(0, COMPARED_CHARS).trim());
  const deadline = performance.now() + SEARCH_MILLISECONDS;
  const tried = new Set<number>();
  let best = { first: 0, score: LEAST_LIKENESS * compared.length };
  for (const first of candidates(anchors, text, within)) {
    if (tried.size > 0 && performance.now() > deadline) break;
    if (tried.has(first)) continue;
    tried.add(first);
    const score = compared.reduce(
      (sum, row, at) => sum + likeness(row, head(text, first + at, COMPARED_CHARS).trim()),
      0,
    );
    if (score > best.score) best = { first, score };
  }
  if (best.first === 0) {
    const rarest = anchors.find(({ count, word }) => count > 0 && word.length > 3);
    return {
      closest: rarest ? [excerptAt(text, text.bytes.indexOf(rarest.word, within.from))] : [],
      difference: undefined,
    };
  }
  const difference = firstDifference(rows, text, best.first);
  const end = best.first + rows.length - 1;
  const start = Math.max(best.first, Math.min((difference?.line ?? 0) - 2, end - SHOWN_LINES + 1));
  return { closest: excerpt(text, { start, end }, SHOWN_LINES), difference };
}
