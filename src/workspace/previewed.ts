// Holds a retried preview to what it showed. A file may have changed since, but not what is done to it.
import { createHash } from "node:crypto";
import type { Change } from "../plan/change.js";
import type { Problem } from "../problem.js";

/** For each file that a preview changed, a digest of its edits. */
export type Previewed = readonly { readonly file: string; readonly edits: string }[];

function digestOf({ file, from, before, after, splices, whole }: Change): string {
  const hash = createHash("sha256").update(`${from?.path}\0${file.path}\0`);
  if (!before || !splices || whole) return hash.update(`${before?.hash}\0${after?.hash}`).digest("base64");
  for (const { from, to, insert } of splices)
    hash
      .update(`${to - from} ${insert.length}\0`)
      .update(before.text.bytes.subarray(from, to))
      .update(insert);
  return hash.digest("base64");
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
