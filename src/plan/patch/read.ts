// Turns a patch into operations. The first line that only one format can have tells which it is; before it may stand
// prose, a mail's head, a fence or the start of a heredoc.
import { refuse } from "../../problem.js";
import { readBlocks, SEARCH } from "./blocks.js";
import { ENVELOPE_LINE, readEnvelope } from "./envelope.js";
import { MAIL, opensFile } from "./file-header.js";
import { withoutReturn } from "./hunk.js";
import { isAnchorLine, isShortHeader, readShortForm } from "./short-form.js";
import { type Patch, type PatchSource, refuseAt } from "./source.js";
import { readUnified } from "./unified.js";

const HEREDOC = /<<-? ?['"]?([A-Z_]\w+)['"]?(?: *[|>].*)?\s*$/;

function readerAt(lines: readonly string[], index: number): ((source: PatchSource) => Patch) | undefined {
  const line = lines[index] as string;
  if (ENVELOPE_LINE.test(line.trim())) return readEnvelope;
  if (SEARCH.test(line)) return readBlocks;
  if (isShortHeader(line) && !isAnchorLine(lines, index)) return readShortForm;
  return line.startsWith("@@") || MAIL.test(line) || opensFile(lines, index) ? readUnified : undefined;
}

/** The index of the line that ends a heredoc around the patch: -1 if it is missing, undefined if there is no heredoc. */
function heredocEnd(lines: readonly string[], first: number): number | undefined {
  const opener = lines.slice(Math.max(0, first - 3), first).findLast((line) => line.length < 300 && HEREDOC.test(line));
  const word = opener && HEREDOC.exec(opener)?.[1];
  return word ? lines.findLastIndex((line, index) => index > first && line.trimEnd() === word) : undefined;
}

export function readPatch(text: string, exists: PatchSource["exists"], impliedFile?: string): Patch {
  let lines = text.replace(/^\ufeff/, "").split("\n");
  const endsMidLine = lines.at(-1) !== "";
  if (!endsMidLine) lines.pop();
  const first = lines.findIndex((_, index) => readerAt(lines, index));
  const read = (first >= 0 && readerAt(lines, first)) || refuse({ code: "not_a_patch" });
  // In a header, a carriage return can only come from the way the patch travelled. Elsewhere it may be the file's.
  if (lines[first]?.endsWith("\r") && !lines[first].startsWith("@@ -")) lines = lines.map(withoutReturn);
  // The lines of a diff are marked, so one that opens another format is no text of theirs.
  const isForeign = (line: string) =>
    SEARCH.test(line) || (read === readUnified && /^\*\*\* (?!End)/.test(line) && ENVELOPE_LINE.test(line));
  const foreign = read === readUnified || read === readEnvelope ? lines.findIndex(isForeign) : -1;
  if (foreign >= 0 && !MAIL.test(lines[first] as string)) refuseAt("mixed", lines, foreign);
  const end = heredocEnd(lines, first);
  const closed = end !== undefined && end >= 0;
  const patch = read({ lines: closed ? lines.slice(0, end) : lines, first, closed, endsMidLine, impliedFile, exists });
  const cutOff = patch.cutOff || (end === -1 && read !== readEnvelope);
  if (patch.steps.length === 0) refuse({ code: cutOff ? "patch_cut_off" : "not_a_patch" });
  // A notebook's hunks show its JSON, not its cells.
  const steps = patch.steps.map((step) =>
    step.as === "path" && step.file_path.endsWith(".ipynb") ? { ...step, literal: true } : step,
  );
  return { steps, cutOff };
}
