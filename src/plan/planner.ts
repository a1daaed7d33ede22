// Plans a batch: each operation in turn, and then what they come to together.
import { MAX_OPERATIONS } from "../limits.js";
import { type Problem, problemsOf, refuse } from "../problem.js";
import { checkNoFolder, isWholeFile, type Site } from "./actions/action.js";
import { actionOf, isWriting, planAction } from "./actions/table.js";
import type { Change } from "./change.js";
import type { Files } from "./files.js";
import type { Step } from "./operation.js";
import { type Place, placeOf, startPlanning, withWholeName } from "./place.js";
import type { Read, Room } from "./reads.js";

export interface Plan {
  readonly changes: readonly Change[];
  readonly reads: readonly Read[];
  readonly unread: readonly string[];
  readonly problems: readonly Problem[];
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

function nameOf(path: string, files: Files): string {
  try {
    return files.locate(path).name;
  } catch {
    return path;
  }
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
      place = placeOf(step, previous, !isWriting(step), planning);
      if (place.gap) place = await withWholeName(place, step, planning);
      if (isWriting(step)) checkNoFolder(place.path);
      const site = { ...planning, place, index };
      await planAction(actionOf(withAddressing(step, site), site), site);
    } catch (error) {
      problems.push(...problemsOf(error, { index, file: place ? nameOf(place.path, files) : step.file_path }));
      giveUpAt = Math.min(giveUpAt, performance.now() + FAILING_MILLISECONDS);
      if (problems.at(-1)?.code === "regex_timeout" || performance.now() > giveUpAt) break;
    }
    previous = place;
    onStep?.(index + 1);
  }
  const { tree, reads, unread, checkedIn } = planning;
  try {
    return { changes: tree.finish(), reads: reads.map((read) => read()), unread, problems, checkedIn };
  } catch (error) {
    return { changes: [], reads: [], unread, problems: [...problems, ...problemsOf(error)], checkedIn };
  }
}
