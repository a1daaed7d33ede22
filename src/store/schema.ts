import { refuse } from "../problem.js";
import type { Database } from "./database.js";

/** Step N takes a store from version N to N + 1. A released step never changes: add another. */
const MIGRATIONS = [
  `CREATE TABLE entries (
     id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL, kind TEXT NOT NULL, workspace TEXT NOT NULL,
     folder TEXT NOT NULL, owner TEXT, tool TEXT NOT NULL, time INTEGER NOT NULL, subjects TEXT NOT NULL,
     summary TEXT NOT NULL, size INTEGER NOT NULL);
   CREATE TABLE payloads (id INTEGER PRIMARY KEY, payload BLOB NOT NULL);
   CREATE TABLE chips (
     id INTEGER PRIMARY KEY AUTOINCREMENT, workspace TEXT NOT NULL, tool TEXT NOT NULL, time INTEGER NOT NULL,
     cut_off INTEGER NOT NULL, chars INTEGER NOT NULL, opening TEXT NOT NULL, size INTEGER NOT NULL, body BLOB NOT NULL);
   CREATE TABLE gain_days (
     day TEXT NOT NULL, tool TEXT NOT NULL, calls INTEGER NOT NULL, calls_saved INTEGER NOT NULL,
     request_chars INTEGER NOT NULL, answer_chars INTEGER NOT NULL, PRIMARY KEY (day, tool)) WITHOUT ROWID;
   CREATE TABLE gain_calls (
     id INTEGER PRIMARY KEY, time INTEGER NOT NULL, tool TEXT NOT NULL, ok INTEGER NOT NULL, files INTEGER NOT NULL,
     calls_saved INTEGER NOT NULL, request_chars INTEGER NOT NULL, answer_chars INTEGER NOT NULL);`,
];

/** Refuses a store that a later release has migrated, and returns its version. */
export function checkVersion(database: Database): number {
  const version = database.all<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;
  return version > MIGRATIONS.length ? refuse({ code: "store_newer", path: database.path, version }) : version;
}

const SWITCH_ATTEMPTS = 2000;

/** Switching the journal does not wait for another process that is doing the same, so this does. */
function switchToLog(database: Database): void {
  const isSwitched = () => database.all<{ journal_mode: string }>("PRAGMA journal_mode")[0]?.journal_mode === "wal";
  for (let attempt = 0; !isSwitched(); attempt++) {
    if (attempt === SWITCH_ATTEMPTS)
      refuse({ code: "store_unavailable", path: database.path, cause: "no write-ahead log" });
    if (!database.tryExec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL"))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 4);
  }
}

export function migrate(database: Database): void {
  const version = checkVersion(database);
  switchToLog(database);
  if (version < MIGRATIONS.length) {
    database.transaction(() => {
      for (const step of MIGRATIONS.slice(checkVersion(database))) database.exec(step);
      database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }
  // Commits reach the log without a flush. The one record that must be durable has the log flushed for it.
  database.exec("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8388608");
}
