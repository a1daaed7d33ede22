import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../files/context.js";
import { entryStats } from "../files/disk.js";
import { ancestry, isInside } from "../files/paths.js";
import type { Signal } from "../problem.js";
import type { Entry } from "../store/history.js";
import type { Store } from "../store/store.js";

export interface HistoryContext extends Context {
  readonly store: Store;
  /** Gives the function that releases it. */
  lock(signal?: Signal): Promise<() => void>;
}

/**
 * The folder under which history and chips are filed: the first root. With no root to go by, it is the
 * enclosing repository, else the outermost enclosing folder that has some, so a subfolder shares them.
 */
export function workspaceKey({ roots, store }: HistoryContext): string {
  if (roots.confined) return roots.base;
  const chain = ancestry(roots.base).filter((folder) => !roots.isTooWide(folder));
  const repository = chain.find((folder) => entryStats(join(folder, ".git")));
  const known = repository || !store.exists ? [] : store.history.workspaces();
  return repository ?? chain.findLast((folder) => known.includes(folder)) ?? roots.base;
}

/** Whether something filed under `workspace`, and touching only `folder`, is this workspace's to see. */
export function scopeOf(context: HistoryContext): (workspace: string, folder?: string) => boolean {
  const { roots } = context;
  const key = workspaceKey(context);
  const folders = roots.confined ? roots.roots : roots.isTooWide(key) ? [] : [key];
  return (workspace, folder = workspace) => workspace === key || folders.some((root) => isInside(root, folder));
}

/** Newest first. */
export function entriesInScope(context: HistoryContext): Entry[] {
  if (!context.store.exists) return [];
  const inScope = scopeOf(context);
  return context.store.history.list().filter(({ workspace, folder }) => inScope(workspace, folder));
}

/** A running process's id, with its start time where the system tells it, since ids are reused. */
function processMark(pid: number): string | undefined {
  try {
    if (process.platform !== "linux") return process.kill(pid, 0) ? `${pid}` : undefined;
    const status = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : `${pid}:${fields[19]}`;
  } catch {
    return undefined;
  }
}

let ownMark: string | undefined;

export function ownerMark({ settings }: HistoryContext): string | null {
  if (!settings.isServer) return null;
  ownMark ??= processMark(process.pid) ?? `${process.pid}`;
  return ownMark;
}

/** Whether this is a server, and the entry belongs to another one that still runs. */
export const isForeign = ({ owner }: Entry, context: HistoryContext): boolean =>
  context.settings.isServer &&
  owner !== null &&
  owner !== ownerMark(context) &&
  processMark(Number.parseInt(owner, 10)) === owner;
