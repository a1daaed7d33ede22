import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { FileRef } from "../plan/files.js";
import { errorCode, refuse } from "../problem.js";
import { homeFolder } from "../store/store.js";
import { entryStats } from "./disk.js";
import { isGitInternal, isInside, pathBelow, toAbsolute, withSlashes } from "./paths.js";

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

/** A folder that is closed to the user can't be reached by any other path either. */
function realPathIfOpen(path: string): string {
  try {
    return realPath(path);
  } catch (error) {
    if (errorCode(error) !== "EACCES") throw error;
    return path;
  }
}

export interface RootOptions {
  /** Relative paths start at the first. */
  readonly roots: readonly string[];
  /** Whether paths must stay inside the roots. */
  readonly confined: boolean;
  /** Nobody chose the roots, so `/` and the home folder are refused. */
  readonly implicit: boolean;
  readonly stateFolder: string;
}

/** Decides which file a path means, and whether it may be touched. */
export class Roots {
  readonly base: string;
  readonly roots: readonly string[];
  readonly confined: boolean;
  readonly #home = realPathIfOpen(homeFolder());
  readonly #stateFolder: string;
  readonly #unsafe: string | undefined;
  /** Real paths that were reached through a `.git` which is a link. */
  readonly #behindGit = new Set<string>();

  constructor({ roots, confined, implicit, stateFolder }: RootOptions) {
    this.roots = roots.map((root) => realPath(toAbsolute(root, ".", this.#home)));
    this.base = this.roots[0] as string;
    this.confined = confined;
    this.#stateFolder = realPathIfOpen(resolve(stateFolder));
    this.#unsafe = confined && implicit ? this.roots.find((root) => this.isTooWide(root)) : undefined;
  }

  /** The home folder and the top of a disk are no project's root. */
  isTooWide(folder: string): boolean {
    return folder === this.#home || folder === dirname(folder);
  }

  checkUsable(): void {
    if (this.#unsafe) refuse({ code: "unsafe_root", root: this.#unsafe });
  }

  isOwnState(path: string): boolean {
    return isInside(this.#stateFolder, path);
  }

  contains(path: string): boolean {
    return !this.confined || this.roots.some((root) => isInside(root, path));
  }

  absolute(path: string): string {
    if (path === "" || path.includes("\0") || !path.isWellFormed()) refuse({ code: "bad_path" });
    return toAbsolute(path, this.base, this.#home);
  }

  /** With `entry`, a final symbolic link is not followed. */
  locate(path: string, entry = false): FileRef {
    const absolute = this.absolute(path);
    const isLink = entry && entryStats(absolute)?.isSymbolicLink();
    const real = isLink ? join(realPath(dirname(absolute)), basename(absolute)) : realPath(absolute);
    if (!this.contains(real)) refuse({ code: "outside_roots", roots: this.roots });
    if (this.isOwnState(real)) refuse({ code: "own_state" });
    if (real !== absolute && isGitInternal(absolute)) this.#behindGit.add(real);
    return this.refer(real);
  }

  /** Names a real path that is known to be allowed. */
  refer(path: string): FileRef {
    return { path, name: withSlashes(pathBelow(this.base, path) ?? path) || "." };
  }

  checkWritable({ path }: FileRef): void {
    if (isGitInternal(path) || this.#behindGit.has(path)) refuse({ code: "git_internals" });
  }
}
