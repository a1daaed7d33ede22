import { existsSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeEmptyFolders, removeIfPresent } from "./staging.js";

/** What a transaction may leave lying around. */
export interface Litter {
  readonly temps: readonly string[];
  readonly folders: readonly string[];
}

/** The name under which recovery prepares a file's old bytes. */
export const restoringName = (temp: string): string => `${temp}.old`;

/**
 * A small file that exists for as long as a transaction is under way. It is written before any temp file,
 * and lets a reader see that recovery is due without opening the store.
 */
export class Intent {
  readonly #path: string;

  constructor(stateFolder: string) {
    this.#path = join(stateFolder, "pending.json");
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  declare(litter: Litter): void {
    writeFileSync(this.#path, JSON.stringify(litter), { mode: 0o600 });
  }

  withdraw(): void {
    unlinkSync(this.#path);
  }

  /** Removes whatever the declared transaction left, then the declaration. */
  sweep(): void {
    if (!this.exists) return;
    const declared = readFileSync(this.#path, "utf8");
    // A declaration that was cut short was never acted on.
    if (declared.endsWith("]}")) removeLitter(JSON.parse(declared));
    this.withdraw();
  }
}

export function removeLitter({ temps, folders }: Litter): void {
  for (const temp of temps) {
    removeIfPresent(temp);
    removeIfPresent(restoringName(temp));
  }
  removeEmptyFolders(folders);
}
