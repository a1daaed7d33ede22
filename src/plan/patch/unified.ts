// Unified and git diffs, alone or in a series of mails:
//   diff = (prose | file header hunk*)*
import type { Step } from "../operation.js";
import { isBlobOf } from "./blob.js";
import { BINARY, type FileHeader, MAIL, opensFile, readFileHeader } from "./file-header.js";
import { isAdded, isChange, isRemoved, joinLines, newRows, type PatchHunk, textOf } from "./hunk.js";
import { changeAt, fenceAfter, fenceBefore, type Patch, refuseAt, removal, renaming, type Source } from "./source.js";
import { readHunk } from "./unified-hunk.js";

interface Section {
  readonly header: FileHeader;
  readonly index: number;
  readonly hunks: PatchHunk[];
}

/** A row of a diff, rather than a bullet or a rule in the prose around it. */
const STRAY_ROW = /^(?:\+|-(?![- ]|$)|- {2})/;

function contentOf(hunks: readonly PatchHunk[]): string {
  const content = joinLines(newRows(hunks.flatMap(({ rows }) => rows)).map(textOf));
  return hunks.at(-1)?.finalNewline === false ? content.slice(0, -1) : content;
}

/** Some programs, and most models, give a new file its own name on both sides. */
const creates = ({ header: { from }, hunks }: Section, { exists }: Source) =>
  from === undefined ||
  (hunks.length === 1 && hunks[0]?.rows.every(isAdded) === true && !hunks[0].above && !exists(from));

function stepsOf(section: Section, source: Source, isKnown: boolean): Step[] {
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
  if (from === undefined || (!isKnown && creates(section, source))) {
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
function breaksOff(section: Section, source: Source): boolean {
  const { header, hunks } = section;
  const last = hunks.at(-1);
  const { blobs } = header;
  if (isIdle(section) || (last && !last.rows.some(isChange) && (last.short || last.rows.length === 0))) return true;
  if (!last)
    return Boolean(header.to && (header.hasHunks ? header.isGit : blobs && !isBlobOf(blobs[1], Buffer.alloc(0))));
  if (!last.short) return false;
  if (last.short === "in change" && source.endsMidLine) return true;
  return header.from === undefined && blobs !== undefined && !isBlobOf(blobs[1], Buffer.from(contentOf(hunks)));
}

export function readUnified(source: Source): Patch {
  const { lines, first, impliedFile } = source;
  /** The diffs of a series apply one after another. */
  const series: Section[][] = [[]];
  let section: Section | undefined;
  let fence = fenceBefore(source);
  let isMail = false;
  for (let index = first; index < lines.length; ) {
    const line = lines[index] as string;
    const open = (header: FileHeader) => {
      const opened = { header, index, hunks: [] };
      series.at(-1)?.push(opened);
      return opened;
    };
    if (MAIL.test(line) || /^commit [0-9a-f]{40}/.test(line)) {
      [isMail, section] = [MAIL.test(line), undefined];
      series.push([]);
      index++;
    } else if (opensFile(lines, index) && (!isMail || line.startsWith("diff") || lines[index + 2]?.startsWith("@@"))) {
      section = open(readFileHeader(source, index));
      index = section.header.next;
    } else if (isMail && !section) index++;
    else if (
      line.startsWith("@@") ||
      (section?.header.hasHunks && section.header.next === index && /^[-+ ]/.test(line))
    ) {
      const path = section ? "" : (impliedFile ?? refuseAt("no_file", lines, index));
      section ??= open({ from: path, to: path, isGit: false, isGenerated: false, hasHunks: true, next: index });
      const { hunk, next } = readHunk(source, index, { fence, isGit: section.header.isGit, isMail });
      const above = section.hunks.at(-1)?.rows.length === 0 ? section.hunks.pop()?.anchors : undefined;
      section.hunks.push(above ? { ...hunk, anchors: [...above, ...(hunk.anchors ?? [])] } : hunk);
      index = next;
    } else {
      if (BINARY.test(line)) refuseAt("binary", lines, index);
      if (line.startsWith("Only in ")) refuseAt("only_in", lines, index);
      if (!isMail && !section?.header.isOpaque && STRAY_ROW.test(line)) refuseAt("stray", lines, index);
      fence = fenceAfter(fence, line);
      index++;
    }
  }

  const last = series.flat().at(-1);
  const idle = series
    .flat()
    .find((one) => isIdle(one) && (one !== last || (one.hunks.at(-1)?.rows.length && !one.hunks.at(-1)?.short)));
  if (idle) refuseAt("no_change", lines, idle.index);
  const made = new Set<string | undefined>();
  const steps = series.flatMap((sections) =>
    // A copy is of the file as it was before the diff.
    [...sections.filter(({ header }) => header.isCopy), ...sections.filter(({ header }) => !header.isCopy)].flatMap(
      (one) => {
        const isKnown = made.has(one.header.from);
        made.add(one.header.to);
        return stepsOf(one, source, isKnown);
      },
    ),
  );
  return { steps, cutOff: fence !== undefined || (last !== undefined && breaksOff(last, source)) };
}
