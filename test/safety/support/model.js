/** A seeded source of whole numbers below a bound. */
export function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 4) % Math.max(1, bound);
  };
}

const REPEATED = ["}", "}", "end"];
const LEAST_LINES = 6;

export const show = (lines) => lines.map(({ text }) => text).join(" ");
const isUnique = ({ text }) => !REPEATED.includes(text);

/** Where these lines stand in a row, or -1. */
const findRun = (lines, run, isSame = Object.is) =>
  lines.findIndex((_, at) => run.every((line, offset) => lines[at + offset] && isSame(line, lines[at + offset])));

/** A splice with what is needed to reverse it. */
const changeOf = (before, start, count, added) => ({
  before,
  after: before.toSpliced(start, count, ...added),
  start,
  removed: before.slice(start, start + count),
  added,
  previous: before[start - 1],
  next: before[start + count],
});

/** Each way in which a change can rightly be taken out of `lines`. */
function reversalsOf({ before, after, start, removed, added, previous, next }, lines) {
  if (show(lines) === show(after)) return [changeOf(lines, start, added.length, removed)];
  if (show(lines) === show(before)) return [changeOf(lines, 0, 0, [])];
  // No reader of the bytes can tell a line from an equal one that has since taken its place.
  const standsFor = (line, other) =>
    line === other || (other?.text === line.text && !(lines.includes(line) && after.includes(other)));
  const places = [...lines.keys(), lines.length].filter((at) =>
    added.length > 0
      ? added.every((line, offset) => standsFor(line, lines[at + offset]))
      : (previous ? standsFor(previous, lines[at - 1]) : at === 0) ||
        (next ? standsFor(next, lines[at]) : at === lines.length),
  );
  const isExact = (at) =>
    added.length > 0 ? lines[at] === added[0] : lines[at - 1] === previous || lines[at] === next;
  const ways = places
    .toSorted((a, b) => isExact(b) - isExact(a))
    .map((at) => changeOf(lines, at, added.length, removed));
  // Someone has reversed it already if the place reads as it did, or the lines that it removed are back.
  const isBack =
    findRun(lines, [previous, ...removed, next].filter(Boolean), (a, b) => a.text === b.text) >= 0 ||
    (added.length === 0 && findRun(lines, removed, (a, b) => a.text === b.text && !after.includes(b)) >= 0);
  return isBack ? [...ways, changeOf(lines, 0, 0, [])] : ways;
}

/** A file as a list of line objects, so that two lines with one text stay two lines. */
export class Model {
  lines;
  #random;
  #repeats;
  #made = 0;
  /** Lines that have been away, or parted from the line after them. */
  #disturbed = new Set();

  /** `repeats` is how many new lines in four have a text that others share. */
  constructor(random, repeats) {
    this.#random = random;
    this.#repeats = repeats;
    this.lines = Array.from({ length: 2 * LEAST_LINES }, () => this.#newLine(true));
  }

  /** A random splice of some version. What replaces a line never has its text, or it would be the same line. */
  invent(lines, { mayRepeat, keepsSlots }) {
    const random = this.#random;
    const removed = this.lines.length > LEAST_LINES ? random(3) : 0;
    // The end of a file is where its missing newline matters.
    const start = random(4) === 0 ? lines.length - removed : random(lines.length - removed + 1);
    const count = removed === 0 ? 1 + random(2) : random(3);
    const added = Array.from({ length: count }, () => this.#newLine(mayRepeat && removed === 0));
    if (keepsSlots && count === removed) for (const [at, line] of added.entries()) line.slot = lines[start + at].slot;
    return { start, removed, added };
  }

  splice(start, count, added) {
    return this.adopt([changeOf(this.lines, start, count, added)])[0];
  }

  /** Makes these changes, and returns them newest first. */
  adopt(changes) {
    for (const { after, removed, previous } of changes) {
      for (const line of removed.length > 0 ? removed : [previous]) this.#disturbed.add(line);
      this.lines = after;
    }
    return changes.toReversed();
  }

  /** With `bySlot`, a line that the caller itself rewrote, one for one, is still that line. */
  find(run, bySlot) {
    return findRun(this.lines, run, bySlot ? (a, b) => a.slot === b.slot : Object.is);
  }

  /** Like `find`, but one line in its place vouches for equal lines beside it, as a function's head does for its `}`. */
  findAnchored(run, bySlot) {
    const anchored = (_, at) =>
      run.some(({ slot }, offset) => this.lines[at + offset]?.slot === slot) &&
      show(this.lines.slice(at, at + run.length)) === show(run);
    const exact = this.find(run, bySlot);
    return exact >= 0 ? exact : this.lines.findIndex(anchored);
  }

  isSettled(line) {
    return isUnique(line) && !this.#disturbed.has(line);
  }

  /** Each list of changes that rightly takes these back, given newest first. */
  waysToReverse([change, ...older], lines = this.lines) {
    if (!change) return [[]];
    return reversalsOf(change, lines).flatMap((first) =>
      this.waysToReverse(older, first.after).map((rest) => [first, ...rest]),
    );
  }

  /** Whether each change is as it was left, or stands untouched between its two unique neighbours. */
  isPlainlyReversible([change, ...older], lines = this.lines) {
    if (!change) return true;
    const run = [change.previous, ...change.added, change.next];
    const isPlain =
      show(lines) === show(change.after) || (run.every((line) => line && isUnique(line)) && findRun(lines, run) >= 0);
    return isPlain && this.isPlainlyReversible(older, reversalsOf(change, lines)[0].after);
  }

  #newLine(mayRepeat) {
    const slot = ++this.#made;
    const repeats = mayRepeat && this.#random(4) < this.#repeats;
    return { slot, text: repeats ? REPEATED[this.#random(REPEATED.length)] : `u${slot}` };
  }
}
