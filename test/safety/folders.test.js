import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { project, rows, scratch } from "../support/project.js";
import { randomFrom } from "./support/model.js";
import { refusedWith, rehearse, succeeds, treeOf } from "./support/sabotage.js";
import { renaming, replacing } from "./support/scenarios.js";
import { recordsIn } from "./support/store.js";

const deleting = (file_path, count) => ({ file_path, delete: true, count });

function arrange(at) {
  for (const name of ["d/empty", "d/node_modules"]) fs.mkdirSync(at(name), { recursive: true });
  for (const name of ["d/a", "d/node_modules/ignored"]) fs.writeFileSync(at(name), rows(3));
  fs.chmodSync(at("d/empty"), 0o710);
  fs.symlinkSync("empty", at("d/link"));
}

async function opened(files, options) {
  const folder = project(files);
  arrange(folder.at);
  return { ...folder, workspace: await folder.library(options), tree: () => treeOf(folder.root) };
}

const moved = (tree) =>
  Object.fromEntries(Object.entries(tree).map(([name, entry]) => [name.replace(/^d/, "n"), entry]));

describe("renaming a folder", () => {
  test.for([
    ["d", "n"],
    ["d/", "n/"],
  ])("as %s to %s takes everything along, and keeps the folder itself", async ([from, to]) => {
    const { at, tree, workspace } = await opened();
    const [before, { ino }] = [tree(), fs.statSync(at("d"))];
    const { files } = await succeeds(workspace.edit([renaming(from, to)]));
    expect(files).toMatchObject([{ file: "n/", from: "d/", status: "renamed" }]);
    expect([tree(), fs.statSync(at("n")).ino]).toEqual([moved(before), ino]);
  });

  test("is undone with what was done inside it since", async () => {
    const { put, text, workspace } = await opened();
    await succeeds(workspace.edit([renaming("d", "n"), replacing("n/a", "row 1;", "one")]));
    put("n/a", `${text("n/a")}mine\n`);
    put("n/added", "mine\n");
    await succeeds(workspace.rollback());
    expect([text("d/a"), text("d/added")]).toEqual([`${rows(3)}mine\n`, "mine\n"]);
  });

  test("is not undone onto a folder that someone has made since", async () => {
    const { put, workspace } = await opened();
    await succeeds(workspace.edit([renaming("d", "n")]));
    put("d/mine", "mine\n");
    await refusedWith("undo_conflict", workspace.rollback());
  });

  test("lets edits before it, after it and by a glob reach its files", async () => {
    const { text, workspace } = await opened({ "d/b": "row 3;\n" });
    const glob = { ...replacing("**/b", "row 3;", "three"), count: 1 };
    await succeeds(
      workspace.edit([
        replacing("d/a", "row 1;", "one"),
        renaming("d", "n"),
        { file_path: "n/a:2", new_string: "two" },
        glob,
      ]),
    );
    expect([text("n/a"), text("n/b")]).toEqual(["one\ntwo\nrow 3;\n", "three\n"]);
  });

  test("carries what was read to the new paths", async () => {
    const { put, workspace } = await opened();
    await succeeds(workspace.read("d/a"));
    await succeeds(workspace.edit([renaming("d", "n")]));
    put("n/a", `top\n${rows(3)}`);
    await refusedWith("lines_moved", workspace.edit([{ file_path: "n/a:2", new_string: "two" }]));
  });

  test.for([
    ["exists", [renaming("d", "taken")]],
    ["exists", [renaming("d", "taken/f")]],
    ["into_itself", [renaming("d", "d/inner")]],
    ["not_a_folder", [renaming("d", "taken/f/d")]],
    ["holds_root", [renaming(".", "x")]],
    ["git_internals", [renaming("d", ".git")]],
    ["not_found", [renaming("d", "n"), replacing("d/a", "row 1;", "one")]],
    ["moved_link", [renaming("d", "n"), { file_path: "n/link/f", content: "f\n" }]],
    ["folder_count", [deleting("d")]],
    ["folder_count", [deleting("d", 2)]],
    ["holds_root", [deleting(".", 4)]],
  ])("or deleting one is refused as %s", async ([code, operations]) => {
    const { tree, workspace } = await opened({ "taken/f": "f\n" });
    const before = tree();
    await refusedWith(code, workspace.edit(operations));
    expect(tree()).toEqual(before);
  });

  test("renames file by file where the file system can't move it, as in an image's layer", async () => {
    const { attempt, observer, old, at } = await rehearse({ arrange, call: ["edit", [renaming("d", "n")]] });
    await succeeds((await attempt({ name: "rename", nth: 0, action: "EXDEV" })).result);
    expect(treeOf(at("."))).toEqual(moved(old.tree));
    await succeeds(observer.rollback());
    expect(treeOf(at("."))).toEqual(old.tree);
  });

  test("keeps each protected file protected", async () => {
    const settings = '{"permissions":{"deny":["Read(./private/**)","Edit(./frozen/**)"]}}';
    const files = {
      ".claude/settings.json": settings,
      "d/.env": "A=1\n",
      "private/in/p": "p\n",
      "frozen/in/f": "f\n",
      "x/settings.json": "{}",
    };
    const { workspace } = await opened(files);
    await succeeds(workspace.edit([renaming("d", "n")]));
    await refusedWith("protected", workspace.read("n/.env"));
    await succeeds(workspace.rollback());
    for (const operation of [
      renaming("private", "p"),
      renaming("frozen/in", "f"),
      renaming(".claude", "c"),
      renaming("x", ".gemini"),
      deleting("d", 4),
    ])
      await refusedWith("protected", workspace.edit([operation]));
    await refusedWith("protected", workspace.edit([renaming("d", "n"), replacing("n/.env", "A", "B")]));
  });
});

test("a deleted folder comes back with its empty folders, links and modes", async () => {
  const { tree, workspace } = await opened();
  const before = tree();
  await succeeds(workspace.edit([deleting("d", 3)]));
  for (let round = 0; round < 2; round++) {
    expect(tree()).toEqual({});
    await succeeds(workspace.rollback());
    expect(tree()).toEqual(before);
    await succeeds(workspace.redo());
  }
});

test("a file of any size is renamed, and renamed back, without being read or stored", async () => {
  const { at, stateFolder, workspace } = await opened({ huge: "" });
  fs.truncateSync(at("huge"), 2 ** 33);
  await succeeds(workspace.edit([renaming("huge", "in/moved")]));
  await succeeds(workspace.rollback());
  expect([fs.statSync(at("huge")).size, fs.existsSync(at("in"))]).toEqual([2 ** 33, false]);
  for (const record of recordsIn(stateFolder)) expect(fs.statSync(record).size).toBeLessThan(2000);
});

test("random batches on folders do what the same steps do one by one, and roll back and redo", async () => {
  const folders = ["a", "b", "c", "a/x", "b/x", "c/y/z"];
  let batches = 0;
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 12); seed++) {
    const random = randomFrom(seed);
    const { root, library } = project({ "a/f": "1\n", "a/x/g": "2\n", "b/f": "3\n" });
    const [workspace, model] = [await library(), scratch()];
    const folder = () => folders[random(folders.length)];
    const file = () => `${folder()}/${"fg"[random(2)]}`;
    const at = (name) => path.join(model, name);
    const filesOf = (top) => Object.entries(treeOf(top)).filter(([, entry]) => !entry.startsWith("folder"));
    // A batch never makes a folder that it empties again.
    const holdsFiles = (name) => fs.existsSync(at(name)) && (/[fg]$/.test(name) || filesOf(at(name)).length > 0);
    const rename = (from, to) => {
      if (!holdsFiles(from) || fs.existsSync(at(to)) || to.startsWith(`${from}/`)) return [];
      fs.mkdirSync(path.dirname(at(to)), { recursive: true });
      fs.renameSync(at(from), at(to));
      return renaming(from, to);
    };
    const steps = [
      () => rename(folder(), folder()),
      () => rename(folder(), folder()),
      () => rename(file(), file()),
      (name = folder()) => {
        if (!holdsFiles(name)) return [];
        const count = filesOf(at(name)).length;
        fs.rmSync(at(name), { recursive: true });
        return deleting(name, count);
      },
      (name = file(), line = `${random(1000)}\n`) => {
        const operation = fs.existsSync(at(name))
          ? { file_path: `${name}+`, new_string: line }
          : { file_path: name, content: line };
        fs.mkdirSync(path.dirname(at(name)), { recursive: true });
        fs.appendFileSync(at(name), line);
        return operation;
      },
    ];
    const trees = [treeOf(root)];
    for (let round = 0; round < 5; round++) {
      fs.rmSync(model, { recursive: true });
      fs.cpSync(root, model, { recursive: true });
      const batch = Array.from({ length: 2 + random(8) }, () => steps[random(steps.length)]()).flat();
      const label = `seed ${seed}: ${JSON.stringify([trees.at(-1), batch])}`;
      if (batch.length === 0) continue;
      const result = await workspace.edit(batch, { force: true });
      expect(result.problems, label).toEqual([]);
      expect(filesOf(root), label).toEqual(filesOf(model));
      if (result.transaction) batches += Number(trees.push(treeOf(root)) > 0);
    }
    const visited = [];
    for (let place = trees.length - 1; place > 0; ) {
      const step = 1 + random(place);
      visited.unshift(trees[place]);
      place -= step;
      expect((await workspace.rollback({ step })).problems, `seed ${seed}`).toBeUndefined();
      expect(treeOf(root), `seed ${seed}`).toEqual(trees[place]);
    }
    for (const later of visited) {
      expect((await workspace.redo()).problems, `seed ${seed}`).toBeUndefined();
      expect(treeOf(root), `seed ${seed}`).toEqual(later);
    }
  }
  expect(batches).toBeGreaterThan(20);
});
