// Helpers for indexes and spans of a string.

import type { StringSpan } from "../text/positions.js";
import { countWhile } from "../text/sorted.js";

/** The one of these sorted, disjoint spans that holds the offset. */
export function spanAt<T extends StringSpan>(spans: readonly T[], offset: number): T | undefined {
  const span = spans[countWhile(spans, ({ to }) => to <= offset)];
  return span && span.from <= offset ? span : undefined;
}

export const outerFirst = (a: StringSpan, b: StringSpan): number => a.from - b.from || b.to - a.to;

export const shifted = <T extends StringSpan>(span: T, by: number): T => ({
  ...span,
  from: span.from + by,
  to: span.to + by,
});

export const isSpace = (character: string | undefined): boolean =>
  character === " " || character === "\n" || character === "\t" || character === "\r";

/** Where the last thing before this offset ends, passing over white space and comments. */
export function endOfCodeBefore(source: string, offset: number, comments: readonly StringSpan[] = []): number {
  for (let end = offset; ; ) {
    while (isSpace(source[end - 1])) end--;
    const comment = spanAt(comments, end - 1);
    if (!comment) return end;
    end = comment.from;
  }
}

/** Matches a sticky or global pattern from an offset. */
export function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

/** Where a sticky pattern's match at this offset ends; the offset itself if there is none. */
export const pastMatch = (pattern: RegExp, source: string, offset: number): number =>
  offset + (matchAt(pattern, source, offset)?.[0].length ?? 0);

/** The offset of the next occurrence, else the end of the source. */
export function indexOrEnd(source: string, needle: string, offset: number): number {
  const index = source.indexOf(needle, offset);
  return index < 0 ? source.length : index;
}

/** The source with each span rewritten at the same length. A span that starts inside an earlier one is skipped. */
export function masked<T extends StringSpan>(
  source: string,
  spans: readonly T[],
  mask: (text: string, span: T) => string = blank,
): string {
  let result = "";
  let copied = 0;
  for (const span of spans) {
    if (span.from < copied) continue;
    result += source.slice(copied, span.from) + mask(source.slice(span.from, span.to), span);
    copied = span.to;
  }
  return result + source.slice(copied);
}

export const blank = (text: string): string => text.replace(/[^\n]+/g, (line) => " ".repeat(line.length));
