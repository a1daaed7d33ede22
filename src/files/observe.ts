// Tells a connection's cache and its trails of line numbers what it has just written.
import type { Change } from "../plan/change.js";
import { guessDrift, knownDrift } from "../text/drift.js";
import type { Context } from "./context.js";

export function observe(changes: readonly Change[], { documents, versions }: Context): void {
  const renames = changes.flatMap(({ from, file }) => (from ? [[from.path, file.path] as const] : []));
  for (const [from] of renames) documents.forget(from);
  versions.renamed(renames);
  for (const { file, before, after, whole, splices, status, texts, hunks } of changes) {
    if (status === "unchanged") continue;
    if (!after || after.format.binary) documents.forget(file.path);
    else {
      documents.remember(file.path, after.as(undefined));
      if (before)
        versions.changedByUs(
          file.path,
          before,
          after,
          splices && !whole ? knownDrift(...texts, hunks) : guessDrift(...texts),
        );
      if (whole || !before) versions.writtenWhole(file.path, after);
    }
  }
}
