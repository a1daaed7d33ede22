import type { LineRange } from "../text/text.js";
import { countWhile } from "./spans.js";
import type { StringSpan } from "./types.js";

/** Lines by string index, which is what parsers report. (`Text` counts bytes.) */
export class Lines {
  readonly #starts = [0];

  constructor(source: string) {
    for (let feed = source.indexOf("\n"); feed >= 0; feed = source.indexOf("\n", feed + 1)) this.#starts.push(feed + 1);
  }

  at(offset: number): number {
    return countWhile(this.#starts, (start) => start <= offset);
  }

  /** Infinity past the last line. */
  start(line: number): number {
    return this.#starts[line - 1] ?? Infinity;
  }

  of({ from, to }: StringSpan): LineRange {
    return { start: this.at(from), end: this.at(Math.max(from, to - 1)) };
  }

  place(offset: number): { line: number; column: number } {
    const line = this.at(offset);
    return { line, column: offset - this.start(line) + 1 };
  }
}
