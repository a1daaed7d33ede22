// Indentation: how much a line has, what one level is, and how to change it.
import type { Text } from "./text.js";

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";

export const isBlank = (line: string): boolean => !/\S/.test(line);

export const OPENS_BLOCK = /(?:[{([:]|=>|\b(?:do|then|else)|^\s*<[a-z][^/]*>)\s*$/i;
export const CLOSES_BLOCK = /^\s*(?:[})\]]|<\/|(?:end|fi|done|esac)\b)/;
export const DECORATES = /^\s*(?:@|#\[|\[\w.*\]\s*$)/;
/** In Python, where nothing else tells that a block has ended. */
export const STARTS_DECLARATION = /^\s*(?:(?:async )?def |class |@|if __name__)/;
export const STARTS_CLAUSE = /^\s*(?:else|elif|elsif|except|finally|rescue|ensure)\b/;

export const widthOf = (indent: string, tabWidth: number): number =>
  indent.replaceAll("\t", " ".repeat(tabWidth)).length;

/** Indentation of this width: in spaces, or in tabs as far as they go. */
export const indentTo = (width: number, tabWidth: number, tabs: boolean): string =>
  tabs ? "\t".repeat(Math.floor(width / tabWidth)) + " ".repeat(width % tabWidth) : " ".repeat(width);

/** One level of indentation: the step that these lines take most often. */
export function indentUnit(lines: readonly string[]): string | undefined {
  const votes = new Map<string, number>();
  let previous: string | undefined;
  for (const line of lines) {
    if (isBlank(line) || /^\s*\*/.test(line)) continue;
    const indent = indentOf(line);
    if (previous !== undefined && indent.length > previous.length && indent.startsWith(previous)) {
      const step = indent[previous.length] === "\t" ? "\t" : indent.slice(previous.length);
      votes.set(step, (votes.get(step) ?? 0) + 1);
    }
    previous = indent;
  }
  return [...votes].sort(([a, forA], [b, forB]) => forB - forA || a.length - b.length)[0]?.[0];
}

/**
 * Moves a line from one depth to another. With `units`, each level beyond that depth changes from the first to the
 * second, unless that would alter which of `lines` lies deeper than which.
 */
export function reindent(lines: readonly string[], from: string, to: string, units?: readonly [string, string]) {
  const convert = (indent: string) =>
    units ? indent.slice(from.length).replaceAll(...units) : indent.slice(from.length);
  const indents = [...new Set(lines.map(indentOf))].filter((one) => one.length >= from.length);
  const widths = indents.sort((a, b) => a.length - b.length).map((one) => widthOf(convert(one), 8));
  const keepsOrder = widths.every((width, at) => width > (widths[at - 1] ?? -1));
  return (line: string): string => {
    const own = indentOf(line);
    const margin = to.slice(0, Math.max(0, to.length + own.length - from.length));
    return margin + (keepsOrder ? convert(own) : own.slice(from.length)) + line.slice(own.length);
  };
}

const SAMPLE_BYTES = 16 * 1024;

const units = new WeakMap<Text, Map<number, string | undefined>>();

/** The file's level of indentation around an offset. */
export function indentUnitNear(text: Text, offset: number): string | undefined {
  const known = units.get(text) ?? new Map<number, string | undefined>();
  units.set(text, known);
  const from = Math.max(0, Math.round(offset / SAMPLE_BYTES) - 1) * SAMPLE_BYTES;
  if (!known.has(from)) {
    const lines = text.slice(from, from + 2 * SAMPLE_BYTES).split("\n");
    known.set(from, indentUnit(from === 0 ? lines : lines.slice(1)));
  }
  return known.get(from);
}
