import { MEGABYTE } from "../limits.js";
import type { Database } from "./database.js";

export interface ChipBody {
  /** What `be-insert-chip` inserts. */
  readonly text: string;
  /** What `retry` runs again; absent if the call could not be read whole. */
  readonly batch?: { readonly operations: readonly unknown[]; readonly options: object };
}

export interface ChipSummary {
  readonly id: number;
  readonly workspace: string;
  readonly tool: string;
  readonly time: number;
  readonly cutOff: boolean;
  readonly chars: number;
  readonly opening: string;
}

const PER_WORKSPACE = 30;
const MAX_CHIPS = 1000;
const MAX_BYTES = 128 * MEGABYTE;
const OPENING_CHARS = 60;

/** The text of failed calls, kept so that nobody has to send it twice. */
export class Chips {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  save(workspace: string, tool: string, body: ChipBody, cutOff: boolean): number {
    const database = this.#database;
    const bytes = Buffer.from(JSON.stringify(body));
    const opening = body.text
      .trimStart()
      .slice(0, OPENING_CHARS)
      .replace(/[\s\0]+/g, " ")
      .toWellFormed();
    return database.transaction(() => {
      const values = [workspace, tool, Date.now(), Number(cutOff), body.text.length, opening, bytes.length, bytes];
      const id = database.run("INSERT INTO chips VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", ...values);
      const surplus = `DELETE FROM chips WHERE id IN (SELECT id FROM (
        SELECT id, sum(size) OVER newer AS bytes, count(*) OVER newer AS place,
          count(*) OVER (PARTITION BY workspace ORDER BY id DESC) AS own_place
        FROM chips WINDOW newer AS (ORDER BY id DESC)) WHERE id < ? AND (bytes > ? OR place > ? OR own_place > ?))`;
      database.run(surplus, id, MAX_BYTES, MAX_CHIPS, PER_WORKSPACE);
      return id;
    });
  }

  /** The chips of all workspaces, newest first. */
  list(): ChipSummary[] {
    const sql = "SELECT id, workspace, tool, time, cut_off AS cutOff, chars, opening FROM chips ORDER BY id DESC";
    return this.#database.all<ChipSummary>(sql).map((row) => ({ ...row, cutOff: Boolean(row.cutOff) }));
  }

  body(id: number): ChipBody | undefined {
    const [row] = this.#database.all<{ body: ArrayBuffer }>("SELECT body FROM chips WHERE id = ?", id);
    return row && this.#database.decode(() => JSON.parse(Buffer.from(row.body).toString()));
  }
}
