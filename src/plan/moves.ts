// What a batch moved, noted so that imports can follow once all of its operations are planned.
import type { Located } from "../locate/part.js";
import type { LinePlace } from "../results.js";
import type { LineRange } from "../text/text.js";
import type { FileRef } from "./files.js";
import type { Planning } from "./planning.js";
import type { Content } from "./tree.js";

/** Paths are absolute, and as the operations before had left them. */
export interface Moves {
  /** Of files and folders, in order. */
  readonly renames: { readonly from: string; readonly to: string; readonly keepsImports: boolean }[];
  /** Of lines to another file. */
  readonly transfers: {
    readonly from: string;
    readonly to: string;
    readonly lines: LineRange;
    /** They were addressed as a declaration. */
    readonly isNamed: boolean;
    readonly renamesBefore: number;
  }[];
}

/** What the moves of a call leave to its caller. */
export interface Aftermath {
  /** Files that were moved, or were moved into, without a look at imports. */
  readonly untouched: readonly string[];
  /** Files whose new code registers or runs something as it loads, though its old file does not import them. */
  readonly unloaded: readonly string[];
  /** Lines of the new text that still name an old place, or count from one. */
  readonly left: readonly LinePlace[];
}

const PLAIN_TEXT = /\.(?:txt|text|log|bak|tmp|orig)$/i;

/** Nothing imports plain text, so its rename needs no search. */
export function isPlainText(path: string, content: Content | undefined): boolean {
  return (
    PLAIN_TEXT.test(path) || (!/[^\\/]\.[^\\/.]+$/.test(path) && content?.draft.original.text.slice(0, 2) !== "#!")
  );
}

export function noteRename(from: FileRef, to: FileRef, keepsImports: boolean, { moves }: Planning): void {
  moves.renames.push({ from: from.path, to: to.path, keepsImports });
}

export function noteTransfer(
  source: { file: FileRef; located: Located },
  to: FileRef,
  { tree, moves }: Planning,
): void {
  const { file, located } = source;
  if (isPlainText(file.path, tree.find(file))) return;
  moves.transfers.push({
    from: file.path,
    to: to.path,
    lines: located,
    isNamed: located.declaration !== undefined,
    renamesBefore: moves.renames.length,
  });
}

/** Comes after every operation. The files that it edits count as reached. */
export async function followMoves({ files, tree, moves, reached }: Planning): Promise<Aftermath | undefined> {
  if (moves.transfers.length === 0 && moves.renames.every(({ keepsImports }) => keepsImports)) return undefined;
  const edited = () => tree.targeted.filter(({ path }) => tree.stateOf(path));
  const named = new Set(edited().map(({ path }) => path));
  const aftermath = await files.followMoves(moves, tree);
  for (const file of edited()) if (!named.has(file.path)) reached.add(file);
  return aftermath;
}
