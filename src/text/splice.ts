// Splices, the one form of an edit, and their algebra: apply, invert, compose, trim.

/** Byte offsets; `to` is exclusive. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Replaces a span. A list of splices is sorted, never overlaps, and refers to the bytes before any of them. */
export interface Splice extends Span {
  readonly insert: Buffer;
}

export const NO_BYTES: Buffer = Buffer.alloc(0);

export const growth = ({ from, to, insert }: Splice): number => insert.length - (to - from);

export function applySplices(bytes: Buffer, splices: readonly Splice[]): Buffer {
  if (splices.length === 0) return bytes;
  const result = Buffer.allocUnsafe(splices.reduce((length, splice) => length + growth(splice), bytes.length));
  let read = 0;
  let written = 0;
  for (const { from, to, insert } of splices) {
    written += bytes.copy(result, written, read, from);
    written += insert.copy(result, written);
    read = to;
  }
  bytes.copy(result, written, read);
  return result;
}

/** The splices that turn the result of `splices` back into `bytes`. */
export function invertSplices(bytes: Buffer, splices: readonly Splice[]): Splice[] {
  let shift = 0;
  return splices.map((splice) => {
    const from = splice.from + shift;
    shift += growth(splice);
    return { from, to: from + splice.insert.length, insert: bytes.subarray(splice.from, splice.to) };
  });
}

/**
 * Where an offset is once the splices are applied, or undefined if it lay inside one.
 * `side` says where it goes when text is inserted exactly there.
 */
export function mapOffset(offset: number, splices: readonly Splice[], side: "before" | "after"): number | undefined {
  let shift = 0;
  for (const splice of splices) {
    if (splice.from > offset) break;
    if (splice.from === offset && (splice.to > offset || side === "before")) break;
    if (splice.to > offset) return undefined;
    shift += growth(splice);
  }
  return offset + shift;
}

/** One list with the effect of `first` and then `second`. Splices that merely touch stay apart. */
export function composeSplices(first: readonly Splice[], second: readonly Splice[]): Splice[] {
  const composed: Splice[] = [];
  let shift = 0;
  let i = 0;
  let j = 0;
  for (let opener = second[j]; opener; opener = second[j]) {
    for (let old = first[i]; old && old.from + shift + old.insert.length <= opener.from; old = first[++i]) {
      composed.push(old);
      shift += growth(old);
    }
    // A cluster is a run of splices from both lists that overlap in the text between the two steps.
    const start = Math.min(opener.from, (first[i]?.from ?? Infinity) + shift);
    const from = start - shift;
    const pieces: Buffer[] = [];
    let end = opener.to;
    let copied = start;
    let current: { at: number; insert: Buffer } | undefined;
    const copyTo = (offset: number) => {
      if (current && offset > copied) pieces.push(current.insert.subarray(copied - current.at, offset - current.at));
    };
    const absorb = (limit: number) => {
      for (let old = first[i]; old && old.from + shift < limit; old = first[++i]) {
        current = { at: old.from + shift, insert: old.insert };
        end = Math.max(end, current.at + old.insert.length);
        shift += growth(old);
      }
    };
    absorb(opener.from);
    for (let next: Splice | undefined = opener; next && (next === opener || next.from < end); next = second[++j]) {
      copyTo(next.from);
      pieces.push(next.insert);
      copied = next.to;
      end = Math.max(end, next.to);
      absorb(next.to);
    }
    copyTo(end);
    composed.push({
      from,
      to: end - shift,
      insert: pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces),
    });
  }
  return composed.concat(first.slice(i));
}

const BLOCK = 4096;

export function sharedHead(a: Buffer, b: Buffer): number {
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head + BLOCK <= most && a.compare(b, head, head + BLOCK, head, head + BLOCK) === 0) head += BLOCK;
  while (head < most && a[head] === b[head]) head++;
  return head;
}

export function sharedTail(a: Buffer, b: Buffer, most = Math.min(a.length, b.length)): number {
  let tail = 0;
  for (; tail + BLOCK <= most; tail += BLOCK) {
    const [endA, endB] = [a.length - tail, b.length - tail];
    if (a.compare(b, endB - BLOCK, endB, endA - BLOCK, endA) !== 0) break;
  }
  while (tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return tail;
}

/** How many bytes two buffers share at their start, and then how many of the rest at their end. */
export function commonEnds(a: Buffer, b: Buffer): { head: number; tail: number } {
  const head = sharedHead(a, b);
  return { head, tail: sharedTail(a, b, Math.min(a.length, b.length) - head) };
}

export const continuesCharacter = (byte: number | undefined): boolean => byte !== undefined && (byte & 0xc0) === 0x80;

/** Shrinks each splice to the UTF-8 characters that it really changes, and drops those that change none. */
export function trimSplices(bytes: Buffer, splices: readonly Splice[]): Splice[] {
  const trimmed: Splice[] = [];
  for (const { from, to, insert } of splices) {
    let { head, tail } = commonEnds(bytes.subarray(from, to), insert);
    if (head === insert.length && head === to - from) continue;
    while (head > 0 && continuesCharacter(insert[head])) head--;
    while (tail > 0 && continuesCharacter(insert[insert.length - tail])) tail--;
    trimmed.push({ from: from + head, to: to - tail, insert: insert.subarray(head, insert.length - tail) });
  }
  return trimmed;
}
