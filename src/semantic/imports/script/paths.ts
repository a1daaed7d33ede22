// Mends the specifiers that lead to or from files that moved.
import { isBuiltin } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { ancestry } from "../../../files/paths.js";
import { replacement } from "../edits.js";
import type { MoveJob, PathMove } from "../job.js";
import type { MovedProject } from "../project.js";
import { stemOf } from "../view.js";
import { isRelative, packageNameOf, queryOf, relativeTo } from "./resolver.js";
import type { ScriptSides } from "./scripts.js";
import type { Specifier } from "./specifiers.js";

/** A relative path that a file at `origin` had, for that text at `path`. */
export function repath(project: MovedProject, origin: string, path: string, text: string): string {
  const target = project.followed(resolve(dirname(origin), text));
  if (resolve(dirname(path), text) === target) return text;
  const spelled = relativeTo(path, target) + (text.endsWith("/") ? "/" : "");
  return isRelative(text) ? spelled : spelled.replace(/^\.\/(?=.)/, "");
}

/** What a specifier that stood in the file `origin` before the call must be in the file `path` after it. */
export function respell(
  { project, before, after }: ScriptSides,
  origin: string,
  path: string,
  { text, kind }: Pick<Specifier, "text" | "kind">,
): string {
  if (kind === "path") return /^(?:\/|\w+:)/.test(text) ? text : repath(project, origin, path, text);
  const old = before.resolver.resolve(origin, text);
  if (!old) return isRelative(text) ? repath(project, origin, path, text) : text;
  const target = project.followed(old.path);
  if (after.resolver.resolve(path, text)?.path === target) return text;
  // What was deleted or moved alone is not followed, and a package's entry is for its package.json to name.
  if (!project.after.kind(target)) return old.route ? text : repath(project, origin, path, text);
  if (old.route?.kind === "package" && !old.route.pattern.includes("*")) return text;
  const spelled = after.resolver.spell(path, target, old);
  const keepsSlash = text.endsWith("/") && after.resolver.resolve(path, `${spelled}/`)?.path === target;
  return spelled + (keepsSlash ? "/" : "") + queryOf(text);
}

/** The files that may reach one of these by `.` or `..`, as an index can be. */
export async function namelessImporters(project: MovedProject, origins: readonly string[]): Promise<string[]> {
  const paths: string[] = [];
  for (const origin of origins.filter((one) => stemOf(one) === "index"))
    for (const path of await project.filesBelow(dirname(origin), /["'`]\.[./]*["'`]/)) paths.push(project.moved(path));
  return paths;
}

/** Whether a specifier that leads nowhere, and to no library, names what moved: an alias that only a bundler knows. */
function isUnknownAlias(
  { project, before, after }: ScriptSides,
  { renames }: MoveJob,
  path: string,
  origin: string,
  text: string,
): boolean {
  const parts = text.split("/").map((part) => part.replace(/^[@~$#]|\.\w+$/g, ""));
  const names = ({ from }: PathMove) =>
    project.before.kind(from) === "folder" ? parts.includes(basename(from)) : parts.at(-1) === stemOf(from);
  if (isRelative(text) || isBuiltin(text) || !/^[@~$#]|\//.test(text) || !renames.some(names)) return false;
  const library = packageNameOf(text);
  const has = (folder: string) =>
    project.before.text(join(folder, "package.json"))?.includes(`"${library}"`) ||
    project.before.kind(join(folder, "node_modules", library));
  return (
    !before.resolver.resolve(origin, text) &&
    !after.resolver.resolve(path, text) &&
    !ancestry(dirname(origin)).some(has)
  );
}

export async function followPaths(sides: ScriptSides, job: MoveJob): Promise<void> {
  const { project, files, suspects } = job;
  const leaving = files.map(({ from }) => from).filter((from) => project.followed(dirname(from)) === dirname(from));
  const paths = new Set([...suspects, ...(await namelessImporters(project, leaving))]);
  for (const path of paths) {
    await project.pause();
    const [origin, script] = [project.followedFrom(path), sides.after.read(path)];
    if (!origin || !script) continue;
    const edits = script.specifiers.flatMap((specifier) => {
      if (project.isWritten(path, specifier)) {
        const wasThere = sides.before.read(origin)?.specifiers.some(({ text }) => text === specifier.text);
        if (!wasThere || sides.after.target(script, { specifier })) return [];
      }
      if (isUnknownAlias(sides, job, path, origin, specifier.text)) project.flag(path, specifier.from);
      return replacement(specifier, respell(sides, origin, path, specifier));
    });
    project.edit(path, edits);
    for (const one of [origin, path]) sides.after.forget(one);
  }
}
