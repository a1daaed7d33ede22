// A few lines of a draft's text so far. Working on these alone keeps an operation's cost apart from the file's size.
import { refuse } from "../problem.js";
import { countWhile } from "../text/sorted.js";
import { composeSplices, mapOffset, type Span, type Splice } from "../text/splice.js";
import { LF, Text } from "../text/text.js";

/** Text that can be edited: a whole draft, or a region of one. */
export interface Editable {
  readonly text: Text;
  /** Applies splices of `text`. */
  apply(splices: readonly Splice[]): void;
}

export interface Region extends Editable {
  /** Where a span of the original is in `text`, if no edit crosses its ends. */
  find(span: Span): Span | undefined;
}

/** Where a span belongs in a sorted list: after what ends at or before its start. */
export const placeIn = (spans: readonly Span[], { from }: Span): number => countWhile(spans, ({ to }) => to <= from);

export function findThrough(edits: readonly Splice[], { from, to }: Span): Span | undefined {
  const start = mapOffset(from, edits, "after");
  const end = from === to ? start : mapOffset(to, edits, "before");
  return start === undefined || end === undefined ? undefined : { from: start, to: end };
}

export const follow = (region: Region, span: Span): Span =>
  region.find(span) ?? refuse({ code: "overlap", other: undefined });

const shifted = ({ from, to, insert }: Splice, by: number): Splice => ({ from: from + by, to: to + by, insert });

const MANY_EDITS = 100;

/** Deletions add nothing to a margin, so a long run of them would be walked by every region beside it. */
function joinDeletions(edits: readonly Splice[]): Splice[] {
  const joined: Splice[] = [];
  for (const edit of edits) {
    const last = joined.at(-1);
    const continues = last?.to === edit.from && last.insert.length + edit.insert.length === 0;
    joined.push(continues ? { ...edit, from: (joined.pop() as Splice).from } : edit);
  }
  return joined;
}

/**
 * The whole lines that `edits` have made of a span of `base`, with at least `margin` bytes on each side.
 * `reach` is their span in `base`. The region's one `apply` changes `edits`.
 */
export function regionOf(base: Text, edits: Splice[], span: Span, margin: number): Region & { reach: Span } {
  let { from, to } = span;
  let first = placeIn(edits, span);
  let last = first;
  for (let edit = edits[last]; edit && edit.from < to; edit = edits[++last])
    [from, to] = [Math.min(from, edit.from), Math.max(to, edit.to)];
  for (let wanted = margin; ; first--) {
    const [edit, reach] = [edits[first - 1], base.startOfLine(Math.max(0, from - Math.max(wanted, 0)))];
    wanted -= from - (edit?.to ?? 0);
    from = Math.max(reach, edit?.to ?? 0);
    if (!edit || reach > edit.to || (wanted <= 0 && edit.insert.at(-1) === LF)) break;
    wanted -= edit.insert.length;
    from = edit.from;
  }
  for (let wanted = margin; ; ) {
    const [edit, reach] = [edits[last], base.nextLine(to + Math.max(wanted, 0))];
    if (!edit || (reach <= edit.from && reach < base.length)) {
      to = reach;
      break;
    }
    wanted -= edit.from - to + edit.insert.length;
    [to, last] = [edit.to, last + 1];
    if (wanted <= 0 && edit.insert.at(-1) === LF) break;
  }
  const own = edits.slice(first, last).map((edit) => shifted(edit, -from));
  return {
    reach: { from, to },
    text: new Text(base.bytes.subarray(from, to)).apply(own),
    find: (wanted) => findThrough(own, { from: wanted.from - from, to: wanted.to - from }),
    apply(splices) {
      const all = composeSplices(own, splices).map((edit) => shifted(edit, from));
      const composed = all.length > MANY_EDITS ? joinDeletions(all) : all;
      // A region of one very long line can hold more edits than a call can have arguments.
      if (composed.length < 1000) edits.splice(first, last - first, ...composed);
      else for (const edit of composed.concat(edits.splice(first).slice(last - first))) edits.push(edit);
    },
  };
}
