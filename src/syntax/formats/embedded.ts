// Code that stands inside another file, such as a script block or a notebook's cell, and is read as a file of its own.

import type { StringSpan } from "../../text/positions.js";
import { type Analysis, type Fault, moved, type Reader, type SourceFile } from "../reader.js";
import { shifted } from "../spans.js";

/** Finds the reader for some code from the extension that a file of it would have. */
export type ReaderFor = (extension: string) => Promise<Reader> | undefined;

export interface Embedded {
  /** Where it starts in the file around it. */
  readonly from: number;
  readonly file: SourceFile;
  readonly reader: Reader;
}

/** Every span is one of the file around it. */
export async function readEmbedded({ from, file, reader }: Embedded): Promise<Analysis> {
  const inner = await reader.read(file);
  const carry = <T extends StringSpan>(span: T) => shifted(span, from);
  return {
    definitions() {
      const { definitions, comments } = inner.definitions();
      return { definitions: definitions.map((each) => moved(each, carry)), comments: comments.map(carry) };
    },
    delimiters() {
      const { pairs, unmatched } = inner.delimiters();
      return {
        pairs: pairs.map(({ open, close, to }) => ({ open: carry(open), close: close && carry(close), to: to + from })),
        unmatched: unmatched.map(carry),
      };
    },
    strings: () => inner.strings().map(carry),
    isWellFormed: inner.isWellFormed,
  };
}

export async function embeddedFaults(parts: readonly Embedded[]): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const { from, file, reader } of parts) {
    for (const fault of (await reader.faults?.(file)) ?? []) faults.push(shifted(fault, from));
  }
  return faults;
}
