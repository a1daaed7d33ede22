import { MAX_OPERATIONS } from "../limits.js";
import { isGlob } from "../locate/address.js";
import { type Problem, problemsOf, refuse } from "../problem.js";
import type { FileRef, Files } from "./files.js";
import { editGlob } from "./glob-edit.js";
import { byteSpan } from "./json-member.js";
import { type Action, actionOf, isWriting, type Step } from "./operation.js";
import { locate, type Place, type Planning, placeOf, withWholeName } from "./place.js";
import { type PendingRead, planRead, type Read } from "./reads.js";
import { checkOldLines, replaceLines } from "./replace-lines.js";
import { replaceMatches, type Substitution } from "./replace-matches.js";
import { moveLines, wrapLines } from "./reshape.js";
import { type PlannedFile, Tree } from "./tree.js";
import { extractFence } from "./unwrap-content.js";
import { writeFile } from "./write.js";

export interface Plan {
  readonly files: readonly PlannedFile[];
  readonly reads: readonly Read[];
  readonly problems: readonly Problem[];
  /** By operation: the version in which its line numbers were found good. */
  readonly checkedIn: ReadonlyMap<number, string>;
}

/** How long a batch that is already refused goes on looking for more problems. */
const FAILING_MILLISECONDS = 3000;

function changeEntry(action: Action, step: Step, place: Place, { files, tree }: Planning): void {
  const file = files.locate(place.path, true);
  const entry = tree.find(file);
  if (entry?.origin && place.version !== undefined) files.checkSeen(entry.origin, entry.draft.original, place.version);
  if (action === "delete") tree.remove(file);
  else tree.rename(file, files.locate(step.rename_to as string, true));
}

const isSubstitution = (step: Step): step is Step & Substitution =>
  step.old_string !== undefined && step.new_string !== undefined;

async function planEdit(
  action: Action,
  step: Step,
  place: Place,
  index: number,
  planning: Planning,
  checkedIn: Map<number, string>,
) {
  const { files, tree } = planning;
  const isWhole = !place.part && !place.gap;
  if ([place.path, step.rename_to, step.move_to].some((path) => path?.endsWith("/")))
    refuse({ code: "not_a_file", isFolder: true });
  if (isSubstitution(step) && isGlob(place.path) && !files.kind(place.path)) {
    return editGlob(place, step, step.exclude ?? [], planning);
  }
  if (!isWhole && (action === "rename" || step.as === "file"))
    refuse({ code: "conflicting_arguments", keys: ["file_path"] });
  if (isWhole && (action === "delete" || action === "rename")) return changeEntry(action, step, place, planning);

  const file: FileRef = files.locate(place.path);
  const edit = { name: file.name, index, literal: step.literal, force: step.force };
  const sent = step.content ?? step.new_string ?? "";
  const content = step.extract ? extractFence(sent) : sent;
  if (isWhole && (action === "write" || step.old_string === ""))
    return writeFile(file, place, content, step, edit, planning);

  const draft = tree.edit(file, place.encoding);
  if (isWhole) {
    const substitution = isSubstitution(step)
      ? step
      : step.old && { ...step, old_string: step.old, new_string: content };
    if (substitution && (action === "match" || action === "lines"))
      return replaceMatches(draft, substitution, file.name);
    if (action === "lines") refuse({ code: "needs_address" });
  }
  const version = place.version ?? step.checked_in;
  const lookup = { use: "edit", trusted: step.old !== undefined && !place.gap } as const;
  const located = await locate({ ...place, version }, file, draft, lookup, planning);
  if (place.part?.kind === "lines" && version === undefined) checkedIn.set(index, draft.original.id);
  if (step.old !== undefined && !place.gap) checkOldLines(draft.original, located, step.old);
  if (isSubstitution(step) && step.old_string !== "") {
    if (place.gap) refuse({ code: "needs_lines" });
    const { text } = draft.original;
    const inline = located.declaration?.inline;
    return replaceMatches(draft, step, file.name, draft.follow(inline ? byteSpan(text, inline) : text.span(located)));
  }
  if (step.old_string === "" && !place.gap) refuse({ code: "empty_old_string" });
  if (step.wrap) return wrapLines({ file, place, draft, located }, step.wrap, edit, planning);
  if (step.move_to !== undefined) {
    if (isWhole) refuse({ code: "needs_lines" });
    return moveLines({ file, place, draft, located }, step.move_to, edit, planning);
  }
  return replaceLines(draft, located, content, edit);
}

function nameOf(path: string, files: Files): string {
  try {
    return files.locate(path).name;
  } catch {
    return path;
  }
}

/** Works out everything that a batch would do, or everything that is wrong with it. Nothing is written. */
export async function planBatch(steps: readonly Step[], files: Files, onStep?: (done: number) => void): Promise<Plan> {
  if (steps.length > MAX_OPERATIONS)
    refuse({ code: "too_many_operations", count: steps.length, limit: MAX_OPERATIONS });
  const planning = { files, tree: new Tree(files) };
  const pending: PendingRead[][] = [];
  const problems: Problem[] = [];
  const checkedIn = new Map<number, string>();
  let previous: Place | undefined;
  let giveUpAt = Infinity;
  for (const [index, step] of steps.entries()) {
    let place: Place | undefined;
    try {
      place = placeOf(step, previous, !isWriting(step), planning);
      if (place.gap) place = await withWholeName(place, step, planning);
      const action = actionOf(step);
      if (action === "read") pending.push(await planRead(place, step, planning));
      else await planEdit(action, step, place, index, planning, checkedIn);
    } catch (error) {
      problems.push(...problemsOf(error, { index, file: place ? nameOf(place.path, files) : step.file_path }));
      giveUpAt = Math.min(giveUpAt, performance.now() + FAILING_MILLISECONDS);
      if (problems.at(-1)?.code === "regex_timeout" || performance.now() > giveUpAt) break;
    }
    previous = place;
    onStep?.(index + 1);
  }
  let planned: PlannedFile[] = [];
  try {
    planned = planning.tree.finish();
  } catch (error) {
    problems.push(...problemsOf(error));
  }
  const byPath = new Map(planned.map((one) => [one.file.path, one]));
  return { files: planned, reads: pending.flat().map((read) => read(byPath)), problems, checkedIn };
}
