// Finds where a path that moved still stands once the imports are mended: in configs, documents and strings.
import { basename, dirname, extname, join, resolve } from "node:path";
import { ancestry, isInside, withSlashes } from "../../files/paths.js";
import { escapeRegExp } from "../../syntax/scanner/rules.js";
import { isProgram } from "./families.js";
import type { Job, PathMove } from "./job.js";
import { type Project, stemOf, type View } from "./project.js";

const PATH_CHARACTER = /[^\s"'`<>()[\]{},;:=|*!?#\\]/;
const LONGEST_PATH = 300;
const ENDINGS = ["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue", ".py"];

/** The file or folder that a path means, if its extension is left out or is that of the built file. */
function found(view: View, path: string): string | undefined {
  const bare = path.replace(/(?:\.d\.ts|\.[cm]?jsx?)$/, "");
  return [path, ...ENDINGS.slice(1).map((ending) => bare + ending)].find((one) => view.kind(one));
}

/** The run of path characters around a match. */
function tokenAt(text: string, from: number, to: number): { head: string; tail: string; isQuoted: boolean } {
  let [start, end] = [from, to];
  while (start > 0 && from - start < LONGEST_PATH && PATH_CHARACTER.test(text[start - 1] as string)) start--;
  while (end < text.length && end - to < LONGEST_PATH && PATH_CHARACTER.test(text[end] as string)) end++;
  return {
    head: text.slice(start, from),
    tail: text.slice(to, end).replace(/\.+$/, ""),
    isQuoted: /["'`]/.test(text[start - 1] ?? ""),
  };
}

function flagInbound(project: Project, path: string, { from, to }: PathMove): void {
  const { before, after, tops } = project;
  const text = after.text(path) ?? "";
  const isFolder = before.kind(from) === "folder";
  const word = isFolder ? basename(from) : stemOf(from);
  if (!text.includes(word)) return;
  const folder = dirname(project.origin(path) ?? path);
  const starts = ancestry(folder).filter((one) => tops.some((top) => isInside(top, one)));
  for (const { index } of text.matchAll(new RegExp(`(?<![\\w.@-])${escapeRegExp(word)}(?![\\w-])`, "g"))) {
    const { head, tail, isQuoted } = tokenAt(text, index, index + word.length);
    if (isFolder ? !/^(?:\/|$)/.test(tail) : !/^(?:(?:\.\w+)+|)$/.test(tail)) continue;
    const isBare = head === "" && (isFolder ? tail === "" : tail !== basename(from).slice(word.length));
    if (isBare && (isProgram(path) || !isQuoted || (!isFolder && tail === ""))) continue;
    const token =
      (basename(path) === "package.json" && !isFolder && /\.[cm]?tsx?$/.test(from)
        ? head.replace(/\b(?:dist|lib|build|out)\/(?:(?:esm|cjs|types)\/)?/, "src/")
        : head) + word;
    const isRelative = /^\.\.?\//.test(token);
    const rest = isRelative ? token : token.replace(/^(?:[@~]|\$\w+)?\//, "");
    if (found(after, resolve(dirname(path), rest + tail))) continue;
    const means = (start: string) =>
      (isFolder ? resolve(start, rest) : found(before, resolve(start, rest + tail))) === from;
    const stands = (start: string) => means(start) && !found(after, resolve(project.moved(start), rest + tail));
    // A path may start anywhere: from a folder that only its reader knows, or inside a URL.
    const spelled = (one: string) => withSlashes(isFolder ? one : join(dirname(one), stemOf(one)));
    const endsSo = (one: string) =>
      spelled(one).endsWith(`/${rest}`) ||
      tops.some(
        (top) =>
          `/${rest}`.endsWith(spelled(one).slice(top.length)) &&
          (tail === extname(one) ||
            spelled(one)
              .slice(top.length + 1)
              .includes("/")),
      );
    const isLoose =
      !isRelative &&
      !isBare &&
      (isFolder || found(before, spelled(from) + tail) === from) &&
      endsSo(from) &&
      (!endsSo(to) || extname(from) !== extname(to)) &&
      !starts.some((start) => found(after, resolve(start, rest + tail)));
    if (isLoose || (isBare ? [folder] : starts).some(stands)) project.flag(path, index);
  }
}

const OWN_PLACE = /\b(?:__dirname|__file__)\b|import\.meta\.(?:dirname|url)\b/g;

/** Paths in a file that moved, which counted from where it was. */
function flagOutbound(project: Project, { from, to }: PathMove, renames: readonly PathMove[]): void {
  const text = project.after.text(to) ?? "";
  if (dirname(from) === dirname(to)) return;
  for (const { index, 0: dots } of text.matchAll(/(?<![\w./-])\.\.?\//g)) {
    const token = dots + tokenAt(text, index, index + dots.length).tail;
    const target = found(project.before, resolve(dirname(from), token));
    if (target && !found(project.after, resolve(dirname(to), token))) project.flag(to, index);
  }
  const folder = renames.find((one) => isInside(one.from, dirname(from)));
  for (const { index } of text.matchAll(OWN_PLACE)) {
    const line = text.slice(text.lastIndexOf("\n", index) + 1, text.indexOf("\n", index) >>> 0);
    const climbs = /\.\.|parent\.parent|parents|dirname\(.*dirname\(/.test(line);
    const isMended = /new URL\(|createRequire\(/.test(line);
    if (!isMended && (!folder || (climbs && dirname(folder.from) !== dirname(folder.to)))) project.flag(to, index);
  }
}

export async function flagMentions({ project, renames, files, suspects }: Job): Promise<void> {
  for (const path of suspects) {
    await project.pause();
    for (const rename of renames) flagInbound(project, path, rename);
  }
  for (const move of files) {
    await project.pause();
    flagOutbound(project, move, renames);
    // Its types, left behind.
    const twin = move.from.replace(/\.([cm]?)js$/, ".d.$1ts").replace(/\.py$/, ".pyi");
    if (twin !== move.from && project.after.kind(twin)) project.flag(twin, 0);
  }
}
