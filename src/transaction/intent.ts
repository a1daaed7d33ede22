import { appendFileSync, existsSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeEmptyFolders, removeIfPresent } from "./staging.js";

/** What a transaction may leave lying around. */
export interface Litter {
  readonly temps: readonly string[];
  readonly folders: readonly string[];
}

/** What the caller was told, which recovery must make true. A refused call had set about its first `reached` changes. */
export type Verdict = { readonly ok: true } | { readonly ok: false; readonly reached: number };

/** The name under which a file's old content waits to be put back. */
export const restoringName = (temp: string): string => `${temp}.old`;

/** A line that was cut short was never acted on. */
function parseLine<Value>(line = ""): Value | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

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

  /** For a transaction that has its answer but can't be closed. If this fails too, the files alone decide. */
  conclude(verdict: Verdict): void {
    try {
      appendFileSync(this.#path, `\n${JSON.stringify(verdict)}`, { mode: 0o600 });
    } catch {}
  }

  read(): { litter: Litter | undefined; verdict: Verdict | undefined } | undefined {
    if (!this.exists) return undefined;
    const [litter, verdict] = readFileSync(this.#path, "utf8").split("\n");
    return { litter: parseLine(litter), verdict: parseLine(verdict) };
  }

  withdraw(): void {
    unlinkSync(this.#path);
  }
}

export function removeLitter({ temps, folders }: Litter): void {
  for (const temp of temps) {
    removeIfPresent(temp);
    removeIfPresent(restoringName(temp));
  }
  removeEmptyFolders(folders);
}
