// Words what a call did to each file.
import type { Note } from "../plan/draft.js";
import type { BatchResult, FileReport } from "../results.js";
import { FRAME, fitFairly, sizeOf } from "./budget.js";
import { describeSyntaxErrors, joinWords, type Style, shownName, wordsOf } from "./style.js";

const LEAST_DIFF_CHARS = 200;
/** A long list of files that went well tells the caller nothing. */
const MOST_ROUTINE_FILES = 100;
/** More files than this that the caller did not name are only counted. */
const MOST_REACHED_FILES = 3;

function describeNote(note: Note, style: Style): string {
  const words = wordsOf(style);
  switch (note.kind) {
    case "tolerance":
      return words.tolerance(note.tolerances.map((kind) => words.tolerances[kind]).join(", "));
    case "replaced":
      return words.replaced(note.count);
    case "repeats": {
      const lines = (start: number) => (note.count === 1 ? `${start}` : `${start}-${start + note.count - 1}`);
      return words.repeats(lines(note.line - note.count), lines(note.line));
    }
    case "dropped":
      return words.dropped(note.names.map((name) => JSON.stringify(name)).join(", "));
    case "full_name":
      return `#${shownName(note.name)}`;
    case "unescaped":
      return words.unescaped;
    case "cut_off_chip":
      return words.cutOffChip;
  }
}

const needsAttention = ({ notes, syntax, status }: FileReport) =>
  syntax !== undefined || status === "unchanged" || notes.some(({ kind }) => kind !== "replaced");

export function describeFile(report: FileReport, style: Style): string {
  const { file, status, from, viewed_code_id, added, removed, notes, syntax, diff } = report;
  const words = wordsOf(style);
  const remarks = new Set(notes.map((note) => describeNote(note, style)));
  if ((report.matches ?? 0) > 1) remarks.add(words.replaced(report.matches as number));
  if (syntax)
    remarks.add(syntax.skipped ? words.syntaxSkipped[syntax.skipped] : describeSyntaxErrors(syntax.errors, style));
  const line = joinWords(
    shownName(file),
    viewed_code_id && `viewed_code_id=${viewed_code_id}`,
    words.status[status],
    from && shownName(from),
    added + removed > 0 && `+${added} -${removed}`,
    [...remarks].join("; "),
  );
  return diff ? `${line}\n${diff.slice(0, -1)}` : line;
}

/** Which files of a batch get a line, and the totals that stand for the others. */
export function summarize({ files, isPatch }: BatchResult, style: Style): { named: FileReport[]; totals?: string } {
  const isReached = ({ matches }: FileReport) => isPatch || matches !== undefined;
  if (files.filter(isReached).length <= (isPatch ? 0 : MOST_REACHED_FILES)) return { named: [...files] };
  const words = wordsOf(style);
  const sum = (key: "added" | "removed" | "matches") => files.reduce((total, file) => total + (file[key] ?? 0), 0);
  const isUnchecked = (file: FileReport) => isReached(file) && file.syntax?.skipped === "time";
  const unchecked = files.filter(isUnchecked).length;
  return {
    named: files.filter(
      (file) =>
        !isReached(file) ||
        needsAttention(isUnchecked(file) ? { ...file, syntax: undefined } : file) ||
        file.diff !== undefined,
    ),
    totals: joinWords(
      words.files(files.filter(({ status }) => status !== "unchanged").length),
      sum("added") + sum("removed") > 0 && `+${sum("added")} -${sum("removed")}`,
      sum("matches") > 0 && words.replaced(sum("matches")),
      unchecked > 0 && `(${words.files(unchecked)}: ${words.syntaxSkipped.time})`,
    ),
  };
}

/** One entry a file. If they don't all fit, those that need attention go first. */
export function describeFiles(reports: readonly FileReport[], maxChars: number, style: Style): string[] {
  const wanted = style.brief ? reports.filter((report) => needsAttention(report) || report.diff) : reports;
  const describeAll = (some: readonly FileReport[]) =>
    fitFairly(
      some.map((report) => describeFile(report, style)),
      maxChars - FRAME.headline,
      style,
      LEAST_DIFF_CHARS,
    );
  const texts = describeAll(wanted);
  const isRoutine = (report: FileReport) => !needsAttention(report);
  const most =
    wanted.some(({ diff }) => diff) || maxChars === Infinity
      ? Infinity
      : Math.max(MOST_ROUTINE_FILES, wanted.filter(needsAttention).length);
  if (texts.length <= most && sizeOf(texts.join("\n")) <= maxChars) return texts;
  let left = maxChars - FRAME.headline;
  const shown = describeAll([...wanted.filter(needsAttention), ...wanted.filter(isRoutine)]).filter((text, index) => {
    left -= sizeOf(text) + 1;
    return left >= 0 && index < most;
  });
  return [...shown, wordsOf(style).moreFiles(wanted.length - shown.length)];
}
