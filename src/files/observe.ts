// Tells a connection's cache and its trails of line numbers what it has just written.
import type { Change } from "../plan/change.js";
import { type Drift, guessDrift, knownDrift } from "../text/drift.js";
import { isNotebookPath } from "../text/notebook/cells.js";
import type { Context } from "./context.js";

export function observe(changes: readonly Change[], { documents, versions }: Context): void {
  for (const { move } of changes) if (move) versions.moved(move);
  const renames = changes.flatMap(({ from, file, move }) => (from && !move ? [[from.path, file.path] as const] : []));
  for (const [from] of renames) documents.forget(from);
  versions.renamed(renames);
  for (const change of changes) {
    const { file, before, after, whole, status } = change;
    if (status === "unchanged") continue;
    if (!after || after.format.binary || after.isSetAside) documents.forget(file.path);
    else documents.remember(file.path, after.at(file.path));
    if (!after || after.format.binary) continue;
    // A notebook's lines are those of its cells, whichever way it was edited.
    const isCells = isNotebookPath(file.path) && !after.isSetAside;
    const [old, fresh] = isCells ? [before?.at(file.path), after.at(file.path)] : [before, after];
    const isAsPlanned = old === before && fresh === after;
    if (old)
      versions.changedByUs(file.path, old, fresh, isAsPlanned ? driftOf(change) : guessDrift(old.text, fresh.text));
    if (whole) versions.writtenWhole(file.path, fresh);
  }
}

/** Nothing may fail once the files have changed, so one that was set aside is not read again. */
function driftOf(change: Change): readonly Drift[] {
  if (change.before?.isSetAside || change.after?.isSetAside) return change.hunks;
  return change.splices && !change.whole ? knownDrift(...change.texts, change.hunks) : guessDrift(...change.texts);
}
