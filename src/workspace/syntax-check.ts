import type { CallFiles } from "../files/call-files.js";
import type { Outcome } from "../history/outcome.js";
import type { Problem } from "../problem.js";

export const neededTolerance = ({ facts }: Outcome) => facts.notes?.some(({ kind }) => kind === "tolerance") ?? false;

/** Notes on each outcome the errors that it adds. Those reached after the deadline are marked as skipped. */
export async function checkSyntax(outcomes: readonly Outcome[], files: CallFiles, deadline: number): Promise<void> {
  for (const outcome of outcomes) {
    const { file, before, after, splices } = outcome.facts;
    if (!after || after.format.binary || splices?.length === 0) continue;
    const edit = { before: splices && before?.text, after: after.text, splices: splices ?? [] };
    const check =
      performance.now() > deadline ? ({ errors: [], skipped: "time" } as const) : await files.checkSyntax(file, edit);
    if (check.errors.length > 0 || check.skipped) outcome.syntax = check;
  }
}

export function syntaxProblems(outcomes: readonly Outcome[], strict: boolean): Problem[] {
  return outcomes.flatMap(({ facts, syntax }) =>
    syntax?.errors.length
      ? [{ code: "syntax", file: facts.file.name, errors: syntax.errors, tolerant: !strict } as const]
      : [],
  );
}
