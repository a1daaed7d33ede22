// Resolves symbolic links, so that two ways to one file give one path.
import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode } from "../problem.js";
import { entryStats } from "./disk.js";

/** The real path of something that need not exist yet. A dangling link counts as its target. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!["ENOENT", "ENOTDIR"].includes(errorCode(error)) || dirname(path) === path) throw error;
    const folder = realPath(dirname(path));
    const entry = join(folder, basename(path));
    if (entryStats(entry)?.isSymbolicLink()) return realPath(resolve(folder, readlinkSync(entry)));
    // An accent may be one character in the request and two on disk, or the other way round.
    const twins = (["NFC", "NFD"] as const).map((form) => join(folder, basename(path).normalize(form)));
    const twin = twins.find((other) => other !== entry && entryStats(other));
    return twin ? realPath(twin) : entry;
  }
}

/** A path that is closed to the user, or goes round in links, can't be reached under any other name either. */
export function realPathIfOpen(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path;
  }
}
