// Words a refusal, with its retry.
import type { Problem } from "../problem.js";
import type { Failure } from "../results.js";
import { fit, fitFairly, sizeOf } from "./budget.js";
import { describeTypeIssue } from "./meaning.js";
import { idInHeader } from "./messages/patches.js";
import { problemMessages } from "./messages/problems.js";
import { describeMissed } from "./missed.js";
import { describeLeftOut, describeSyntaxErrors, joinWords, numbered, type Style, shownName, wordsOf } from "./style.js";

const LEAST_CHARS = 160;

function evidence(problem: Problem, style: Style): string[] {
  const words = wordsOf(style);
  switch (problem.code) {
    case "hunk_ambiguous":
      return problem.places.map(({ line, under }) => joinWords(`@@ -${line} @@`, under));
    case "hunk_not_found":
    case "no_match": {
      const { closest, difference } = problem;
      if (!difference) return numbered(closest);
      const { line, column, found, sent } = difference;
      return [...numbered(closest), words.difference(`${line}:${column}`, JSON.stringify(found), JSON.stringify(sent))];
    }
    case "no_structural_match":
    case "nothing_rewritten":
      return describeMissed(problem.missed, style);
    case "ambiguous":
      return problem.candidates.map(({ address, text }) => `${shownName(address)}\t${text}`);
    case "rename_breaks":
      return problem.errors.map((error) => describeTypeIssue(error));
    case "wrong_count":
      return problem.files.map(({ file, count }) => `${shownName(file)}: ${count}`);
    case "lines_moved": {
      const { earlier, now } = problem;
      return [
        joinWords(
          `${words.asShown}, viewed_code_id=${earlier.viewed_code_id}:`,
          earlier.lines.length === 0 && words.asShownChanged,
        ),
        ...numbered(earlier.lines),
        `${words.asNow}, viewed_code_id=${now.viewed_code_id}:`,
        ...numbered(now.lines),
      ];
    }
    default:
      return "lines" in problem ? numbered(problem.lines) : [];
  }
}

export function describeProblem(problem: Problem, style: Style): string {
  const { index, file, hunk, opening } = problem;
  const place = joinWords(
    hunk ? wordsOf(style).hunk(hunk) : style.listName && index !== undefined && `${style.listName}[${index}]`,
    file && !opening?.startsWith("@@") && shownName(file),
    opening && JSON.stringify(opening),
  );
  const wording = problemMessages[style.language][problem.code] as (details: Problem) => string;
  const headline = joinWords(
    place && `${place}:`,
    wording(problem),
    problem.code === "syntax" && describeSyntaxErrors(problem.errors, style),
  );
  const leftOut = "leftOut" in problem && problem.leftOut ? describeLeftOut(problem.leftOut, style) : [];
  return [headline, ...leftOut, ...evidence(problem, style)].join("\n");
}

/** The field of a failed operation that most likely needs to change, with a value that shows how. */
function likelyFix(problem: Problem): object {
  switch (problem.code) {
    case "no_match":
    case "many_matches":
    case "bad_regex":
    case "regex_escape":
    case "bad_pattern":
    case "only_wildcards":
    case "wildcard_or_variable":
    case "no_structural_match":
      return { old_string: "…" };
    case "unsafe_shift":
      return { old_string: "…", new_string: "…" };
    case "regex_reference":
    case "unbound_name":
    case "broken_header":
    case "nothing_rewritten":
      return { new_string: "…" };
    case "folder_count":
      return { count: problem.found };
    case "not_a_value":
      return { set: "…" };
    case "escaped_twice":
      return { literal: true };
    case "wrong_count":
      return problem.found > 0 ? { count: problem.found } : { old_string: "…" };
    case "lines_moved":
    case "lines_changed":
    case "unknown_version":
      return { viewed_code_id: "…" };
    case "gap_moved":
    case "needs_gap":
      return { move_to: "…" };
    case "old_differs":
      return { old: "…" };
    case "missing_argument":
    case "wrong_type":
      return { [problem.key]: "…" };
    case "unused_arguments":
      return Object.fromEntries(problem.keys.map((key) => [key, null]));
    case "unknown_key":
      return problem.nearest ? { [problem.nearest]: "…" } : {};
    case "bad_name":
    case "name_taken":
    case "name_captured":
      return { rename_to: "…" };
    case "rename_breaks":
    case "omission":
    case "line_prefixes":
    case "clip_marker":
    case "nul":
    case "changed_since_read":
      return { force: true };
    default:
      return { file_path: "…" };
  }
}

function chipHint({ chip, problems }: Failure, style: Style): string {
  if (!chip) return "";
  const words = wordsOf(style);
  if (problems.some(({ code }) => code === "cut_off_json")) return words.savedCutOff(chip);
  if (style.patchRetry && problems.some(({ hunk }) => hunk)) {
    const stale = problems.find(
      (problem) => problem.opening?.startsWith("@@") && "viewed_code_id" in likelyFix(problem),
    );
    const whereIdGoes = stale
      ? `${idInHeader[style.language]}${shownName(stale.opening as string)} viewed_code_id=ID\n`
      : "";
    return whereIdGoes + words.retryHunks(style.patchRetry(chip, true));
  }
  if (style.patchRetry && style.isPatch) return words.savedPatch(style.patchRetry(chip, false));
  const fixable = problems.find(({ index, code }) => index !== undefined && code !== "broken_json");
  if (!fixable || !style.retryTool || !style.listName) return words.saved(chip);
  return words.retry(
    style.retryTool,
    JSON.stringify({ retry: chip, operations: [{ index: fixable.index, ...likelyFix(fixable) }] }),
  );
}

export function describeFailure(failure: Failure, style: Style): string {
  const { problems } = failure;
  const hint = chipHint(failure, style);
  const isUnsettled = problems.some(({ code }) => code === "recovery_failed");
  const opening =
    style.writes && !isUnsettled ? wordsOf(style).nothingWritten + (problems.length > 1 ? "\n" : " ") : "";
  const room = style.maxChars - sizeOf(hint + opening) - 1;
  const texts = fitFairly(
    problems.map((problem) => describeProblem(problem, style)),
    room,
    style,
    LEAST_CHARS,
  );
  return opening + fit(texts.join("\n"), room, style) + (hint && `\n${hint}`);
}
