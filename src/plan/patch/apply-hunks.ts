// Applies one file's hunks to its draft, or refuses with the problem of each that fails.
import { type Problem, problemsOf, Refusal, refuse } from "../../problem.js";
import { countWhile } from "../../text/sorted.js";
import { composeSplices, NO_BYTES, type Splice } from "../../text/splice.js";
import type { Text } from "../../text/text.js";
import type { Draft } from "../draft.js";
import { guardText, inPlaceOf } from "../guards.js";
import type { LineEdit } from "../replace-lines.js";
import { isBlobOf } from "./blob.js";
import type { Fit } from "./fits.js";
import { isAdded, isChange, isRemoved, joinLines, oldRows, type PatchHunk, textOf, withoutReturn } from "./hunk.js";
import { Placing } from "./placing.js";

/** How long hunks are still looked at once one has failed. */
const FAILING_MILLISECONDS = 3000;
const MARK = "\ufeff";

interface MarkedHunk extends PatchHunk {
  /** Present if it adds or removes the byte order mark. */
  readonly mark?: boolean;
}

/** Git shows a byte order mark as part of the first line, but a file's text has none. */
function withoutMarks(hunk: PatchHunk): MarkedHunk {
  const firsts = [isAdded, isRemoved].map((isOtherSide) => hunk.rows.findIndex((row) => !isOtherSide(row)));
  const [before, after] = firsts.map((index) => !hunk.above && hunk.rows[index]?.[1] === MARK);
  if (!before && !after) return hunk;
  const rows = hunk.rows.map((row, index) => (firsts.includes(index) && row[1] === MARK ? row[0] + row.slice(2) : row));
  return { ...hunk, rows, mark: before === after ? undefined : after };
}

/** Hunks that are placed on one state of the text, and then applied together. */
class Round {
  readonly #draft: Draft;
  readonly #edit: LineEdit;
  readonly #hunks: MarkedHunk[];
  /** Whether the patch speaks for the line endings too, wherever its old lines have the file's. */
  readonly #hasEndings: boolean;
  /** The draft's text, with a final line ending if it lacks one. */
  readonly #text: Text;
  readonly #lent: Splice[];
  readonly #placing: Placing;
  readonly #splices: Splice[] = [];
  #finalNewline: boolean;

  constructor(draft: Draft, hunks: readonly PatchHunk[], edit: LineEdit) {
    const { text } = draft;
    const blob = hunks[0]?.blobs?.[0];
    this.#draft = draft;
    this.#edit = edit;
    this.#hunks = hunks.map(withoutMarks);
    this.#hasEndings =
      hunks.some(({ rows }) => rows.some((row) => row.endsWith("\r"))) ||
      (text.hasCarriageReturn && blob !== undefined && isBlobOf(blob, bytesOf(draft)));
    const isBareMark = text.length === 0 && draft.mark.length > 0 && hunks[0]?.rows[0] === `-${MARK}`;
    this.#finalNewline = text.startsLine(text.length) && !isBareMark;
    const insert = Buffer.from(this.#hasEndings ? "\n" : text.endingAt(text.length));
    this.#lent = this.#finalNewline ? [] : [{ from: text.length, to: text.length, insert }];
    this.#text = text.apply(this.#lent);
    this.#placing = new Placing(this.#text, this.#hunks, edit);
  }

  get isEmpty(): boolean {
    return this.#splices.length === 0;
  }

  add(nth: number): void {
    const hunk = this.#hunks[nth] as MarkedHunk;
    const fit = this.#placing.place(nth);
    const reachesEnd = fit.start + oldRows(hunk.rows).length === this.#placing.lineCount;
    if (hunk.short === "in change" && !reachesEnd) refuse({ code: "patch_cut_off" });
    const splices = this.#splicesOf(hunk, fit);
    for (const splice of splices) this.#checkFree(splice, hunk);
    for (const splice of splices) this.#splices.splice(this.#placeOf(splice), 0, splice);
    if (fit.tolerances.length > 0) this.#draft.notes.push({ kind: "tolerance", tolerances: fit.tolerances });
    if (reachesEnd) this.#finalNewline = hunk.finalNewline ?? this.#finalNewline;
    if (fit.start === 0 && hunk.mark !== undefined)
      this.#draft.mark = hunk.mark ? this.#draft.original.possibleMark : NO_BYTES;
  }

  apply(): void {
    let splices = this.#splices;
    if (splices.at(-1)?.to === this.#text.length) {
      const result = this.#text.apply(splices);
      const { length } = result;
      splices = composeSplices(this.#lent, splices);
      if (!this.#finalNewline && length > 0) {
        const from =
          this.#hasEndings && this.#splices.at(-1)?.insert.length ? length - 1 : result.endOfLine(length - 1);
        splices = composeSplices(splices, [{ from, to: length, insert: NO_BYTES }]);
      }
    }
    if (splices.length > 0) this.#draft.apply(splices);
  }

  #placeOf({ from }: Splice): number {
    return countWhile(this.#splices, ({ to }) => to <= from);
  }

  #checkFree(splice: Splice, { inTurn }: PatchHunk): void {
    const place = this.#placeOf(splice);
    const [previous, next] = [this.#splices[place - 1], this.#splices[place]];
    const isRepeat = previous?.from === splice.to && previous.insert.equals(splice.insert);
    // Blocks that insert at one place, or beside each other's change, must find each other's lines there.
    const isInsertion = (one: Splice) => one.from === one.to;
    const meets = (other: Splice | undefined) =>
      other && other.from <= splice.to && splice.from <= other.to && (isInsertion(other) || isInsertion(splice));
    const touches = inTurn && (meets(previous) || meets(next));
    if (isRepeat || touches || (next && next.from < splice.to))
      refuse({ code: "hunks_overlap", line: this.#text.lineAt(splice.from) });
  }

  /** One splice for each run of changed rows, so that context keeps its bytes and may be shared with another hunk. */
  #splicesOf({ rows }: PatchHunk, { start, rewritten }: Fit): Splice[] {
    const text = this.#text;
    const old = oldRows(rows);
    const whole = text.span({ start: start + 1, end: start + old.length });
    const asSent = this.#hasEndings && text.slice(whole.from, whole.to) === joinLines(old.map(textOf));
    const fitted = rewritten?.();
    const splices: Splice[] = [];
    let [offset, written] = [whole.from, 0];
    for (let index = 0; index < rows.length; ) {
      const from = offset;
      const added: string[] = [];
      const runStart = index;
      for (; isChange(rows[index] ?? ""); index++) {
        const row = rows[index] as string;
        if (isRemoved(row)) offset = text.nextLine(offset);
        else added.push(fitted?.[written++]?.slice(0, -1) ?? row.slice(1));
      }
      if (index === runStart) {
        [offset, written, index] = [text.nextLine(offset), written + 1, index + 1];
        continue;
      }
      const to = offset;
      const ending = text.endingAt(to > from || (from === whole.from && old.length > 0) ? from : Math.max(0, from - 1));
      const insert = added.map((line) => (asSent ? `${line}\n` : withoutReturn(line) + ending)).join("");
      guardText(insert, inPlaceOf({ from, to }, text, this.#edit.name), this.#edit.force);
      splices.push({ from, to, insert: Buffer.from(insert) });
    }
    return splices;
  }
}

const bytesOf = ({ mark, text }: Draft) => Buffer.concat([mark, text.bytes]);

export function applyHunks(draft: Draft, hunks: readonly PatchHunk[], edit: LineEdit): void {
  // A git diff of these very bytes names its result, which tells a hunk that was cut off from one that is miscounted.
  const { short, blobs } = hunks.at(-1) ?? {};
  const result = short && blobs && isBlobOf(blobs[0], bytesOf(draft)) ? blobs[1] : undefined;
  const problems: Problem[] = [];
  let giveUpAt = Infinity;
  let [round, first] = [new Round(draft, hunks, edit), 0];
  for (let nth = 0; nth < hunks.length && performance.now() < giveUpAt; nth++) {
    try {
      round.add(nth - first);
    } catch (error) {
      if (hunks[nth]?.inTurn && !round.isEmpty) {
        round.apply();
        [round, first] = [new Round(draft, hunks.slice(nth), edit), nth--];
        continue;
      }
      problems.push(...problemsOf(error, { hunk: nth }));
      giveUpAt = Math.min(giveUpAt, performance.now() + FAILING_MILLISECONDS);
    }
  }
  if (problems.length > 0) throw new Refusal(problems);
  round.apply();
  if (result && !isBlobOf(result, bytesOf(draft))) refuse({ code: "patch_cut_off", hunk: hunks.length - 1 });
}
