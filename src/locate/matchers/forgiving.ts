// Finds text that differs from the pattern only in trailing whitespace, a uniform indentation or look-alike characters.
import { shiftingOf } from "../../syntax/shifting.js";
import { indentOf, indentTo, indentUnit, indentUnitNear, isBlank, widthOf } from "../../text/indent.js";
import type { Span } from "../../text/splice.js";
import { splitLines, type Text } from "../../text/text.js";
import { findAnchors, linesHolding } from "./anchors.js";
import type { Matcher, Scope } from "./matcher.js";
import { type Indentation, mergeInto, splitMargins, unitsOf } from "./merge.js";
import { fixedInMatch, refuseShift } from "./shift.js";
import { isWholeWord } from "./words.js";

export type Tolerance = "trailing whitespace" | "indentation" | "unicode";

export interface ForgivenMatch extends Span, Indentation {
  readonly tolerances: readonly Tolerance[];
}

/** How many lines may be compared in vain. Those of the matches are free, as there are no more of them than the file has. */
const SPARE_LINES = 100_000;
const LONGEST_LINE = 20_000;
/** A longer line counts as several. */
const USUAL_LINE = 200;

export const fold = (text: string) =>
  text
    .normalize()
    .replace(/[‘’‚‛]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u00a0\u2000-\u200a\u202f]/g, " ");

type Row = ReturnType<typeof splitMargins>;

/** The one shift that takes every sent indentation to the file's, trying the likely widths of a tab. */
function indentShift(
  pairs: readonly [sent: string, found: string][],
  replacement: string,
  fileUnit: () => string | undefined,
) {
  const known = new Map(pairs);
  if (pairs.every(([sent, found]) => sent === found)) return (indent: string) => indent;
  const unit = fileUnit();
  const tabs = pairs.some(([, found]) => found !== "")
    ? pairs.some(([, found]) => found.includes("\t"))
    : unit === "\t";
  const spaces = tabs ? indentUnit(replacement.split("\n")) : unit;
  const widths = spaces && spaces !== "\t" ? [spaces.length, 4, 2, 8, 3] : [4, 2, 8, 3];
  const fits = widths.flatMap((tabWidth) => {
    const shifts = new Set(pairs.map(([sent, found]) => widthOf(found, tabWidth) - widthOf(sent, tabWidth)));
    return shifts.size === 1 ? [{ tabWidth, shift: [...shifts][0] as number }] : [];
  });
  const fit = (widths.length === 4 && fits.find(({ shift }) => shift === 0)) || fits[0];
  if (!fit) return undefined;
  return (indent: string) => {
    const width = widthOf(indent, fit.tabWidth) + fit.shift;
    return known.get(indent) ?? (width < 0 ? undefined : indentTo(width, fit.tabWidth, tabs));
  };
}

/** Where a row's text can stand in a line, as unit indexes. Only the first and last rows may take part of one. */
function placements(row: Row, line: Row, openStart: boolean, openEnd: boolean): number[] {
  const [wanted, core] = [fold(row.core), fold(line.core)];
  if (wanted === core) return [0];
  if (wanted === "") return openStart ? [unitsOf(core).length] : openEnd ? [0] : [];
  const places: number[] = [];
  for (let at = core.indexOf(wanted); at >= 0 && places.length < 2; at = core.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    const startFits = at === 0 || (openStart && core.endsWith(row.indent, at));
    const endFits = end === core.length || (openEnd && core.startsWith(row.trail, end));
    if (startFits && endFits && !/^\p{M}/u.test(core.slice(end, end + 2)))
      places.push(unitsOf(core.slice(0, at)).length);
  }
  return places;
}

function matchesAt(
  rows: readonly Row[],
  replacement: string,
  text: Text,
  first: number,
  spare: { lines: number },
): ForgivenMatch[] {
  const last = rows.length - 1;
  const lines: Row[] = [];
  const places: number[][] = [];
  for (const [index, row] of rows.entries()) {
    const { from, to } = text.span({ start: first + index, end: first + index });
    spare.lines -= Math.ceil(Math.min(to - from + 1, LONGEST_LINE) / USUAL_LINE);
    if (to - from > LONGEST_LINE || (from === text.length && !text.startsLine(from))) return [];
    if (from === text.length && index < last) return [];
    const line = splitMargins(text.line(first + index));
    const fitting = placements(row, line, index === 0, index === last);
    if (fitting.length === 0) return [];
    lines.push(line);
    places.push(fitting);
  }
  return (places[0] ?? []).flatMap((place) => {
    const tolerances = new Set<Tolerance>();
    const pairs: [string, string][] = [];
    let [from, to] = [0, 0];
    for (const [index, row] of rows.entries()) {
      const line = lines[index] as Row;
      const units = unitsOf(line.core);
      const at = index === 0 ? place : 0;
      const lead = units.slice(0, at).join("");
      const core = units.slice(at, at + unitsOf(row.core).length).join("");
      const endsLine = lead.length + core.length === line.core.length;
      const start = text.lineStart(first + index);
      if (core !== row.core) tolerances.add("unicode");
      if (at === 0 && row.core !== "") pairs.push([row.indent, line.indent]);
      if (endsLine && row.trail !== line.trail && (index < last || row.trail !== ""))
        tolerances.add("trailing whitespace");
      if (index === 0) from = at === 0 ? start : start + Buffer.byteLength(line.indent + lead) - row.indent.length;
      const trail = row.trail === "" ? "" : endsLine ? line.trail : row.trail;
      to =
        row.core === "" && (row.trail === "" || !endsLine)
          ? start
          : start + Buffer.byteLength(line.indent + lead + core + trail);
      // A last row of bare indentation stands for the next line's.
      if (index === last && row.core === "" && row.trail !== "" && !endsLine) return [];
    }
    const shiftFor = (some: typeof pairs) => indentShift(some, replacement, () => indentUnitNear(text, from));
    let indented = place === 0;
    let reindent = shiftFor(pairs);
    if (!reindent && indented && rows[0]?.indent === "" && rows[0].core !== "") {
      // The caller began at the first word, and gave only the later lines their indentation.
      from += (pairs.shift() as [string, string])[1].length;
      indented = false;
      reindent = shiftFor(pairs);
    }
    if (pairs.some(([sent, found]) => sent !== found)) tolerances.add("indentation");
    return reindent ? [{ from, to, tolerances: [...tolerances], indented, reindent }] : [];
  });
}

export class ForgivingMatcher implements Matcher<ForgivenMatch> {
  readonly #wanted: string;
  readonly #sent: string;
  readonly #name: string;

  /** The new text, `sent`, tells how wide the caller takes a tab to be. */
  constructor(wanted: string, sent: string, name: string) {
    this.#name = name;
    this.#wanted = wanted;
    this.#sent = sent;
  }

  /** Finds nothing if there are too many candidates to look at, since none may be left out. */
  each(text: Text, visit: (match: ForgivenMatch) => void, scope: Scope = {}): void {
    const { within = { from: 0, to: text.length }, overlapping } = scope;
    if (isBlank(this.#wanted)) return;
    const lines = this.#wanted.split(/\r?\n/);
    const rows = lines.map(splitMargins);
    const { word = "", row = 0 } = findAnchors(lines, text, within)[0] ?? {};
    const spare = { lines: SPARE_LINES };
    let reached = 0;
    const matches: ForgivenMatch[] = [];
    for (const line of linesHolding(word, text, within)) {
      const left = spare.lines;
      if (left < 0) return;
      const found = line > row ? matchesAt(rows, this.#sent, text, line - row, spare) : [];
      if (found[0] && found[0].from >= reached) [spare.lines, reached] = [left, found[0].to];
      matches.push(...found);
    }
    let floor = within.from;
    for (const match of matches) {
      if (match.from < floor || match.to > within.to || !isWholeWord(text, match)) continue;
      visit(match);
      if (!overlapping) floor = match.to;
    }
  }

  replacement(match: ForgivenMatch, sent: string, text: Text): string {
    const found = text.slice(match.from, match.to);
    const merged = (indentation: Indentation) =>
      mergeInto(found, this.#wanted, sent, text.endingAt(match.from), indentation) ?? refuseShift(text, match);
    if (!match.tolerances.includes("indentation")) return merged(match);
    const [old, fresh] = [this.#wanted, sent].map((lines) =>
      splitLines(lines)
        .filter((line) => !isBlank(line))
        .map(indentOf),
    ) as [string[], string[]];
    const depth = match.reindent(old[0] ?? "") ?? "";
    const alreadyFits =
      match.indented &&
      fresh[0] === depth &&
      old[0] !== depth &&
      !splitLines(sent).some((line) => !isBlank(line) && this.#wanted.split(/\r?\n/).includes(line.trimEnd())) &&
      fresh.every((indent) => indent.startsWith(depth)) &&
      sent.replace(/\s/g, "") !== this.#wanted.replace(/\s/g, "");
    if (alreadyFits) return mergeInto(found, found, sent, text.endingAt(match.from)) as string;
    if (shiftingOf(this.#name).flat && !fresh.every((indent) => old.includes(indent))) refuseShift(text, match);
    const shift = (line: string) => (isBlank(line) ? line : match.reindent(indentOf(line))?.concat(line.trimStart()));
    return merged({ ...match, fixed: fixedInMatch(this.#name, text, match, sent, shift) });
  }
}
