// Tells from the files themselves how far an interrupted transaction got.
import { entryStats, readEntry } from "../files/disk.js";
import { Refusal } from "../problem.js";
import type { StoredChange } from "../store/payload.js";
import { hashOf } from "../text/hash.js";
import { applySplices } from "../text/splice.js";

/** What has become of one path of an interrupted transaction. */
export interface Finding {
  readonly change: StoredChange;
  /** `other` is somebody's later work. */
  readonly state: "old" | "new" | "torn" | "other";
  /** False if the transaction is known not to have touched the path. */
  readonly reached: boolean;
}

const SECTOR = 512;

export function currentBytes(path: string): Buffer | undefined | "unreadable" {
  const stats = entryStats(path);
  try {
    return stats && readEntry(path, stats);
  } catch (error) {
    if (error instanceof Refusal) return "unreadable";
    throw error;
  }
}

/** Whether an interrupted write in place explains these bytes: each run of `grain` is the old or the new one. */
function isTorn(bytes: Buffer, old: Buffer, fresh: Buffer, grain: number): boolean {
  const [shorter, longer] = [Math.min(old.length, fresh.length), Math.max(old.length, fresh.length)];
  const { length } = bytes;
  if (length < shorter || length > longer || (length % grain !== 0 && length > shorter && length < longer))
    return false;
  for (let from = 0, to = 0; from < length; from = to) {
    to = Math.min(from - (from % grain) + grain, from < shorter ? shorter : length);
    const matches = (side: Buffer) => to <= side.length && bytes.compare(side, from, to, from, to) === 0;
    if (!matches(old) && !matches(fresh)) return false;
  }
  return true;
}

/** `refusedAfter` is the number of writes that a refused call had set about. */
export function examine(changes: readonly StoredChange[], refusedAfter: number | undefined): Finding[] {
  // A crash cuts a write between sectors. Only a write that reported an error can have stopped anywhere.
  const [attempted, grain] = refusedAfter === undefined ? [changes.length, SECTOR] : [refusedAfter, 1];
  return changes.map((change, index) => {
    const { path, before, after, inPlace, temp } = change;
    // A temp file that is still there was never renamed into place.
    const reached = index < attempted && !entryStats(temp);
    const finding = (state: Finding["state"]) => ({ change, state, reached });
    const bytes = currentBytes(path);
    if (bytes === "unreadable") return finding("other");
    const hash = bytes && hashOf(bytes);
    if (reached && hash === after?.hash) return finding("new");
    if (hash === before?.hash) return finding("old");
    const torn =
      reached &&
      bytes &&
      inPlace &&
      isTorn(bytes, inPlace.original, applySplices(inPlace.original, inPlace.redo), grain);
    return finding(torn ? "torn" : "other");
  });
}
