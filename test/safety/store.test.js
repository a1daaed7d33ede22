import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { project, rows } from "../support/project.js";
import { refusedWith, succeeds } from "./support/sabotage.js";
import { replacing } from "./support/scenarios.js";
import { relocate, withStore } from "./support/store.js";

/** A project with one entry, made by a process that has ended, so that the whole store is in one file. */
function used() {
  const folder = project({ f: "the old text\n" });
  expect(folder.cli(["replace", "f:1", "-c", "edited"]).status).toBe(0);
  withStore(folder.stateFolder, (store) => store.exec("PRAGMA wal_checkpoint(TRUNCATE)"));
  return { ...folder, file: `${folder.stateFolder}/store.db` };
}

test("the store is made on first use, and is private whatever the umask", async () => {
  const { cli, server, stateFolder } = project({ f: "a\n" });
  cli(["read", "f"]);
  expect(fs.existsSync(stateFolder)).toBe(false);
  const umask = process.umask(0);
  const { ok } = await server().finally(() => process.umask(umask));
  await ok("be-replace", { file: "f:1", content: "b" });
  const modeOf = (name) => [name, fs.statSync(`${stateFolder}/${name}`).mode & 0o777];
  expect(Object.fromEntries([".", ...fs.readdirSync(stateFolder)].map(modeOf))).toEqual({
    ".": 0o700,
    "lock.db": 0o600,
    "store.db": 0o600,
    "store.db-shm": 0o600,
    "store.db-wal": 0o600,
  });
});

describe("a store that can't be used", () => {
  const newer = (bytes) => Buffer.from(bytes).fill(2, 63, 64);

  test.for([
    ["is no database", (bytes) => Buffer.alloc(bytes.length, "junk"), /is damaged/],
    ["is cut short", (bytes) => bytes.subarray(0, 6000), /is damaged/],
    ["has broken pages", (bytes) => Buffer.from(bytes).fill(0xff, 8192), /is damaged/],
    [
      "has one wrong byte of a file",
      (bytes) => Buffer.from(bytes.toString("latin1").replace("he old", "hE old"), "latin1"),
      /is damaged/,
    ],
    ["is from a newer release", newer, /format 2, from a newer deftedit/],
  ])("because it %s is named and kept, and reads go on", async ([, spoil, message]) => {
    const { cli, file, stateFolder, text } = used();
    const spoiled = spoil(fs.readFileSync(file));
    fs.writeFileSync(file, spoiled);
    const { status, stderr } = cli(["trx", "rollback"]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(stderr).toContain(file);
    expect(text("f")).toBe("edited\n");
    expect(cli(["read", "f"]).stdout).toContain("1\tedited");
    // A store that still opens goes on recording gain.
    const kept = fs.readFileSync(file);
    expect(spoiled.includes("hE old") ? kept.includes("hE old") : kept.equals(spoiled)).toBe(true);

    fs.renameSync(file, `${stateFolder}/aside`);
    expect(cli(["replace", "f:1", "-c", "again"]).status).toBe(0);
  });

  test("because a newer release migrated it meanwhile stops a running writer", async () => {
    const { library, stateFolder } = project({ f: "a\n" });
    const workspace = await library();
    await succeeds(workspace.edit([replacing("f", "a", "b")]));
    withStore(stateFolder, (store) => store.exec("PRAGMA user_version = 2"));
    await refusedWith("store_newer", workspace.edit([replacing("f", "b", "c")]));
  });
});

test("chips are bounded to the last 30 of a workspace", async () => {
  const workspace = await project().library();
  for (let count = 0; count < 32; count++) await workspace.edit([replacing("absent", "a", rows(count + 1))]);
  expect((await workspace.chips()).chips.map(({ id }) => id)).toEqual(
    Array.from({ length: 30 }, (_, at) => `chip://${32 - at}`),
  );
});

test("a store of format 1 still recovers, redoes, rolls back, retries and counts", async () => {
  const files = { edited: "mine\none\ntwo\nTHREE\n", linked: "new\n", "deep/arrived": "moved\n", landed: "landed\n" };
  const { at, contents, library, root, stateFolder } = project(files);
  withStore(stateFolder, (store) => {
    store.exec(fs.readFileSync(new URL("fixtures/store-1.sql", import.meta.url), "utf8"));
    relocate(store, "/project", root);
  });
  fs.writeFileSync(`${stateFolder}/pending.json`, '{"temps":[],"folders":[]}');
  const workspace = await library();

  const { entries, recovered } = await succeeds(workspace.history());
  expect(recovered).toEqual({ id: 4, outcome: "restored", untouched: [] });
  expect(entries.map(({ id, undone }) => [id, undone])).toEqual([
    ["t2", true],
    ["t1", false],
  ]);
  expect((await workspace.gain()).summary).toMatchObject({ calls: 5, calls_saved: 11 });
  await succeeds(workspace.redo());
  await succeeds(workspace.rollback({ id: "t1" }));
  await succeeds(workspace.retry("chip://1", [{ index: 0, old_string: "one" }]));
  expect(contents()).toEqual({
    edited: "mine\nfrom a chip\ntwo\nthree\n",
    linked: "old\n",
    moved: "moved\n",
    script: "run\n",
    undone: "redone\n",
  });
  expect(fs.statSync(at("script")).mode & 0o777).toBe(0o750);
});
