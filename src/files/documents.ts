import type { Stats } from "node:fs";
import { LRUCache } from "lru-cache";
import { MEGABYTE } from "../limits.js";
import { Document } from "../text/document.js";
import { holds, readEntry } from "./disk.js";
import { isSameStamp, isSettled } from "./stamps.js";

export interface Loaded {
  readonly path: string;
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

/** One file past the bound may stay beside the small ones, or each of its edits would push them all out. */
const weight = ({ document }: Cached) => Math.min(document.raw.length + OVERHEAD_BYTES, MAX_BYTES * 0.75);

/** The latest version seen of each file, under a memory bound, checked against the disk on every use. */
export class Documents {
  readonly #cache = new LRUCache<string, Cached>({ maxSize: MAX_BYTES, sizeCalculation: weight });
  readonly #onOutsideChange: (path: string, before: Document, after: Document) => void;

  constructor(onOutsideChange: (path: string, before: Document, after: Document) => void) {
    this.#onOutsideChange = onOutsideChange;
  }

  /** `stats` may be a little old: that only makes the next call look again. */
  load(path: string, stats: Stats | undefined): Loaded | undefined {
    const now = Date.now();
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) return { path, document: Document.opaque(readEntry(path, stats)), stats };
    const cached = this.#cache.get(path);
    const unchanged =
      cached && ((cached.settled && isSameStamp(cached.settled, stats)) || holds(path, stats, cached.document.raw));
    const document = unchanged ? cached.document : Document.of(path, readEntry(path, stats));
    if (cached && !unchanged) this.#onOutsideChange(path, cached.document, document);
    this.remember(path, document, isSettled(path, stats, now) ? stats : undefined);
    return { path, document, stats };
  }

  remember(path: string, document: Document, settled?: Stats): void {
    this.#cache.set(path, { document, settled });
  }

  forget(path: string): void {
    this.#cache.delete(path);
  }

  clear(): void {
    this.#cache.clear();
  }
}
