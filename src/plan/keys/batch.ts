// The key edits that one call makes in one file. What depends on all of them waits until the draft is finished:
// new keys, which may share new parents; commas; and YAML's containers that lost their first or their every member.

import { refuse } from "../../problem.js";
import type { Pieces } from "../../syntax/keys/path.js";
import { isItem, type KeyTree, lineage, type Member } from "../../syntax/keys/tree.js";
import { columnAt } from "../../syntax/lines.js";
import { endOfCodeBefore, isSpace, spanAt } from "../../syntax/spans.js";
import type { TextEdit } from "../../syntax/types.js";
import type { StringSpan } from "../../text/positions.js";
import type { Span } from "../../text/splice.js";
import { LF, withEnding } from "../../text/text.js";
import type { Draft } from "../draft.js";
import { after, bracketsAround, into } from "./brackets.js";
import { mendCommas } from "./commas.js";
import { type Collection, type Declare, entriesIn, type Insertion, type Notation } from "./notation.js";

/** New members of one container. */
interface Addition {
  readonly pieces: Pieces;
  readonly entries: Collection;
  /** The first operation that asked for one. */
  readonly index: number;
  readonly notation: Notation;
  readonly declare: Declare;
}

/** Where the ends of a span of the original are, as indexes of the text so far. */
type Carry = (span: Span) => number[];

const batches = new WeakMap<Draft, KeyBatch>();

export class KeyBatch {
  readonly #draft: Draft;
  readonly #file: string;
  readonly #tree: KeyTree;
  readonly #additions = new Map<Member, Addition>();
  /** Members that were removed or replaced. */
  readonly #gone = new Set<Member>();
  /** Spans of the original where members came or went, each with its container. */
  readonly #seams: { span: Span; container: Member }[] = [];

  private constructor(draft: Draft, file: string, tree: KeyTree) {
    this.#draft = draft;
    this.#file = file;
    this.#tree = tree;
    draft.finishWith(() => this.#finish());
  }

  static of(draft: Draft, file: string, tree: KeyTree): KeyBatch {
    const batch = batches.get(draft) ?? new KeyBatch(draft, file, tree);
    batches.set(draft, batch);
    return batch;
  }

  /** Rewrites a span of the original, and returns its bytes. */
  write({ text, ...span }: TextEdit): Span {
    const original = this.#draft.original.text;
    const bytes = original.positions.byteSpan(span);
    this.#draft.replace(bytes, Buffer.from(withEnding(text, original.endingAt(bytes.from))));
    return bytes;
  }

  /** Takes note that something was written at this span, beside a member or in its place. */
  wroteAt(span: Span, member: Member, inItsPlace: boolean): void {
    const container = bracketsAround(member) ?? member.parent;
    if (container) this.#seams.push({ span, container });
    if (inItsPlace) this.#gone.add(member);
  }

  replaceValue(member: Member, rewrite: TextEdit): void {
    if (this.#gone.has(member)) refuse({ code: "overlap", other: undefined });
    this.write(rewrite);
    this.#gone.add(member);
  }

  /** The members that are to be added to a container so far, for the caller to add to. */
  entriesOf(addition: Addition): Collection {
    const known = this.#additions.get(addition.pieces[0]) ?? addition;
    this.#additions.set(addition.pieces[0], known);
    return known.entries;
  }

  #finish(): void {
    const draft = this.#draft;
    const insertions = [...this.#additions.values()].flatMap((addition) => this.#add(addition));
    const gaps = insertions.map(({ line }) => draft.claim({ start: line + 1, end: line }, -1));
    const { text } = draft;
    const { string: source, positions } = text;
    const edgesOf = draft.edges();
    const indexesAt: Carry = (span) => edgesOf(span).map((offset) => positions.indexAtByte(offset));
    const placed = insertions.map((insertion, at) => {
      const edges = indexesAt(gaps[at] as Span);
      const [start = this.#conflict(undefined), end = start] = [edges[0], edges.at(-1)];
      const skipped = source.slice(start, end).search(insertion.before ?? /(?!)/);
      const from = skipped < 0 ? end : start + skipped;
      return { ...insertion, from, to: from, text: from === 0 ? insertion.text.replace(/^\n/, "") : insertion.text };
    });
    const inBrackets = this.#seams.filter(({ container }) => container.form === "brackets");
    const inLines = new Set(this.#seams.map(({ container }) => container).filter(({ form }) => form === "lines"));
    const comments = inBrackets.length + inLines.size > 0 ? this.#tree.commentsIn(source) : [];
    const edges = inBrackets.flatMap(({ span, container }) => indexesAt(span).map((index) => ({ index, container })));
    const rewrites = [
      ...mendCommas(source, comments, edges),
      ...[...inLines].flatMap((container) => this.#closeUp(container, comments, indexesAt)),
      ...placed.sort((a, b) => b.rank - a.rank),
    ];
    this.#checkAnchors(source);
    if (rewrites.length === 0) return;
    const withEndings = text.bytes.includes(LF) ? text : draft.original.text;
    const splices = rewrites.map(({ text: added, ...span }) => {
      const bytes = positions.byteSpan(span);
      return { ...bytes, insert: Buffer.from(withEnding(added, withEndings.endingAt(Math.max(0, bytes.from - 1)))) };
    });
    draft.apply(splices.sort((a, b) => a.from - b.from || a.to - b.to));
  }

  #conflict(other: number | undefined): never {
    return refuse({ code: "overlap", other, file: this.#file });
  }

  /** Whether no operation has touched the character at this index of the original. */
  #isIntact(index: number): boolean {
    const span = this.#draft.original.text.positions.byteSpan({ from: index, to: index + 1 });
    const now = this.#draft.find(span);
    return now !== undefined && now.to - now.from === span.to - span.from;
  }

  /** Writes what goes between brackets, and returns what needs lines of its own. */
  #add({ pieces, entries, index, notation, declare }: Addition): Insertion[] {
    const container = pieces.at(-1) as Member;
    // A dotted key's table, and one that only headers imply, have no text of their own to lose.
    const isLost = (one: Member) =>
      one.form !== "dotted" && one.form !== "headers" && (this.#gone.has(one) || !this.#isIntact(one.from));
    if (lineage(container).slice(1).some(isLost)) this.#conflict(index);
    const { source } = this.#tree;
    const { value, form, children } = container;
    const last = children.at(-1);
    if (!container.parent && !form && value.from === value.to) {
      const { text } = notation.rewrite(container, entries);
      return [{ line: this.#draft.original.text.lineCount, text: `${text}\n`, rank: 0 }];
    }
    const brackets = form === "brackets" ? container : bracketsAround(container);
    if (
      !form ||
      (brackets && !last && /^.\s*.$/s.test(source.slice(value.from, value.to).replace(/^[&!]\S*\s+/, "")))
    ) {
      this.write(notation.rewrite(container, entries));
    } else if (brackets) {
      const members = entriesIn(entries).map(([name, one]) => notation.entry(name, one, container));
      const span = this.write(last ? after(last, members) : into(container, members));
      this.#seams.push({ span, container: brackets });
    } else return notation.insert?.(pieces, entries, declare) ?? [];
    return [];
  }

  /** A YAML container with nothing left would read as null, and a dash should not stay alone on its line. */
  #closeUp(container: Member, comments: readonly StringSpan[], indexesAt: Carry): TextEdit[] {
    const [first] = container.children;
    if (!container.parent || !first || !this.#gone.has(first)) return [];
    const { source: before, comments: oldComments } = this.#tree;
    const sign = endOfCodeBefore(before, first.from, oldComments);
    const [from] = indexesAt(this.#draft.original.text.positions.byteSpan({ from: sign, to: sign }));
    if (from === undefined) return [];
    const source = this.#draft.text.string;
    let next = from;
    while (isSpace(source[next]) || spanAt(comments, next)) next = spanAt(comments, next)?.to ?? next + 1;
    const depth = next < source.length ? columnAt(source, next) - columnAt(before, container.from) : -1;
    const isIndentless = container.holds === "list" && !isItem(container) && /^-\s/.test(source.slice(next, next + 2));
    const spaces = /^ *(?=\r?\n|$)/.exec(source.slice(from, next))?.[0].length ?? 0;
    if (depth < 0 || (depth === 0 && !isIndentless)) {
      const text = this.#additions.has(container) ? "" : container.holds === "list" ? " []" : " {}";
      return [{ from, to: from + spaces, text }];
    }
    const joins =
      spaces > 0 && before[sign - 1] === "-" && /^\s+$/.test(source.slice(from, next)) && depth === spaces + 1;
    return joins ? [{ from: from + spaces, to: next, text: "" }] : [];
  }

  #checkAnchors(source: string): void {
    if (this.#tree.aliases.length === 0) return;
    const anchors = new Set(source.match(/(?<=&)[^\s,[\]{}]+/g));
    for (const { target, value } of this.#tree.aliases) {
      if (target?.anchor === undefined || anchors.has(target.anchor) || !this.#isIntact(value.from)) continue;
      const line = this.#draft.original.text.positions.lineAt(value.from);
      refuse({ code: "anchor_in_use", anchor: target.anchor, line, file: this.#file });
    }
  }
}
