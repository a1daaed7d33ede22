import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { project, rows } from "../support/project.js";
import { refusedWith, succeeds } from "./support/sabotage.js";
import { replacing } from "./support/scenarios.js";
import { recordsIn, relocate, withStore } from "./support/store.js";

test("the store is made on first use, and is private whatever the umask", async () => {
  const { cli, server, stateFolder } = project({ f: "a\n" });
  cli(["read", "f"]);
  expect(fs.existsSync(stateFolder)).toBe(false);
  const umask = process.umask(0);
  const { ok } = await server().finally(() => process.umask(umask));
  await ok("be-replace", { file: "f:1", content: "b" });
  const names = [".", ...fs.readdirSync(stateFolder, { recursive: true })];
  expect(names).toContain("store.db-wal");
  expect(names.filter((name) => fs.statSync(`${stateFolder}/${name}`).mode & 0o077)).toEqual([]);
});

test("an empty HOME does not put the store in the project", () => {
  const { cli, root, stateFolder } = project({ f: "a\n" });
  // The user's real home is no place for a test's store.
  const preload = `${stateFolder}.cjs`;
  fs.mkdirSync(stateFolder, { recursive: true });
  fs.writeFileSync(preload, `require("node:os").userInfo = () => ({ homedir: ${JSON.stringify(stateFolder)} });`);
  expect(cli(["replace", "f:1", "-c", "b"], { env: { HOME: "", NODE_OPTIONS: `--require ${preload}` } }).status).toBe(
    0,
  );
  expect(fs.readdirSync(root)).toEqual(["f"]);
  expect(recordsIn(`${stateFolder}/.local/state/deftedit`)).toHaveLength(1);
});

describe("a store that can't be used", () => {
  const swap = (from, to) => (bytes) => Buffer.from(bytes.toString("latin1").replace(from, to), "latin1");

  test.for([
    ["is junk", (bytes) => Buffer.alloc(bytes.length, "junk\n")],
    ["is cut short", (bytes) => bytes.subarray(0, -10)],
    ["has one wrong byte in its list of changes", swap('"from":0', '"from":1')],
    ["has one wrong byte of a file", swap("row 7;", "row 8;")],
  ])("because an entry %s is named and kept, and reads go on", async ([, spoil]) => {
    const { cli, stateFolder, text } = project({ f: rows(500) });
    cli(["write", "f", "-c", "edited"]);
    const [file] = recordsIn(stateFolder);
    const spoiled = spoil(fs.readFileSync(file));
    fs.writeFileSync(file, spoiled);
    const { status, stderr } = cli(["trx", "rollback"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${file} is damaged`)]);
    expect(text("f")).toMatch(/^edited/);
    expect(cli(["read", "f"]).stdout).toContain("1\tedited");
    expect(fs.readFileSync(file)).toEqual(spoiled);

    fs.renameSync(file, `${stateFolder}/aside`);
    expect(cli(["trx", "status"]).status).toBe(0);
  });

  test("because it is of format 1 and no database is named and kept, until it is moved away", () => {
    const { cli, stateFolder } = project({ f: "a\n" });
    fs.mkdirSync(stateFolder, { recursive: true });
    fs.writeFileSync(`${stateFolder}/store.db`, "junk".repeat(5000));
    expect(cli(["replace", "f:1", "-c", "b"]).stderr).toContain("store.db is damaged");
    expect(cli(["read", "f"]).status).toBe(0);
    expect(fs.readdirSync(stateFolder)).toEqual(["store.db"]);
    fs.renameSync(`${stateFolder}/store.db`, `${stateFolder}/aside`);
    expect(cli(["replace", "f:1", "-c", "b"]).status).toBe(0);
  });

  test("because a newer release took it over meanwhile stops a running writer", async () => {
    const { library, stateFolder } = project({ f: "a\n" });
    const workspace = await library();
    await succeeds(workspace.edit([replacing("f", "a", "b")]));
    withStore(stateFolder, (store) => store.exec("PRAGMA user_version = 3"));
    fs.renameSync(`${stateFolder}/format-2`, `${stateFolder}/format-3`);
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
  expect(recovered).toEqual({ id: 4, outcome: "restored", untouched: [], copies: [], isInHistory: false });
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
  for (const name of fs.readdirSync(stateFolder).filter((one) => one.startsWith("store.db")))
    expect(fs.readFileSync(`${stateFolder}/${name}`, "latin1")).not.toContain("THREE");
});
