// Gathers the declarations of a folder's or a glob's files, for as many files as an answer could hold.
import type { Declaration } from "../syntax/types.js";
import type { FileRef } from "./files.js";
import type { Planning } from "./place.js";

const LARGEST_OUTLINED = 512 * 1024;
/** A crowded outline gives no more of a file's names than this. */
export const MOST_NAMES = 24;

const HOLDERS = ["class", "type", "module"];

/** The top level, with the members of classes, types and modules, and the sections under a lone title. */
function mainDeclarations(outline: readonly Declaration[]): Declaration[] {
  let top: Declaration | undefined;
  return outline.filter((one) => {
    if (one.depth === 0) top = one;
    return one.depth === 0 || (one.depth === 1 && (top?.kind === "section" || HOLDERS.includes(top?.kind ?? "")));
  });
}

/** One for each of the first files. A file that is binary, large or unreadable has an empty one. */
export async function outlinesOf(found: readonly FileRef[], { files, room }: Planning): Promise<Declaration[][]> {
  const outlines: Declaration[][] = [];
  let left = room.bytes;
  for (const file of found) {
    if (left < 0 && outlines.length > 0) break;
    const outline = await outlineOf(file, files).catch(() => []);
    const names = outline.filter(({ depth }) => depth === 0).slice(0, MOST_NAMES);
    left -= names.reduce((sum, { name }) => sum + name.length + 2, file.name.length - file.name.lastIndexOf("/"));
    outlines.push(outline);
  }
  return outlines;
}

async function outlineOf(file: FileRef, files: Planning["files"]): Promise<Declaration[]> {
  const text = files.peek(file)?.text;
  return text?.length && text.length <= LARGEST_OUTLINED
    ? mainDeclarations((await files.structure(file, text)).outline())
    : [];
}
