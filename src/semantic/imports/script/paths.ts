// Mends the specifiers that lead to or from files that moved.
import { isBuiltin } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { ancestry } from "../../../files/paths.js";
import { type Edit, replacement } from "../edits.js";
import type { Job, PathMove } from "../job.js";
import type { Project } from "../project.js";
import { stemOf, type View } from "../view.js";
import { isRelative, packageNameOf, relativeTo } from "./resolver.js";
import { readJson } from "./routes.js";
import type { Scripts } from "./scripts.js";
import type { Specifier } from "./specifiers.js";
import { spanOf, type TS, ts } from "./typescript.js";

export interface Sides {
  readonly project: Project;
  readonly before: Scripts;
  readonly after: Scripts;
}

/** A relative path that a file at `origin` had, for that text at `path`. */
function repath(project: Project, origin: string, path: string, text: string): string {
  const target = project.followed(resolve(dirname(origin), text));
  if (resolve(dirname(path), text) === target) return text;
  const spelled = relativeTo(path, target) + (text.endsWith("/") ? "/" : "");
  return isRelative(text) ? spelled : spelled.replace(/^\.\/(?=.)/, "");
}

/** What a specifier that stood in the file `origin` before the call must be in the file `path` after it. */
export function respell(
  { project, before, after }: Sides,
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
  return spelled + (keepsSlash ? "/" : "") + (/\?.*/.exec(text)?.[0] ?? "");
}

/** The strings at or below a path of keys in a JSON text. */
function stringsAt(node: TS.Node | undefined, [key, ...rest]: readonly string[]): TS.StringLiteral[] {
  if (!node) return [];
  if (ts.isStringLiteral(node)) return key ? [] : [node];
  if (ts.isArrayLiteralExpression(node))
    return node.elements.flatMap((item) => stringsAt(item, key ? [key, ...rest] : []));
  const members = ts.isObjectLiteralExpression(node) ? node.properties.filter(ts.isPropertyAssignment) : [];
  return members.flatMap(({ name, initializer }) =>
    !key || name.getText() === `"${key}"` ? stringsAt(initializer, rest) : [],
  );
}

/** An alias follows its target, so that the imports which use it can stay as they are. So does a config's parent. */
function followAliases(project: Project, path: string, origin: string): void {
  const source = project.after.text(path) ?? "";
  const file = ts.createSourceFile(path, source, ts.ScriptTarget.JSON, true, ts.ScriptKind.JSON);
  const root = (file.statements[0] as TS.ExpressionStatement | undefined)?.expression;
  const baseIn = (view: View, config: string) =>
    (readJson(view, config).compilerOptions as { baseUrl?: string } | undefined)?.baseUrl ?? ".";
  const base = resolve(dirname(origin), baseIn(project.before, origin), "config");
  const movedBase = resolve(project.followed(dirname(base)), "config");
  const edits: Edit[] = [];
  const follow = (keys: string[], from: string, to: string, wanted = /./) => {
    for (const node of stringsAt(root, keys)) {
      if (!wanted.test(node.text) || project.isWritten(path, spanOf(node))) continue;
      const text = repath(project, from, to, node.text);
      if (text !== node.text) edits.push(replacement(spanOf(node), JSON.stringify(text)));
    }
  };
  if (basename(path) === "package.json") follow(["imports"], origin, path, /^\./);
  else {
    follow(["extends"], origin, path, /^\./);
    follow(["compilerOptions", "baseUrl"], origin, path);
    follow(
      ["compilerOptions", "paths"],
      base,
      stringsAt(root, ["compilerOptions", "baseUrl"]).length > 0 ? movedBase : path,
    );
  }
  project.edit(path, edits);
}

/** The files that may reach one of these by `.` or `..`, as an index can be. */
export async function namelessImporters(project: Project, origins: readonly string[]): Promise<string[]> {
  const paths: string[] = [];
  for (const origin of origins.filter((one) => stemOf(one) === "index"))
    for (const path of await project.filesBelow(dirname(origin), /["'`]\.[./]*["'`]/)) paths.push(project.moved(path));
  return paths;
}

/** Whether a specifier that leads nowhere, and to no library, names what moved: an alias that only a bundler knows. */
function isUnknownAlias(
  { project, before, after }: Sides,
  { renames }: Job,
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

export async function followPaths(job: Job, scriptsOf: (view: View) => Scripts): Promise<void> {
  const { project, files, suspects } = job;
  for (const path of suspects.filter((one) => /^(?:[tj]sconfig.*|package)\.json$/.test(basename(one)))) {
    const origin = project.followedFrom(path);
    if (origin) followAliases(project, path, origin);
  }
  const sides = { project, before: scriptsOf(project.before), after: scriptsOf(project.after) };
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
