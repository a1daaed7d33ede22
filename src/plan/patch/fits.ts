// Where the old lines of a file's hunks stand in it: exactly, or with the forgiveness that `old_string` gets.
import { ForgivingMatcher, fold, type Tolerance } from "../../locate/matchers/forgiving.js";
import { allMatches } from "../../locate/matchers/matcher.js";
import { refuseShift } from "../../locate/matchers/shift.js";
import { indentOf, isBlank } from "../../text/indent.js";
import { splitLines, type Text } from "../../text/text.js";
import type { LineEdit } from "../replace-lines.js";
import { inStretches, type Stretch } from "./anchors.js";
import { isAdded, isRemoved, joinLines, newRows, oldRows, type PatchHunk, textOf, withoutReturn } from "./hunk.js";
import { findRuns } from "./occurrences.js";

export interface Fit {
  /** The index of its first line. */
  readonly start: number;
  readonly tolerances: readonly Tolerance[];
  /** For a forgiven fit: the hunk's new side, in the file's indentation and characters. */
  rewritten?(): string[];
}

const looseKey = (line: string) => (/\P{ASCII}/u.test(line) ? fold(line) : line).trim();

export const sideOf = (rows: readonly string[]): string[] => rows.map((row) => withoutReturn(textOf(row)));

/** Context whose leading space is its own, since the mark was left out. */
const unmarkedSide = (rows: readonly string[]) =>
  rows.map((row) => withoutReturn(isRemoved(row) || row === " " ? row.slice(1) : row));

export class Fits {
  /** Without their endings. */
  readonly lines: readonly string[];
  readonly #text: Text;
  readonly #hunks: readonly PatchHunk[];
  readonly #edit: LineEdit;
  readonly #exact: (readonly number[])[];
  #unmarked: (readonly number[])[] | undefined;
  #loose: (readonly number[])[] | undefined;

  /** The text must end in a line ending. */
  constructor(text: Text, hunks: readonly PatchHunk[], edit: LineEdit) {
    this.lines = text.string.split(text.hasCarriageReturn ? /\r?\n/ : "\n").slice(0, -1);
    this.#text = text;
    this.#hunks = hunks;
    this.#edit = edit;
    this.#exact = this.#find(sideOf, this.lines);
  }

  /** Up to `most` places of a hunk that start in these stretches. Forgiven ones count only where there is no exact one. */
  within(nth: number, stretches: readonly Stretch[], most: number, lead = 0): Fit[] {
    const take = (starts: readonly number[] = [], fitAt: (start: number) => Fit | undefined) => {
      const fits: Fit[] = [];
      for (const start of inStretches(starts, stretches, lead)) {
        const fit = fitAt(start);
        if (fit && fits.push(fit) === most) break;
      }
      return fits;
    };
    const exact = take(this.#exact[nth], (start) => ({ start, tolerances: [] }));
    if (exact.length > 0 || this.#edit.literal) return exact;
    this.#unmarked ??= this.#find(unmarkedSide, this.lines);
    const unmarked = take(this.#unmarked[nth], (start) => this.#unmarkedAt(nth, start));
    if (unmarked.length > 0) return unmarked;
    this.#loose ??= this.#find((rows) => sideOf(rows).map(looseKey), this.lines.map(looseKey));
    return take(this.#loose[nth], (start) => this.#forgiven(nth, start));
  }

  at(nth: number, start: number): Fit | undefined {
    return this.within(nth, [{ from: start, to: start }], 1)[0];
  }

  #find(side: (rows: readonly string[]) => string[], lines: readonly string[]) {
    return findRuns(
      this.#hunks.map(({ rows }) => side(oldRows(rows))),
      lines,
    );
  }

  /** The same rows may be a hunk that sits one column too far left. Then its new lines are out of step with the file's. */
  #unmarkedAt(nth: number, start: number): Fit {
    const { rows } = this.#hunks[nth] as PatchHunk;
    const depths = (lines: readonly string[]) =>
      lines.filter((line) => !isBlank(line)).map((line) => indentOf(line).length);
    const [added = 0] = depths(sideOf(rows.filter(isAdded)));
    const margin = depths(this.lines.slice(start, start + oldRows(rows).length)).reduce(
      (a, b) => Math.min(a, b),
      Infinity,
    );
    return ((added + margin) % 2 === 1 && this.#forgiven(nth, start)) || { start, tolerances: ["indentation"] };
  }

  #forgiven(nth: number, start: number): Fit | undefined {
    const { rows } = this.#hunks[nth] as PatchHunk;
    const [old, fresh] = [sideOf(oldRows(rows)), joinLines(sideOf(newRows(rows)))];
    const within = this.#text.span({ start: start + 1, end: start + old.length });
    const matcher = new ForgivingMatcher(joinLines(old), fresh, this.#edit.name);
    const match = allMatches(matcher, this.#text, { within }).find(
      ({ from, to }) => from === within.from && to === within.to,
    );
    if (!match) return undefined;
    const rewritten = () => {
      const lines = splitLines(matcher.replacement(match, fresh, this.#text));
      // A new line that stays where it was sent is inside a string. Its indentation may have been dropped with the rest, or not.
      const stays = newRows(rows).flatMap((row, at) => {
        const sent = indentOf(textOf(row));
        const wouldMove = !isBlank(textOf(row)) && match.reindent(sent) !== sent;
        return wouldMove ? [isAdded(row) && indentOf(lines[at] ?? "") === sent] : [];
      });
      return stays.includes(true) && stays.includes(false) ? refuseShift(this.#text, match) : lines;
    };
    return { start, tolerances: match.tolerances, rewritten };
  }
}
