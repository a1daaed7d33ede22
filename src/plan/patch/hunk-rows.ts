// What the envelope's hunks and a unified diff's have in common: the `@@` line, and the marker of a missing newline.
import { isAdded, isRemoved, type PatchHunk } from "./hunk.js";

export interface HunkHeader {
  readonly above?: number;
  readonly counts?: readonly [old: number, fresh: number];
  readonly anchor?: string;
}

const NUMBERS = /^@@+ *-(\d+)(?:,(\d+))?( +\+\d+(?:,(\d+))?)? *(?:@@+|$)/;
/** What stands for the numbers in a header that has none. */
const NO_NUMBERS = /^@@+(?:[ \t.…?]*@@+| +-\S* +\+\S* +@@+|[ .…]+$)?/;

export function readHunkHeader(line: string): HunkHeader {
  const numbers = NUMBERS.exec(line);
  const rest = line.slice((numbers ?? NO_NUMBERS.exec(line))?.[0].length).trim();
  const anchor = (rest.endsWith(" @@") ? rest.slice(0, -3).trim() : rest) || undefined;
  if (!numbers) return { anchor };
  const [, start, old = "1", newSide, fresh = "1"] = numbers;
  // A hunk without old lines is numbered by the line that it follows.
  const above = old === "0" ? Number(start) : Math.max(0, Number(start) - 1);
  return { anchor, above, counts: newSide ? [Number(old), Number(fresh)] : undefined };
}

/** `\ No newline at end of file`, in any language. */
export const isMarker = (row: string): boolean => row.startsWith("\\ ");

export function withoutMarkers(
  sent: readonly string[],
): { rows: string[] } & Pick<PatchHunk, "reaches" | "finalNewline"> {
  const marked = sent.filter((_, index) => isMarker(sent[index + 1] ?? ""));
  const [before, after] = [marked.some((row) => !isAdded(row)), marked.some((row) => !isRemoved(row))];
  return {
    rows: sent.filter((row) => !isMarker(row)),
    reaches: marked.length > 0 ? "end" : undefined,
    finalNewline: before === after ? undefined : before,
  };
}
