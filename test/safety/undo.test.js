import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { project, rows } from "../support/project.js";
import { randomFrom } from "./support/model.js";
import { refusedWith, succeeds, treeOf } from "./support/sabotage.js";
import { renaming, replacing, swapping } from "./support/scenarios.js";
import { recordsIn } from "./support/store.js";

const TWENTY = rows(20);
const BINARY = Buffer.from(Array.from({ length: 3000 }, (_, at) => (at * 7) % 256));
const LARGE = rows(25_000, (line) => `row ${line};`.padEnd(90));

async function opened(files, options) {
  const folder = project(files);
  const workspace = await folder.library(options);
  const edit = async (...operations) => (await succeeds(workspace.edit(operations))).transaction;
  const change = (name, from, to) => folder.put(name, folder.text(name).replace(from, to));
  return { ...folder, workspace, edit, change, tree: () => treeOf(folder.root) };
}

const deleting = (file_path) => ({ file_path, delete: true });
const writing = (file_path, content) => ({ file_path, content });

describe("a rollback and its redo restore everything", () => {
  const CALLS = {
    "a binary file, deleted": [[deleting("binary")]],
    "a binary file, renamed": [[renaming("binary", "in/new/folders")]],
    "a file over 2 MB, edited": [[replacing("large", "row 5;", "five"), replacing("large", "row 24999;", "")]],
    "a file over 2 MB, renamed and edited": [[renaming("large", "moved"), replacing("moved", "row 5;", "five")]],
    "a file over 2 MB, deleted": [[deleting("large")]],
    "a link, renamed and then deleted": [[renaming("link", "other")], [deleting("other")]],
    "a swap with an edit": [[...swapping("f", "script"), replacing("script", "row 2;", "two")]],
    "a rename, with a new file under the old name": [[renaming("script", "g"), writing("script", "new\n")]],
    "a chain of renames and edits": [[renaming("f", "g")], [replacing("g", "row 2;", "two")], [renaming("g", "d/h")]],
    "a file made again with the same bytes": [[deleting("script")], [writing("script", "run\n")]],
    "a link made a file with the same bytes": [[deleting("link")], [writing("link", "f")]],
    "a file made, edited and deleted": [[writing("d/g", "a\n")], [replacing("d/g", "a", "b")], [deleting("d/g")]],
    "a folder made by one call and filled by the next": [[writing("d/e/g", "g\n")], [writing("d/h", "h\n")]],
    "edits through two hard links": [[replacing("one", "row 2;", "two")], [replacing("two", "row 9;", "nine")]],
  };

  test.for(Object.entries(CALLS))("%s", async ([name, calls]) => {
    const large = name.includes("2 MB") ? LARGE : "";
    const { at, edit, workspace, tree } = await opened({
      f: TWENTY,
      one: TWENTY,
      script: "run\n",
      binary: BINARY,
      large,
    });
    fs.chmodSync(at("script"), 0o4750);
    fs.symlinkSync("f", at("link"));
    fs.linkSync(at("one"), at("two"));
    const files = (all) => Object.entries(all).filter(([, entry]) => entry !== "folder");
    const before = tree();
    for (const operations of calls) await edit(...operations);
    const after = tree();
    for (let round = 0; round < 2; round++) {
      await succeeds(workspace.rollback({ step: calls.length }));
      expect(tree()).toEqual(before);
      await succeeds(workspace.redo());
      expect(files(tree())).toEqual(files(after));
    }
  });
});

test("random batches over a few names roll back to each earlier tree, and redo to each later one", async () => {
  const names = ["a", "b", "d/c", "d/e/f"];
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 8); seed++) {
    const random = randomFrom(seed);
    const { at, workspace, tree } = await opened({ a: "a\n", b: "b\n" });
    fs.chmodSync(at("a"), 0o700);
    const files = () => Object.entries(tree()).filter(([, entry]) => entry !== "folder");
    const name = () => names[random(names.length)];
    const operations = [
      () => [deleting(name())],
      () => [writing(name(), `text ${random(3)}\n`)],
      () => [renaming(name(), name())],
      () => [{ file_path: `${name()}:0+`, new_string: `line ${random(3)}` }],
      () => swapping(name(), name()),
    ];
    const trees = [files()];
    while (trees.length < 7) {
      const batch = Array.from({ length: 1 + random(3) }, () => operations[random(operations.length)]()).flat();
      const result = await workspace.edit(batch, { force: true });
      if (result.transaction) trees.push(files());
      else expect(files(), `seed ${seed}`).toEqual(trees.at(-1));
    }
    const visited = [];
    for (let place = trees.length - 1; place > 0; ) {
      const step = 1 + random(place);
      visited.unshift(trees[place]);
      place -= step;
      await succeeds(workspace.rollback({ step }));
      expect(files(), `seed ${seed}`).toEqual(trees[place]);
    }
    for (const later of visited) {
      await succeeds(workspace.redo());
      expect(files(), `seed ${seed}`).toEqual(later);
    }
  }
});

describe("later work", () => {
  test("follows a renamed file back, less the edit made with the rename", async () => {
    const { edit, change, workspace, contents } = await opened({ f: TWENTY });
    const id = await edit(renaming("f", "g"), replacing("g", "row 2;", "two"));
    await edit(replacing("g", "row 9;", "nine"));
    change("g", "row 15;", "mine");
    await succeeds(workspace.rollback({ id }));
    expect(contents()).toEqual({ f: TWENTY.replace("row 9;", "nine").replace("row 15;", "mine") });
  });

  test.for([
    ["in a created file", writing("g", "g\n"), "g"],
    ["under the name of a deleted file", deleting("f"), "f"],
    ["under the old name of a renamed file", renaming("f", "g"), "f"],
    ["over an edit", replacing("f", "row 2;", "two"), "f"],
  ])("%s refuses the whole rollback", async ([, operation, name]) => {
    const { edit, put, workspace, tree } = await opened({ f: TWENTY, other: "a\n" });
    await edit(replacing("other", "a", "b"), operation);
    put(name, "mine\n");
    const before = tree();
    await refusedWith("undo_conflict", workspace.rollback());
    expect(tree()).toEqual(before);
  });

  test("between a line and the ending that it gave the line before never joins two lines", async () => {
    const { edit, change, workspace, text } = await opened({ f: "a\nb" });
    await edit({ file_path: "f:2+", new_string: "c" });
    change("f", "b\n", "b\nmine\n");
    await workspace.rollback();
    expect(text("f")).toMatch(/^a\nb\nmine\b/);
  });

  test("keeps a mode that was set, and a folder that was filled", async () => {
    const { at, edit, put, workspace, tree } = await opened({ f: "a\n" });
    await edit(replacing("f", "a", "b"), writing("d/e/g", "g\n"));
    fs.chmodSync(at("f"), 0o700);
    put("d/mine", "mine\n");
    await succeeds(workspace.rollback());
    expect(tree()).toEqual({ f: "700 x1 a\n", d: "folder", "d/mine": expect.stringContaining("mine") });
  });

  test("in a file over 2 MB stays if it is away from the edit, and refuses beside it", async () => {
    const { edit, change, workspace, text } = await opened({ f: LARGE });
    await edit(replacing("f", "row 10000;", "edited"));
    change("f", "row 7;", "mine\nand more");
    await succeeds(workspace.rollback());
    expect(text("f") === LARGE.replace("row 7;", "mine\nand more")).toBe(true);
    await succeeds(workspace.redo());
    change("f", "row 10001;", "mine");
    await refusedWith("undo_conflict", workspace.rollback());
  });

  test("on the edited line of a file over 2 MB does not send the rollback to a copy of that place", async () => {
    const block = (middle) => `${rows(100)}${middle}\n${rows(100)}`;
    const { edit, change, workspace } = await opened({ f: block("first") + LARGE + block("second") });
    await edit(replacing("f", "first", "second"));
    change("f", "second", "mine");
    await refusedWith("undo_conflict", workspace.rollback());
  });
});

test("a hard link renamed over its twin leaves no temp file", async () => {
  const { at, edit, contents } = await opened({ one: "a\n" });
  fs.linkSync(at("one"), at("two"));
  await edit(deleting("two"), renaming("one", "two"));
  expect(contents()).toEqual({ two: "a\n" });
});

describe("the history", () => {
  const ids = async (workspace) => (await workspace.history()).entries.map(({ id }) => id);

  test("keeps the last N calls", async () => {
    const { cli, text } = project({ f: "0\n" });
    for (const number of "123") cli(["--history", "2", "replace", "f:1", "-c", number]);
    expect(cli(["trx", "rollback", "--step", "3"]).stdout).toContain("rolled back t3 t2\n");
    expect(text("f")).toBe("1\n");
  });

  test("offers no redo that could not be undone", async () => {
    const { edit, workspace } = await opened({ f: "a\n" }, { history: 2 });
    await edit(replacing("f", "a", "b"));
    await succeeds(workspace.rollback());
    for (const name of "gh") await edit(writing(name, "new\n"));
    await refusedWith("nothing_to_redo", workspace.redo());
  });

  test("drops the oldest entries past its byte cap, and a commit gives the space back", async () => {
    const { edit, workspace, stateFolder } = await opened({ f: "a\n", large: LARGE });
    const made = [await edit(replacing("f", "a", "b"))];
    made.unshift(await edit(replacing("f", "b", "c")));
    // Entries of this size would take seconds to write.
    for (const record of recordsIn(stateFolder)) fs.truncateSync(record, 128 * 1024 * 1024);
    made.unshift(await edit(deleting("large")));
    expect(await ids(workspace)).toEqual(made.slice(0, 2));
    await succeeds(workspace.commit());
    expect(recordsIn(stateFolder)).toEqual([]);
  });

  test.for([
    ["in a repository", { ".git/HEAD": "" }],
    ["outside one", {}],
  ])("is shared with the command line in a subfolder, %s", async ([, files]) => {
    const { at, cli, edit, text, workspace } = await opened({ ...files, f: "a\n", "deep/er/g": "g\n" });
    await edit(replacing("f", "a", "b"));
    expect(cli(["trx", "rollback"], { cwd: at("deep/er") }).status).toBe(0);
    cli(["replace", "g:1", "-c", "G"], { cwd: at("deep/er") });
    await succeeds(workspace.rollback());
    expect([text("f"), text("deep/er/g")]).toEqual(["a\n", "g\n"]);
  });

  test("is not shared with another project", async () => {
    const { edit, stateFolder } = await opened({ f: "a\n" });
    const id = await edit(replacing("f", "a", "b"));
    const other = await project().library({ stateFolder });
    expect(await ids(other)).toEqual([]);
    await refusedWith("unknown_entry", other.rollback({ id }));
  });

  test("shows an entry's diff whatever has happened to its files since", async () => {
    const { at, edit, change, put, workspace } = await opened({ f: "a\n", gone: "was\n", moved: "m\n", large: LARGE });
    const operations = [replacing("f", "a", "b"), deleting("gone"), renaming("moved", "here")];
    const id = await edit(...operations, replacing("large", "row 500;", "edited"));
    fs.rmSync(at("f"));
    put("gone/now-a-folder", "");
    change("large", "row 7;", "mine");
    const [{ files }] = (await succeeds(workspace.history(id))).entries;
    const changed = (diff) => diff.match(/^[-+].*\S/gm) ?? [];
    expect(Object.fromEntries(files.map(({ file, status, diff }) => [file, [status, ...changed(diff)]]))).toEqual({
      f: ["modified", "-a", "+b"],
      gone: ["deleted", "-was"],
      here: ["renamed"],
      large: ["modified", "-row 500;", "+edited"],
    });
  });
});

describe("a deleted file that is too large to be read whole", () => {
  const HUGE = LARGE.repeat(8);

  test("comes back with its mode, goes again, and is taken back together with an earlier edit", async () => {
    const { library, at, text } = project({ f: `first\n${HUGE}` });
    fs.chmodSync(at("f"), 0o750);
    const workspace = await library();
    await succeeds(workspace.edit([replacing("f", "first", "edited")]));
    const { transaction } = await succeeds(workspace.edit([{ file_path: "f", delete: true }]));
    expect((await succeeds(workspace.history(transaction))).entries[0].files).toMatchObject([{ status: "deleted" }]);
    await succeeds(workspace.rollback());
    expect(text("f") === `edited\n${HUGE}`).toBe(true);
    if (process.platform !== "win32") expect(fs.statSync(at("f")).mode & 0o777).toBe(0o750);
    await succeeds(workspace.redo());
    expect(fs.existsSync(at("f"))).toBe(false);
    await succeeds(workspace.rollback({ step: 2 }));
    expect(text("f") === `first\n${HUGE}`).toBe(true);
  });

  test("is not deleted again once someone has changed it", async () => {
    const { library, at } = project({ f: HUGE });
    const workspace = await library();
    await succeeds(workspace.edit([{ file_path: "f", delete: true }]));
    await succeeds(workspace.rollback());
    fs.appendFileSync(at("f"), "theirs\n");
    expect((await workspace.redo()).problems).toMatchObject([{ code: "undo_conflict" }]);
    expect(fs.statSync(at("f")).size).toBe(HUGE.length + 7);
  });

  test("does not come back with a byte that went wrong in the store", async () => {
    const { library, root, stateFolder } = project({ f: HUGE });
    const workspace = await library();
    await succeeds(workspace.edit([{ file_path: "f", delete: true }]));
    const [record] = recordsIn(stateFolder);
    fs.writeFileSync(record, fs.readFileSync(record).fill("!", 9_000_000, 9_000_001));
    expect((await workspace.rollback()).problems).toMatchObject([{ code: "store_damaged", path: record }]);
    expect(fs.readdirSync(root)).toEqual([]);
  });
});

test("the history names a deleted file by its own name, also when a large file has taken that", async () => {
  const workspace = await project({ old: "old\n", large: LARGE }).library();
  const { transaction } = await succeeds(
    workspace.edit([{ file_path: "old", delete: true }, renaming("large", "old")]),
  );
  for (const id of [undefined, transaction])
    expect((await workspace.history(id)).entries[0].files).toMatchObject([
      { file: "old", status: "renamed", from: "large" },
      { file: "old", status: "deleted" },
    ]);
});
