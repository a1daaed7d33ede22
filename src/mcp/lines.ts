import { MAX_REQUEST_MEGABYTES, MEGABYTE } from "../limits.js";

const KEPT_BYTES = 2048;

/** Cuts a stream into lines. Of a line over the limit, only both ends are kept. */
export class LineSplitter {
  readonly #onLine: (line: Buffer) => void;
  readonly #onOversize: (head: Buffer, tail: Buffer) => void;
  #chunks: Buffer[] = [];
  #size = 0;

  constructor(onLine: (line: Buffer) => void, onOversize: (head: Buffer, tail: Buffer) => void) {
    this.#onLine = onLine;
    this.#onOversize = onOversize;
  }

  push(chunk: Buffer): void {
    let from = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, from)) {
      this.#add(chunk.subarray(from, end));
      this.end();
      from = end + 1;
    }
    if (from < chunk.length) this.#add(chunk.subarray(from));
  }

  /** Delivers what has come since the last line break. */
  end(): void {
    const [chunks, isOversize] = [this.#chunks, this.#isOversize];
    const [first, last] = [chunks[0], chunks.at(-1)];
    this.#chunks = [];
    this.#size = 0;
    if (!first || !last) return;
    if (isOversize) this.#onOversize(first, last);
    else this.#onLine(chunks.length === 1 ? first : Buffer.concat(chunks));
  }

  get #isOversize(): boolean {
    return this.#size > MAX_REQUEST_MEGABYTES * MEGABYTE;
  }

  #add(chunk: Buffer): void {
    this.#size += chunk.length;
    this.#chunks.push(chunk);
    if (!this.#isOversize) return;
    const head = Buffer.concat(this.#chunks, KEPT_BYTES);
    this.#chunks = [head, Buffer.concat(this.#chunks.slice(-2)).subarray(-KEPT_BYTES)];
  }
}
