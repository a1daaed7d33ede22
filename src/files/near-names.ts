// Suggests the files that a path which does not exist may have meant.

import { basename, dirname, join } from "node:path";
import { nearestNames } from "../locate/nearest.js";
import { entriesOf } from "./disk.js";
import type { Roots } from "./roots.js";

const MOST_FOLDERS = 300;

/** The files near the top of the first root. */
export function shallowFiles(roots: Roots): string[] {
  const [folders, paths] = [[roots.base], [] as string[]];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) paths.push(path);
      else if (folders.length < MOST_FOLDERS && !/^(\.|node_modules$)/.test(entry.name) && !roots.isOwnState(path))
        folders.push(path);
    }
  }
  return paths;
}

/** Like names in the same folder, and the same name among `known`. */
export function nearNames(path: string, known: readonly string[], roots: Roots): string[] {
  const [folder, name] = [dirname(path), basename(path)];
  const siblings = roots.contains(folder) ? entriesOf(folder).map((entry) => entry.name) : [];
  const near = nearestNames(name, siblings).map((sibling) => join(folder, sibling));
  const namesakes = known.filter((other) => basename(other) === name).slice(0, 3);
  return [...new Set([...namesakes, ...near])]
    .filter((one) => one !== path && !roots.protection.hides(one))
    .slice(0, 4)
    .map((one) => roots.refer(one).name);
}
