// On a file system that ignores case, a name finds an entry that is spelled otherwise. Only a listing tells.
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entryStats } from "./disk.js";

export const inAnyCase = (name: string): string => name.normalize().toLowerCase();

/** The entry that a path finds, if its last name is in another case on disk. */
export function twinOf(path: string): string | undefined {
  if (!entryStats(path)) return undefined;
  const name = basename(path);
  const alike = readdirSync(dirname(path)).filter((one) => inAnyCase(one) === inAnyCase(name));
  return alike[0] && !alike.some((one) => one.normalize() === name.normalize())
    ? join(dirname(path), alike[0])
    : undefined;
}

/** Whether something is at one end of a move, other than the `other` end seen through a name in another case. */
export const isOccupied = (path: string, other: string): boolean =>
  entryStats(path) !== undefined && !(inAnyCase(path) === inAnyCase(other) && twinOf(path));
