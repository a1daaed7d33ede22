// Sorts the edits of several renames by file.
import type { TextEdit } from "../../syntax/types.js";
import type { Text } from "../../text/text.js";
import type { FileRef } from "../files.js";
import type { SymbolRename, Traced } from "../semantic.js";

export interface RenamedFile {
  readonly file: FileRef;
  readonly text: Text;
  /** In order. */
  readonly uses: readonly (TextEdit & { readonly rename: SymbolRename })[];
}

/** By the path before the call. */
export function renamedFiles(traced: ReadonlyMap<SymbolRename, Traced>): Map<string, RenamedFile> {
  const renamed = new Map<string, RenamedFile>();
  for (const [rename, { holders }] of traced) {
    for (const { file, text, uses } of holders) {
      const all = [...(renamed.get(file.path)?.uses ?? []), ...uses.map((use) => ({ ...use, rename }))];
      if (all.length > 0) renamed.set(file.path, { file, text, uses: all.sort((a, b) => a.from - b.from) });
    }
  }
  return renamed;
}
