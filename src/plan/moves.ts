// What a batch moved, noted so that imports can follow once all of its operations are planned.
import type { LineRange } from "../text/text.js";
import type { Tree } from "./tree.js";

/** Paths are absolute, and as the operations before had left them. */
export interface Moves {
  /** Of files and folders, in order. */
  readonly renames: { readonly from: string; readonly to: string; readonly keepsImports: boolean }[];
  /** Of lines to another file. */
  readonly transfers: { readonly from: string; readonly to: string; readonly lines: LineRange; readonly renamesBefore: number }[];
}

export interface Spot {
  readonly file: string;
  readonly line: number;
}

/** What the moves of a call leave to its caller. */
export interface Aftermath {
  /** Files that were moved, or were moved into, without a look at imports. */
  readonly untouched: readonly string[];
  /** Lines of the new text that still name an old place, or count from one. */
  readonly left: readonly Spot[];
}

const PLAIN_TEXT = /\.(?:txt|text|log|bak|tmp|orig)$/i;

/** Nothing imports plain text, so its rename needs no search. */
export function isPlainText(path: string, tree: Tree): boolean {
  const entry = tree.peek(path)?.entry;
  if (!entry) return false;
  return PLAIN_TEXT.test(path) || (!/[^\\/]\.[^\\/.]+$/.test(path) && entry.draft.original.text.slice(0, 2) !== "#!");
}

export const needsFollowing = ({ renames, transfers }: Moves): boolean =>
  transfers.length > 0 || renames.some(({ keepsImports }) => !keepsImports);
