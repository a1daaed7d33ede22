// Plans a batch: each operation in turn, and then what they come to together.
import { MAX_OPERATIONS } from "../limits.js";
import { type Missed, type Problem, problemsOf, refuse } from "../problem.js";
import type { RenameReport } from "../results.js";
import { checkNoFolder, isOnFolder, isWholeFile, type Site } from "./actions/action.js";
import { actionOf, isWriting, planAction } from "./actions/table.js";
import { addressOf, onePlace, placesToRead } from "./anywhere.js";
import type { Change } from "./change.js";
import type { Files } from "./files.js";
import { type Aftermath, followMoves } from "./moves.js";
import type { Step } from "./operation.js";
import { type Place, withWholeName } from "./place.js";
import type { Planning } from "./planning.js";
import { startPlanning } from "./planning.js";
import type { Reached } from "./reached.js";
import type { Read, Room } from "./reads.js";

export interface Plan {
  readonly changes: readonly Change[];
  readonly renames?: readonly RenameReport[] | undefined;
  readonly reads: readonly Read[];
  readonly unread: readonly string[];
  readonly reached: Reached;
  readonly missed: readonly Missed[];
  readonly problems: readonly Problem[];
  readonly imports?: Aftermath;
  /** By operation: the version in which its line numbers were found good. */
  readonly checkedIn: ReadonlyMap<number, string>;
}

/** How long a batch that is already refused goes on looking for more problems. */
const FAILING_MILLISECONDS = 3000;

/** What a tool's own kind of address, or an empty `old_string`, makes of an operation. */
function withAddressing(step: Step, site: Site): Step {
  const { files, tree, place } = site;
  if (step.as === "file" && !isWholeFile(site)) refuse({ code: "conflicting_arguments", keys: ["file_path"] });
  if (step.old_string !== "") return step;
  // Other editors create a file by replacing nothing in it.
  const { old_string: _, new_string, ...rest } = step;
  if (!isWholeFile(site) || isWriting(rest)) return { ...rest, new_string };
  if (tree.find(files.locate(place.path), place.encoding)?.draft.text.length) refuse({ code: "empty_old_string" });
  return { ...rest, content: new_string };
}

async function planAt(found: Place, step: Step, index: number, planning: Planning): Promise<void> {
  const place = found.gap ? await withWholeName(found, step, planning) : found;
  const site = { ...planning, place, index };
  if (isWriting(step) && place.path.endsWith("/") && !isOnFolder(site)) checkNoFolder(place.path);
  // `exclude` has done its work in finding the name.
  const rest = place.scope === undefined ? step : { ...step, exclude: undefined };
  if (step.short_form) await (await import("./patch/check-entry.js")).checkEntry(step, site);
  await planAction(actionOf(withAddressing(rest, site), site), site);
}

function nameOf(path: string, files: Files): string {
  try {
    return files.locate(path).name;
  } catch {
    return path;
  }
}

/** What the operations come to together. Once one has failed, no renames or imports are worked out. */
async function finishBatch(planning: Planning, hasFailed: boolean) {
  const hasRenames = !hasFailed && planning.symbolRenames.length > 0;
  const reportRenames = hasRenames ? await (await import("./symbols/apply.js")).applyRenames(planning) : undefined;
  const imports = hasFailed ? undefined : await followMoves(planning);
  const changes = planning.tree.finish();
  return { imports, changes, renames: reportRenames?.(changes), reads: planning.reads.map((read) => read()) };
}

export async function planBatch(
  steps: readonly Step[],
  files: Files,
  room: Room,
  onStep?: (done: number) => void,
): Promise<Plan> {
  if (steps.length > MAX_OPERATIONS)
    refuse({ code: "too_many_operations", count: steps.length, limit: MAX_OPERATIONS });
  const planning = startPlanning(files, steps, room);
  const problems: Problem[] = [];
  let previous: Place | undefined;
  let giveUpAt = Infinity;
  for (const [index, step] of steps.entries()) {
    let place: Place | undefined;
    try {
      const purpose = step.rename_to ? "refactor" : "write";
      const places = isWriting(step)
        ? [await onePlace(step, previous, purpose, planning)]
        : await placesToRead(step, previous, planning);
      for (place of places) {
        if (places.length > 1 && room.bytes < 0) planning.unread.push(addressOf(place));
        else await planAt(place, step, index, planning);
      }
      if (places.length > 1) place = { ...(place as Place), path: place?.scope as string, scope: undefined };
    } catch (error) {
      problems.push(...problemsOf(error, { index, file: place ? nameOf(place.path, files) : step.file_path }));
      giveUpAt = Math.min(giveUpAt, performance.now() + FAILING_MILLISECONDS);
      if (problems.at(-1)?.code === "regex_timeout" || performance.now() > giveUpAt) break;
    }
    previous = place;
    onStep?.(index + 1);
    await files.pace();
  }
  const { unread, checkedIn, reached, missed } = planning;
  const gathered = { unread, checkedIn, reached, missed };
  try {
    return { ...gathered, ...(await finishBatch(planning, problems.length > 0)), problems };
  } catch (error) {
    return { ...gathered, changes: [], reads: [], problems: [...problems, ...problemsOf(error)] };
  }
}
