// Rebuilds the versions of a file that its history entries went through.
import { isInside } from "../files/paths.js";
import { entryName } from "../results.js";
import type { StoredChange } from "../store/payload.js";
import { Document } from "../text/document.js";
import { idOf } from "../text/hash.js";
import { applySplices, NO_BYTES } from "../text/splice.js";
import { entriesInScope, type HistoryContext } from "./scope.js";

/** The bytes that a change left, from its snapshot or from a later version that is the same. */
export function bytesAfter({ after, snapshot }: StoredChange, known: Document | undefined): Buffer | undefined {
  if (!after) return NO_BYTES;
  return known?.hash === after.hash ? known.raw : snapshot;
}

/** The id of each file as a call such as `t7` left it, by path. */
export function versionsLeftBy(context: HistoryContext, call: string): Map<string, string> {
  const entry = entriesInScope(context).find(({ id }) => entryName(id) === call);
  const changes = entry ? context.store.history.payload(entry).changes : [];
  return new Map(changes.flatMap(({ path, after }) => (after ? [[path, idOf(after.hash)] as const] : [])));
}

/** Rebuilds an earlier version of a file from the history, which other processes write to as well. */
export function earlierVersion(
  context: HistoryContext,
  path: string,
  id: string,
  current: Document,
): Document | undefined {
  let known = current;
  for (const entry of entriesInScope(context)) {
    if (!isInside(entry.folder, path)) continue;
    const change = context.store.history.payload(entry).changes.find((one) => one.path === path);
    const after = change && bytesAfter(change, known);
    if (!after) continue;
    if (change.after && idOf(change.after.hash) === id) return Document.decode(after, current.format.named);
    known = Document.decode(applySplices(after, change.undo), current.format.named);
    if (change.before && idOf(change.before.hash) === id) return known;
  }
  return undefined;
}
