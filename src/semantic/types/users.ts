// The files whose types a change can reach: those that import a changed file, however indirectly. Imports are matched
// by name, not resolved, which may take a file too many but needs no knowledge of aliases or search paths.
import { basename, dirname, resolve, sep } from "node:path";
import type { Text } from "../../text/text.js";
import type { Session } from "../client/session.js";
import type { Engine } from "../engines/engine.js";
import { speaks } from "../engines/engine.js";
import type { TextChange } from "./match.js";

const SOURCE_FOLDER = /^(src|source|lib)$/;
/** A package's name, or the key of an alias. */
const ALIAS = /"name"\s*:\s*"([^"]+)"|"([^"]+)"\s*:\s*\[|"(#[^"]+)"|^name\s*=\s*"([^"]+)"/gm;

const withoutExtension = (path: string) =>
  path.replace(/(\.d)?\.([cm]?[jt]sx?|json|py[iw]?|go|rs|[ch](pp|xx|[ch])?)$/, "");
const nameOf = (specifier: string) =>
  withoutExtension(basename(specifier))
    .replace(/^[@#~$]/, "")
    .replaceAll("-", "_");

const importsByText = new WeakMap<Text, string[]>();

/** Names, and the absolute paths of relative imports. */
function importsOf(path: string, text: Text, { imports, ownName }: Engine): string[] {
  let keys = importsByText.get(text);
  if (keys) return keys;
  keys = Array.from(text.string.matchAll(imports), ([, ...groups]) => groups.find(Boolean) ?? "").flatMap((named) => {
    if (/^\.\.?(\/|$)/.test(named)) return withoutExtension(resolve(dirname(path), named));
    const own = /^\./.test(named) ? [dirname(path), dirname(dirname(path))] : [];
    return [...own, nameOf(named), ...named.split(/[^\p{ID_Continue}]+/u)];
  });
  // Where a folder is one package, its files use each other unasked.
  if (ownName) keys.push(dirname(path));
  importsByText.set(text, keys);
  return keys;
}

/** What an import of this file may look like. */
function keysOf(path: string, text: Text | undefined, { engine, sources }: Session): string[] {
  const stem = withoutExtension(path);
  const keys = [stem];
  if (engine.folderFiles?.test(basename(stem))) {
    const folders = dirname(path).split(sep).slice(-2);
    keys.push(dirname(path), ...(SOURCE_FOLDER.test(folders[1] ?? "") ? folders : folders.slice(1)).map(nameOf));
  }
  keys.push(nameOf(path), (text && engine.ownName?.exec(text.string)?.[1]) || stem);
  for (const config of sources.configs) {
    const source = sources.text(config)?.string ?? "";
    const isEntry =
      new RegExp(`/${basename(stem).replace(/\W/g, ".")}[."]`).test(source) ||
      (engine.folderFiles?.test(basename(stem)) &&
        dirname(dirname(path)).length <= dirname(config).length &&
        path.startsWith(dirname(config)));
    if (isEntry)
      keys.push(...Array.from(source.matchAll(ALIAS), ([, ...groups]) => nameOf(groups.find(Boolean) ?? "")));
  }
  return keys.filter(Boolean);
}

/** The changed files that still exist and their users, nearest first. `listed` are the files that are not ignored. */
export function usersOf(changes: readonly TextChange[], session: Session, listed: ReadonlySet<string>): string[] {
  const { engine, sources } = session;
  const all = sources.paths.filter((path) => speaks(engine, path) && listed.has(path));
  const reached = new Map(changes.map(({ path, after, before }) => [path, after ?? before]));
  const isGlobal = (text: Text | undefined) => text && engine.isGlobal?.(text.string);
  if (changes.some(({ before, after }) => isGlobal(before) || isGlobal(after)))
    for (const path of all) reached.set(path, undefined);
  else {
    const importers = new Map<string, string[]>();
    for (const path of all) {
      const text = sources.text(path);
      for (const key of text ? importsOf(path, text, engine) : [])
        importers.get(key)?.push(path) ?? importers.set(key, [path]);
    }
    for (const [path, text] of reached) {
      for (const key of keysOf(path, text, session)) {
        for (const user of importers.get(key) ?? []) if (!reached.has(user)) reached.set(user, sources.text(user));
        importers.delete(key);
      }
    }
  }
  for (const { path, after } of changes) if (!after) reached.delete(path);
  return [...reached.keys()];
}
