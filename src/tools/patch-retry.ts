// A patch as a list of pieces, so that a refusal can name each one and a retry can replace those that failed.
import type { Step } from "../plan/operation.js";
import { isChange } from "../plan/patch/hunk.js";
import type { Problem } from "../problem.js";
import type { SavedOperation } from "./operations.js";

/** One hunk, or one thing that happens to a whole file. */
export interface PatchPiece {
  readonly step: Step;
  readonly failed?: SavedOperation["failed"];
}

const OPENING_CHARS = 40;

export const hunksOf = ({ change }: Step) => (change?.kind === "hunks" ? change.hunks : undefined);

const isFresh = ({ change }: Step) => change?.kind === "hunks" && Boolean(change.fresh);

/** The indexes of the pieces of each operation. One file's hunks are one operation, since they are placed together. */
export function groupsOf(pieces: readonly PatchPiece[]): number[][] {
  const groups: number[][] = [];
  for (const [index, { step }] of pieces.entries()) {
    const previous = pieces[index - 1]?.step;
    const goesOn = previous?.file_path === step.file_path && hunksOf(previous) && hunksOf(step) && !isFresh(step);
    if (goesOn) groups.at(-1)?.push(index);
    else groups.push([index]);
  }
  return groups;
}

export function stepOf(group: readonly Step[]): Step {
  const first = group[0] as Step;
  if (!hunksOf(first)) return first;
  return { ...first, change: { kind: "hunks", hunks: group.flatMap((step) => hunksOf(step) ?? []), fresh: true } };
}

export function piecesOf({ sent, marks, failed }: SavedOperation): PatchPiece[] {
  const step = { ...(sent as Step), ...marks };
  const parts = hunksOf(step)?.map(
    (hunk, nth): Step => ({ ...step, change: { kind: "hunks", hunks: [hunk], fresh: nth === 0 && isFresh(step) } }),
  );
  return (parts ?? [step]).map((part) => ({ step: part, failed }));
}

/** What a piece does, in whichever format it came. */
function meaningOf(step: Step): string {
  const { file_path, new_string, content, rename_to, change } = step;
  const hunk = hunksOf(step)?.[0];
  const effect = hunk ? [hunk.rows, hunk.anchors, hunk.above] : change;
  return JSON.stringify([file_path, new_string, content, rename_to, step.delete, effect]);
}

/**
 * Puts each resent piece in the place of a failed one of its file, or else of one whose path was wrong. A piece that
 * is resent although it did not fail counts once, and any other is added.
 */
export function withFixes(
  saved: readonly PatchPiece[],
  resent: readonly Step[],
  pathOf: (step: Step) => string,
): PatchPiece[] {
  const kept = new Set(saved.flatMap(({ step, failed }) => (failed ? [] : meaningOf(step))));
  const places = saved.map((piece) => ({ piece, path: piece.failed && pathOf(piece.step), fixes: [] as Step[] }));
  const open = places.filter(({ piece }) => piece.failed);
  const added: PatchPiece[] = [];
  for (const step of resent) {
    if (kept.size > 0 && kept.has(meaningOf(step))) continue;
    const path = open.length > 0 && pathOf(step);
    const place =
      open.find((one) => one.path === path && one.fixes.length === 0) ??
      open.findLast((one) => one.path === path) ??
      open.find((one) => one.piece.failed === "path" && one.fixes.length === 0);
    if (place) place.fixes.push(step);
    else added.push({ step });
  }
  const inPlaceOf = (failed: Step) => (step: Step, nth: number) => {
    const hunks = hunksOf(step);
    const fresh = nth === 0 && isFresh(failed);
    return { step: hunks ? { ...step, change: { kind: "hunks", hunks, fresh } as const } : step };
  };
  return [
    ...places.flatMap(({ piece, fixes }) => (fixes.length > 0 ? fixes.map(inPlaceOf(piece.step)) : piece)),
    ...added,
  ];
}

/** Tells a problem by its piece's place in the patch, and by words that its sender knows that piece by. */
export function inPiece(problem: Problem, { step }: PatchPiece, index: number): Problem {
  const row = hunksOf(step)?.[0]?.rows.find((one) => isChange(one) && /\S/.test(one.slice(1)));
  const opening = step.short_form
    ? `@@ ${step.file_path}`
    : row && (row[0] + row.slice(1).trim().slice(0, OPENING_CHARS)).toWellFormed();
  return { ...problem, index, hunk: index + 1, opening };
}
