import { LRUCache } from "lru-cache";
import type { Text } from "../text/text.js";
import { addedIssues } from "./check/added-faults.js";
import { changesOf, sameBytes } from "./check/changes.js";
import { languageOf, readerOf, scannerOf } from "./languages.js";
import { type Fault, OutOfTime, type Reader } from "./reader.js";
import { structureOf } from "./structure.js";
import { Trees } from "./tree-sitter/trees.js";
import type { Structure, SyntaxCheck, SyntaxEdit } from "./types.js";

export interface SyntaxLimits {
  /** The largest file that is parsed, in bytes. */
  readonly largestFile: number;
  /** How long one parse may take. */
  readonly parseMilliseconds: number;
  /** How many bytes of source may have trees in memory. A tree takes about 15 times its source. */
  readonly cachedBytes: number;
}

/** How much source may have its trees and structures in memory: enough for the files of a wide refactor. */
const CACHED_BYTES = 4 * 1024 * 1024;
const LIMITS: SyntaxLimits = { largestFile: 2 * 1024 * 1024, parseMilliseconds: 1000, cachedBytes: CACHED_BYTES };
const CLEAN: SyntaxCheck = { errors: [] };

/** Understands source files. Owns the parsers and their caches. */
export class Syntax {
  readonly #limits: SyntaxLimits;
  readonly #trees: Trees;
  /** The latest structure of each file, for addresses, outlines and searches alike. */
  readonly #structures = new LRUCache<string, { text: Text; structure: Structure }>({
    maxSize: CACHED_BYTES,
    sizeCalculation: ({ text }) => Math.min(text.length + 1024, CACHED_BYTES),
  });
  /** One edit's result is the next one's start, so its faults are kept. */
  readonly #faults = new WeakMap<Text, { path: string; faults: readonly Fault[] }>();

  constructor(limits: Partial<SyntaxLimits> = {}) {
    this.#limits = { ...LIMITS, ...limits };
    this.#trees = new Trees(this.#limits);
  }

  /** Always answers: the scanner stands in for an unknown language, and past the size or time limit. */
  async structure(path: string, text: Text): Promise<Structure> {
    const known = this.#structures.get(path);
    if (known && sameBytes(known.text, text)) return known.structure;
    const language = languageOf(path, text);
    const isLarge = text.length > this.#limits.largestFile;
    const reader = await (isLarge && !language.anySize ? scannerOf(language) : readerOf(language));
    const structure = structureOf(text, await reader.read({ path, text, trees: this.#trees }));
    this.#structures.set(path, { text, structure });
    return structure;
  }

  /** The syntax errors that this edit added. */
  async check(path: string, edit: SyntaxEdit): Promise<SyntaxCheck> {
    const { before, after, splices } = edit;
    const language = languageOf(path, after);
    if (language.unchecked) return CLEAN;
    if (Math.max(after.length, before?.length ?? 0) > this.#limits.largestFile) return { errors: [], skipped: "size" };
    try {
      const reader = await readerOf(language);
      const faults = (await reader.faults?.({ path, text: after, trees: this.#trees }, edit)) ?? [];
      if (faults.length === 0) return CLEAN;
      this.#faults.set(after, { path, faults });
      const old = before ? await this.#faultsOf(reader, path, before) : [];
      return {
        errors: addedIssues(after.positions, { before: old, after: faults }, before ? changesOf(before, splices) : []),
      };
    } catch (error) {
      if (error instanceof OutOfTime) return { errors: [], skipped: "time" };
      throw error;
    }
  }

  close(): void {
    this.#structures.clear();
    this.#trees.close();
  }

  async #faultsOf(reader: Reader, path: string, text: Text): Promise<readonly Fault[]> {
    const known = this.#faults.get(text);
    return known?.path === path ? known.faults : ((await reader.faults?.({ path, text, trees: this.#trees })) ?? []);
  }
}
