// The operations on files that a transaction and its recovery are made of.
import {
  chmodSync,
  chownSync,
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsync,
  ftruncateSync,
  linkSync,
  mkdirSync,
  openSync,
  rename,
  rmdirSync,
  type Stats,
  statSync,
  symlinkSync,
  unlink,
  unlinkSync,
  write,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { entryStats, isLinkMode } from "../files/disk.js";
import { setAttributes } from "../files/metadata.js";
import { ancestry } from "../files/paths.js";
import { MEGABYTE } from "../limits.js";
import type { Folder, Metadata } from "../plan/change.js";
import { errorCode } from "../problem.js";
import type { Litter } from "../store/history.js";

export const flushDescriptor = promisify(fsync);
const renameFile = promisify(rename);
export const removeFile = promisify(unlink);

/** Starts at once. A large write leaves the main thread free to hash and parse meanwhile. */
async function fill(descriptor: number, pieces: Iterable<Buffer>, truncate = false): Promise<void> {
  try {
    let size = 0;
    for (const piece of pieces) {
      for (let at = 0; at < piece.length; ) {
        const rest = piece.length - at;
        at +=
          rest <= MEGABYTE
            ? writeSync(descriptor, piece, at, rest, size + at)
            : await new Promise<number>((resolve, reject) =>
                write(descriptor, piece, at, rest, size + at, (error, count) =>
                  error ? reject(error) : resolve(count),
                ),
              );
      }
      size += piece.length;
    }
    if (truncate) ftruncateSync(descriptor, size);
    await flushDescriptor(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Windows and some network file systems can't flush a folder, and one that is gone needs no flush. */
export async function flushFolder(folder: string): Promise<void> {
  try {
    const descriptor = openSync(folder, "r");
    await flushDescriptor(descriptor).finally(() => closeSync(descriptor));
  } catch (error) {
    if (!["EISDIR", "EPERM", "EACCES", "EINVAL", "ENOTSUP", "ENOENT"].includes(errorCode(error))) throw error;
  }
}

/** Lets every write end before reporting a failure, so none lands after the clean-up. */
export async function allFinished(work: readonly Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work)) if (outcome.status === "rejected") throw outcome.reason;
}

export const AT_ONCE = 128;

export async function flushFoldersOf(paths: readonly string[]): Promise<void> {
  const folders = [...new Set(paths.map((path) => dirname(path)))];
  for (let at = 0; at < folders.length; at += AT_ONCE)
    await allFinished(folders.slice(at, at + AT_ONCE).map(flushFolder));
}

/**
 * Creates a temp file and starts writing it; the promise settles once it is on disk.
 * Without a mode, the umask decides. Throws at once if the file can't be given this metadata.
 */
export function stage(temp: string, pieces: Iterable<Buffer>, { mode, owner, attributes }: Metadata): Promise<void> {
  if (mode !== undefined && isLinkMode(mode)) {
    symlinkSync(Buffer.concat([...pieces]), temp);
    return Promise.resolve();
  }
  const descriptor = openSync(temp, "wx", mode === undefined ? 0o666 : 0o600);
  try {
    const made = owner && fstatSync(descriptor);
    if (owner && (made?.uid !== owner.uid || made.gid !== owner.gid)) fchownSync(descriptor, owner.uid, owner.gid);
    if (attributes) setAttributes(temp, attributes);
    if (mode !== undefined) fchmodSync(descriptor, mode & 0o7777);
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
  // Writing clears the set-user and set-group bits, unless the writer is root.
  const special = mode !== undefined && (mode & 0o6000) !== 0;
  return special ? fill(descriptor, pieces).then(() => chmodSync(temp, mode & 0o7777)) : fill(descriptor, pieces);
}

/** An owner that a container does not map is EINVAL, and a file system without owners or modes gives ENOTSUP. */
export const isDenied = (error: unknown): boolean =>
  ["EACCES", "EPERM", "EINVAL", "ENOTSUP"].includes(errorCode(error));

/** The metadata to try for an entry that has no inode to keep: it becomes the user's, and then keeps only its ACL. */
const lesser = (metadata: Metadata): Metadata[] => [
  { ...metadata, owner: undefined },
  { mode: metadata.mode, attributes: metadata.attributes?.filter(({ name }) => name.startsWith("system.")) },
];

export function stageAsAllowed(
  temp: string,
  pieces: Iterable<Buffer>,
  metadata: Metadata,
  others = lesser(metadata),
): Promise<void> {
  try {
    return stage(temp, pieces, metadata);
  } catch (error) {
    if (!isDenied(error) || !others[0]) throw error;
    removeIfPresent(temp);
    return stageAsAllowed(temp, pieces, others[0], others.slice(1));
  }
}

/** Nobody else can enter the folder before it has its mode. */
export function makeFolder({ path, mode, owner, attributes }: Folder): void {
  mkdirSync(path, { recursive: true, mode: mode === undefined ? 0o777 : 0o700 });
  for (const give of [
    () => owner && chownSync(path, owner.uid, owner.gid),
    () => attributes && setAttributes(path, attributes),
  ]) {
    try {
      give();
    } catch (error) {
      if (!isDenied(error)) throw error;
    }
  }
  if (mode !== undefined) chmodSync(path, mode & 0o7777);
}

const STICKY = 0o1000;
const UNLINKABLE = ["EXDEV", "EPERM", "EMLINK", "ENOTSUP", "ENOSYS", "EINVAL", "EISDIR"];

/** Gives an unchanged file a second name, which keeps its owner, times and other links. False where that can't be done. */
export function tryLink(existing: string, { uid }: Stats, temp: string): boolean {
  try {
    // In a sticky folder, a link to someone else's file could be made but never removed.
    const user = process.geteuid?.() ?? 0;
    if (user !== 0 && user !== uid && statSync(dirname(temp)).mode & STICKY) return false;
    linkSync(existing, temp);
    return true;
  } catch (error) {
    if (!UNLINKABLE.includes(errorCode(error))) throw error;
    return false;
  }
}

export const writeInPlace = (path: string, bytes: Buffer): Promise<void> => fill(openSync(path, "r+"), [bytes], true);

const SHARING_RETRIES = 6;

export const isHeldOpen = (error: unknown): boolean =>
  process.platform === "win32" && ["EPERM", "EBUSY", "EACCES"].includes(errorCode(error));

/** On Windows a scanner or an editor may hold the target open for a moment. */
export async function replaceWith(temp: string, path: string): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await renameFile(temp, path);
    } catch (error) {
      if (!isHeldOpen(error) || attempt === SHARING_RETRIES) throw error;
      await sleep(10 * 2 ** attempt);
    }
  }
}

export function removeIfPresent(path: string): void {
  if (entryStats(path)) unlinkSync(path);
}

/** The folders that these paths need and lack, outermost first. */
export function missingFolders(paths: readonly string[], exists: (path: string) => unknown = entryStats): string[] {
  const missing = new Set<string>();
  for (const parent of new Set(paths.map((path) => dirname(path)))) {
    const chain = ancestry(parent);
    const existing = chain.findIndex((folder) => exists(folder));
    for (const folder of chain.slice(0, existing).reverse()) missing.add(folder);
  }
  return [...missing];
}

export function makeFolders(folders: readonly string[]): void {
  for (const folder of folders) mkdirSync(folder, { recursive: true });
}

/** The name under which a file's old content waits to be put back. */
export const restoringName = (temp: string): string => `${temp}.old`;

/** A folder stays if it has gained other files, or may not be removed. */
export function removeLitter({ temps, folders }: Litter): void {
  for (const temp of temps.flatMap((one) => [one, restoringName(one)])) removeIfPresent(temp);
  for (const folder of folders.toReversed()) {
    try {
      rmdirSync(folder);
    } catch (error) {
      if (["EIO", "ENOSPC"].includes(errorCode(error))) throw error;
    }
  }
}
