// What a batch's answer holds, and what its caller knows once it has that answer.
import type { CallFiles } from "../files/call-files.js";
import type { Context } from "../files/context.js";
import { observe } from "../files/observe.js";
import type { Change } from "../plan/change.js";
import { rebased } from "../plan/layout.js";
import type { Step } from "../plan/operation.js";
import type { Plan } from "../plan/planner.js";
import { type Excerpt, type Read, windowOf } from "../plan/reads.js";
import { repeatsIn } from "../plan/repeats.js";
import { FRAME, sizeOf } from "../render/budget.js";
import { type Paged, paginate } from "../render/paging.js";
import type { FileReport } from "../results.js";

export interface AnswerOptions {
  /** Reports the diff and writes nothing. */
  preview?: boolean;
  /** Reads give their headers alone; edits give only what needs attention. */
  brief?: boolean;
  format?: "plain" | "diff";
  include_content?: boolean;
  include_original?: boolean;
}

type Request = AnswerOptions & {
  readonly writes: boolean;
  /** The lines of an edited file that `include_content` shows. */
  readonly window?: Pick<Step, "offset" | "limit">;
};

function contentReads(changes: readonly Change[], { include_content, include_original, window }: Request): Read[] {
  if (!include_content && !include_original) return [];
  return changes.flatMap(({ file, before, after, hunks }) => {
    const [first, last] = [hunks[0], hunks.at(-1)];
    const reads: Read[] = [];
    if (include_original && before && !before.format.binary) {
      reads.push({
        file,
        document: before,
        range: undefined,
        original: true,
        focus: first && last && { start: first.start, end: last.start + last.removed - 1 },
      });
    }
    if (include_content && after && !after.format.binary) {
      const range = window && windowOf(undefined, window, after.text.lineCount);
      reads.push({
        file,
        document: after,
        range,
        focus: first && last && { start: first.newStart, end: last.newStart + last.added - 1 },
      });
    }
    return reads;
  });
}

export async function prepareAnswer(
  { changes, reads, unread, problems, reached }: Plan,
  request: Request,
  files: CallFiles,
  maxChars: number,
): Promise<Paged & { reports: FileReport[] }> {
  const { preview, format, brief, writes } = request;
  const reports = changes
    .filter(({ quiet }) => !quiet)
    .map((change) => {
      const report = change.report(!preview, preview || format === "diff" ? maxChars : undefined);
      const matches = reached.matchesIn(change);
      return matches === undefined
        ? { ...report, notes: [...report.notes, ...repeatsIn(change)] }
        : { ...report, matches };
    });
  const reserved = Math.min(
    maxChars / 2,
    reports.reduce(
      (sum, { file, diff = "" }) => sum + sizeOf(file + diff) + FRAME.file,
      problems.length * FRAME.paragraph,
    ),
  );
  const paging = { files, maxChars, brief: Boolean(brief) && !writes };
  const paged = await paginate([...reads, ...contentReads(changes, request)], maxChars - reserved, paging);
  return { ...paged, unread: [...paged.unread, ...unread], reports };
}

/** Remembers, in the order in which they held: the old text that is shown, what was written, and the new text that is shown. */
export function observeAnswer({ shown }: Paged, changes: readonly Change[], written: boolean, context: Context): void {
  const { versions } = context;
  const results = new Set(changes.map(({ after, status }) => status !== "unchanged" && after));
  const isAfterEdit = ({ file, document }: Excerpt) =>
    results.has(document) || changes.some(({ move }) => move && rebased(file.path, move.to, move.to));
  const noteShown = (afterEdit: boolean) => {
    for (const { read, view } of shown) {
      if (view.kind !== "text" || "folder" in read || read.original || isAfterEdit(read) !== afterEdit) continue;
      const { path } = read.file;
      if (view.outline) versions.shown(path, read.document, read.range ?? { start: 1, end: view.total });
      if (view.lines.length > 0 || view.total === 0) versions.read(path, read.document, view);
      else versions.shown(path, read.document);
    }
  };
  noteShown(false);
  if (!written) return;
  observe(changes, context);
  noteShown(true);
}
