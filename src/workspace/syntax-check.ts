// The check for syntax errors that a call adds.
import type { CallFiles } from "../files/call-files.js";
import type { Change } from "../plan/change.js";
import type { Problem } from "../problem.js";

export const neededTolerance = ({ notes }: Change) => notes?.some(({ kind }) => kind === "tolerance") ?? false;

/** Notes on each change the errors that it adds. Those reached after the deadline are marked as skipped. */
export async function checkSyntax(changes: readonly Change[], files: CallFiles, deadline: number): Promise<void> {
  for (const change of changes) {
    const { file, before, after, splices } = change;
    if (!after || after.format.binary || splices?.length === 0) continue;
    const edit = { before: splices && before?.text, after: after.text, splices: splices ?? [] };
    const check =
      performance.now() > deadline ? ({ errors: [], skipped: "time" } as const) : await files.checkSyntax(file, edit);
    if (check.errors.length > 0 || check.skipped) change.syntax = check;
  }
}

export function syntaxProblems(changes: readonly Change[], strict: boolean): Problem[] {
  return changes.flatMap(({ file, syntax }) =>
    syntax?.errors.length
      ? [{ code: "syntax", file: file.name, errors: syntax.errors, tolerant: !strict } as const]
      : [],
  );
}
