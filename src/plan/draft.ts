// One file while a batch is planned. Lines are addressed in the original; matches run on the text so far.
import { MAX_FILE_MEGABYTES, MEGABYTE } from "../limits.js";
import type { Tolerance } from "../locate/matchers/forgiving.js";
import { refuse } from "../problem.js";
import type { Document, Edited } from "../text/document.js";
import { countWhile } from "../text/sorted.js";
import {
  composeSplices,
  growth,
  invertSplices,
  NO_BYTES,
  type Span,
  type Splice,
  trimSplices,
} from "../text/splice.js";
import { LF, type LineRange, Text } from "../text/text.js";
import { findThrough, placeIn, type Region, regionOf } from "./region.js";

/** Something about an edit that its caller could not know. */
export type Note =
  | { readonly kind: "tolerance"; readonly tolerances: readonly Tolerance[] }
  /** The whole name of what a shorter one was taken for. */
  | { readonly kind: "full_name"; readonly name: string }
  /** Decorators and overloads that went with a replaced declaration. */
  | { readonly kind: "dropped"; readonly names: readonly string[] }
  | { readonly kind: "replaced"; readonly count: number }
  /** The `count` lines from `line` on are the same as those just above them. */
  | { readonly kind: "repeats"; readonly line: number; readonly count: number }
  | { readonly kind: "unescaped" | "cut_off_chip" };

export interface Revision extends Edited {
  /** Splices of the text, each trimmed to what it changes. */
  readonly splices: readonly Splice[];
}

/** A region of a draft, and its span in the original. */
export type Nearby = Region & Pick<Draft, "notes"> & { readonly reach: Span };

const overlaps = (a: Span, b: Span) => a.from < b.to && b.from < a.to;

export class Draft implements Region {
  readonly original: Document;
  readonly notes: Note[] = [];
  /** The byte order mark to write. */
  mark: Buffer;
  /** The whole file was replaced. */
  overwritten = false;
  /** Present if that is to be set or cleared. */
  executable: boolean | undefined;
  /** The original text, with a final line ending lent to it once an operation reaches an unterminated last line. */
  #base: Text;
  #edits: Splice[] = [];
  #text: Text | undefined;
  #growth = 0;
  #claims: (Span & { index: number })[] = [];
  #finishers: (() => void)[] = [];
  #watcher: ((changed?: Span) => void) | undefined;
  #revision: Revision | undefined;

  constructor(original: Document) {
    this.original = original;
    this.mark = original.format.mark;
    this.#base = original.text;
  }

  get isEdited(): boolean {
    return this.#edits.length > 0;
  }

  /** The text as the operations so far have left it. */
  get text(): Text {
    this.#text ??= this.#base.apply(this.#edits);
    return this.#text;
  }

  /** Reserves original lines, or a gap, for one operation, and returns their span. */
  claim(range: LineRange, index: number): Span {
    if (this.original.text.lineStart(range.end + 1) === this.original.text.length) this.#lendEnding();
    const span = this.#base.span(range);
    const place = placeIn(this.#claims, span);
    const other = this.#claims[place];
    if (other && overlaps(other, span)) refuse({ code: "overlap", other: other.index });
    if (this.overwritten) refuse({ code: "overlap", other: undefined });
    this.#claims.splice(place, 0, { ...span, index });
    return span;
  }

  /** Replaces a span of the original, which no earlier operation may have touched. */
  replace(span: Span, insert: Buffer): void {
    const place = placeIn(this.#edits, span);
    const [previous, next] = [this.#edits[place - 1], this.#edits[place]];
    const joined =
      previous?.to === span.from &&
      this.#base.startsLine(span.from) &&
      !(previous.insert.length > 0 ? previous.insert.at(-1) === LF : this.#base.startsLine(previous.from));
    if (joined || (next && overlaps(next, span))) refuse({ code: "overlap", other: undefined });
    const splice = { from: span.from, to: span.to, insert };
    this.#grow([splice]);
    this.#edits.splice(place, 0, splice);
    this.#text = undefined;
    this.#watcher?.(span);
  }

  /** The text so far around a span of the original. It is good until the draft next changes. */
  around(span: Span, margin: number): Nearby {
    const region = regionOf(this.#base, this.#edits, span, margin);
    const apply = (splices: readonly Splice[]) => {
      this.#grow(splices);
      region.apply(splices);
      this.#text = undefined;
      this.#watcher?.(region.reach);
    };
    return { ...region, apply, notes: this.notes };
  }

  /** Tells of each span of the original that is or will be edited, and lastly, with none, of an edit of the whole text. */
  watch(watcher: (changed?: Span) => void): void {
    this.#watcher = watcher;
    for (const edit of this.#edits) watcher(edit);
  }

  /** Where a span of the original is in the text so far, if no edit crosses its ends. */
  find(span: Span): Span | undefined {
    return findThrough(this.#edits, span);
  }

  /** The same for many spans, which may also lie in what an edit has merely retyped. */
  findUnchanged(spans: readonly Span[]): (Span | undefined)[] {
    const edits = trimSplices(this.#base.bytes, this.#edits);
    return spans.map((span) => {
      const next = edits[placeIn(edits, span)];
      return next && next.from < span.to ? undefined : findThrough(edits, span);
    });
  }

  /**
   * Makes a finder of the offsets in the text so far around whatever has been written at a span of the original, and
   * between the insertions at its ends. It is good until the draft next changes.
   */
  edges(): (span: Span) => number[] {
    const edits = this.#edits;
    const shifts = [0];
    for (const edit of edits) shifts.push((shifts.at(-1) as number) + growth(edit));
    const around = (offset: number) => {
      const first = countWhile(edits, ({ from }) => from < offset);
      const last = countWhile(edits, ({ from, to }) => from < offset || to === offset);
      return (edits[first - 1]?.to ?? 0) > offset ? [] : shifts.slice(first, last + 1).map((shift) => offset + shift);
    };
    return ({ from, to }) => (from === to ? around(from) : [...around(from), ...around(to)]);
  }

  /** Whether an edit has written into a span of the text so far. */
  wrote({ from, to }: Span): boolean {
    const { bytes } = this.#base;
    return invertSplices(bytes, trimSplices(bytes, this.#edits)).some((edit) => edit.from < to && from < edit.to);
  }

  /** Defers a touch that depends on every other operation. */
  finishWith(touch: () => void): void {
    this.#finishers.push(touch);
  }

  /** Applies splices of the text so far. */
  apply(splices: readonly Splice[]): void {
    this.#grow(splices);
    this.#text = this.text.apply(splices);
    this.#edits = composeSplices(this.#edits, splices);
    this.#watcher?.();
    this.#watcher = undefined;
  }

  /** The file as the batch leaves it. No operation may follow. */
  finish(): Revision {
    this.#revision ??= this.#revise();
    return this.#revision;
  }

  #revise(): Revision {
    for (const touch of this.#finishers) touch();
    const { text: before } = this.original;
    let { text } = this;
    let edits = this.#edits;
    if (this.#base !== before) {
      const lent = this.#base.bytes.subarray(before.length);
      const end = text.length > 0 && text.startsLine(text.length) ? text.endOfLine(text.length - 1) : text.length;
      edits = composeSplices([{ from: before.length, to: before.length, insert: lent }], edits);
      if (end < text.length) edits = composeSplices(edits, [{ from: end, to: text.length, insert: NO_BYTES }]);
      text = new Text(text.bytes.subarray(0, end));
    }
    const unchanged = text.length === before.length && text.bytes.equals(before.bytes);
    const splices = unchanged ? [] : trimSplices(before.bytes, edits);
    return { splices, ...this.original.edit(splices, text, this.mark) };
  }

  #lendEnding(): void {
    const base = this.#base;
    if (base.startsLine(base.length) || (this.#edits.at(-1)?.to === base.length && this.text.bytes.at(-1) === LF))
      return;
    this.#base = base.apply([{ from: base.length, to: base.length, insert: Buffer.from(base.endingAt(base.length)) }]);
    this.#text = undefined;
  }

  #grow(splices: readonly Splice[]): void {
    const total = splices.reduce((sum, splice) => sum + growth(splice), this.#growth);
    checkSize(this.#base.length + total);
    this.#growth = total;
  }
}

export function checkSize(size: number): void {
  if (size > MAX_FILE_MEGABYTES * MEGABYTE) refuse({ code: "too_large", size, megabytes: MAX_FILE_MEGABYTES });
}
