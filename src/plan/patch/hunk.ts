// What a patch can ask of a file beyond ordinary operations. All of it is plain data, since chips store it.

/** The abbreviated hashes of a git diff's `index` line: the file before and after. */
export type Blobs = readonly [before: string, after: string];

/** Lines to find, and what to make of them. */
export interface PatchHunk {
  /** As sent, without line feeds: `-` is removed, `+` is added, and any other row is context. */
  readonly rows: readonly string[];
  /** Lines that stand above the hunk, outermost first. */
  readonly anchors?: readonly string[];
  /** How many lines of the file its header puts above it. */
  readonly above?: number;
  /** It says that it reaches the end of the file, or that it is all of it. */
  readonly reaches?: "end" | "whole";
  /** Present if it adds or removes the file's last line ending. */
  readonly finalNewline?: boolean;
  /** It ends the patch with fewer lines than it counts, and where it stops, so it may have been cut off. */
  readonly short?: "before its new lines" | "in change" | "in context";
  readonly blobs?: Blobs;
  /** It is meant for the text that the hunks before it leave. */
  readonly inTurn?: boolean;
}

export type PatchChange =
  /** `fresh` hunks begin a diff of their own, so they are numbered by what the hunks before them left. */
  | { readonly kind: "hunks"; readonly hunks: readonly PatchHunk[]; readonly fresh?: boolean }
  | { readonly kind: "create"; readonly content: string; readonly mayBeEmpty?: boolean }
  | { readonly kind: "copy"; readonly from: string }
  | { readonly kind: "mode"; readonly executable: boolean };

export const isAdded = (row: string): boolean => row[0] === "+";
export const isRemoved = (row: string): boolean => row[0] === "-";
export const isChange = (row: string): boolean => isAdded(row) || isRemoved(row);

export const textOf = (row: string): string => (isChange(row) || row[0] === " " ? row.slice(1) : row);

export const oldRows = (rows: readonly string[]): string[] => rows.filter((row) => !isAdded(row));
export const newRows = (rows: readonly string[]): string[] => rows.filter((row) => !isRemoved(row));

export const withoutReturn = (line: string): string => (line.endsWith("\r") ? line.slice(0, -1) : line);

export const joinLines = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");
