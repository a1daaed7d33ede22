// Keeps what was learned from a file or a folder for as long as its metadata proves that it has not changed.
import { type Stats, statfsSync, statSync } from "node:fs";

/** No program can set `ctimeMs`, and every write, rename and change of mode does. */
export type Stamp = Pick<Stats, "ino" | "size" | "mtimeMs" | "ctimeMs">;

export const isSameStamp = (a: Stamp, b: Stamp): boolean =>
  a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;

const TICK_MILLISECONDS = 50;
const LONG_TICK_MILLISECONDS = 2500;
/** A write stamps the file before it copies, which is taken to go at least this fast. */
const BYTES_A_MILLISECOND = 10_000;
/** Linux's numbers for NFS, SMB (three), FUSE, 9P, Ceph, AFS and VirtualBox, whose metadata may lag behind. */
const REMOTE = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x1021997, 0xc36400, 0x5346414f, 0x786f4256];

const remoteDevices = new Map<number, boolean>();

function isRemote(path: string, { dev }: Stats): boolean {
  if (!remoteDevices.has(dev))
    remoteDevices.set(dev, path.startsWith("\\\\") || REMOTE.includes(statfsSync(path).type));
  return remoteDevices.get(dev) as boolean;
}

/**
 * Whether any change after `now` is sure to alter the stamp. One within the same tick of the clock would not. File
 * systems with round timestamps, such as FAT, have long ticks and may not stamp a folder at all.
 */
export function isSettled(path: string, stats: Stats, now: number): boolean {
  const isRound = stats.ctimeMs % 10 === 0;
  const wait = (isRound ? LONG_TICK_MILLISECONDS : TICK_MILLISECONDS) + stats.size / BYTES_A_MILLISECOND;
  return now - stats.ctimeMs > wait && !(isRound && stats.isDirectory()) && !isRemote(path, stats);
}

/** Follows links. Undefined if there is nothing to be seen there. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export interface Stamped<Value> extends Stamp {
  readonly value: Value;
}

/** About what an entry and its key take on the heap. */
const ENTRY_BYTES = 300;

/**
 * Once full, it drops what the last two rounds did not use, and otherwise takes no more. Dropping the oldest would
 * keep nothing of use, since a round goes through every entry in order.
 */
export class StampedCache<Value> {
  readonly #entries = new Map<string, Stamped<Value> & { round: number }>();
  readonly #weigh: (value: Value) => number;
  #room: number;
  #round = 0;
  #isFull = false;

  constructor(maxBytes: number, weigh: (value: Value) => number) {
    this.#room = maxBytes;
    this.#weigh = weigh;
  }

  get isFull(): boolean {
    return this.#isFull;
  }

  nextRound(): void {
    this.#round++;
    if (!this.#isFull) return;
    for (const [path, { round }] of this.#entries) if (round < this.#round - 2) this.delete(path);
  }

  /** What was kept, which the caller must check against the disk. */
  peek(path: string): Stamped<Value> | undefined {
    const entry = this.#entries.get(path);
    if (entry) entry.round = this.#round;
    return entry;
  }

  /** `stats` must be settled, and from before the value was read. */
  set(path: string, { ino, size, mtimeMs, ctimeMs }: Stamp, value: Value): void {
    this.delete(path);
    const bytes = ENTRY_BYTES + this.#weigh(value);
    this.#isFull = bytes > this.#room;
    if (this.#isFull) return;
    this.#room -= bytes;
    this.#entries.set(path, { ino, size, mtimeMs, ctimeMs, value, round: this.#round });
  }

  delete(path: string): void {
    const entry = this.#entries.get(path);
    if (!entry) return;
    this.#entries.delete(path);
    this.#room += ENTRY_BYTES + this.#weigh(entry.value);
    this.#isFull = false;
  }

  /** What `read` makes of the entry as it is now. Undefined if there is none. */
  get(path: string, read: (stats: Stats) => Value): Value | undefined {
    const [now, stats, kept] = [Date.now(), statsOf(path), this.peek(path)];
    if (kept && stats && isSameStamp(kept, stats)) return kept.value;
    this.delete(path);
    if (!stats) return undefined;
    const value = read(stats);
    if (isSettled(path, stats, now)) this.set(path, stats, value);
    return value;
  }
}
