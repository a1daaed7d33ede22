// Gathers the declarations of a folder's or a glob's files, for as many files as an answer could hold.
import { MEGABYTE } from "../limits.js";
import type { Declaration } from "../syntax/types.js";
import type { Text } from "../text/text.js";
import { isImport } from "./declarations.js";
import type { FileRef, Files } from "./files.js";
import type { Planning } from "./planning.js";

const LARGEST_OUTLINED = MEGABYTE / 2;
/** An answer outlines no more text than this, and says where to go on. */
const MOST_OUTLINED = 4 * MEGABYTE;
/** A crowded outline gives no more of a file's names than this. */
export const MOST_NAMES = 24;

const HOLDERS = ["class", "type", "module"];

/** The top level, with the members of classes, types and modules, and the sections under a title. No imports or list items. */
function mainDeclarations(outline: readonly Declaration[], text: Text): Declaration[] {
  let top: Declaration | undefined;
  return outline.filter((one) => {
    if (one.depth === 0) top = one;
    if (isImport(one, text) || (one.kind === "key" && /^\d+$/.test(one.name))) return false;
    return one.depth === 0 || (one.depth === 1 && (top?.kind === "section" || HOLDERS.includes(top?.kind ?? "")));
  });
}

/** Undefined for a file that is binary, large or unreadable. */
function outlinedText(file: FileRef, files: Files): Text | undefined {
  try {
    const text = files.peek(file)?.text;
    return text?.length && text.length <= LARGEST_OUTLINED ? text : undefined;
  } catch {
    return undefined;
  }
}

/** One for each of the first files. */
export async function outlinesOf(found: readonly FileRef[], { files, room }: Planning): Promise<Declaration[][]> {
  const outlines: Declaration[][] = [];
  let [roomLeft, textLeft] = [Math.max(0, room.bytes), room.bytes === Infinity ? Infinity : MOST_OUTLINED];
  for (const file of found) {
    if (roomLeft < 0 || textLeft < 0) break;
    const text = outlinedText(file, files);
    const outline = text ? mainDeclarations((await files.structure(file, text)).outline(), text) : [];
    const names = outline.filter(({ depth }) => depth === 0).slice(0, MOST_NAMES);
    roomLeft -= names.reduce((sum, { name }) => sum + name.length + 2, file.name.length - file.name.lastIndexOf("/"));
    textLeft -= text?.length ?? 0;
    outlines.push(outline);
  }
  return outlines;
}
