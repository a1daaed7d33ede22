// One SQLite file, private to the user. It never waits for another process, and every failure is a refusal that names it.
import { closeSync, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type * as Sqlite from "@photostructure/sqlite";
import { errorCode, problemsOf } from "../problem.js";
import { onDemand } from "../text/on-demand.js";
import { inStore } from "./record.js";

type Value = string | number | null;

const sqlite = onDemand<typeof Sqlite>("@photostructure/sqlite");

export const isBusy = (error: unknown): boolean =>
  problemsOf(error).some((problem) => "cause" in problem && problem.cause.includes("database is locked"));

export class Database {
  readonly path: string;
  readonly #connection: Sqlite.DatabaseSyncInstance;
  readonly #inode: bigint | undefined;
  readonly #statements = new Map<string, Sqlite.StatementSyncInstance>();

  /** With `timeout`, it does wait that many milliseconds. */
  constructor(path: string, timeout = 0) {
    this.path = path;
    this.#connection = inStore(path, () => {
      if (!existsSync(path)) create(path);
      return new (sqlite().DatabaseSync)(path, { timeout });
    });
    this.#inode = this.#inodeNow();
  }

  /** Whether the file has been removed or replaced, so that other processes no longer share this one. */
  get isStale(): boolean {
    return this.#inodeNow() !== this.#inode;
  }

  exec(sql: string): void {
    inStore(this.path, () => this.#connection.exec(sql));
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return inStore(this.path, () => {
      const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
      return statement.all(...values).map((row) => ({ ...row }) as Row);
    });
  }

  transaction(work: () => void): void {
    this.exec("BEGIN IMMEDIATE");
    try {
      work();
      this.exec("COMMIT");
    } finally {
      this.rollBack();
    }
  }

  rollBack(): void {
    if (this.#connection.isTransaction) this.exec("ROLLBACK");
  }

  close(): void {
    this.#connection.close();
  }

  #inodeNow(): bigint | undefined {
    return inStore(this.path, () => statSync(this.path, { bigint: true, throwIfNoEntry: false })?.ino);
  }
}

function create(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // Only a new file may be opened here: closing a descriptor drops every lock that this process has on the file.
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
}
