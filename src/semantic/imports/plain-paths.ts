// Mends references that are plain paths: C's `#include`, a stylesheet's `@import` and `url()`, a page's `src`.
import { basename, dirname, join, relative, resolve } from "node:path";
import { isInside, withSlashes } from "../../files/paths.js";
import { replacement } from "./edits.js";
import { isC } from "./families.js";
import type { Follow } from "./job.js";
import type { MovedProject } from "./project.js";
import { type ProjectView, stemOf, withoutExtension } from "./view.js";

const INCLUDE = /^[ \t]*#[ \t]*(?:include|import|embed)[ \t]*["<]([^">\n]+)/dgm;
const REFERENCE =
  /(?:@(?:import|use|forward)\s+["']|\burl\(\s*["']?|\bcomposes:.*from\s+["']|<(?:script|link|img|source|style|template)\b[^>]*?\s(?:src|href)=["'])([^"'()\n?#]+)/dg;

const pathFrom = (folder: string, path: string) => withSlashes(relative(folder, path));

/** Sass leaves out a partial's underscore, the extension and `index`. */
function sheetAt(view: ProjectView, path: string): string | undefined {
  const names = [path, join(dirname(path), `_${basename(path)}`), join(path, "_index"), join(path, "index")];
  return names
    .flatMap((name) => ["", ".scss", ".sass", ".less", ".css"].map((ending) => name + ending))
    .find((one) => view.kind(one) === "file");
}

function respellReference(project: MovedProject, origin: string, path: string, text: string): string {
  const old = /^(?:[/~]|\w+:)/.test(text) ? undefined : sheetAt(project.before, resolve(dirname(origin), text));
  const target = old && project.followed(old);
  if (!target || sheetAt(project.after, resolve(dirname(path), text)) === target) return text;
  const short = [dirname(target), join(dirname(target), stemOf(target).replace(/^_/, "")), withoutExtension(target)];
  const form =
    [...(basename(text) === basename(old) ? [] : short), target].find(
      (one) => sheetAt(project.after, one) === target,
    ) ?? target;
  return pathFrom(dirname(path), form).replace(/^(?!\.\.\/)/, text.startsWith(".") ? "./" : "");
}

/** The compiler's include folders are unknown, so one is inferred: from the project's only file that ends so, or its nearest. */
function respellInclude(
  project: MovedProject,
  all: readonly string[],
  origin: string,
  path: string,
  text: string,
  isAngled: boolean,
): string | undefined {
  const beside = resolve(dirname(origin), text);
  if (!isAngled && project.before.kind(beside) === "file") {
    const target = project.followed(beside);
    return resolve(dirname(path), text) === target ? text : pathFrom(dirname(path), target);
  }
  const rootOf = (file: string) => file.slice(0, -text.length - 1);
  // `<string.h>` is the system's, whatever the project has, unless that is in an include folder.
  const fits = all.filter(
    (file) =>
      withSlashes(file).endsWith(`/${text}`) &&
      (!isAngled || text.includes("/") || basename(rootOf(file)) === "include"),
  );
  if (fits.every((file) => project.followed(file) === file)) return text;
  const near =
    fits.length > 1 ? fits.filter((file) => isInside(rootOf(file).replace(/[\\/]include$/, ""), origin)) : fits;
  const [old] = near;
  if (!old || near.length > 1) return undefined;
  const [root, target] = [project.followed(rootOf(old)), project.followed(old)];
  return isInside(root, target) ? pathFrom(root, target) : isAngled ? undefined : pathFrom(dirname(path), target);
}

export const followPlainPaths =
  (isConcerned: (path: string) => boolean): Follow =>
  async ({ project, suspects, lineMoves }) => {
    const paths = suspects.filter(isConcerned);
    const all = paths.some(isC) ? (await project.allFiles()).filter(isC) : [];
    for (const path of paths) {
      await project.pause();
      const [origin, source = ""] = [project.followedFrom(path), project.after.text(path)];
      if (!origin) continue;
      const edits = [...source.matchAll(isC(path) ? INCLUDE : REFERENCE)].flatMap(({ 1: text = "", indices }) => {
        const [from = 0, to = 0] = indices?.[1] ?? [];
        if (project.isWritten(path, { from, to })) return [];
        const spelled = isC(path)
          ? respellInclude(project, all, origin, path, text, source[from - 1] === "<")
          : respellReference(project, origin, path, text);
        if (spelled === undefined) project.flag(path, from);
        return replacement({ from, to }, spelled ?? text);
      });
      project.edit(path, edits);
    }
    return lineMoves;
  };
