// Where a call has put things. A move takes a folder, or a large file, to another path without looking inside.
// The commit makes the moves first and in order, so every other change is named by the path that it has after them.
import { dirname, join, sep } from "node:path";
import { refuse } from "../problem.js";
import type { ChangeFields, Folder, Move } from "./change.js";
import type { FileRef, Files } from "./files.js";

const isWithin = (top: string, path: string) => path.startsWith(top) && (path[top.length] ?? sep) === sep;

/** Undefined unless the path is `from` or below it. */
export const rebased = (path: string, from: string, to: string): string | undefined =>
  isWithin(from, path) ? to + path.slice(from.length) : undefined;

export const pathAfter = (moves: readonly Move[], path: string): string =>
  moves.reduce((at, { from, to }) => rebased(at, from, to) ?? at, path);

/** Undefined for a place that a move has left empty. */
export function pathBefore(moves: readonly Move[], path: string): string | undefined {
  let at = path;
  for (const { from, to } of moves.toReversed()) {
    const earlier = rebased(at, to, from);
    if (earlier === undefined && isWithin(from, at)) return undefined;
    at = earlier ?? at;
  }
  return at;
}

/** Whether a move only takes out of the way what the call removes. */
export const stepsAside = ({ to }: Move): boolean => /[\\/]\.deftedit-\w+\.tmp$/.test(to);

/** The path by which the caller knows what may have stepped aside. */
export const knownPath = (moves: readonly Move[], path: string): string =>
  moves.filter(stepsAside).reduce((known, { from, to }) => rebased(known, to, from) ?? known, path);

const asFolder = ({ path, name }: FileRef): FileRef => ({ path, name: `${name}/` });

interface Slot {
  file: FileRef;
  readonly content: object | undefined;
}

/** The call's own picture of each file that it has opened is a slot. For every other path, the disk shows through. */
export class Layout<Opened extends Slot> {
  slots = new Map<string, Opened>();
  readonly #files: Files;
  readonly #moves: Move[] = [];
  #changes: ChangeFields[] = [];
  /** The folders that moves need on their way. */
  #parents: string[] = [];
  /** Where what each move took is by now. */
  #arrivals: string[] = [];

  constructor(files: Files) {
    this.#files = files;
  }

  /** What happens to folders, and the moves. */
  get changes(): readonly ChangeFields[] {
    return this.#changes;
  }

  /** Where the content of a path is before the call. */
  source(file: FileRef): FileRef | undefined {
    const path = pathBefore(this.#moves, file.path);
    if (path === undefined) return undefined;
    if (path === file.path) return file;
    const source = this.#files.locate(path, true);
    return source.path === path ? source : refuse({ code: "moved_link", path: source.name });
  }

  /** Where the moves take what is at a path before the call. */
  destination(source: FileRef): FileRef {
    const path = pathAfter(this.#moves, source.path);
    return path === source.path ? source : this.#files.refer(path);
  }

  /** What is at a path once the moves are made, and before anything else is. */
  kindAfterMoves(path: string): "file" | "folder" | undefined {
    const source = pathBefore(this.#moves, path);
    return (source && this.#files.entryKind(source)) || (this.#parents.includes(path) ? "folder" : undefined);
  }

  /** All that a path holds by now, itself included. Folders come outermost first. */
  list(top: string): { files: string[]; folders: string[] } {
    const isBelow = (path: string) => isWithin(top, path);
    const arrivals = this.#arrivals.filter(isBelow);
    const [files, folders] = [new Set<string>(), new Set(this.#parents.filter(isBelow))];
    for (const source of new Set([top, ...arrivals].map((path) => pathBefore(this.#moves, path)))) {
      for (const [path, kind] of source ? this.#files.entriesIn(source) : []) {
        const now = pathAfter(this.#moves, path);
        if (isBelow(now)) (kind === "folder" ? folders : files).add(now);
      }
    }
    for (const { madeFolders: made = [], removedFolders: removed = [] } of this.#changes) {
      for (const { path } of removed) folders.delete(path);
      for (const { path } of made) if (isBelow(path)) folders.add(path);
    }
    for (const [path, { content }] of this.slots) if (isBelow(path)) content ? files.add(path) : files.delete(path);
    for (const path of [...files, ...folders])
      for (let at = dirname(path); isBelow(at) && !folders.has(at) && at !== path; at = dirname(at)) folders.add(at);
    return { files: [...files], folders: [...folders].sort() };
  }

  isFree(path: string): boolean {
    const { files, folders } = this.list(path);
    return files.length + folders.length === 0;
  }

  /** They go once they are empty. */
  removeFolders(top: FileRef, paths: readonly string[], quiet?: boolean): void {
    const removedFolders = paths.map((path) => ({ path }));
    this.#changes.push({ file: asFolder(top), before: undefined, after: undefined, removedFolders, quiet });
  }

  /** Outermost first. */
  makeFolders(top: FileRef, madeFolders: readonly Folder[], quiet?: boolean): void {
    const paths = new Set(madeFolders.map(({ path }) => path));
    this.#changes = this.#changes.map((change) => ({
      ...change,
      removedFolders: change.removedFolders?.filter(({ path }) => !paths.has(path)),
    }));
    this.#changes.push({ file: asFolder(top), before: undefined, after: undefined, madeFolders, quiet });
  }

  /** `to` is free. Gives the new paths of the files that go along. */
  move(from: FileRef, to: FileRef): FileRef[] {
    const carried = this.list(from.path).files.map(
      (path) => [path, rebased(path, from.path, to.path) as string] as const,
    );
    this.#files.checkMove(from, to, carried);
    // What the call removes there is still on disk when the moves are made, so it steps aside under a temp name.
    if (this.kindAfterMoves(to.path)) {
      const aside = join(dirname(to.path), `.deftedit-${Math.random().toString(36).slice(2, 10)}.tmp`);
      this.#shift(to, { path: aside, name: to.name }, true);
    }
    const isFolder = carried[0]?.[0] !== from.path;
    this.#shift(isFolder ? asFolder(from) : from, isFolder ? asFolder(to) : to, false);
    return carried.map(([, path]) => this.#files.refer(path));
  }

  #shift(from: FileRef, to: FileRef, quiet: boolean): void {
    const shifted = (path: string) => rebased(path, from.path, to.path) ?? path;
    const follow = (file: FileRef) => {
      const path = shifted(file.path);
      return path === file.path ? file : quiet ? { path, name: file.name } : this.#files.refer(path);
    };
    const isOnDisk = this.kindAfterMoves(from.path) !== undefined;
    const parents: string[] = [];
    for (let at = dirname(to.path); isOnDisk && !this.kindAfterMoves(at); at = dirname(at)) parents.unshift(at);
    const staying = [...this.slots.values()].filter(({ file }) => !isWithin(to.path, file.path));
    for (const slot of staying) slot.file = follow(slot.file);
    this.slots = new Map(staying.map((slot) => [slot.file.path, slot]));
    this.#parents = [...this.#parents.map(shifted), ...parents];
    this.#arrivals = [...this.#arrivals.map(shifted), to.path];
    const relocated = (folders?: readonly Folder[]) =>
      folders
        ?.filter(({ path }) => !isWithin(to.path, path))
        .map((folder) => ({ ...folder, path: shifted(folder.path) }));
    this.#changes = this.#changes.map((change) =>
      change.move
        ? change
        : {
            ...change,
            file: follow(change.file),
            madeFolders: relocated(change.madeFolders),
            removedFolders: relocated(change.removedFolders),
          },
    );
    if (!isOnDisk) return;
    const move = { from: from.path, to: to.path, parents };
    this.#moves.push(move);
    this.#changes.push({ file: to, from, before: undefined, after: undefined, move, quiet });
  }
}
