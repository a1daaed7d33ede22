// Renames folders and large files, and takes that back. The record counts the moves, so recovery needs nothing else.
import { basename, dirname, join } from "node:path";
import { entryStats } from "../files/disk.js";
import { inAnyCase, isOccupied, twinOf } from "../files/spelling.js";
import type { Move } from "../plan/change.js";
import { errorCode, refuse } from "../problem.js";
import { markProgress, progressOf } from "../store/record.js";
import { flushFoldersOf, makeFolders, removeLitter, replaceWith } from "./staging.js";

/** The file system can't rename this in one step: it is on another disk, or in an image's layer. */
export class CannotMove extends Error {}

/** The name that an entry has halfway through a change of case. Recovery must be able to work it out. */
const halfway = (path: string) => join(dirname(path), `.deftedit-${inAnyCase(basename(path))}.tmp`);

/** Some file systems that ignore case take a rename to the same name in another case for nothing to do. */
async function rename(from: string, to: string): Promise<void> {
  await replaceWith(from, to);
  if (inAnyCase(from) !== inAnyCase(to) || !twinOf(to)) return;
  await replaceWith(from, halfway(to));
  await replaceWith(halfway(to), to);
}

// The record's mark is the place of the move in doubt. Those before it are made, and those after it are not.

export async function makeMoves(moves: readonly Move[], record: string): Promise<void> {
  for (const [index, { from, to, parents }] of moves.entries()) {
    if (isOccupied(to, from)) refuse({ code: "changed_meanwhile", file: to });
    makeFolders(parents);
    await rename(from, to).catch((error) => {
      throw errorCode(error) === "EXDEV" ? new CannotMove(error.message) : error;
    });
    await flushFoldersOf([from, to, ...parents]);
    markProgress(record, index + 1);
  }
}

export const areMade = (moves: readonly Move[], record: string): boolean => progressOf(record) === moves.length;

/** Gives the paths that stay where they are, because someone has taken the old one. */
export async function moveBack(moves: readonly Move[], record: string): Promise<string[]> {
  const stuck: string[] = [];
  const inDoubt = progressOf(record);
  for (let index = Math.min(inDoubt, moves.length - 1); index >= 0; index--) {
    const { from, to, parents } = moves[index] as Move;
    if (index < inDoubt) markProgress(record, index);
    if (inAnyCase(from) === inAnyCase(to) && entryStats(halfway(to)) && !entryStats(from))
      await replaceWith(halfway(to), from);
    if (isOccupied(to, from) && isOccupied(from, to)) stuck.push(to);
    else if (isOccupied(to, from)) {
      makeFolders([dirname(from)]);
      await rename(to, from);
    }
    removeLitter({ temps: [], folders: parents });
    await flushFoldersOf([from, to]);
  }
  return stuck;
}
