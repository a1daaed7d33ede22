// The check for syntax errors that a call adds.
import type { CallFiles } from "../files/call-files.js";
import type { Change } from "../plan/change.js";
import type { Problem } from "../problem.js";

const ADVICE_MILLISECONDS = 5000;

/**
 * Notes on each change the errors that it adds, and gives the problems of those that must add none: all under `strict`,
 * and otherwise those whose match was forgiven. The rest are marked as skipped once their time is up.
 */
export async function checkSyntax(changes: readonly Change[], files: CallFiles, strict: boolean): Promise<Problem[]> {
  const problems: Problem[] = [];
  const deadline = performance.now() + ADVICE_MILLISECONDS;
  for (const change of changes) {
    const { file, before, after, splices, notes } = change;
    if (!after || after.format.binary || splices?.length === 0) continue;
    const mustBeValid = strict || notes?.some(({ kind }) => kind === "tolerance");
    const check =
      mustBeValid || performance.now() < deadline
        ? await files.checkSyntax(file, { before: splices && before?.text, after: after.text, splices: splices ?? [] })
        : ({ errors: [], skipped: "time" } as const);
    const { errors, skipped } = check;
    if (errors.length > 0 || skipped) change.syntax = check;
    if (errors.length > 0 && mustBeValid) problems.push({ code: "syntax", file: file.name, errors, tolerant: !strict });
  }
  return problems;
}
