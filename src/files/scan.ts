// Counts a matcher's matches in many files. A file is passed over unread if its sketch rules the words out, and its
// stamp on disk, which is looked at every time, is still that of the sketch.
import { fstatSync, readSync, type Stats } from "node:fs";
import { MEGABYTE } from "../limits.js";
import { LiteralMatcher } from "../locate/matchers/literal.js";
import { eachMatch, type Matcher } from "../locate/matchers/matcher.js";
import { withTimeLimit, withTrial } from "../locate/matchers/time-limit.js";
import { errorCode } from "../problem.js";
import { Document } from "../text/document.js";
import { findByteOrderMark } from "../text/encodings.js";
import { AS_CELLS, AS_JSON, isNotebookPath } from "../text/notebook/cells.js";
import { type Control, pacer, TURN_MILLISECONDS } from "./control.js";
import { readAll, withFile } from "./disk.js";
import { isSettled, StampedCache } from "./stamps.js";
import { NO_TEXT, type Sketch, sketchOf, sketchTest } from "./trigrams.js";

export interface Scanned {
  /** How many matches each file has, for those that have any. */
  readonly counts: Map<string, number>;
  readonly unreadable: string[];
}

interface Opened {
  readonly path: string;
  readonly document: Document;
}

const BATCH_FILES = 1024;
const BATCH_BYTES = 4 * MEGABYTE;
const MOST_CHOICES = 8;
const SMALL_FILE = MEGABYTE;
const INDEX_BYTES = 96 * MEGABYTE;
/** A scan sketches no more text than this, and leaves the rest to the next. */
const SKETCHED_BYTES = 256 * MEGABYTE;

/** A small file goes into `buffer`. Of a large binary one, only the start is read. */
function readText(descriptor: number, buffer: Buffer, offset: number): Buffer {
  const size = readSync(descriptor, buffer, offset, SMALL_FILE, 0);
  const start = buffer.subarray(offset, offset + size);
  const isBinary = size === SMALL_FILE && start.includes(0) && !findByteOrderMark(start);
  return size < SMALL_FILE || isBinary ? start : readAll(descriptor);
}

/** Tests whether a file's bytes lack the matcher's words, which is quicker than decoding them. */
function byteTest(matcher: Matcher): (raw: Buffer) => boolean {
  if (matcher.rulesOut) return matcher.rulesOut.bind(matcher);
  const needs = (matcher.ignoresCase ? [] : (matcher.words ?? []))
    .map((choices) => [choices].flat().map((word) => new LiteralMatcher(word, {})))
    .filter(({ length }) => length <= MOST_CHOICES);
  return (raw) => needs.some((choices) => choices.every((word) => word.rulesOut(raw)));
}

/** A regex may take long on each of many files, so the work is done in turns. One timer serves each turn. */
async function countMatches(files: Opened[], matcher: Matcher, counts: Map<string, number>, pace: () => Promise<void>) {
  const largest = Math.max(0, ...files.map(({ document }) => document.text.length));
  let done = 0;
  const turn = () => {
    for (const end = performance.now() + TURN_MILLISECONDS; done < files.length && performance.now() < end; done++) {
      const { path, document } = files[done] as Opened;
      let count = 0;
      eachMatch(matcher, document.text, () => count++, { name: path });
      if (count > 0) counts.set(path, count);
    }
  };
  for (; done < files.length; await pace())
    await withTrial(matcher.canRunAway ? () => withTimeLimit(largest, turn) : turn);
}

export class Scanner {
  readonly #sketches = new StampedCache<Sketch>(INDEX_BYTES, ({ length }) => length);
  /** The first call makes no sketches, since on the command line there is no second. */
  #firstCall: Control | undefined;
  /** The buffer that files are read into, while no scan is using it. */
  #spareArena: Buffer | undefined;

  /** The matcher never sees a file that is hidden, or its running time could tell what is in it. */
  async scan(
    paths: readonly string[],
    matcher: Matcher,
    control: Control,
    hides: (path: string) => boolean,
  ): Promise<Scanned> {
    const scanned: Scanned = { counts: new Map(), unreadable: [] };
    const mayMatch = sketchTest(matcher.words ?? [], Boolean(matcher.ignoresCase));
    const lacksWords = byteTest(matcher);
    const arena = this.#spareArena ?? Buffer.allocUnsafeSlow(BATCH_BYTES + SMALL_FILE);
    this.#spareArena = undefined;
    const pace = pacer(control);
    this.#firstCall ??= control;
    this.#sketches.nextRound();
    const isWarm = mayMatch && control !== this.#firstCall;
    const hasStamp = isWarm && (await import("./sweep.js")).sweep(paths);
    let toSketch = isWarm ? SKETCHED_BYTES : 0;
    let used = 0;

    const open = (path: string, index: number): Document | undefined => {
      // A notebook's text is not in its bytes.
      if (isNotebookPath(path)) return Document.decode(withFile(path, readAll), matcher.literal ? AS_JSON : AS_CELLS);
      const kept = hasStamp && this.#sketches.peek(path);
      const isRuledOut = kept && !mayMatch(kept.value);
      if (isRuledOut) {
        if (hasStamp(index, kept)) return undefined;
        this.#sketches.delete(path);
      }
      const sketches = toSketch > 0 && (isRuledOut || !kept) && !this.#sketches.isFull;
      const now = sketches ? Date.now() : 0;
      let stats: Stats | undefined;
      const raw = withFile(path, (descriptor) => {
        if (sketches) stats = fstatSync(descriptor);
        return readText(descriptor, arena, used);
      });
      let document: Document | undefined;
      if (stats && isSettled(path, stats, now)) {
        document = Document.decode(raw);
        this.#sketches.set(path, stats, document.format.binary ? NO_TEXT : sketchOf(document.text.bytes));
        toSketch -= raw.length;
      }
      return lacksWords(raw) ? undefined : (document ?? Document.decode(raw));
    };

    for (let next = 0; next < paths.length; ) {
      const batch: Opened[] = [];
      const stop = Math.min(paths.length, next + BATCH_FILES);
      for (used = 0; next < stop && used < BATCH_BYTES; next++) {
        const path = paths[next] as string;
        try {
          const document = open(path, next);
          used += document?.raw.length ?? 0;
          if (document && !document.format.binary) batch.push({ path, document });
        } catch (error) {
          // A file that is gone was missed by nobody, unless its name is not UTF-8 and so only seems gone.
          if (errorCode(error) !== "ENOENT" || path.includes("\ufffd")) scanned.unreadable.push(path);
        }
      }
      await countMatches(
        batch.filter(({ path }) => !hides(path)),
        matcher,
        scanned.counts,
        pace,
      );
      control.onProgress?.("search", next, paths.length);
      await pace();
    }
    this.#spareArena = arena;
    return scanned;
  }
}
