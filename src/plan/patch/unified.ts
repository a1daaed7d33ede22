// Turns the sections of a unified or git diff into operations.
import type { Step } from "../operation.js";
import { isBlobOf } from "./blob.js";
import { isAdded, isChange, isRemoved, joinLines, newRows, type PatchHunk, textOf } from "./hunk.js";
import { readSections, type Section } from "./sections.js";
import { changeAt, type Patch, type PatchSource, refuseAt, removal, renaming } from "./source.js";

function contentOf(hunks: readonly PatchHunk[]): string {
  const content = joinLines(newRows(hunks.flatMap(({ rows }) => rows)).map(textOf));
  return hunks.at(-1)?.finalNewline === false ? content.slice(0, -1) : content;
}

function stepsOf(section: Section, source: PatchSource): Step[] {
  const { header, hunks, index } = section;
  const { from, to, isCopy, isGenerated, executable, blobs } = header;
  const rows = hunks.flatMap((hunk) => hunk.rows);
  if (to === undefined) {
    if (header.isOpaque || rows.length === 0) return [removal(from as string)];
    if (newRows(rows).some((row) => row !== "")) refuseAt("kept_lines", source.lines, index);
    const all = { rows: rows.filter(isRemoved), reaches: "whole", short: hunks.at(-1)?.short } as const;
    return [changeAt(from as string, { kind: "hunks", hunks: [all], fresh: true }), removal(from as string)];
  }
  const modes = executable === undefined ? [] : [changeAt(to, { kind: "mode", executable })];
  // Some programs, and most models, give a new file its own name on both sides.
  if (from === undefined || (hunks[0]?.above === 0 && rows.every(isAdded) && !source.exists(from))) {
    if (rows.some((row) => row !== "" && !isAdded(row))) refuseAt("unmarked", source.lines, index);
    const creation = changeAt(to, { kind: "create", content: contentOf(hunks) });
    return [header.isGit ? { ...creation, literal: true } : creation, ...modes];
  }
  const edits = hunks.map((hunk, nth) =>
    changeAt(isCopy ? to : from, { kind: "hunks", hunks: [{ ...hunk, blobs }], fresh: isGenerated && nth === 0 }),
  );
  if (isCopy) return [changeAt(to, { kind: "copy", from }), ...edits, ...modes];
  return [...edits, ...(from === to ? [] : [renaming(from, to)]), ...modes];
}

const isIdle = ({ header, hunks }: Section) =>
  header.hasHunks || hunks.length > 0
    ? !hunks.some(({ rows }) => rows.some(isChange)) && header.from === header.to
    : header.from === header.to && header.executable === undefined;

/** Whether the patch's last section shows that more was to come, without a look at the file. */
function breaksOff(section: Section, source: PatchSource): boolean {
  const { header, hunks } = section;
  const last = hunks.at(-1);
  const { blobs } = header;
  if (isIdle(section) || (last && !last.rows.some(isChange) && (last.short || last.rows.length === 0))) return true;
  if (!last)
    return Boolean(header.to && (header.hasHunks ? header.isGit : blobs && !isBlobOf(blobs[1], Buffer.alloc(0))));
  if (!last.short) return false;
  if (last.short === "before its new lines" || (last.short === "in change" && source.endsMidLine)) return true;
  return header.from === undefined && blobs !== undefined && !isBlobOf(blobs[1], Buffer.from(contentOf(hunks)));
}

export function readUnified(source: PatchSource): Patch {
  const { diffs, isFenceOpen } = readSections(source);
  const last = diffs.flat().at(-1);
  const isWhole = (hunk: PatchHunk | undefined) => hunk && hunk.rows.length > 0 && !hunk.short;
  const idle = diffs.flat().find((section) => isIdle(section) && (section !== last || isWhole(section.hunks.at(-1))));
  if (idle) refuseAt("no_change", source.lines, idle.index);

  const made = new Set<string | undefined>();
  const soFar = { ...source, exists: (path: string) => made.has(path) || source.exists(path) };
  // A copy is of the file as it was before its diff.
  const copiesFirst = (a: Section, b: Section) => Number(b.header.isCopy ?? false) - Number(a.header.isCopy ?? false);
  const steps = diffs
    .flatMap((sections) => sections.toSorted(copiesFirst))
    .flatMap((section) => {
      const ofSection = stepsOf(section, soFar);
      made.add(section.header.to);
      return ofSection;
    });
  return { steps, cutOff: isFenceOpen || (last !== undefined && breaksOff(last, source)) };
}
