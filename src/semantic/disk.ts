import { parse } from "jsonc-parser";
import { entriesOf, entryStats, readAll, withFile } from "../files/disk.js";
import { childOf } from "../files/paths.js";
import { Document } from "../text/document.js";
import type { Text } from "../text/text.js";

/** Folders of what others wrote. A venv is known by its `pyvenv.cfg`, and a cache, such as Cargo's, by its tag. */
export const FOREIGN_FOLDER = /(?:^|[\\/])(?:node_modules|site-packages|__pycache__|\.git|\.hg|\.svn)(?:[\\/]|$)/;
const FOREIGN_MARK = /^(?:pyvenv\.cfg|CACHEDIR\.TAG)$/;

/** Undefined for what is missing, unreadable or not text. */
export function readText(path: string): Text | undefined {
  try {
    const { text, format } = Document.decode(withFile(path, readAll));
    return format.binary ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Comments are allowed. Empty for what is missing or no object. */
export const readJson = (path: string): Record<string, unknown> => Object(parse(readText(path)?.string ?? ""));

export function stampOf(path: string): string {
  try {
    const stats = entryStats(path);
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
  } catch {
    return "";
  }
}

export const entryNames = (folder: string): string[] => entriesOf(folder).map(({ name }) => name);

/** Leaves out the folders of what others wrote. */
export function eachFileBelow(folder: string, take: (path: string, name: string) => void, isRoot = true): void {
  const entries = entriesOf(folder);
  if (!isRoot && entries.some(({ name }) => FOREIGN_MARK.test(name))) return;
  for (const entry of entries) {
    const path = childOf(folder, entry.name);
    if (entry.isFile()) take(path, entry.name);
    else if (entry.isDirectory() && !FOREIGN_FOLDER.test(entry.name)) eachFileBelow(path, take, false);
  }
}
