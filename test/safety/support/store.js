import { createHash } from "node:crypto";
import fs from "node:fs";
import { DatabaseSync } from "@photostructure/sqlite";

/** Opens the store behind the program's back. */
export function withStore(stateFolder, use) {
  fs.mkdirSync(stateFolder, { recursive: true });
  const store = new DatabaseSync(`${stateFolder}/store.db`);
  const result = use(store);
  if (result instanceof Promise) return result.finally(() => store.close());
  store.close();
  return result;
}

/** The files of the history's entries, or of the chips, oldest first. */
export function recordsIn(stateFolder, shelf = "history") {
  const names = fs.readdirSync(`${stateFolder}/format-2/${shelf}`).sort((a, b) => parseInt(a, 10) - parseInt(b, 10));
  return names.map((name) => `${stateFolder}/format-2/${shelf}/${name}`);
}

/** Moves a store of format 1 to another project folder. It spells out the payload's layout, which is part of the format. */
export function relocate(store, from, to) {
  const inJson = (text) => text.replaceAll(from, JSON.stringify(to).slice(1, -1));
  store.prepare("UPDATE chips SET workspace = ?").run(to);
  for (const { id, folder, summary, payload } of store
    .prepare("SELECT * FROM entries JOIN payloads USING (id)")
    .all()) {
    const bytes = Buffer.from(payload);
    const end = 20 + bytes.readUInt32LE(16);
    const json = Buffer.from(inJson(bytes.toString("utf8", 20, end)));
    const body = Buffer.concat([Buffer.alloc(4), json, bytes.subarray(end)]);
    body.writeUInt32LE(json.length);
    const moved = Buffer.concat([createHash("sha256").update(body).digest().subarray(0, 16), body]);
    store.prepare("UPDATE payloads SET payload = ? WHERE id = ?").run(moved, id);
    store
      .prepare("UPDATE entries SET workspace = ?, folder = ?, summary = ?, size = ? WHERE id = ?")
      .run(to, folder.replace(from, to), inJson(summary), moved.length, id);
  }
}
