// `be-patch`: reads a patch into operations and runs them as one batch.
import { CallFiles } from "../files/call-files.js";
import { parseAddress } from "../locate/address.js";
import type { Step } from "../plan/operation.js";
import { readPatch } from "../plan/patch/read.js";
import { type Problem, Refusal, refuse } from "../problem.js";
import type { Result } from "../results.js";
import { textAt } from "../workspace/inspect.js";
import { required } from "./arguments.js";
import { BATCH_OPTIONS, type Call } from "./call.js";
import { pick } from "./operations.js";
import type { Arguments } from "./parameters.js";
import { groupsOf, hunksOf, inPiece, type PatchPiece, piecesOf, stepOf, withFixes } from "./patch-retry.js";

/** What each operation takes from the call around it. */
const SHARED_KEYS = ["force", "literal", "encoding", "viewed_code_id"] as const;
const WRONG_PATH = new Set<Problem["code"]>([
  "not_found",
  "not_a_file",
  "outside_roots",
  "patch_overwrites",
  "no_previous_file",
]);

/** These are found in a finished file, and only other hunks can mend them. */
const OF_NEW_TEXT = new Set<Problem["code"]>(["syntax", "unencodable"]);

/** Refuses with problems whose `index` is a piece's, and keeps all the pieces for a chip. */
function refusePieces(
  pieces: readonly PatchPiece[],
  problems: readonly Problem[],
  options: Arguments,
  call: Call,
): never {
  const codes = new Map(problems.map(({ index, code }) => [index, code]));
  const operations = pieces.map(({ step }, index) => {
    const code = codes.get(index);
    const failed =
      code === "patch_cut_off" || code === "hunk_not_resent"
        ? (pieces[index]?.failed ?? "cut")
        : code && (WRONG_PATH.has(code) ? "path" : "text");
    return { sent: step, failed } as const;
  });
  call.attempt = { operations, options, isPatch: true, previewed: call.previewed };
  const named = problems.map((problem) => {
    const piece = pieces[problem.index ?? -1];
    return piece ? inPiece(problem, piece, problem.index as number) : problem;
  });
  throw new Refusal(named);
}

async function runPieces(
  pieces: readonly PatchPiece[],
  options: Arguments,
  pathOf: (step: Step) => string,
  call: Call,
) {
  const groups = groupsOf(pieces);
  const shared = pick(options, SHARED_KEYS);
  const steps = groups.map((group) => {
    const step = stepOf(group.map((index) => (pieces[index] as PatchPiece).step));
    return { ...step, ...shared, viewed_code_id: step.viewed_code_id ?? shared.viewed_code_id };
  });
  try {
    return await call.batch(steps, options);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const inFile = (name: string | undefined) =>
      [...pieces.keys()].filter((index) => pathOf((pieces[index] as PatchPiece).step) === name);
    // A problem of a whole file, such as a wrong path, is one of each of its hunks.
    const problems = error.problems.flatMap((problem): Problem | Problem[] => {
      const group =
        OF_NEW_TEXT.has(problem.code) && problem.index === undefined
          ? inFile(problem.file)
          : groups[problem.index ?? -1];
      if (!group?.length) return problem;
      const indexes = problem.hunk === undefined ? group : group.slice(problem.hunk, problem.hunk + 1);
      const other = problem.code === "overlap" ? groups[problem.other ?? -1]?.[0] : undefined;
      const told = other === undefined ? problem : ({ ...problem, code: "entries_overlap", other: other + 1 } as const);
      return indexes.map((index) => ({ ...told, index }));
    });
    const checked = groups.flatMap((group, nth) =>
      group.map((index) => ({
        step: { ...(pieces[index] as PatchPiece).step, checked_in: call.attempt?.operations[nth]?.marks?.checked_in },
      })),
    );
    return refusePieces(checked, problems, options, call);
  }
}

export async function runPatch(values: Arguments, call: Call): Promise<Result> {
  const { runtime } = call;
  const { patch, file_path, retry, skip, encoding } = values;
  call.isPatch = true;
  if (patch && file_path) refuse({ code: "conflicting_arguments", keys: ["patch", "file"] });
  const saved = retry === undefined ? undefined : call.reopen(retry, !patch && !file_path);
  if (retry !== undefined && !saved?.isPatch) refuse({ code: "chip_of_other_tool", id: retry, isPatch: false });
  const text = file_path ? await textAt({ file_path, encoding }, runtime) : patch || undefined;
  if (!saved) required(text, "patch");

  const files = new CallFiles(call.context, call.turn);
  const exists = (path: string) => {
    try {
      return files.kind(path) === "file";
    } catch {
      return false;
    }
  };
  const pathOf = (step: Step) => (step.as === "path" ? step.file_path : parseAddress(step.file_path, exists).path);
  const earlier = (saved?.operations ?? []).flatMap(piecesOf);
  const [failedFile, another] = new Set(earlier.flatMap(({ step, failed }) => (failed ? pathOf(step) : [])));
  const { steps, cutOff } =
    text === undefined
      ? { steps: [], cutOff: false }
      : readPatch(text, exists, another === undefined ? failedFile : undefined);
  const pieces = withFixes(earlier, steps, pathOf).filter(({ failed }) => !(failed && skip));
  if (pieces.length === 0) refuse({ code: "missing_argument", key: "patch" });

  const options = { ...saved?.options, ...pick(values, [...BATCH_OPTIONS, ...SHARED_KEYS]) };
  // With no new text, the failed hunks are tried again as they are. One that was cut off never is.
  const unfit = pieces.flatMap(({ step, failed }, index): Problem | [] =>
    failed === "cut" || (failed && text !== undefined) ? { code: "hunk_not_resent", index, file: pathOf(step) } : [],
  );
  if (cutOff) {
    const last = steps.findLast((step) => !step.rename_to && step.change?.kind !== "mode") ?? (steps.at(-1) as Step);
    const index = pieces.findIndex(({ step }) => step === last || (hunksOf(last) && hunksOf(step) === hunksOf(last)));
    unfit.push({ code: "patch_cut_off", index: index < 0 ? pieces.length - 1 : index, file: pathOf(last) });
  }
  if (unfit.length > 0) refusePieces(pieces, unfit, options, call);
  return runPieces(pieces, options, pathOf, call);
}
