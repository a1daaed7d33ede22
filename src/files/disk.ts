// Reading entries on disk.
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  type Stats,
} from "node:fs";
import { checkSize } from "../plan/draft.js";
import { errorCode, refuse } from "../problem.js";

/** The directory entry itself, not what it links to. Undefined if there is none. */
export function entryStats(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export const isLinkMode = (mode: number): boolean => (mode & constants.S_IFMT) === constants.S_IFLNK;

/** A pipe or a link swapped in since the path was checked must not block the open or lead elsewhere. */
export const READ_FLAGS = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0) | (constants.O_NOFOLLOW ?? 0);

export function withFile<Result>(path: string, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(path, READ_FLAGS);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Fills a buffer from a position, and returns how much of it was filled. */
export function readInto(descriptor: number, buffer: Buffer, position = 0): number {
  let filled = 0;
  while (filled < buffer.length) {
    const count = readSync(descriptor, buffer, filled, buffer.length - filled, position + filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

export function readAll(descriptor: number): Buffer {
  const { size } = fstatSync(descriptor);
  checkSize(size);
  const bytes = Buffer.allocUnsafeSlow(size);
  return bytes.subarray(0, readInto(descriptor, bytes));
}

/** A file's bytes, or where a symbolic link points. */
export function readEntry(path: string, stats: Stats): Buffer {
  if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
  if (!stats.isFile()) refuse({ code: "not_a_file", isFolder: stats.isDirectory() });
  return withFile(path, readAll);
}

const scratch = Buffer.allocUnsafeSlow(256 * 1024);

/** A file's bytes. Each piece is good until the next. */
export function* piecesOf(path: string): Generator<Buffer> {
  const descriptor = openSync(path, READ_FLAGS);
  try {
    for (let count = readSync(descriptor, scratch); count > 0; count = readSync(descriptor, scratch))
      yield scratch.subarray(0, count);
  } finally {
    closeSync(descriptor);
  }
}

/** Whether an entry holds exactly these bytes, without making a second copy of them. */
export function holds(path: string, stats: Stats, bytes: Buffer): boolean {
  if (!stats.isFile()) return stats.isSymbolicLink() && readEntry(path, stats).equals(bytes);
  if (stats.size !== bytes.length) return false;
  return withFile(path, (descriptor) => {
    for (let at = 0; at < bytes.length; at += scratch.length) {
      const expected = bytes.subarray(at, at + scratch.length);
      const chunk = scratch.subarray(0, expected.length);
      if (readInto(descriptor, chunk, at) < chunk.length || !chunk.equals(expected)) return false;
    }
    return true;
  });
}

/** None for a folder that is missing or closed. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
