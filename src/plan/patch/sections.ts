// Splits a unified diff, or a series of them, into each file's header and hunks:
//   series = (commit | mail | prose | section)*
//   section = file header hunk*
import { BINARY, COMMIT, type FileHeader, MAIL, opensFile, readFileHeader } from "./file-header.js";
import type { PatchHunk } from "./hunk.js";
import { fenceAfter, type PatchSource, refuseAt } from "./source.js";
import { readHunk } from "./unified-hunk.js";

export interface Section {
  readonly header: FileHeader;
  /** The index of its first line. */
  readonly index: number;
  readonly hunks: PatchHunk[];
}

/** A row of a diff, rather than a bullet or a rule in the prose around it. */
const STRAY_ROW = /^(?:\+|-(?![- ]|$)|- {2})/;

/** An `@@` line with no rows under it is an outer anchor of the next. */
function addHunk({ hunks }: Section, hunk: PatchHunk): void {
  const outer = hunks.at(-1)?.rows.length === 0 ? hunks.pop()?.anchors : undefined;
  hunks.push(outer ? { ...hunk, anchors: [...outer, ...(hunk.anchors ?? [])] } : hunk);
}

/** Gives the sections of each diff, which applies to what those before it leave. */
export function readSections(source: PatchSource): { diffs: Section[][]; isFenceOpen: boolean } {
  const { lines, first, impliedFile } = source;
  const diffs: Section[][] = [[]];
  let section: Section | undefined;
  let fence: string | undefined;
  let isMail = false;
  const open = (header: FileHeader, index: number): Section => {
    const opened = { header, index, hunks: [] };
    diffs.at(-1)?.push(opened);
    return opened;
  };
  const openImplied = (index: number) => {
    const path = impliedFile ?? refuseAt("no_file", lines, index);
    return open({ from: path, to: path, isGit: false, isGenerated: false, hasHunks: true, next: index }, index);
  };

  for (let index = 0, next = 1; index < lines.length; index = next++) {
    const line = lines[index] as string;
    const isMessage = isMail && !section;
    const followsNames = section?.header.hasHunks && section.header.next === index;
    if (MAIL.test(line) || COMMIT.test(line)) {
      [isMail, section] = [MAIL.test(line), undefined];
      diffs.push([]);
    } else if (
      opensFile(lines, index) &&
      (!isMessage || line.startsWith("diff") || lines[index + 2]?.startsWith("@@"))
    ) {
      section = open(readFileHeader(source, index), index);
      next = section.header.next;
    } else if (!isMessage && (line.startsWith("@@") || (followsNames && /^[-+ ]/.test(line)))) {
      section ??= openImplied(index);
      const read = readHunk(source, index, { fence, isGit: section.header.isGit, isMail });
      addHunk(section, read.hunk);
      next = read.next;
    } else if (!isMessage) {
      if (BINARY.test(line)) refuseAt("binary", lines, index);
      if (/^Only in \S+: /.test(line)) refuseAt("only_in", lines, index);
      if (index > first && !isMail && !section?.header.isOpaque && STRAY_ROW.test(line))
        refuseAt("stray", lines, index);
      fence = fenceAfter(fence, line);
    }
  }
  return { diffs, isFenceOpen: fence !== undefined };
}
