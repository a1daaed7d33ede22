// Totals by day and tool, which are kept, and the latest calls. No paths or text.
import { existsSync, rmSync } from "node:fs";
import { Database } from "./database.js";
import { dropTables, FORMAT, formatOf } from "./upgrade.js";

export interface CallRecord {
  readonly time: number;
  readonly tool: string;
  readonly ok: boolean;
  readonly files: number;
  readonly calls_saved: number;
  readonly request_chars: number;
  readonly answer_chars: number;
}

export interface GainTotals {
  readonly calls: number;
  readonly calls_saved: number;
  /** An estimate: `calls_saved` times `TOKENS_PER_CALL`. */
  readonly tokens_saved: number;
  readonly request_chars: number;
  readonly answer_chars: number;
}

export const TOKENS_PER_CALL = 200;

const KEPT_CALLS = 1000;

const TOTALS = `total(calls) AS calls, total(calls_saved) AS calls_saved, total(calls_saved) * ${TOKENS_PER_CALL} AS tokens_saved,
  total(request_chars) AS request_chars, total(answer_chars) AS answer_chars`;

/** `YYYY-MM-DD hh:mm:ss`, in the machine's time zone. */
export const localTime = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");

const TABLES = `
  CREATE TABLE IF NOT EXISTS gain_days (
    day TEXT NOT NULL, tool TEXT NOT NULL, calls INTEGER NOT NULL, calls_saved INTEGER NOT NULL,
    request_chars INTEGER NOT NULL, answer_chars INTEGER NOT NULL, PRIMARY KEY (day, tool)) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS gain_calls (
    id INTEGER PRIMARY KEY, time INTEGER NOT NULL, tool TEXT NOT NULL, ok INTEGER NOT NULL, files INTEGER NOT NULL,
    calls_saved INTEGER NOT NULL, request_chars INTEGER NOT NULL, answer_chars INTEGER NOT NULL);
  PRAGMA user_version = ${FORMAT}`;

export class Gain extends Database {
  constructor(path: string) {
    // The log's index outlives a file that was moved away, and running processes keep SQLite from resetting it.
    if (!existsSync(path)) rmSync(`${path}-shm`, { force: true });
    super(path);
    try {
      const format = formatOf(this);
      if (format === 1) dropTables(this);
      this.exec("PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL");
      if (format === 0) this.transaction(() => this.exec(TABLES));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  record(calls: readonly CallRecord[]): void {
    const days = new Map<string, [string, string, number, number, number, number]>();
    for (const { time, tool, calls_saved, request_chars, answer_chars } of calls) {
      const day = localTime(time).slice(0, 10);
      const [, , count = 0, saved = 0, asked = 0, answered = 0] = days.get(day + tool) ?? [];
      days.set(day + tool, [day, tool, count + 1, saved + calls_saved, asked + request_chars, answered + answer_chars]);
    }
    this.transaction(() => {
      for (const totals of days.values()) {
        const add = `INSERT INTO gain_days VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
          calls = calls + excluded.calls, calls_saved = calls_saved + excluded.calls_saved,
          request_chars = request_chars + excluded.request_chars, answer_chars = answer_chars + excluded.answer_chars`;
        this.all(add, ...totals);
      }
      for (const { time, tool, ok, files, calls_saved, request_chars, answer_chars } of calls) {
        const values = [time, tool, Number(ok), files, calls_saved, request_chars, answer_chars];
        this.all("INSERT INTO gain_calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", ...values);
      }
      this.all("DELETE FROM gain_calls WHERE id <= last_insert_rowid() - ?", KEPT_CALLS);
    });
  }

  summary(): GainTotals {
    return this.all<GainTotals>(`SELECT ${TOTALS} FROM gain_days`)[0] as GainTotals;
  }

  byTool(): (GainTotals & { tool: string })[] {
    return this.all(`SELECT tool, ${TOTALS} FROM gain_days GROUP BY tool ORDER BY 3 DESC, 2 DESC`);
  }

  /** Newest first. */
  byDay(): (GainTotals & { day: string })[] {
    return this.all(`SELECT day, ${TOTALS} FROM gain_days GROUP BY day ORDER BY day DESC`);
  }

  recent(count: number): CallRecord[] {
    const sql =
      "SELECT time, tool, ok, files, calls_saved, request_chars, answer_chars FROM gain_calls ORDER BY id DESC LIMIT ?";
    return this.all<CallRecord>(sql, count).map((row) => ({ ...row, ok: Boolean(row.ok) }));
  }

  reset(): void {
    this.transaction(() => this.exec("DELETE FROM gain_days; DELETE FROM gain_calls"));
  }
}
