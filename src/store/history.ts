// The journal of transactions, one record each, named `ID-KIND-WORKSPACE-OWNER-STATE`. In `pending/` a record is what
// recovery goes by. Once renamed into `history/`, it is what undo goes by.
import { MEGABYTE } from "../limits.js";
import { refuse } from "../problem.js";
import { isRunning } from "./owner.js";
import { type Payload, type StoredChange, storable } from "./payload.js";
import { inStore, readBody, readLine, writeRecord } from "./record.js";
import { numberOf, Shelf, tagOf } from "./shelf.js";

export interface FileSummary {
  readonly path: string;
  readonly from?: string;
  readonly status: "created" | "modified" | "deleted" | "renamed";
  readonly added: number;
  readonly removed: number;
}

export interface NewEntry {
  /** A rollback is kept so that it can be redone. A redo is needed only until it is done. */
  readonly kind: "edit" | "rollback" | "redo";
  readonly workspace: string;
  /** The deepest folder that holds all of its files. */
  readonly folder: string;
  /** What it holds locked while it is pending. */
  readonly scopes: readonly string[];
  /** The server process that made it, if one did. */
  readonly owner: string | null;
  /** Its caller was confined to its roots, as an agent is. */
  readonly confined?: boolean;
  readonly tool: string;
  /** The chips that its text came from. */
  readonly chips?: readonly number[];
  readonly time: number;
  /** A rollback's edits; a redo's rollback, then that one's edits. */
  readonly subjects: readonly number[];
  /** How many files it changed, and the first few. */
  readonly summary: { readonly count: number; readonly files: readonly FileSummary[] };
}

/** A pending entry may bear what its caller was told: `done`, or a refusal after it had set about that many writes. */
export type State = "pending" | "done" | "undone" | `refused${number}`;

export interface JournalEntry extends NewEntry {
  readonly id: number;
  readonly state: State;
}

/** What a transaction may leave lying around. */
export interface Litter {
  readonly temps: readonly string[];
  readonly folders: readonly string[];
}

const MAX_BYTES = 256 * MEGABYTE;
const MAX_ENTRIES = 2000;
const SWEEP_EVERY = 32;

const groupOf = ({ kind, workspace }: NewEntry) => `-${kind}-${tagOf(workspace)}-`;
const ownerIn = (name: string) => name.split("-")[3];

export const nameOf = (entry: JournalEntry): string =>
  `${entry.id}${groupOf(entry)}${entry.owner ?? ""}-${entry.state}`;

function entriesOn(shelf: Shelf, names: readonly string[]): JournalEntry[] {
  return names.flatMap((name) => {
    const header = shelf.header<NewEntry>(name);
    return header ? { ...header, id: numberOf(name), state: name.split("-")[4] as State } : [];
  });
}

/** The transactions that are under way, or were cut short. */
export class Pending {
  readonly shelf: Shelf;

  constructor(records: string) {
    this.shelf = new Shelf(records, "pending");
  }

  list(): JournalEntry[] {
    return entriesOn(this.shelf, this.shelf.names());
  }

  pathOf(entry: JournalEntry): string {
    return this.shelf.path(nameOf(entry));
  }

  /** Each is undefined if the transaction did not get as far as to record it. */
  read(entry: JournalEntry): { litter: Litter | undefined; payload: Payload | undefined } {
    return { litter: readLine(this.pathOf(entry), 1), payload: readBody(this.pathOf(entry)) };
  }

  /** For a transaction that has its answer but can't be closed. If this fails too, the files alone decide. */
  conclude(entry: JournalEntry, state: State): void {
    try {
      this.shelf.rename(nameOf(entry), this.pathOf({ ...entry, state }));
    } catch {}
  }

  remove(entry: JournalEntry): void {
    this.shelf.remove([nameOf(entry)]);
  }
}

export class History {
  readonly pending: Pending;
  readonly #shelf: Shelf;

  constructor(records: string) {
    this.#shelf = new Shelf(records, "history");
    this.pending = new Pending(records);
  }

  number(entry: NewEntry): JournalEntry {
    return { ...entry, id: this.#shelf.takeNumber(), state: "pending" };
  }

  /** Closes a pending entry whose writes are all made. It can be interrupted and run again. */
  finish(entry: JournalEntry): void {
    const shelf = this.#shelf;
    const { kind, subjects } = entry;
    for (const name of subjects.length > 0 ? shelf.names() : []) {
      if (kind === "redo" && numberOf(name) === subjects[0]) shelf.remove([name]);
      else if (subjects.includes(numberOf(name)))
        shelf.rename(name, shelf.path(name.replace(/\w+$/, kind === "redo" ? "done" : "undone")));
    }
    if (kind === "redo") this.pending.remove(entry);
    else this.pending.shelf.rename(nameOf(entry), shelf.path(nameOf({ ...entry, state: "done" })));
  }

  /** Makes an edit of what is left of a pending entry that is reversed, and gives its path. It can be run again. */
  keepPart(entry: JournalEntry, changes: readonly StoredChange[]): string {
    const files = entry.summary.files.filter(({ path }) => changes.some((change) => change.path === path));
    const part = {
      ...entry,
      kind: "edit",
      state: "done",
      subjects: [],
      summary: { count: changes.length, files },
    } as const;
    this.remove([part]);
    const path = this.#shelf.path(nameOf(part));
    const payload = { changes: changes.map(storable), folders: [], vacated: [] };
    inStore(path, () => writeRecord(path, [part, { temps: [], folders: [] }], payload));
    return path;
  }

  /** Keeps the newest `keep` of this entry's kind and owner in its workspace, and now and then bounds the whole store. */
  trim(entry: JournalEntry, keep: number, size: number): void {
    const shelf = this.#shelf;
    shelf.remove(shelf.names(`${groupOf(entry)}${entry.owner ?? ""}-`).slice(keep));
    if (size <= MEGABYTE && entry.id % SWEEP_EVERY !== 0) return;
    const ofEndedServers = shelf.names(groupOf(entry)).filter((name) => ownerIn(name) && !isRunning(ownerIn(name)));
    shelf.remove(ofEndedServers.slice(keep));
    shelf.remove(shelf.beyond(MAX_ENTRIES, MAX_BYTES).filter((name) => !isRunning(ownerIn(name))));
  }

  /** The entries of all workspaces, newest first. One that is damaged refuses only its own workspace. */
  list(workspace: string): JournalEntry[] {
    const tag = tagOf(workspace);
    return this.#shelf.names().flatMap((name) => {
      try {
        return entriesOn(this.#shelf, [name]);
      } catch (error) {
        if (name.includes(tag)) throw error;
        return [];
      }
    });
  }

  has(workspace: string): boolean {
    return this.#shelf.names(tagOf(workspace)).length > 0;
  }

  payload(entry: JournalEntry): Payload {
    const path = this.#shelf.path(nameOf(entry));
    return readBody(path) ?? refuse({ code: "store_damaged", path, cause: "it is cut short" });
  }

  remove(entries: readonly JournalEntry[]): void {
    this.#shelf.remove(entries.map(nameOf));
  }
}
