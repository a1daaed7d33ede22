// What stands around an index of a string, on its line. Only `startOfLine`, `endOfLine` and `columnAt` read past the
// blanks beside it, so the others cost no more in a minified file.
import { widthOf } from "../text/indent.js";
import { matchAt, pastMatch } from "./spans.js";

/** Where the spaces and tabs before this index start. */
export function blanksBefore(source: string, index: number): number {
  let at = index;
  while (source[at - 1] === " " || source[at - 1] === "\t") at--;
  return at;
}

/** Where the spaces and tabs after this index end. */
export const blanksAfter = (source: string, index: number): number => pastMatch(/[ \t]*/y, source, index);

/** The indentation before an index, if nothing else is before it on its line. */
export function indentBefore(source: string, index: number): string | undefined {
  const start = blanksBefore(source, index);
  return start === 0 || source[start - 1] === "\n" ? source.slice(start, index) : undefined;
}

/** The indentation of the line that starts at this index. */
export const indentFrom = (source: string, start: number): string => source.slice(start, blanksAfter(source, start));

export const startsLine = (source: string, index: number): boolean => indentBefore(source, index) !== undefined;

export const endsLine = (source: string, index: number): boolean =>
  matchAt(/[ \t]*(?:\r?\n|$)/y, source, index) !== null;

export const startOfLine = (source: string, index: number): number =>
  index === 0 ? 0 : source.lastIndexOf("\n", index - 1) + 1;

/** Where the line stops, before its ending. */
export const endOfLine = (source: string, index: number): number => pastMatch(/.*/y, source, index);

/** Counts from 0. */
export const columnAt = (source: string, index: number): number => index - startOfLine(source, index);

/** For comparing the depths of lines, where the file's own tab width is not known. */
export const depthOf = (indent: string): number => (indent.includes("\t") ? widthOf(indent, 4) : indent.length);
