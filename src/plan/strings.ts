// The library's edits of a plain string, with no file behind it.
import { refuse } from "../problem.js";
import { Document } from "../text/document.js";
import { diffHunks } from "../text/hunks.js";
import { type LineRange, Text } from "../text/text.js";
import { formatHunks } from "../text/unified.js";
import { Draft } from "./draft.js";
import { replaceLines as replaceDraftLines } from "./replace-lines.js";
import { type MatchOptions, replaceMatches } from "./replace-matches.js";

/** Replaces lines `start` to `end`. With `end` one less than `start`, it inserts before `start`. */
export interface LineChange extends LineRange {
  readonly content: string;
}

function edited(source: string, change: (draft: Draft) => void): string {
  if (!source.isWellFormed()) refuse({ code: "wrong_encoding", encoding: "Unicode" });
  const draft = new Draft(Document.decode(Buffer.from(source), "utf-8"));
  change(draft);
  return draft.finish().document.raw.toString();
}

/** Applies several changes, each numbered as in `source`. Like every function here, it throws a `Refusal`. */
export function editLines(source: string, changes: readonly LineChange[]): string {
  return edited(source, (draft) => {
    const total = draft.original.text.lineCount;
    for (const [index, { start, end, content }] of changes.entries()) {
      const valid = Number.isInteger(start) && Number.isInteger(end) && start >= 1 && end >= start - 1 && end <= total;
      if (!valid) refuse({ code: "bad_lines", start, end, total, index });
      replaceDraftLines(draft, { start, end }, content, { name: "", index, force: true });
    }
  });
}

export const replaceLines = (source: string, start: number, end: number, content: string): string =>
  editLines(source, [{ start, end, content }]);

/** Line 0 is the top. */
export const insertLines = (source: string, afterLine: number, content: string): string =>
  replaceLines(source, afterLine + 1, afterLine, content);

export const deleteLines = (source: string, start: number, end = start): string => replaceLines(source, start, end, "");

/** Replaces text under the same rules as an `old_string` operation. */
export const replaceText = (
  source: string,
  old_string: string,
  new_string: string,
  options: MatchOptions = {},
): string => edited(source, (draft) => replaceMatches(draft, { force: true, ...options, old_string, new_string }, ""));

/** The hunks of a unified diff. */
export function diffText(before: string, after: string): string {
  const [old, fresh] = [Text.of(before), Text.of(after)];
  return formatHunks(old, fresh, diffHunks(old, fresh));
}
