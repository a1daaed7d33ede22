// Makes the store's folder of records, from the tables of format 1 if there are any.
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { refuse } from "../problem.js";
import { hashOf } from "../text/hash.js";
import { chipFileName } from "./chips.js";
import { Database } from "./database.js";
import { type JournalEntry, nameOf } from "./history.js";
import { writeRecord } from "./record.js";

export const FORMAT = 2;

const FOLDERS = ["history", "pending", "chips", "last-of-history", "last-of-chips"];

/** Refuses a store that a later release has taken over. */
export function formatOf(database: Database): number {
  const version = database.all<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;
  return version > FORMAT ? refuse({ code: "store_newer", path: database.path, version }) : version;
}

/** The folder appears whole, by one rename, which only the first of several processes gets to make.
 * It waits `patience` milliseconds for a process of format 1. */
export function makeRecords(records: string, databasePath: string, patience: number): void {
  mkdirSync(dirname(records), { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(`${records}.new-`);
  const opened: Database[] = [];
  const open = (path: string) => opened[opened.push(new Database(path, patience)) - 1] as Database;
  try {
    for (const name of FOLDERS) mkdirSync(join(draft, name), 0o700);
    const old = existsSync(databasePath) ? open(databasePath) : undefined;
    // A process of that format holds this lock while it writes, and refuses to once it sees the new number.
    if (old && formatOf(old) === 1) open(join(dirname(records), "lock.db")).exec("BEGIN EXCLUSIVE");
    const isOld = old && formatOf(old) === 1 && !existsSync(records);
    const last = isOld ? copyTables(old, draft) : {};
    for (const name of [`last-of-history/${last.entries ?? 0}`, `last-of-chips/${last.chips ?? 0}`])
      closeSync(openSync(join(draft, name), "wx", 0o600));
    for (const name of [...FOLDERS, "."]) flush(join(draft, name));
    renameSync(draft, records);
    flush(dirname(records));
    if (isOld) dropTables(old);
    // Those of processes that were killed hold copies of users' text.
    for (const other of readdirSync(dirname(records)).map((name) => join(dirname(records), name)))
      if (other.startsWith(`${records}.new-`)) rmSync(other, { recursive: true, force: true });
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(records)) throw error;
  } finally {
    for (const database of opened) database.close();
  }
}

/** Leaves no copy of their text, in free pages or in the log. */
export function dropTables(database: Database): void {
  database.exec("PRAGMA secure_delete = ON");
  database.transaction(() =>
    database.exec(
      `DROP TABLE IF EXISTS entries; DROP TABLE IF EXISTS payloads; DROP TABLE IF EXISTS chips; PRAGMA user_version = ${FORMAT}`,
    ),
  );
  rmSync(join(dirname(database.path), "pending.json"), { force: true });
  database.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

/** Not every system can flush a folder. */
function flush(folder: string): void {
  try {
    const descriptor = openSync(folder, "r");
    fsyncSync(descriptor);
    closeSync(descriptor);
  } catch {}
}

/** A checksum of the rest, a 4-byte length, that much JSON, then the buffers, each `{"$": [offset, length]}` in the JSON. */
function decodePayload(bytes: Buffer): object | undefined {
  if (bytes.toString("hex", 0, 16) !== hashOf(bytes.subarray(16))) return undefined;
  const start = 20 + bytes.readUInt32LE(16);
  return JSON.parse(bytes.toString("utf8", 20, start), (_, value) =>
    value?.$ ? bytes.subarray(start + value.$[0], start + value.$[0] + value.$[1]) : value,
  );
}

/** Its first line is the litter, and its second what the caller was told. A line that was cut short was never acted on. */
function readIntent(path: string): [{ temps: string[] }?, { ok: boolean; reached: number }?] {
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  return lines.map((line) => (line.endsWith("}") ? JSON.parse(line) : undefined)) as [];
}

/** Gives the last id of each table. */
function copyTables(database: Database, records: string): Record<string, number> {
  const blob = (sql: string, id: number) => Buffer.from(database.all<{ blob: Uint8Array }>(sql, id)[0]?.blob ?? []);
  const [litter, verdict] = readIntent(join(dirname(database.path), "pending.json"));
  const rows = database.all<Omit<JournalEntry, "subjects" | "summary"> & { subjects: string; summary: string }>(
    "SELECT * FROM entries",
  );
  for (const row of rows) {
    const { folder, subjects, summary } = row;
    const isPending = row.state === "pending";
    const state = isPending && verdict ? (verdict.ok ? "done" : (`refused${verdict.reached}` as const)) : row.state;
    const owner = row.owner?.replace(":", "_") ?? null;
    const entry = {
      ...row,
      state,
      owner,
      scopes: [folder],
      subjects: JSON.parse(subjects),
      summary: JSON.parse(summary),
    };
    const payload = decodePayload(blob("SELECT payload AS blob FROM payloads WHERE id = ?", row.id));
    if (isPending && !payload) throw new SyntaxError("an entry fails its checksum");
    writeRecord(
      join(records, isPending ? "pending" : "history", nameOf(entry)),
      [entry, (isPending && litter) || { temps: [], folders: [] }],
      payload,
    );
  }
  if (litter && !rows.some(({ state }) => state === "pending")) {
    const entry = {
      id: 0,
      kind: "edit",
      workspace: "",
      state: "pending",
      scopes: litter.temps.slice(0, 1).map(dirname),
    };
    writeRecord(join(records, "pending", nameOf(entry as unknown as JournalEntry)), [entry, litter], undefined);
  }
  const chips = "SELECT id, workspace, tool, time, cut_off, chars, opening FROM chips";
  for (const { cut_off, ...chip } of database.all<{ id: number; workspace: string; cut_off: number }>(chips)) {
    const json = blob("SELECT body AS blob FROM chips WHERE id = ?", chip.id);
    writeRecord(join(records, "chips", chipFileName(chip)), [{ ...chip, cutOff: Boolean(cut_off) }], { json });
  }
  const sequences = database.all<{ name: string; seq: number }>("SELECT name, seq FROM sqlite_sequence");
  return Object.fromEntries(sequences.map(({ name, seq }) => [name, seq]));
}
