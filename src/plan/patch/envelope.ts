// The envelope:
//   patch  = "*** Begin Patch" (add | delete | update)+ "*** End Patch"
//   add    = "*** Add File: " path ("+" line)*
//   delete = "*** Delete File: " path
//   update = "*** Update File: " path ["*** Move to: " path] hunk*
//   hunk   = ("@@" [anchor])* row+ ["*** End of File"]
import type { Step } from "../operation.js";
import { hasNames } from "./file-header.js";
import { isAdded, isChange, joinLines, type PatchHunk } from "./hunk.js";
import { readHunkHeader, withoutMarkers } from "./hunk-rows.js";
import { changeAt, type Patch, type PatchSource, refuseAt, removal, renaming } from "./source.js";

export const ENVELOPE_LINE = /^\*\*\* (?:(Begin|End) Patch(?: \*\*\*)?$|(Add|Delete|Update) File:(.+))/i;
const MOVE = /^\*\*\* Move to:(.+)/i;
const END_OF_FILE = /^\*\*\* End of File\s*$/i;

/** Blank lines that only set a section or a hunk apart from the next. */
const withoutGap = (lines: readonly string[]) => lines.slice(0, lines.findLastIndex((line) => line !== "") + 1);

function readAddition(path: string, lines: readonly string[], from: number, to: number): Step[] {
  const { rows, finalNewline } = withoutMarkers(
    withoutGap(lines.slice(from, to)).filter((line) => !END_OF_FILE.test(line)),
  );
  if (rows[0]?.startsWith("@@")) rows.shift();
  const stray = rows.find((row) => row !== "" && !isAdded(row));
  if (stray !== undefined) refuseAt("unmarked", lines, lines.indexOf(stray, from));
  const content = joinLines(rows.map((row) => row.slice(1)));
  return [changeAt(path, { kind: "create", content: finalNewline === false ? content.slice(0, -1) : content })];
}

function readUpdate(path: string, lines: readonly string[], from: number, to: number): Step[] {
  const hunks: PatchHunk[] = [];
  let rows: string[] = [];
  let anchors: string[] = [];
  let above: number | undefined;
  let destination: string | undefined;
  const finishHunk = (reaches?: "end") => {
    const kept = withoutGap(rows);
    rows = [];
    if (kept.length === 0) return;
    const body = withoutMarkers(kept);
    hunks.push({ ...body, anchors, above, reaches: reaches ?? body.reaches });
    [anchors, above] = [[], undefined];
  };
  for (let index = hasNames(lines, from) && lines[from + 2]?.startsWith("@@") ? from + 2 : from; index < to; index++) {
    const line = lines[index] as string;
    const move = MOVE.exec(line)?.[1];
    if (move) destination = move.trim();
    else if (END_OF_FILE.test(line)) finishHunk("end");
    else if (line.startsWith("***")) refuseAt("directive", lines, index);
    else if (line.startsWith("@@")) {
      finishHunk();
      const header = readHunkHeader(line);
      if (header.anchor) anchors.push(header.anchor);
      above = header.above;
    } else if (line !== "" || rows.length > 0) rows.push(line);
  }
  finishHunk();
  if (!destination && !hunks.some((hunk) => hunk.rows.some(isChange)) && to < lines.length)
    refuseAt("no_change", lines, from - 1);
  if (hunks.length === 0 && !destination) hunks.push({ rows: [] });
  const edits = hunks.map((hunk, index) => changeAt(path, { kind: "hunks", hunks: [hunk], fresh: index === 0 }));
  return destination && destination !== path ? [...edits, renaming(path, destination)] : edits;
}

export function readEnvelope({ lines: sent, first }: PatchSource): Patch {
  // A patch in a string literal or a list item is indented as a whole.
  const margin = /^\s*/.exec(sent[first] as string)?.[0] ?? "";
  const isIndented = margin !== "" && sent[first + 1]?.startsWith(margin);
  const lines = sent.map((line, index) =>
    index === first ? line.trim() : isIndented && line.startsWith(margin) ? line.slice(margin.length) : line,
  );
  const marks = lines.flatMap((line, index) => (ENVELOPE_LINE.test(line.trimEnd()) ? index : []));
  let ended = false;
  const steps = marks.flatMap((index, nth) => {
    const [, edge, action = edge, name = ""] = ENVELOPE_LINE.exec((lines[index] as string).trimEnd()) ?? [];
    const [path, from, to] = [name.trim(), index + 1, marks[nth + 1] ?? lines.length];
    const kind = action?.toLowerCase();
    ended = kind === "end";
    if (kind === "add") return readAddition(path, lines, from, to);
    if (kind === "update") return readUpdate(path, lines, from, to);
    // Prose may follow the end, and a deletion may show its lines. Anything else here would be dropped unseen.
    const isStray = (line: string) => (ended ? /^(@@|\+)/ : kind === "delete" ? /^[^-@\s]/ : /^\S/).test(line);
    const stray = lines.slice(from, to).findIndex(isStray);
    if (stray >= 0 && (ended || to < lines.length)) refuseAt("no_file", lines, from + stray);
    return kind === "delete" ? removal(path) : [];
  });
  return { steps, cutOff: !ended };
}
