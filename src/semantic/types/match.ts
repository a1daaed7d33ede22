// Tells new errors from old ones. An old error may have moved, to another file too, or have had its line edited or its
// message reworded, so each one from before accounts for one from after, by the closest likeness first.
import { groupBy } from "../../collections.js";
import type { TextChange } from "./changes.js";

export interface FileError {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly code: string;
  readonly message: string;
  /** The text of its line. */
  readonly source: string;
}

export function unmatched(
  after: readonly FileError[],
  before: readonly FileError[],
  changes: readonly TextChange[],
): FileError[] {
  const movedTo = new Map(changes.map(({ from, path }) => [from, path]));
  const changed = new Set(changes.map(({ path }) => path));
  const keepsLines = new Set(
    changes.filter((one) => one.before?.lineCount === one.after?.lineCount || one.from).map(({ path }) => path),
  );
  const likenesses: ((error: FileError) => unknown[] | false)[] = [
    ({ path, line, column, message, source }) => [path, line, column, message, source],
    ({ path, message, source }) => [path, message, source],
    ({ path, source }) => [path, source],
    ({ path, message, source }) => changed.has(path) && [message, source],
    ({ path, line }) => keepsLines.has(path) && [path, line],
    ({ path, message }) => changed.has(path) && [path, message],
  ];
  let left = [...after];
  const old = new Set(before.map((error) => ({ ...error, path: movedTo.get(error.path) ?? error.path })));
  for (const likeness of likenesses) {
    const keyOf = (error: FileError) => {
      const parts = likeness(error);
      return parts && [error.code, ...parts].join("\0");
    };
    const alike = groupBy(old, keyOf);
    alike.delete(false);
    left = left.filter((error) => !old.delete(alike.get(keyOf(error))?.pop() as FileError));
  }
  return left;
}
