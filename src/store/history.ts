import { MEGABYTE } from "../limits.js";
import type { Database } from "./database.js";
import { decodePayload, encodePayload, type Payload } from "./payload.js";

export interface FileSummary {
  readonly path: string;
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
  /** The server process that made it, if one did. */
  readonly owner: string | null;
  readonly tool: string;
  /** A rollback's edits; a redo's rollback, then that one's edits. */
  readonly subjects: readonly number[];
  /** How many files it changed, and the first few. */
  readonly summary: { readonly count: number; readonly files: readonly FileSummary[] };
}

export interface Entry extends NewEntry {
  readonly id: number;
  readonly state: "pending" | "done" | "undone";
  readonly time: number;
}

type Row = Omit<Entry, "subjects" | "summary"> & { subjects: string; summary: string };

const MAX_BYTES = 256 * MEGABYTE;
const MAX_ENTRIES = 2000;
const SWEEP_EVERY = 32;

/** The journal of transactions. A pending entry is the crash record; once done, it is the undo entry. */
export class History {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The file to flush to make `begin` durable. SQLite holds no locks on it. */
  get logPath(): string {
    return `${this.#database.path}-wal`;
  }

  begin(entry: NewEntry, payload: Payload): Entry & { size: number } {
    const { kind, workspace, folder, owner, tool, subjects, summary } = entry;
    const bytes = encodePayload(payload);
    const time = Date.now();
    return this.#database.transaction(() => {
      const values = [
        kind,
        workspace,
        folder,
        owner,
        tool,
        time,
        JSON.stringify(subjects),
        JSON.stringify(summary),
        bytes.length,
      ];
      const id = this.#database.run(
        "INSERT INTO entries VALUES (NULL, 'pending', ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...values,
      );
      this.#database.run("INSERT INTO payloads VALUES (?, ?)", id, bytes);
      return { ...entry, id, time, state: "pending", size: bytes.length };
    });
  }

  /** Marks an entry done, and keeps the newest `keep` edits of its workspace. */
  finish({ id, kind, subjects, workspace, size = 0 }: Entry & { size?: number }, keep = MAX_ENTRIES): void {
    const database = this.#database;
    const mark = (entry: number, state: Entry["state"]) =>
      database.run("UPDATE entries SET state = ? WHERE id = ?", state, entry);
    database.transaction(() => {
      for (const subject of subjects) mark(subject, kind === "rollback" ? "undone" : "done");
      if (kind === "redo") this.#delete([id, ...subjects.slice(0, 1)]);
      else mark(id, "done");
      const older = "SELECT id FROM entries WHERE workspace = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?";
      this.#delete(database.all<{ id: number }>(older, workspace, kind, keep).map((row) => row.id));
      if (size > MEGABYTE || id % SWEEP_EVERY === 0) this.#sweep(id);
    });
  }

  remove(ids: readonly number[]): void {
    this.#database.transaction(() => this.#delete(ids));
    try {
      this.#database.exec("PRAGMA incremental_vacuum");
    } catch {
      // The entries are gone, and their pages will be used again.
    }
  }

  /** Only the newest entry can be pending, since no other begins before it is settled. */
  pending(): Entry | undefined {
    return this.#select("id = (SELECT max(id) FROM entries) AND state = 'pending'")[0];
  }

  /** The settled entries of all workspaces, newest first. */
  list(): Entry[] {
    return this.#select("state != 'pending' ORDER BY id DESC");
  }

  workspaces(): string[] {
    const sql = "SELECT workspace FROM entries UNION SELECT workspace FROM chips";
    return this.#database.all<{ workspace: string }>(sql).map((row) => row.workspace);
  }

  payload(id: number): Payload {
    const [row] = this.#database.all<{ payload: ArrayBuffer }>("SELECT payload FROM payloads WHERE id = ?", id);
    return this.#database.decode(() => decodePayload(Buffer.from(row?.payload as ArrayBuffer)));
  }

  #select(condition: string): Entry[] {
    const rows = this.#database.all<Row>(`SELECT * FROM entries WHERE ${condition}`);
    return this.#database.decode(() =>
      rows.map((row) => ({ ...row, subjects: JSON.parse(row.subjects), summary: JSON.parse(row.summary) })),
    );
  }

  #delete(ids: readonly number[]): void {
    for (const id of ids) {
      this.#database.run("DELETE FROM entries WHERE id = ?", id);
      this.#database.run("DELETE FROM payloads WHERE id = ?", id);
    }
  }

  /** Bounds the whole store. The newest entry stays whatever its size. */
  #sweep(newest: number): void {
    const beyondBounds = `SELECT id FROM (SELECT id, sum(size) OVER newer AS bytes, count(*) OVER newer AS place
      FROM entries WINDOW newer AS (ORDER BY id DESC)) WHERE id < ? AND (bytes > ? OR place > ?)`;
    this.#delete(this.#database.all<{ id: number }>(beyondBounds, newest, MAX_BYTES, MAX_ENTRIES).map((row) => row.id));
  }
}
