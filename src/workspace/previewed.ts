// Holds a retried preview to what it showed. A file may have changed since, but not what is done to it.
import type { Change } from "../plan/change.js";
import type { Problem } from "../problem.js";
import { hashOfPieces } from "../text/hash.js";

/** For each file that a preview changed, a digest of its edits. */
export type Previewed = readonly { readonly file: string; readonly edits: string }[];

function digestOf({ file, from, before, after, splices, whole }: Change): string {
  const edits =
    !before || !splices || whole
      ? [Buffer.from(`${before?.hash}\0${after?.hash}`)]
      : splices.flatMap(({ from, to, insert }) => [
          Buffer.from(`${to - from} ${insert.length}\0`),
          before.text.bytes.subarray(from, to),
          insert,
        ]);
  return hashOfPieces([Buffer.from(`${from?.path}\0${file.path}\0`), ...edits]);
}

export const previewedOf = (changes: readonly Change[]): Previewed =>
  changes
    .filter(({ status }) => status !== "unchanged")
    .map((change) => ({ file: change.file.name, edits: digestOf(change) }));

export function departuresFrom(previewed: Previewed, changes: readonly Change[]): Problem[] {
  const unmet = new Map(previewed.map(({ edits, file }) => [edits, file]));
  const others = previewedOf(changes).flatMap(({ edits, file }) => (unmet.delete(edits) ? [] : file));
  return [...new Set([...others, ...unmet.values()])].map((file) => ({ code: "not_as_previewed", file }));
}
