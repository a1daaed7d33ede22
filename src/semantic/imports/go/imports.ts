// The imports that one Go file will have, and the name that each package goes by there.
import { dirname } from "node:path";
import type { WantedPackage } from "./editor.js";
import type { GoFile, GoImport } from "./file.js";
import type { GoRelocation } from "./relocation.js";

export class Imports {
  readonly #relocation: GoRelocation;
  readonly #file: GoFile;
  readonly #old: GoFile | undefined;
  /** The file's own, each with its package's new path. */
  readonly #present: Map<GoImport, WantedPackage>;
  /** By path, those that some name needs. */
  readonly #needed = new Map<string, WantedPackage>();

  /** `old` is the file before the call. */
  constructor(relocation: GoRelocation, file: GoFile, old: GoFile | undefined) {
    this.#relocation = relocation;
    this.#file = file;
    this.#old = old;
    const now = (one: GoImport) => ({
      alias: one.alias,
      path: this.#wasThere(one) ? relocation.movedPath(one.path) : one.path,
    });
    this.#present = new Map(file.imports.map((one) => [one, now(one)]));
  }

  has(local: string): boolean {
    return [...this.#present.values(), ...this.#needed.values()].some((one) => this.#localOf(one) === local);
  }

  /** Returns the package's name here. `written` is the name that the use had for it, which no local can have hidden. */
  need(wanted: WantedPackage, written?: string): string {
    const { inner, path } = this.#file;
    const isHidden = (one: WantedPackage) => this.#localOf(one) !== written && inner.has(this.#localOf(one));
    const isUsable = (one: WantedPackage) =>
      one.path === wanted.path && (one.alias === wanted.alias || !/^[._]$/.test(one.alias ?? ""));
    const known =
      this.#needed.get(wanted.path) ?? [...this.#present.values()].find((one) => isUsable(one) && !isHidden(one));
    const isTaken = (local: string) => this.has(local) || this.#relocation.after.declaredIn(dirname(path)).has(local);
    let one = known ?? wanted;
    while (!known && one.alias !== "_" && (isHidden(one) || isTaken(this.#localOf(one))))
      one = { ...one, alias: `${this.#localOf(one)}pkg` };
    this.#needed.set(one.path, one);
    return this.#localOf(one);
  }

  /** An import goes if its name was used and is not needed now. One whose path changed goes and comes back, in its order. */
  get changes(): { dropped: GoImport[]; added: WantedPackage[] } {
    const used = new Set(this.#old?.units.flatMap(({ uses }) => uses.map(({ name }) => name)));
    const isIdle = (one: GoImport) => !this.#wasThere(one) || !used.has(this.#relocation.before.localOf(one));
    const staying = [...this.#present].filter(([one, now]) => this.#needed.get(now.path) === now || isIdle(one));
    const unchanged = new Map(staying.filter(([one, now]) => one.path === now.path));
    const all = new Set([...staying.map(([, now]) => now), ...this.#needed.values()]);
    for (const now of unchanged.values()) all.delete(now);
    return { dropped: this.#file.imports.filter((one) => !unchanged.has(one)), added: [...all] };
  }

  #wasThere({ path }: GoImport): boolean {
    return this.#old?.imports.some((one) => one.path === path) ?? false;
  }

  #localOf(wanted: WantedPackage): string {
    const { before, after, nameOf } = this.#relocation;
    const folder = after.folderOf(wanted.path);
    return wanted.alias ?? (folder ? nameOf(folder) : before.localOf(wanted));
  }
}
