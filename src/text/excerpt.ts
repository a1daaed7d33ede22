// Lines and parts of lines, cut short enough to be shown.
import { MAX_LINE_CHARS } from "../limits.js";
import type { NumberedLine } from "../problem.js";
import { continuesCharacter } from "./splice.js";
import type { LineRange, Text } from "./text.js";

const clipMarker = (bytes: number) => `…[clipped ${bytes} bytes]`;

export const CLIP_MARKER = /…\[clipped \d+ bytes\]/;

/** The text between two offsets of one line, cut to `width` characters. `focus` is an offset that must stay in sight. */
export function clipLine(text: Text, from: number, to: number, width = MAX_LINE_CHARS, focus = from): string {
  if (to - from <= width) return text.slice(from, to);
  const sample = (start: number) => text.slice(start, Math.min(to, start + width * 4));
  let start = from;
  if (text.slice(from, Math.min(focus, from + width * 4)).length > width * 0.9 && sample(from).length > width) {
    start = focus - (width >> 2);
    while (continuesCharacter(text.bytes[start])) start++;
  }
  const kept = sample(start)
    .slice(0, width)
    .replace(/[\ud800-\udbff]$/, "");
  const rest = to - start - Buffer.byteLength(kept);
  return (start > from ? clipMarker(start - from) : "") + kept + (rest > 0 ? clipMarker(rest) : "");
}

/** At most `size` bytes of a line, markers included, from byte `skip` to `until`; and how far that reaches, if not there. */
export function pieceOfLine(
  text: Text,
  line: number,
  size: number,
  skip = 0,
  until = Infinity,
): { shown: string; reached?: number } {
  const first = text.lineStart(line);
  const last = text.endOfLine(first);
  let from = Math.min(first + skip, last);
  while (continuesCharacter(text.bytes[from])) from--;
  const lead = from > first ? clipMarker(from - first) : "";
  const stop = Math.min(first + until, last);
  const tail = stop < last ? clipMarker(last - stop) : "";
  if (stop - from + Buffer.byteLength(lead + tail) <= size) return { shown: lead + text.slice(from, stop) + tail };
  let to = Math.min(stop, from + Math.max(40, size - Buffer.byteLength(lead + clipMarker(last - first))));
  while (continuesCharacter(text.bytes[to])) to--;
  return { shown: lead + text.slice(from, to) + clipMarker(last - to), reached: to - first };
}

const EXCERPT_WIDTH = 240;

/** The line that holds an offset, short enough for a message. */
export function excerptAt(text: Text, offset: number): NumberedLine {
  const shown = clipLine(text, text.startOfLine(offset), text.endOfLine(offset), EXCERPT_WIDTH, offset);
  return { line: text.lineAt(offset), text: shown };
}

/** The first `most` lines of a range that exist. */
export function excerpt(text: Text, { start, end }: LineRange, most = 8): NumberedLine[] {
  const lines: NumberedLine[] = [];
  for (let line = Math.max(1, start); line <= end && lines.length < most && text.hasLine(line); line++) {
    lines.push(excerptAt(text, text.lineStart(line)));
  }
  return lines;
}
