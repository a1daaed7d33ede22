// Chooses the one place of each hunk. Its text decides. Where that fits several, the end of the file, an anchor or its
// line number may settle it, as long as they agree.
import { groupsOf } from "../../collections.js";
import { findClosest } from "../../locate/matchers/closest.js";
import { refuse } from "../../problem.js";
import { excerptAt } from "../../text/excerpt.js";
import { countWhile } from "../../text/sorted.js";
import type { Text } from "../../text/text.js";
import type { LineEdit } from "../replace-lines.js";
import { ANYWHERE, Anchors, inStretches } from "./anchors.js";
import { type Fit, Fits, sideOf } from "./fits.js";
import { isAdded, isChange, joinLines, newRows, oldRows, type PatchHunk } from "./hunk.js";
import { findRuns } from "./occurrences.js";

const SHOWN_PLACES = 8;

export class Placing {
  readonly #text: Text;
  readonly #hunks: readonly PatchHunk[];
  readonly #fits: Fits;
  readonly #anchors: Anchors;
  /** The numbered hunks that fit only one place, in the order of their numbers, and how far off those are. */
  #landmarks: { above: number; drift: number }[] | undefined;
  #repeated: Map<number, Fit> | undefined;

  constructor(text: Text, hunks: readonly PatchHunk[], edit: LineEdit) {
    this.#text = text;
    this.#hunks = hunks;
    this.#fits = new Fits(text, hunks, edit);
    this.#anchors = new Anchors(
      this.#fits.lines,
      hunks.flatMap(({ anchors = [] }) => anchors),
    );
  }

  get lineCount(): number {
    return this.#fits.lines.length;
  }

  place(nth: number): Fit {
    const fits = this.#fits;
    const hunk = this.#hunks[nth] as PatchHunk;
    const { rows, above, reaches } = hunk;
    const size = oldRows(rows).length;
    if (size === 0) return { start: this.#gapFor(hunk), tolerances: [] };
    const atEnd = reaches && fits.at(nth, this.lineCount - size);
    if (atEnd && (reaches === "end" || atEnd.start === 0)) return atEnd;
    const places = fits.within(nth, ANYWHERE, SHOWN_PLACES);
    const [first] = places;
    if (!first) return this.#refuseMissing(hunk);
    if (reaches === "whole") refuse({ code: "patch_keeps_lines", count: this.lineCount - size });
    if (!rows.some(isChange)) return first;

    const numbered = above === undefined ? undefined : fits.at(nth, above);
    return places.length === 1 && numbered?.start === first.start ? first : this.#settle(nth, places, numbered);
  }

  /** Weighs a hunk's anchors and its number against the places that its text fits. */
  #settle(nth: number, places: readonly Fit[], numbered: Fit | undefined): Fit {
    const fits = this.#fits;
    const { rows, above, anchors = [] } = this.#hunks[nth] as PatchHunk;
    const { lines, stretches } = this.#anchors.under(anchors);
    const first = places[0] as Fit;
    // Context may begin above the anchor, as long as the change does not.
    const change = rows.findIndex(isChange);
    const lead = Math.max(0, isAdded(rows[change] as string) ? change - 1 : change);
    const anchored = fits.within(nth, stretches, SHOWN_PLACES, lead);
    if (numbered) {
      const isAnchored = !inStretches([numbered.start], stretches, lead).next().done;
      if (isAnchored && anchored.length === 1) return numbered;
      const isOutranked = numbered.tolerances.length > first.tolerances.length;
      const rivals = [
        ...(isAnchored ? [] : anchored),
        ...(isOutranked ? places : []),
        ...this.#drifted(nth, numbered.start),
      ];
      return rivals.length === 0 ? numbered : this.#refuseSeveral([numbered, ...rivals]);
    }

    const [anchor] = lines;
    let candidates: readonly Fit[] = anchored;
    if (anchored.length === 0 && anchor !== undefined) {
      if (places.length === 1 && first.start < anchor && above === undefined)
        refuse({ code: "above_anchor", lines: [first.start, anchor].map((index) => this.#shown(index)) });
      // Under an anchor that opens no block, such as an import, a hunk is anywhere below.
      if (!this.#anchors.opensBlock(anchor))
        candidates = fits.within(nth, [{ from: anchor, to: Infinity }], SHOWN_PLACES);
    }
    if (candidates.length === 0) candidates = places;
    return candidates.length === 1 ? (candidates[0] as Fit) : (this.#inOrder(nth) ?? this.#refuseSeveral(candidates));
  }

  /** The place of new lines that come with no old ones. */
  #gapFor({ above, reaches, anchors = [] }: PatchHunk): number {
    if (this.lineCount === 0 || reaches === "end") return this.lineCount;
    if (above !== undefined) {
      const isSure = above <= this.lineCount && this.#driftsAround(above).every((drift) => drift === 0);
      return isSure ? above : refuse({ code: "hunk_unplaced", anchor: undefined, lines: [] });
    }
    const { lines } = this.#anchors.under(anchors);
    if (lines.length === 1) return (lines[0] as number) + 1;
    const shown = lines.slice(0, SHOWN_PLACES).map((index) => this.#shown(index));
    return refuse({ code: "hunk_unplaced", anchor: anchors.at(-1), lines: shown });
  }

  /** How far the numbers of the nearest hunks that are sure of their place are off. */
  #driftsAround(above: number): number[] {
    this.#landmarks ??= this.#hunks
      .flatMap(({ above }, nth) => {
        const [only, other] = above === undefined ? [] : this.#fits.within(nth, ANYWHERE, 2);
        return only && !other && above !== undefined ? { above, drift: only.start - above } : [];
      })
      .sort((a, b) => a.above - b.above);
    const next = countWhile(this.#landmarks, (landmark) => landmark.above <= above);
    return this.#landmarks.slice(Math.max(0, next - 1), next + 1).map(({ drift }) => drift);
  }

  /** The other places that a hunk's number means if it is off as much as its neighbours' are. */
  #drifted(nth: number, above: number): Fit[] {
    return this.#driftsAround(above).flatMap((drift) => (drift !== 0 && this.#fits.at(nth, above + drift)) || []);
  }

  /** A change that is sent as many times as it has places is meant for each of them. */
  #inOrder(nth: number): Fit | undefined {
    if (!this.#repeated) {
      const alike = groupsOf(this.#hunks.keys(), (index) => joinLines((this.#hunks[index] as PatchHunk).rows));
      const placed = alike.flatMap((same) => {
        const places = same.length > 1 ? this.#fits.within(same[0], ANYWHERE, same.length + 1) : [];
        return places.length === same.length ? same.map((index, at) => [index, places[at] as Fit] as const) : [];
      });
      this.#repeated = new Map(placed);
    }
    return this.#repeated.get(nth);
  }

  #shown(index: number) {
    return excerptAt(this.#text, this.#text.lineStart(index + 1));
  }

  /** Twins look the same, so each is shown by the line that it stands under. */
  #refuseSeveral(fits: readonly Fit[]): never {
    const places = [...new Set(fits.map(({ start }) => start))]
      .sort((a, b) => a - b)
      .slice(0, SHOWN_PLACES)
      .map((start) => {
        const opener = this.#anchors.above(start);
        return { line: start + 1, under: opener === undefined ? undefined : this.#shown(opener).text.trim() };
      });
    return refuse({ code: "hunk_ambiguous", places });
  }

  #refuseMissing({ rows }: PatchHunk): never {
    const text = this.#text;
    const [done] = rows.some(isAdded) ? findRuns([sideOf(newRows(rows))], this.#fits.lines) : [];
    const closest = findClosest(joinLines(sideOf(oldRows(rows))), text, { from: 0, to: text.length });
    return refuse({ code: "hunk_not_found", ...closest, alreadyAt: done?.[0] === undefined ? undefined : done[0] + 1 });
  }
}
