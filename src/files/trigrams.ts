// A sketch of a text: one bit for each run of three bytes in it, whatever their case. A word with a run whose bit is
// clear is not in the text. Runs share bits, so the sketch can say no more than "maybe" of any other word.
import { isAscii } from "node:buffer";
import type { Words } from "../locate/matchers/matcher.js";

/** Each character holds eight bits: a string takes a quarter of the memory that a small typed array does. */
export type Sketch = string;

export const NO_TEXT: Sketch = "";
const ANY_TEXT: Sketch = "\xff";
const MAX_BYTES = 4096;
/** Long s and the Kelvin sign, which match `s` and `k` when case is ignored. */
const ASCII_IN_ANOTHER_CASE = ["\u017f", "\u212a"];

/** A byte for each bit while a sketch is made, since storing bytes is quicker than setting bits. */
const scratch = Buffer.alloc(MAX_BYTES * 8);

const nextRun = (run: number, byte: number) => (run << 8) | byte | 0x20;
const hashOf = (run: number) => Math.imul(run & 0xffffff, 0x9e3779b1) >>> 16;
const bitOf = (hash: number, size: number) => Math.imul(hash, size) >>> 13;

export function sketchOf(text: Buffer): Sketch {
  if (!isAscii(text) && ASCII_IN_ANOTHER_CASE.some((letter) => text.includes(letter))) return ANY_TEXT;
  // Distinct runs grow more slowly than the text does. This size leaves about half of the bits clear for source code.
  const size = Math.min(MAX_BYTES, 8 + Math.ceil(1.5 * text.length ** 0.63));
  const bits = scratch.fill(0, 0, size * 8);
  for (let at = 0, run = 0, end = text.length; at < end; at++) {
    run = nextRun(run, text[at] as number);
    bits[bitOf(hashOf(run), size)] = 1;
  }
  for (let at = 0; at < size; at++) {
    let byte = 0;
    for (let bit = 0; bit < 8; bit++) byte |= (bits[at * 8 + bit] as number) << bit;
    bits[at] = byte;
  }
  return bits.toString("latin1", 0, size);
}

function hashesOf(word: string, ignoresCase: boolean): number[] {
  const hashes = new Set<number>();
  for (const piece of ignoresCase ? word.split(/\P{ASCII}/u) : [word]) {
    let run = 0;
    for (const [at, byte] of Buffer.from(piece).entries()) {
      run = nextRun(run, byte);
      if (at >= 2) hashes.add(hashOf(run));
    }
  }
  return [...hashes];
}

/** Tests whether a text may hold the words. Undefined if they are too short to rule any text out. */
export function sketchTest(words: Words, ignoresCase: boolean): ((sketch: Sketch) => boolean) | undefined {
  const needs = words
    .map((choices) => [choices].flat().map((word) => hashesOf(word, ignoresCase)))
    .filter((choices) => choices.every((hashes) => hashes.length > 0));
  if (needs.length === 0) return undefined;
  return (sketch) => needs.every((choices) => choices.some((hashes) => hasAll(sketch, hashes)));
}

function hasAll(sketch: Sketch, hashes: readonly number[]): boolean {
  for (const hash of hashes) {
    const bit = bitOf(hash, sketch.length);
    if (!(sketch.charCodeAt(bit >> 3) & (1 << (bit & 7)))) return false;
  }
  return true;
}
