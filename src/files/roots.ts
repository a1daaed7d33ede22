// Decides which file a path means, and whether it may be touched.
import { basename, dirname, join, resolve } from "node:path";
import type { FileRef } from "../plan/files.js";
import { refuse } from "../problem.js";
import { homeFolder } from "../store/store.js";
import { entryStats } from "./disk.js";
import { isGitInternal, isInside, isReservedOnWindows, pathBelow, shareOf, toAbsolute, withSlashes } from "./paths.js";
import { Protection, type ProtectionOptions } from "./protection/protection.js";
import type { Access, Rule } from "./protection/rule.js";
import { realPath, realPathIfOpen } from "./real-path.js";

/** The home folder and the top of a disk are no project's root. */
export const isTooWide = (folder: string, home = realPathIfOpen(homeFolder())): boolean =>
  folder === home || (folder === dirname(folder) && !shareOf(folder));

export interface RootOptions extends ProtectionOptions {
  /** Relative paths start at the first. */
  readonly roots: readonly string[];
  /** Whether paths must stay inside the roots. */
  readonly confined: boolean;
  /** Nobody chose the roots, so `/` and the home folder are refused. */
  readonly implicit: boolean;
  readonly stateFolder: string;
  /** Where they start instead. */
  readonly base?: string;
}

export class Roots {
  readonly base: string;
  readonly roots: readonly string[];
  readonly confined: boolean;
  readonly protection: Protection;
  readonly #home = realPathIfOpen(homeFolder());
  readonly #stateFolder: string;
  /** The roots as they were given, and as they really are. */
  readonly #rootNames: readonly string[];
  readonly #unsafe: string | undefined;
  /** Real paths that were reached through a `.git` which is a link. */
  readonly #behindGit = new Set<string>();
  /** The paths by which files were reached through links. */
  readonly #spellings = new WeakMap<FileRef, string>();

  constructor({ roots, confined, implicit, stateFolder, base, deny, allow }: RootOptions) {
    const given = roots.map((root) => toAbsolute(root, ".", this.#home));
    this.roots = given.map(realPath);
    this.#rootNames = [...given, ...this.roots];
    this.base = base ?? (this.roots[0] as string);
    this.confined = confined;
    this.protection = new Protection(this.roots, confined, this.#home, { deny, allow });
    this.#stateFolder = realPathIfOpen(resolve(stateFolder));
    this.#unsafe = confined && implicit ? this.roots.find((root) => this.isTooWide(root)) : undefined;
  }

  isTooWide(folder: string): boolean {
    return isTooWide(folder, this.#home);
  }

  /** Comes first in every call. */
  checkUsable(): void {
    this.protection.refresh();
    if (this.#unsafe) refuse({ code: "unsafe_root", root: this.#unsafe });
  }

  isOwnState(path: string): boolean {
    return isInside(this.#stateFolder, path);
  }

  /** Whether a root or the store would go with this folder. */
  dependsOn(folder: string): boolean {
    return [...this.roots, this.#stateFolder].some((path) => isInside(folder, path));
  }

  contains(path: string): boolean {
    return !this.confined || this.roots.some((root) => isInside(root, path));
  }

  absolute(path: string): string {
    if (path === "" || path.includes("\0") || !path.isWellFormed()) refuse({ code: "bad_path" });
    const absolute = toAbsolute(path, this.base, this.#home);
    // Windows would sign in to another machine just to look at its path.
    const share = this.confined ? shareOf(absolute) : undefined;
    if (share && !this.#rootNames.some((root) => isInside(share, root)))
      refuse({ code: "outside_roots", roots: this.roots });
    return absolute;
  }

  /** With `entry`, a final symbolic link is not followed. */
  locate(path: string, entry = false): FileRef {
    const absolute = this.absolute(path);
    if (isReservedOnWindows(absolute)) refuse({ code: "reserved_name" });
    const isLink = entry && entryStats(absolute)?.isSymbolicLink();
    const real = isLink ? join(realPath(dirname(absolute)), basename(absolute)) : realPath(absolute);
    if (!this.contains(real)) refuse({ code: "outside_roots", roots: this.roots });
    if (this.isOwnState(real)) refuse({ code: "own_state" });
    if (real !== absolute && isGitInternal(absolute)) this.#behindGit.add(real);
    const file = this.refer(real);
    if (real !== absolute) this.#spellings.set(file, absolute);
    return file;
  }

  /** Names a real path that is known to be allowed. */
  refer(path: string): FileRef {
    return { path, name: withSlashes(pathBelow(this.base, path) ?? path) || "." };
  }

  /** Refuses if a rule protects the file. To `write` is to change what is there, or to create what is not. */
  checkAccess(file: FileRef, access: Access | "write", isCallersOwn = false): void {
    const { path } = file;
    if (access !== "read" && (isGitInternal(path) || this.#behindGit.has(path))) refuse({ code: "git_internals" });
    const rule = this.protection.ruleFor(path, access, { spelling: this.#spellings.get(file), isCallersOwn });
    if (rule) this.#refuseBy(rule, file);
  }

  checkBytes(file: FileRef, bytes: Buffer): void {
    const rule = this.protection.ruleForBytes(file.path, bytes);
    if (rule) this.#refuseBy(rule, file);
  }

  checkNewLink(file: FileRef): void {
    const rule = this.protection.ruleForLink(file.path);
    if (rule) this.#refuseBy(rule, file);
  }

  #refuseBy({ restriction, pattern, source }: Rule, { name }: FileRef): never {
    const holder = source?.startsWith("--") ? source : source && this.refer(source).name;
    return refuse({ code: "protected", restriction, pattern, source: holder, path: name, file: name });
  }
}
