// Finds the folders in which git keeps a working tree's state.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { realPath } from "../real-path.js";
import { statsOf } from "../stamps.js";

export interface Repository {
  /** The top of the working tree. */
  readonly folder: string;
  readonly gitFolder: string;
  /** What all worktrees of the repository share. Undefined for a worktree whose repository is gone. */
  readonly commonFolder: string | undefined;
}

export const pointerIn = (path: string) => (statsOf(path)?.isFile() ? readFileSync(path, "utf8").trim() : undefined);

/** The repository whose top is this folder, if there is one. */
export function repositoryAt(folder: string): Repository | undefined {
  try {
    const target = /^gitdir: (.+)/.exec(pointerIn(join(folder, ".git")) ?? "")?.[1];
    const gitFolder = resolve(folder, target ?? ".git");
    if (!statsOf(join(gitFolder, "HEAD")))
      return /worktrees[\\/][^\\/]+$/.test(target ?? "") ? { folder, gitFolder, commonFolder: undefined } : undefined;
    const commonFolder = realPath(resolve(gitFolder, pointerIn(join(gitFolder, "commondir")) ?? "."));
    return { folder, gitFolder, commonFolder };
  } catch {
    return undefined;
  }
}
