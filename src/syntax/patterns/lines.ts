// What stands around a place on its line. None of these reads far, so a minified file costs no more than another.
import { matchAt } from "../spans.js";

/** Where the blanks before this offset start. */
export function blanksBefore(text: string, offset: number): number {
  let at = offset;
  while (text[at - 1] === " " || text[at - 1] === "\t") at--;
  return at;
}

export const blanksAfter = (text: string, offset: number): number =>
  offset + (matchAt(/[ \t]*/y, text, offset)?.[0].length ?? 0);

export function startsLine(text: string, offset: number): boolean {
  const at = blanksBefore(text, offset);
  return at === 0 || text[at - 1] === "\n";
}

export const endsLine = (text: string, offset: number): boolean => matchAt(/[ \t]*(?:\r?\n|$)/y, text, offset) !== null;
