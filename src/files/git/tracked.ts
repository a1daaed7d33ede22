// The paths in a repository's index, in the format of gitformat-index(5): versions 2 to 4, whole or split.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { countWhile } from "../../text/sorted.js";
import { statsOf } from "../stamps.js";

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const EXTENDED = 0x4000;

function endOfName(index: Buffer, from: number): number {
  const end = index.indexOf(0, from);
  if (end < 0) throw new RangeError("the index is cut off");
  return end;
}

/** The names in order, and where the extensions start. */
function readEntries(index: Buffer, hashBytes: number): { names: string[]; end: number } {
  const [isCompressed, count] = [index.readUInt32BE(4) === 4, index.readUInt32BE(8)];
  const names: string[] = [];
  let [at, previous] = [HEADER_BYTES, Buffer.alloc(0)];
  while (names.length < count) {
    const flags = at + STAT_BYTES + hashBytes;
    let from = flags + (index.readUInt16BE(flags) & EXTENDED ? 4 : 2);
    if (isCompressed) {
      // How many bytes to drop from the name before, and then what follows the rest.
      let dropped = -1;
      do dropped = (dropped + 1) * 128 + (index.readUInt8(from) & 127);
      while (index.readUInt8(from++) & 128);
      at = endOfName(index, from) + 1;
      previous = Buffer.concat([previous.subarray(0, previous.length - dropped), index.subarray(from, at - 1)]);
      names.push(previous.toString());
    } else {
      const end = endOfName(index, from);
      names.push(index.toString("utf8", from, end));
      at += (end - at + 8) & ~7;
    }
  }
  return { names, end: at };
}

/** Unpacks an EWAH bitmap: each marker word gives a run of equal words, and the number of plain ones after it. */
function readBitmap(bitmap: Buffer, length: number): Uint8Array {
  const bits = new Uint8Array(length);
  const word = (at: number) => bitmap.readBigUInt64BE(8 + 8 * at);
  for (let at = 0, bit = 0; at < bitmap.readUInt32BE(4); ) {
    const marker = word(at++);
    const run = 64 * Number((marker >> 1n) & 0xffffffffn);
    bits.fill(Number(marker & 1n), bit, bit + run);
    bit += run;
    for (const end = at + Number(marker >> 33n); at < end; at++)
      for (let shift = 0n; shift < 64n; shift++) bits[bit++] = Number((word(at) >> shift) & 1n);
  }
  return bits;
}

function readNames(path: string, hashBytes: number): string[] {
  const read = (file: string) => (statsOf(file)?.isFile() ? readFileSync(file) : Buffer.alloc(0));
  const index = read(path);
  const { names, end } = readEntries(index, hashBytes);
  for (let at = end; at + 8 < index.length - hashBytes; at += 8 + index.readUInt32BE(at + 4)) {
    if (index.toString("latin1", at, at + 4) !== "link") continue;
    // A split index holds only what differs from a shared one.
    const hash = index.toString("hex", at + 8, at + 8 + hashBytes);
    if (/^0+$/.test(hash)) break;
    const shared = readEntries(read(join(dirname(path), `sharedindex.${hash}`)), hashBytes).names;
    const deleted = readBitmap(index.subarray(at + 8 + hashBytes), shared.length);
    return names.concat(shared.filter((_, position) => !deleted[position]));
  }
  return names;
}

export class Tracked {
  readonly #names: string[] = [];
  #folded: string[] | undefined;

  /** An index that can't be read tracks nothing. */
  constructor(path: string, hashBytes: number) {
    try {
      this.#names = readNames(path, hashBytes).sort();
    } catch {}
  }

  get bytes(): number {
    return this.#names.reduce((sum, { length }) => sum + length + 40, 0);
  }

  /** Whether git tracks this file or submodule, or anything in this folder. */
  has(path: string, isFolder: boolean, ignoreCase: boolean): boolean {
    const fold = (name: string) => name.normalize().toLowerCase();
    if (ignoreCase) this.#folded ??= this.#names.map(fold).sort();
    const [names, name] = ignoreCase ? [this.#folded as string[], fold(path)] : [this.#names, path];
    const firstFrom = (start: string) => names[countWhile(names, (other) => other < start)] ?? "";
    return firstFrom(name) === name || (isFolder && firstFrom(`${name}/`).startsWith(`${name}/`));
  }
}
