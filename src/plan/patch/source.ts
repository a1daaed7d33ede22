// A patch's text as the readers of each format get it, and what they make of it.
import { type ProblemDetails, refuse } from "../../problem.js";
import type { Step } from "../operation.js";
import type { PatchChange } from "./hunk.js";

export interface PatchSource {
  readonly lines: readonly string[];
  /** The index of the line that told the format. */
  readonly first: number;
  /** A heredoc ended after the last line, so nothing is missing. */
  readonly closed: boolean;
  /** The last line has no ending. */
  readonly endsMidLine: boolean;
  /** The file of a hunk that names none. */
  readonly impliedFile: string | undefined;
  exists(path: string): boolean;
}

export interface Patch {
  /** One for each hunk, and for each thing that happens to a whole file. */
  readonly steps: Step[];
  /** The text ended too early. Its last hunk is then unfit to apply. */
  readonly cutOff?: boolean;
}

export const changeAt = (file_path: string, change: PatchChange): Step => ({ file_path, as: "path", change });

export const removal = (file_path: string): Step => ({ file_path, as: "path", delete: true });

/** A patch says all that changes, so it leaves imports alone. */
export const renaming = (file_path: string, rename_to: string): Step => ({
  file_path,
  as: "path",
  rename_to,
  keep_imports: true,
});

/** Refuses a patch that can't be read at the line of this index. */
export function refuseAt(fault: ProblemDetails["bad_patch"]["fault"], lines: readonly string[], index: number): never {
  return refuse({ code: "bad_patch", fault, line: index + 1, text: (lines[index] ?? "").slice(0, 80).toWellFormed() });
}

/** The backticks or tildes of a Markdown fence. */
export const fenceOf = (line: string): string | undefined => /^(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];

export const closesFence = (line: string, fence: string): boolean =>
  line.startsWith(fence) && line.trimEnd() === fenceOf(line);

/** The fence that is open after a line, given the one that was open before it. */
export const fenceAfter = (open: string | undefined, line: string): string | undefined =>
  open === undefined ? fenceOf(line) : closesFence(line, open) ? undefined : open;
