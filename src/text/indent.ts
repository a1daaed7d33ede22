import type { Text } from "./text.js";

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";

export const isBlank = (line: string): boolean => !/\S/.test(line);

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

const SAMPLE_BYTES = 16 * 1024;

/** The file's level of indentation around an offset. */
export function indentUnitNear(text: Text, offset: number): string | undefined {
  const from = Math.max(0, offset - SAMPLE_BYTES);
  const lines = text.slice(from, offset + SAMPLE_BYTES).split("\n");
  return indentUnit(from === 0 ? lines : lines.slice(1));
}
