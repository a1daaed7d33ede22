// Finds where an undo belongs in a file that has changed again since.
import type { StoredChange } from "../store/payload.js";
import { carryLines, type Drift, guessDrift } from "../text/drift.js";
import { rawLines } from "../text/hunks.js";
import { applySplices, invertSplices, type Splice } from "../text/splice.js";
import { splitLines, Text } from "../text/text.js";
import { onlyPlaceOf } from "../transaction/writes.js";

/** The splices to make now, or the line at which a later change is in the way. */
export type Carried = { readonly splices: Splice[] } | { readonly conflict: number | undefined };

/** Splices that touch may each hold half a line, such as its text and the line feed before it, so they move as one. */
function joinTouching(splices: readonly Splice[]): Splice[] {
  const runs: { from: number; to: number; inserts: Buffer[] }[] = [];
  for (const { from, to, insert } of splices) {
    const run = runs.at(-1);
    if (run?.to === from) {
      run.to = to;
      run.inserts.push(insert);
    } else runs.push({ from, to, inserts: [insert] });
  }
  return runs.map(({ from, to, inserts }) => ({ from, to, insert: Buffer.concat(inserts) }));
}

/** Tells, for each splice in turn, whether `current` already reads there as the splices would make `old` read. */
function alreadyMade(
  splices: readonly Splice[],
  old: Buffer,
  current: Text,
): (index: number, margin: number) => boolean {
  let compared: { made: Text; spans: Splice[]; drift: readonly Drift[] } | undefined;
  return (index, margin) => {
    if (!compared) {
      const made = new Text(applySplices(old, splices));
      compared = { made, spans: invertSplices(old, splices), drift: guessDrift(made, current) };
    }
    const { made, spans, drift } = compared;
    const { start, end } = made.linesOf(spans[index] as Splice);
    const range = { start: Math.max(1, start - margin), end: Math.min(made.lineCount, end + margin) };
    return carryLines(range, drift) !== undefined;
  };
}

/** Whether someone has put some of these lines back into the gap above `line`. */
function isPartlyBack(insert: Buffer, line: number, drift: readonly Drift[], current: Text): boolean {
  const wordy = (lines: string[]) =>
    lines.map((one) => one.trim()).filter((one) => /[\w\x80-\xff].*[\w\x80-\xff]/.test(one));
  const hunk = drift.find(({ start, removed }) => start <= line && line <= start + removed);
  const theirs = new Set(hunk && wordy(rawLines(current, hunk.newStart, hunk.added)));
  return wordy(splitLines(insert.toString("latin1"))).some((one) => theirs.has(one));
}

/**
 * Moves splices of `old` to where their lines are in `current`, and drops those that someone has made already.
 * Both are raw bytes, split at line feeds.
 */
export function carrySplices(splices: readonly Splice[], old: Buffer, current: Buffer): Carried {
  const [before, after] = [new Text(old), new Text(current)];
  const drift = guessDrift(before, after);
  const joined = joinTouching(splices);
  const isMade = alreadyMade(joined, old, after);
  const carried: Splice[] = [];
  for (const [index, { from, to, insert }] of joined.entries()) {
    const lines = before.linesOf({ from, to });
    // Text that goes back between two lines holds on to either of them.
    const isBetweenLines = from === to && before.startsLine(from) && (insert.at(-1) === 0x0a || from === old.length);
    if (isBetweenLines && insert.length > 0) {
      if (isMade(index, 0)) continue;
      if (isPartlyBack(insert, lines.start, drift, after)) return { conflict: lines.start };
    }
    const holds = isBetweenLines
      ? [lines.start - 1, lines.start]
          .filter((line) => before.hasLine(line))
          .map((line) => ({ start: line, end: line }))
      : [lines];
    const shifts = holds.flatMap((range) => {
      const moved = carryLines(range, drift);
      return moved ? after.lineStart(moved.start) - before.lineStart(range.start) : [];
    });
    const shift = shifts.find((one) => {
      const intact = current.subarray(from + one, to + one).equals(old.subarray(from, to));
      return intact && to + one <= current.length && (!isBetweenLines || after.startsLine(from + one));
    });
    if (shift === undefined && isMade(index, 1)) continue;
    if (shift === undefined || from + shift < (carried.at(-1)?.to ?? 0)) return { conflict: lines.start };
    carried.push({ from: from + shift, to: to + shift, insert });
  }
  return { splices: carried };
}

/** Finds each undo splice of a large file by the bytes around it, which must have stood once and still do. */
function findBySurroundings({ undo, surroundings, distinct }: StoredChange, current: Buffer): Carried {
  const splices: Splice[] = [];
  for (const [index, { from, to, insert }] of undo.entries()) {
    const around = distinct ? surroundings?.[index] : undefined;
    const at = around && onlyPlaceOf(around.bytes, current);
    if (!around || at === undefined) return { conflict: undefined };
    const start = at + around.lead;
    if (start < (splices.at(-1)?.to ?? 0)) return { conflict: undefined };
    splices.push({ from: start, to: start + (to - from), insert });
  }
  return { splices };
}

/** The splices that take a change out of a file that has changed again since. */
export const carryUndo = (change: StoredChange, current: Buffer): Carried =>
  change.snapshot ? carrySplices(change.undo, change.snapshot, current) : findBySurroundings(change, current);
