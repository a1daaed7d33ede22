// The files whose types a change can reach: those that import a changed file, however indirectly. Imports are matched
// by name, not resolved, which may take a file too many but needs no knowledge of aliases or search paths.
import { basename, dirname, resolve, sep } from "node:path";
import { cached } from "../../collections.js";
import { isInside } from "../../files/paths.js";
import { NO_TEXT, type Text } from "../../text/text.js";
import type { EngineSession } from "../client/session.js";
import type { Engine } from "../engines/engine.js";
import { speaks } from "../engines/engine.js";
import type { Project } from "../project.js";
import type { TextChange } from "./changes.js";
import { touchedNames } from "./surface.js";

const SOURCE_FOLDER = /^(src|source|lib)$/;
const PACKAGE_NAME = /"name"\s*:\s*"([^"]+)"|^name\s*=\s*"([^"]+)"/m;
/** An entry of `paths` in a tsconfig, or of `imports` or `exports` in a package.json. */
const ALIAS = /"([^"]+)"\s*:\s*\[?\s*"([^"*]+\/[^"*]+|[^"*]+\.[cm]?[jt]sx?)"/g;
/** Past this many users, only those that hold a touched name are checked. */
const NEAREST = { any: 500, open: 40, push: 20 };
const MOST_PARSED = 20;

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

interface Alias {
  readonly name: string;
  /** The file is somewhere in here. */
  readonly folder: string;
}

/** The other names that configs give to the files of a stem. */
function aliasesOf({ sources }: EngineSession): (stem: string) => Alias[] {
  const aliases = cached((): Alias[] => []);
  const add = (stem: string, name: string, folder: string) => aliases(stem).push({ name: nameOf(name), folder });
  for (const config of sources.configs) {
    const [folder, source] = [dirname(config), sources.text(config)?.string ?? ""];
    const own = PACKAGE_NAME.exec(source)?.slice(1).find(Boolean);
    if (own) for (const stem of ["index", "lib"]) add(stem, own, folder);
    for (const [, key = "", target = ""] of source.matchAll(ALIAS)) {
      const [stem, above] = [withoutExtension(basename(target)), resolve(folder, /^(\.\.\/)*/.exec(target)?.[0] ?? "")];
      for (const name of [key, own ?? key]) add(stem, name, above);
    }
  }
  return aliases;
}

/** What an import of this file may look like. */
function keysOf(path: string, text: Text | undefined, engine: Engine, aliases: (stem: string) => Alias[]): string[] {
  const stem = withoutExtension(path);
  const keys = [stem, nameOf(path), (text && engine.ownName?.exec(text.string)?.[1]) || stem];
  if (engine.folderFiles?.test(basename(stem))) {
    const folders = dirname(path).split(sep).slice(-2);
    keys.push(dirname(path), ...(SOURCE_FOLDER.test(folders[1] ?? "") ? folders : folders.slice(1)).map(nameOf));
  }
  const named = [basename(stem), basename(dirname(stem))].flatMap(aliases);
  return [...keys, ...named.filter(({ folder }) => isInside(folder, path)).map(({ name }) => name)].filter(Boolean);
}

/** Nearest first. */
function importersOf(changes: readonly TextChange[], all: readonly string[], session: EngineSession): string[] {
  const { engine, sources } = session;
  const importers = cached((): string[] => []);
  for (const path of all) {
    const text = sources.text(path);
    for (const key of text ? importsOf(path, text, engine) : []) importers(key).push(path);
  }
  const aliases = aliasesOf(session);
  const reached = new Map(changes.map(({ path, after, before }) => [path, after ?? before]));
  for (const [path, text] of reached) {
    const users = keysOf(path, text, engine, aliases).flatMap((key) => importers(key).splice(0));
    for (const user of users) if (!reached.has(user)) reached.set(user, sources.text(user));
  }
  return [...reached.keys()].slice(changes.length);
}

/** The changed files that still exist, and their users. `listed` are the files that are not ignored. */
export async function filesToCheck(
  changes: readonly TextChange[],
  session: EngineSession,
  project: Project,
  listed: ReadonlySet<string>,
): Promise<string[]> {
  const { engine, sources } = session;
  const [noticed, names]: [TextChange[], Set<string>] = [[], new Set()];
  // Working out what was touched takes a parse, which many files are not worth.
  const isPrecise = changes.length <= MOST_PARSED;
  for (const change of changes) {
    const touched = isPrecise ? await touchedNames(change, project) : [];
    if (touched) noticed.push(change);
    for (const name of touched ?? []) names.add(name);
  }
  const all = noticed.length > 0 ? sources.paths.filter((path) => speaks(engine, path) && listed.has(path)) : [];
  const globalsOf = (text = NO_TEXT) => engine.globalsOf?.(text.string);
  const isGlobal = noticed.some(({ before, after }) => globalsOf(before) !== globalsOf(after));
  const holdsName = (path: string) => [...names].some((name) => sources.text(path)?.string.includes(name));
  const users = (isGlobal ? all : importersOf(noticed, all, session)).filter(
    (path, rank) => rank < NEAREST[engine.diagnostics] || !isPrecise || holdsName(path),
  );
  const gone = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
  return [...new Set([...changes.map(({ path }) => path), ...users])].filter((path) => !gone.has(path));
}
