// Which entries and chips a caller sees, and whose they are.
import { join } from "node:path";
import type { Context } from "../files/context.js";
import type { Control } from "../files/control.js";
import { entryStats } from "../files/disk.js";
import { ancestry, isInside } from "../files/paths.js";
import type { Change } from "../plan/change.js";
import type { TypeReport } from "../results.js";
import type { JournalEntry } from "../store/history.js";
import { isRunning, processMark } from "../store/owner.js";
import type { Store } from "../store/store.js";
import type { Exclusion } from "../transaction/exclusion.js";

export interface HistoryContext extends Context {
  readonly store: Store;
  /** This connection has made a history entry of its own. */
  hasEdited: boolean;
  /** What a call's changes do to the types, if that is to be told. Without a transaction, they were not written. */
  checkTypes(
    changes: readonly Change[],
    transaction: string | undefined,
    isAsked: boolean,
    control: Control,
  ): Promise<TypeReport | undefined>;
  exclusion(): Promise<Exclusion>;
}

/**
 * The folder under which history and chips are filed: the first root. With no root to go by, it is the
 * enclosing repository, else the outermost enclosing folder that has some, so a subfolder shares them.
 */
export function workspaceKey({ roots, store }: HistoryContext): string {
  if (roots.confined) return roots.base;
  const chain = ancestry(roots.base).filter((folder) => !roots.isTooWide(folder));
  const repository = chain.find((folder) => entryStats(join(folder, ".git")));
  const isKnown = (folder: string) => store.exists && (store.history.has(folder) || store.chips.has(folder));
  return repository ?? chain.findLast(isKnown) ?? roots.base;
}

/** Whether something filed under `workspace`, and touching only `folder`, is this workspace's to see. */
export function scopeOf(context: HistoryContext): (workspace: string, folder?: string) => boolean {
  const { roots } = context;
  const key = workspaceKey(context);
  const folders = roots.confined ? roots.roots : roots.isTooWide(key) ? [] : [key];
  return (workspace, folder = workspace) => workspace === key || folders.some((root) => isInside(root, folder));
}

/** Newest first. */
export function entriesInScope(context: HistoryContext): JournalEntry[] {
  if (!context.store.exists) return [];
  const inScope = scopeOf(context);
  return context.store.history
    .list(workspaceKey(context))
    .filter(({ workspace, folder }) => inScope(workspace, folder));
}

let ownMark: string | undefined;

export function ownerMark({ settings }: HistoryContext): string | null {
  if (!settings.isServer) return null;
  ownMark ??= processMark(process.pid) ?? `${process.pid}`;
  return ownMark;
}

/** Whether a rollback without `id` skips the entry. A server takes its own, or until it has made one, those of ended servers. */
export function isForeign({ owner }: JournalEntry, context: HistoryContext): boolean {
  if (!context.settings.isServer || owner === ownerMark(context)) return false;
  return context.hasEdited || owner === null || isRunning(owner);
}
