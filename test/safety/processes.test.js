import fs from "node:fs";
import { expect, test } from "vitest";
import { project, rows, viewId } from "../support/project.js";
import { subject, succeeds } from "./support/sabotage.js";
import { replacing } from "./support/scenarios.js";

const several = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const shouting = (file, line) => replacing(file, `row ${line};`, `ROW ${line};`);

test("four processes that make 1,000 edits to one file lose none", async () => {
  const folder = project({ f: rows(1000) });
  const work = async (worker) => {
    const run = subject();
    const ids = [];
    for (let line = worker + 1; line <= 1000; line += 4)
      ids.push((await succeeds((await run(folder, ["edit", [shouting("f", line)]])).result)).transaction);
    return ids;
  };
  const ids = (await Promise.all(several(4, work))).flat();
  expect(folder.contents()).toEqual({ f: rows(1000).toUpperCase() });
  expect(new Set(ids).size).toBe(1000);
});

test("processes that create the store at the same moment all get to use it", async () => {
  const runs = several(5, () => subject());
  for (let round = 0; round < 10; round++) {
    const folder = project({ f: rows(4) });
    // Gain opens the store without the writers' lock.
    const call = (index) => (index % 2 === 0 ? ["gain"] : ["edit", [shouting("f", index)]]);
    for (const { result } of await Promise.all(runs.map((run, index) => run(folder, call(index)))))
      await succeeds(result);
    expect(folder.text("f")).toBe("ROW 1;\nrow 2;\nROW 3;\nrow 4;\n");
  }
});

test("servers with nested roots take turns, and the inner one sees only what is inside it", async () => {
  const { at, server, text } = project({ "inner/f": rows(60), outside: "a\n" });
  const [outer, inner] = await Promise.all([server(), server({ cwd: at("inner") })]);
  const shout = (index) =>
    index % 2 === 0
      ? outer.ok("multi_edit", { edits: [shouting("inner/f", index + 1)] })
      : inner.ok("multi_edit", { edits: [shouting("f", index + 1)] });
  await Promise.all(several(60, shout));
  expect(text("inner/f")).toBe(rows(60).toUpperCase());

  const [id] = /t\d+/.exec(await outer.ok("multi_edit", { edits: [replacing("outside", "a", "b")] }));
  expect(await inner.ok("be-trx", { action: "status" })).not.toContain("outside");
  await inner.refused("be-trx", { action: "rollback", id });
});

test("a view id holds in another process, through the edits in the history", async () => {
  const { cli, put, text } = project({ f: rows(5) });
  const id = viewId(cli(["read", "f"]).stdout);
  cli(["insert", "f:0", "-c", "top"]);
  put("f", `mine\n${text("f")}`);
  expect(cli(["replace", "f:4", "-c", "four", "--viewed_code_id", id]).status).toBe(0);
  expect(text("f")).toBe(`mine\ntop\n${rows(5).replace("row 4;", "four")}`);
});

test("running servers go on sharing one history after the state folder is removed", async () => {
  const { server, stateFolder, text } = project({ f: rows(4) });
  const servers = await Promise.all([server(), server()]);
  const shout = (line) => servers[line % 2].ok("multi_edit", { edits: [shouting("f", line)] });
  for (const line of [1, 2]) await shout(line);
  fs.rmSync(stateFolder, { recursive: true });
  for (const line of [3, 4]) await shout(line);
  expect(text("f")).toBe(rows(4).toUpperCase());
  for (const { ok } of servers)
    expect((await ok("be-trx", { action: "status" })).match(/^t\d+/gm)).toEqual(["t2", "t1"]);
});
