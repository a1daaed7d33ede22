import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { project, rows } from "../support/project.js";
import { subject, succeeds } from "./support/sabotage.js";
import { replacing } from "./support/scenarios.js";
import { withStore } from "./support/store.js";

const shouting = (file, line) => replacing(file, `row ${line};`, `ROW ${line};`);

/** A call that waited for the stopped process would never end, since that goes on only afterwards. */
async function usesEverything(workspace, line) {
  await succeeds(workspace.read("f"));
  await succeeds((await workspace.call("multi_edit", { edits: [shouting("f", line)] })).result);
  expect((await workspace.edit([replacing("f", "absent", "x")])).chip).toBeDefined();
  for (const method of ["rollback", "history", "commit"]) await succeeds(workspace[method]());
}

describe.runIf(process.platform !== "win32")("a stopped process", () => {
  test("at any step of its commit delays neither another workspace nor a read in its own", async () => {
    const own = project({ f: rows(200), g: rows(200) });
    const [other, reader] = [
      await project({ f: rows(200) }).library({ stateFolder: own.stateFolder }),
      await own.library(),
    ];
    const run = subject();
    const call = (line) => ["edit", [shouting("f", line), shouting("g", line)]];
    await run(own, call(200));
    const { steps } = await run(own, call(199));
    for (const [index, step] of steps.filter(({ changes, name }) => changes || name === "sql").entries()) {
      const { resume } = await run(own, call(index + 1), { ...step, action: "stop" });
      await usesEverything(other, index + 1);
      expect((await succeeds(reader.read("f"))).recovered).toBeUndefined();
      await succeeds((await resume()).result);
    }
  });

  test("keeps a server with a nested root and another state folder from its files, until it goes on", async () => {
    const outer = project({ "inner/f": rows(2) });
    const inner = await project().library({ roots: [outer.at("inner")] });
    const { resume } = await subject()(outer, ["edit", [shouting("inner/f", 1)]], {
      name: "rename",
      nth: 0,
      action: "stop",
    });
    let isReady;
    const planned = new Promise((resolve) => {
      isReady = resolve;
    });
    const waiting = inner.edit([shouting("f", 2)], { onProgress: isReady });
    await planned;
    await succeeds((await resume()).result);
    await succeeds(waiting);
    expect(outer.text("inner/f")).toBe(rows(2).toUpperCase());
  });
});

test("a write transaction on the store's SQLite file delays no call, and the gain is counted afterwards", async () => {
  const { library, stateFolder } = project({ f: rows(3) });
  const workspace = await library();
  await succeeds(workspace.gain());
  await withStore(stateFolder, async (store) => {
    store.exec("BEGIN IMMEDIATE");
    await usesEverything(workspace, 1);
  });
  expect((await workspace.gain()).summary.calls).toBe(1);
});

test("servers with different homes lose no edit to one file, and leave nothing beside it", async () => {
  const { root, server, text } = project({ f: rows(300) });
  const homes = [0, 1, 2].map(() => project().home);
  const work = async (HOME, worker) => {
    const { ok } = await server({ env: { HOME, TMPDIR: HOME } });
    for (let line = worker + 1; line <= 300; line += 3) await ok("multi_edit", { edits: [shouting("f", line)] });
  };
  await Promise.all(homes.map(work));
  expect(text("f")).toBe(rows(300).toUpperCase());
  expect(fs.readdirSync(root)).toEqual(["f"]);
});

test("a call over more than it keeps in memory is edited again, shown and undone like any other", async () => {
  const large = rows(30_000, (line) => `row ${line};`.padEnd(99));
  const names = Array.from({ length: 14 }, (_, index) => `d/${index}.dat`);
  const { library, text } = project({
    ...Object.fromEntries(names.map((name) => [name, large])),
    huge: large.repeat(6),
  });
  const workspace = await library();
  const glob = (line) => ({ ...shouting("d/*.dat", line), replace_all: true });
  const { files } = await succeeds(
    workspace.edit(
      [glob(7), glob(9), { file_path: "d/9.dat:1", new_string: "first" }, { file_path: "huge", delete: true }],
      { format: "diff" },
    ),
  );
  const edited = large.replace(/row [79];/g, (row) => row.toUpperCase());
  expect(files.filter(({ diff }) => diff.includes("+ROW 9;"))).toHaveLength(14);
  expect(names.filter((name) => text(name) !== edited)).toEqual(["d/9.dat"]);
  expect(text("d/9.dat") === edited.replace(/.*/, "first")).toBe(true);
  await succeeds(workspace.rollback());
  expect(names.filter((name) => text(name) !== large)).toEqual([]);
  expect(text("huge") === large.repeat(6)).toBe(true);
});
