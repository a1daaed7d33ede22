import { readSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { MEGABYTE } from "../limits.js";
import { forEachFile, type Matcher } from "../locate/matchers/matcher.js";
import { refuse, type Signal } from "../problem.js";
import { Document } from "../text/document.js";
import { findByteOrderMark } from "../text/encodings.js";
import { readAll, withFile } from "./disk.js";

export interface Control {
  readonly signal?: Signal;
  /** Told of work that may take long. `done` never falls within one stage. */
  onProgress?(stage: "search" | "plan" | "write", done: number, total: number): void;
}

export interface Scanned {
  /** How many matches each file has, for those that have any. */
  readonly counts: Map<string, number>;
  readonly skipped: string[];
}

const BATCH_FILES = 1024;
const BATCH_BYTES = 4 * MEGABYTE;
const SMALL_FILE = MEGABYTE;

/** Counts matches in text files. Files are read into one reused buffer, a batch at a time. */
export async function scan(
  paths: readonly string[],
  matcher: Matcher,
  { signal, onProgress }: Control,
): Promise<Scanned> {
  const arena = Buffer.allocUnsafeSlow(BATCH_BYTES + SMALL_FILE);
  const scanned: Scanned = { counts: new Map(), skipped: [] };
  let used = 0;
  const read = (descriptor: number) => {
    const size = readSync(descriptor, arena, used, SMALL_FILE, 0);
    const start = arena.subarray(used, used + size);
    const isBinary = size === SMALL_FILE && start.includes(0) && !findByteOrderMark(start);
    return size < SMALL_FILE || isBinary ? start : readAll(descriptor);
  };
  for (let next = 0; next < paths.length; ) {
    const batch: { path: string; document: Document }[] = [];
    const stop = Math.min(paths.length, next + BATCH_FILES);
    for (used = 0; next < stop && used < BATCH_BYTES; next++) {
      const path = paths[next] as string;
      try {
        const raw = withFile(path, read);
        if (matcher.rulesOut?.(raw)) continue;
        used += raw.length;
        const document = Document.decode(raw);
        if (!document.format.binary) batch.push({ path, document });
      } catch {
        scanned.skipped.push(path);
      }
    }
    forEachFile(matcher, batch, ({ path, document }) => {
      let count = 0;
      matcher.each(document.text, () => count++, { name: path });
      if (count > 0) scanned.counts.set(path, count);
    });
    onProgress?.("search", next, paths.length);
    if (next < paths.length) await nextTurn();
    if (signal?.aborted) refuse({ code: "cancelled" });
  }
  return scanned;
}
