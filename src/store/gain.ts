import type { Database } from "./database.js";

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

/** Totals by day and tool, which are kept, and the latest calls. No paths or text. */
export class Gain {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  record(calls: readonly CallRecord[]): void {
    const database = this.#database;
    const days = new Map<string, [string, string, number, number, number, number]>();
    for (const { time, tool, calls_saved, request_chars, answer_chars } of calls) {
      const day = localTime(time).slice(0, 10);
      const [, , count = 0, saved = 0, asked = 0, answered = 0] = days.get(day + tool) ?? [];
      days.set(day + tool, [day, tool, count + 1, saved + calls_saved, asked + request_chars, answered + answer_chars]);
    }
    database.transaction(() => {
      for (const totals of days.values()) {
        const add = `INSERT INTO gain_days VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
          calls = calls + excluded.calls, calls_saved = calls_saved + excluded.calls_saved,
          request_chars = request_chars + excluded.request_chars, answer_chars = answer_chars + excluded.answer_chars`;
        database.run(add, ...totals);
      }
      let newest = 0;
      for (const { time, tool, ok, files, calls_saved, request_chars, answer_chars } of calls) {
        const values = [time, tool, Number(ok), files, calls_saved, request_chars, answer_chars];
        newest = database.run("INSERT INTO gain_calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", ...values);
      }
      database.run("DELETE FROM gain_calls WHERE id <= ?", newest - KEPT_CALLS);
    });
  }

  summary(): GainTotals {
    return this.#database.all<GainTotals>(`SELECT ${TOTALS} FROM gain_days`)[0] as GainTotals;
  }

  byTool(): (GainTotals & { tool: string })[] {
    return this.#database.all(`SELECT tool, ${TOTALS} FROM gain_days GROUP BY tool ORDER BY 3 DESC, 2 DESC`);
  }

  /** Newest first. */
  byDay(): (GainTotals & { day: string })[] {
    return this.#database.all(`SELECT day, ${TOTALS} FROM gain_days GROUP BY day ORDER BY day DESC`);
  }

  recent(count: number): CallRecord[] {
    const sql =
      "SELECT time, tool, ok, files, calls_saved, request_chars, answer_chars FROM gain_calls ORDER BY id DESC LIMIT ?";
    return this.#database.all<CallRecord>(sql, count).map((row) => ({ ...row, ok: Boolean(row.ok) }));
  }

  reset(): void {
    this.#database.transaction(() => this.#database.exec("DELETE FROM gain_days; DELETE FROM gain_calls"));
  }
}
