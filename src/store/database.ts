import { closeSync, existsSync, mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type Libsql from "libsql";
import { causeOf, errorCode, Refusal, refuse } from "../problem.js";
import { onDemand } from "../text/on-demand.js";

/** libsql aborts the process on a bound boolean, and cuts text at a NUL. */
type Value = string | number | Buffer | null;

const libsql = onDemand<typeof Libsql>("libsql");

function refuseFor(path: string, error: unknown): never {
  if (error instanceof Refusal) throw error;
  const cause = causeOf(error);
  return refuse({
    code: /malformed|not a database|no such (table|column)/.test(cause) ? "store_damaged" : "store_unavailable",
    path,
    cause,
  });
}

/** One SQLite file in the state folder, private to the user. Every failure is a refusal that names it. */
export class Database {
  readonly path: string;
  readonly #connection: Libsql.Database;
  readonly #inode: number | undefined;
  readonly #statements = new Map<string, Libsql.Statement<Value[]>>();

  constructor(folder: string, name: string, busyMilliseconds: number) {
    this.path = join(folder, name);
    this.#connection = this.#guard(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      // The log's index outlives a file that was moved away, and running processes keep SQLite from resetting it.
      const index = `${this.path}-shm`;
      if (existsSync(index) && !existsSync(this.path)) rmSync(index, { force: true });
      try {
        // Only a new file may be opened here: closing a descriptor drops every lock that this process has on the file.
        closeSync(openSync(this.path, "wx", 0o600));
      } catch (error) {
        if (errorCode(error) !== "EEXIST") throw error;
      }
      const Connection = libsql();
      return new Connection(this.path, { timeout: busyMilliseconds });
    });
    this.#inode = this.#inodeNow();
  }

  /** Whether the file has been removed or replaced, so that other processes no longer share this one. */
  get isStale(): boolean {
    return this.#inodeNow() !== this.#inode;
  }

  exec(sql: string): void {
    this.#guard(() => this.#connection.exec(sql));
  }

  /** Like `exec`, but returns false if another connection holds the lock. */
  tryExec(sql: string): boolean {
    try {
      this.#connection.exec(sql);
      return true;
    } catch (error) {
      return /locked|busy/.test(causeOf(error)) ? false : refuseFor(this.path, error);
    }
  }

  /** Returns the id of the row inserted, if any. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#use(sql, (statement) => statement.run(values as never).lastInsertRowid));
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#use(sql, (statement) => statement.all(values as never) as Row[]);
  }

  /** Makes sense of stored values, which can fail only if they are damaged. */
  decode<Value>(work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      return refuse({ code: "store_damaged", path: this.path, cause: causeOf(error) });
    }
  }

  transaction<Result>(work: () => Result): Result {
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      if (this.#connection.inTransaction) this.exec("ROLLBACK");
      throw error;
    }
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  #inodeNow(): number | undefined {
    return this.#guard(() => statSync(this.path, { throwIfNoEntry: false })?.ino);
  }

  #use<Result>(sql: string, work: (statement: Libsql.Statement<Value[]>) => Result): Result {
    return this.#guard(() => {
      const statement = this.#statements.get(sql) ?? this.#connection.prepare<Value[]>(sql);
      // A statement that failed keeps failing, so it is kept only after it has worked.
      this.#statements.delete(sql);
      const result = work(statement);
      this.#statements.set(sql, statement);
      return result;
    });
  }

  #guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      return refuseFor(this.path, error);
    }
  }
}
