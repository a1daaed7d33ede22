// The files as they are on one side of a call, and ways to ask about them once.
import { basename, join } from "node:path";
import { ancestry } from "../../files/paths.js";
import { MEGABYTE } from "../../limits.js";
import { problemsOf } from "../../problem.js";

/** What can't be reached, being outside the roots or protected, is not there. */
export interface View {
  kind(path: string): "file" | "folder" | undefined;
  text(path: string): string | undefined;
}

export function reachable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (problemsOf(error)[0]?.code === "internal") throw error;
    return undefined;
  }
}

/** A larger file is not parsed, so a stale import in it is listed like any other mention. */
const LARGEST_PARSED = 8 * MEGABYTE;

/** Reads a file of a view, once for each text that it has, until it is told to forget the file. */
export interface Reader<Parsed> {
  (view: View, path: string): Parsed | undefined;
  forget(path: string): void;
}

export function reader<Parsed>(parse: (path: string, source: string) => Parsed): Reader<Parsed> {
  const known = new Map<string, { source: string; parsed: Parsed }[]>();
  const read = (view: View, path: string) => {
    const source = view.text(path);
    if (source === undefined || source.length > LARGEST_PARSED) return undefined;
    const versions = known.get(path) ?? [];
    const version = versions.find((one) => one.source === source) ?? { source, parsed: parse(path, source) };
    if (!versions.includes(version)) known.set(path, [...versions, version]);
    return version.parsed;
  };
  return Object.assign(read, { forget: (path: string) => void known.delete(path) });
}

/** The nearest folder at or above this one that has a file of one of these names. */
export const folderWith = (view: View, folder: string, ...names: string[]): string | undefined =>
  ancestry(folder).find((one) => names.some((name) => view.kind(join(one, name)) === "file"));

/** A file's name up to its last dot, `.d.ts` and the like counting as one extension. */
export const stemOf = (path: string): string => basename(path).replace(/(?<=.)(?:\.d(?=\.[cm]?ts$))?\.[^.]*$/, "");
