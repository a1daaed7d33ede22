// The files as they are on one side of a call: before it, or after its operations.
import { basename, dirname, join } from "node:path";
import { ancestry } from "../../files/paths.js";

/** What can't be reached, being outside the roots or protected, is not there. */
export interface ProjectView {
  kind(path: string): "file" | "folder" | undefined;
  text(path: string): string | undefined;
}

/** The nearest folder at or above this one that has a file of one of these names. */
export const folderWith = (view: ProjectView, folder: string, ...names: string[]): string | undefined =>
  ancestry(folder).find((one) => names.some((name) => view.kind(join(one, name)) === "file"));

/** A file's name up to its last dot, `.d.ts` and the like counting as one extension. */
export const stemOf = (path: string): string => basename(path).replace(/(?<=.)(?:\.d(?=\.[cm]?ts$))?\.[^.]*$/, "");

export const withoutExtension = (path: string): string => join(dirname(path), stemOf(path));
