// Questions about one file's structure: what holds a line, and whether its brackets balance.
import { CallFiles } from "../files/call-files.js";
import type { Context } from "../files/context.js";
import { onePlace } from "../plan/anywhere.js";
import type { Operation } from "../plan/operation.js";
import { locate } from "../plan/place.js";
import { startPlanning } from "../plan/planning.js";
import { problemsOf, Refusal, refuse } from "../problem.js";
import type { BalanceResult, RangeResult } from "../results.js";

async function open(operation: Operation, context: Context) {
  const files = new CallFiles(context, {});
  const planning = startPlanning(files);
  try {
    const place = await onePlace(operation, undefined, "read", planning);
    const file = files.locate(place.path);
    const draft = planning.tree.read(file, place.encoding);
    const range = place.part && (await locate(place, file, draft, { use: "read" }, planning));
    return { file, document: draft.original, range, structure: () => files.structure(file, draft.text) };
  } catch (error) {
    throw new Refusal(problemsOf(error, { file: operation.file_path }));
  }
}

/** The innermost function or tag pair that holds the addressed line. */
export async function findEnclosure(
  kind: "function" | "tag",
  operation: Operation,
  context: Context,
): Promise<RangeResult> {
  const { file, document, range: lines, structure } = await open(operation, context);
  const line = lines?.start ?? refuse({ code: "missing_argument", key: "line" });
  const range = kind === "tag" ? (await structure()).tagAt(line) : (await structure()).functionAt(line);
  if (!range) refuse({ code: kind === "tag" ? "no_tag" : "no_function", line, file: file.name });
  context.versions.shown(file.path, document, range);
  return { ok: true, kind: "range", file: file.name, viewed_code_id: document.id, range };
}

export async function checkBalance(operation: Operation, verbose: boolean, context: Context): Promise<BalanceResult> {
  const { file, structure } = await open(operation, context);
  const { unmatched, pairs } = (await structure()).balance(verbose);
  return { ok: true, kind: "balance", file: file.name, balanced: unmatched.length === 0, unmatched, pairs };
}

/** The text at an address, for inserting elsewhere. */
export async function textAt(operation: Operation, context: Context): Promise<string> {
  const { document, range } = await open(operation, context);
  const { text } = document;
  const { from, to } = range ? text.span(range) : { from: 0, to: text.length };
  const content = text.slice(from, to);
  document.checkPortable(content);
  return content;
}
