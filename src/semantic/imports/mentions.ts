// Finds where a path that moved still stands once the imports are mended: in configs, documents and strings.
import { basename, dirname, extname, resolve } from "node:path";
import { groupBy } from "../../collections.js";
import { ancestry, isInside, withSlashes } from "../../files/paths.js";
import { escapeRegExp } from "../../text/words.js";
import { isProgram } from "./families.js";
import type { MoveJob, PathMove } from "./job.js";
import type { MovedProject } from "./project.js";
import { type ProjectView, stemOf, withoutExtension } from "./view.js";

const PATH_CHARACTER = /[^\s"'`<>()[\]{},;:=|*!?#\\]/;
const LONGEST_PATH = 300;
const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue", ".py"];

/** The file or folder that a path means, if its extension is left out or is that of the built file. */
function found(view: ProjectView, path: string, ending = ""): string | undefined {
  const bare = path.replace(/(?:\.d\.ts|\.[cm]?jsx?)$/, "");
  return [path, path + ending, ...ENDINGS.map((one) => bare + one)].find((one) => view.kind(one));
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

/** A path as some file spells it: up to the moved name, and what follows that. */
interface Mention {
  readonly path: string;
  readonly spelled: string;
  readonly tail: string;
  /** Whether it may leave out a script's extension, or give that of the built file. */
  readonly isLoose: boolean;
}

const BUILT_FOLDER = /\b(?:dist|lib|build|out)\/(?:(?:esm|cjs|types)\/)?/;

/** Whether a mention meant what moved, and now means nothing. */
function isStale(project: MovedProject, { path, spelled, tail, isLoose }: Mention, { from, to }: PathMove): boolean {
  const { before, after, tops } = project;
  const isFolder = before.kind(from) === "folder";
  const target = (view: ProjectView, start: string) => {
    const whole = resolve(start, spelled + tail);
    return isLoose ? found(view, whole, extname(from)) : view.kind(whole) && whole;
  };
  if (target(after, dirname(path))) return false;
  const folder = dirname(project.origin(path) ?? path);
  const isWord = !spelled.includes("/") && tail === "";
  const starts = isWord ? [folder] : ancestry(folder).filter((one) => tops.some((top) => isInside(top, one)));
  const start = starts.find((one) => (isFolder ? resolve(one, spelled) : target(before, one)) === from);
  if (start) return !target(after, project.moved(start));
  if (isWord || spelled.startsWith(".") || starts.some((one) => target(after, one))) return false;
  // It may start in a folder that only its reader knows, or be the end of a URL.
  const named = (one: string) => withSlashes(isFolder ? one : withoutExtension(one));
  if (!isFolder && found(before, named(from) + tail, extname(from)) !== from) return false;
  const fromTops = tops
    .filter((top) => isInside(top, dirname(dirname(from))))
    .map((top) => named(from).slice(top.length));
  const staysRight = named(to).endsWith(`/${spelled}`) && extname(from) === extname(to);
  return !staysRight && (named(from).endsWith(`/${spelled}`) || fromTops.some((end) => spelled.endsWith(end)));
}

const nameOf = ({ before }: MovedProject, { from }: PathMove) =>
  before.kind(from) === "folder" ? basename(from) : stemOf(from);

function flagInbound(project: MovedProject, path: string, move: PathMove): void {
  const text = project.after.text(path) ?? "";
  const isFolder = project.before.kind(move.from) === "folder";
  const word = nameOf(project, move);
  const namesBuilt = basename(path) === "package.json" && /\.[cm]?tsx?$/.test(move.from);
  for (const { index } of text.matchAll(new RegExp(`(?<![\\w.@-])${escapeRegExp(word)}(?![\\w-])`, "g"))) {
    const { head, tail, isQuoted } = tokenAt(text, index, index + word.length);
    if (!(isFolder ? /^(?:\/|$)/ : /^(?:\.\w+)*$/).test(tail)) continue;
    // A word alone is a path only as a folder's name in a config's string.
    if (head === "" && tail === "" && (!isFolder || !isQuoted || isProgram(path))) continue;
    const spelled = (namesBuilt ? head.replace(BUILT_FOLDER, "src/") : head).replace(/^(?:[@~]|\$\w+)?\//, "") + word;
    const isLoose = head !== "" && (tail === "" || namesBuilt || isFolder || isProgram(path));
    if (isStale(project, { path, spelled, tail, isLoose }, move)) project.flag(path, index);
  }
}

const OWN_PLACE = /\b(?:__dirname|__file__|go:embed|include_str|include_bytes)\b|import\.meta\.(?:dirname|url)\b/g;

/** Paths in a file that moved, which counted from where it was. */
function flagOutbound(project: MovedProject, { from, to }: PathMove, renames: readonly PathMove[]): void {
  const text = project.after.text(to) ?? "";
  if (dirname(from) === dirname(to)) return;
  for (const { index, 0: dots } of text.matchAll(/(?<![\w./-])\.\.?\//g)) {
    const token = dots + tokenAt(text, index, index + dots.length).tail;
    const target = found(project.before, resolve(dirname(from), token));
    if (target && !found(project.after, resolve(dirname(to), token))) project.flag(to, index);
  }
  for (const { index } of text.matchAll(OWN_PLACE)) {
    const folder = renames.find((one) => isInside(one.from, dirname(from)));
    const line = text.slice(text.lastIndexOf("\n", index) + 1, text.indexOf("\n", index) >>> 0);
    const climbs = /\.\.|parent\.parent|parents|dirname\(.*dirname\(/.test(line);
    const isMended = /new URL\(|createRequire\(/.test(line);
    if (!isMended && (!folder || (climbs && dirname(folder.from) !== dirname(folder.to)))) project.flag(to, index);
  }
}

export async function flagMentions({ project, renames, files, suspects }: MoveJob): Promise<void> {
  // A mention holds the last word of the name whole, so a file is searched only for the names that it may hold.
  const byWord = groupBy(renames, (rename) => nameOf(project, rename).match(/\w+/g)?.at(-1) ?? "");
  for (const path of suspects) {
    await project.pause();
    for (const word of new Set(project.after.text(path)?.match(/\w+/g)).add(""))
      for (const rename of byWord.get(word) ?? []) flagInbound(project, path, rename);
  }
  const suspected = new Set(suspects);
  for (const move of files) {
    await project.pause();
    if (suspected.has(move.to)) flagOutbound(project, move, renames);
    // Its types, left behind.
    const twin = move.from.replace(/\.([cm]?)js$/, ".d.$1ts").replace(/\.py$/, ".pyi");
    if (twin !== move.from && project.after.kind(twin)) project.flag(twin, 0);
  }
}
