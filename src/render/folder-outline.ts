// Shows the declarations of many files, a line for each: `cart.ts: Cart{add, sum}, EMPTY`, under the name of its folder.
import { MOST_NAMES } from "../plan/folder-outline.js";
import type { FolderRead } from "../plan/reads.js";
import type { FolderView, OutlineEntry } from "../results.js";
import { FRAME, sizeOf, takeWhile } from "./budget.js";
import { shownName } from "./style.js";

type Outline = NonNullable<FolderView["outlines"]>[number];

const REST_SHARE = 0.05;

const folderOf = (file = "") => file.slice(0, file.lastIndexOf("/") + 1);

function namesOf({ declarations, omitted }: Outline): string {
  const tops: { name: string; members: Set<string> }[] = [];
  for (const { name, depth } of declarations) {
    const top = tops.at(-1);
    if (depth === 0) tops.push({ name, members: new Set() });
    else top?.members.add(name.startsWith(`${top.name}.`) ? name.slice(top.name.length + 1) : name);
  }
  const names = tops.map(({ name, members }) => (members.size > 0 ? `${name}{${[...members].join(", ")}}` : name));
  return [...new Set(names), ...(omitted > 0 ? [`+${omitted}`] : [])].join(", ").replace(/\p{Cc}+/gu, " ");
}

/** A file in the base folder that follows another folder's files stands under `./`. */
export const outlineLines = (files: readonly string[], outlines: readonly Outline[]): string[] =>
  outlines.map((outline, at) => {
    const [file, folder, names] = [files[at] as string, folderOf(files[at]), namesOf(outline)];
    const heading = folder === folderOf(files[at - 1]) ? "" : `${shownName(folder || "./")}\n`;
    return `${heading}${folder && " "}${shownName(file.slice(folder.length))}${names && `: ${names}`}`;
  });

function cutTo(all: readonly OutlineEntry[], deepest: number, most: number): Outline {
  const kept = all.filter(({ depth }) => depth <= deepest);
  const tops = kept.filter(({ depth }) => depth === 0);
  const shown = tops.length > most ? kept.slice(0, kept.indexOf(tops[most] as OutlineEntry)) : kept;
  const declarations = shown.map(({ name, kind, depth, start, end }) => ({ name, kind, depth, start, end }));
  return { declarations, omitted: Math.max(0, tops.length - most) };
}

/** How many of the files each folder holds, one level below the folder that they share. */
function countByFolder(files: readonly string[]): { folder: string; files: number }[] {
  const [first = "", last = ""] = [files[0], files.at(-1)];
  let shared = folderOf(first);
  while (!last.startsWith(shared)) shared = folderOf(shared.slice(0, -1));
  const counts = new Map<string, number>();
  for (const file of files) {
    const folder = file.slice(0, file.indexOf("/", shared.length) + 1) || shared || "./";
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  return [...counts].map(([folder, count]) => ({ folder, files: count }));
}

/** With members if they all fit, else the top level, else the first names of each file and as many files as fit. */
export function pageOutlines(
  { folder, entries, start, outlines = [] }: FolderRead,
  budget: number,
): [FolderView, number] {
  const files = entries.slice(start - 1);
  const pageOf = (deepest: number, most: number): [FolderView, number] => {
    const cut = outlines.map((outline) => cutTo(outline, deepest, most));
    const { items, size } = takeWhile(
      outlineLines(files, cut),
      (line) => sizeOf(line) + 1,
      budget * (1 - REST_SHARE) - 2 * FRAME.headline,
    );
    const [shown, total] = [items.length, entries.length];
    const view = { file: folder.name, start, entries: files.slice(0, shown), outlines: cut.slice(0, shown), total };
    const rest = takeWhile(
      countByFolder(files.slice(shown)),
      (one) => sizeOf(one.folder) + FRAME.line,
      budget * REST_SHARE,
    );
    return [{ kind: "folder", ...view, rest: rest.items }, size + rest.size];
  };
  const fits = ([view, size]: [FolderView, number]) => view.entries.length === files.length && size <= budget;
  return [pageOf(1, Infinity), pageOf(0, Infinity)].find(fits) ?? pageOf(0, MOST_NAMES);
}
