import type { Stats } from "node:fs";
import { MEGABYTE } from "../limits.js";
import { Document } from "../text/document.js";
import { holds, readEntry } from "./disk.js";

export interface Loaded {
  readonly document: Document;
  readonly stats: Stats;
}

interface Cached {
  readonly document: Document;
  /** Set once the timestamps are old enough that any later change would alter them. */
  settled: Stats | undefined;
}

const MAX_BYTES = 32 * MEGABYTE;
const OVERHEAD_BYTES = 2048;

const weight = ({ raw }: Document) => raw.length + OVERHEAD_BYTES;

const isSame = (a: Stats, b: Stats) =>
  a.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs;

/** A change within one tick of the file system's clock leaves the timestamps as they were. A tick can be 2 s. */
const isSettled = ({ ctimeMs }: Stats, now: number) => now - ctimeMs > (ctimeMs % 10 === 0 ? 2500 : 50);

/** The latest version seen of each file, under a memory bound, checked against the disk on every use. */
export class Documents {
  readonly #cache = new Map<string, Cached>();
  readonly #onOutsideChange: (path: string, before: Document, after: Document) => void;
  #bytes = 0;

  constructor(onOutsideChange: (path: string, before: Document, after: Document) => void) {
    this.#onOutsideChange = onOutsideChange;
  }

  /** `stats` may be a little old: that only makes the next call look again. */
  load(path: string, stats: Stats | undefined): Loaded | undefined {
    const now = Date.now();
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) return { document: Document.opaque(readEntry(path, stats)), stats };
    const cached = this.#cache.get(path);
    const unchanged =
      cached && ((cached.settled && isSame(cached.settled, stats)) || holds(path, stats, cached.document.raw));
    const document = unchanged ? cached.document : Document.decode(readEntry(path, stats));
    if (cached && !unchanged) this.#onOutsideChange(path, cached.document, document);
    this.remember(path, document, isSettled(stats, now) ? stats : undefined);
    return { document, stats };
  }

  remember(path: string, document: Document, settled?: Stats): void {
    this.forget(path);
    for (const [oldest] of this.#cache) {
      // One file past the bound may stay beside the small ones, or each of its edits would push them all out.
      if (this.#bytes + Math.min(weight(document), MAX_BYTES * 0.75) <= MAX_BYTES) break;
      this.forget(oldest);
    }
    this.#cache.set(path, { document, settled });
    this.#bytes += weight(document);
  }

  forget(path: string): void {
    const cached = this.#cache.get(path);
    if (cached) this.#bytes -= weight(cached.document);
    this.#cache.delete(path);
  }

  clear(): void {
    this.#cache.clear();
    this.#bytes = 0;
  }
}
