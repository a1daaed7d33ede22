import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../support/project.js";
import { refusedWith, subject, succeeds, treeOf } from "./support/sabotage.js";
import { renaming, replacing } from "./support/scenarios.js";

const [USER, STRANGER] = [54321, 54322];

/** A project that belongs to an ordinary user, who makes the calls. */
function asUser(files) {
  const folder = project(files);
  for (const name of [folder.home, folder.root, ...fs.readdirSync(folder.root, { recursive: true })])
    fs.chownSync(path.resolve(folder.root, name), USER, USER);
  const run = subject(USER);
  const set = (name, owner, mode) => {
    fs.chownSync(folder.at(name), owner, owner);
    fs.chmodSync(folder.at(name), mode);
  };
  return { ...folder, set, call: async (...call) => (await run(folder, call)).result };
}

const identityOf = (file) => {
  const { uid, gid, mode } = fs.statSync(file);
  return { uid, gid, mode };
};

describe.runIf(process.getuid?.() === 0)("with more than one user", () => {
  test("root keeps a file's owner through an edit, a delete and its rollback", async () => {
    const { at, library } = asUser({ f: "a\n" });
    const before = identityOf(at("f"));
    const workspace = await library();
    await succeeds(workspace.edit([replacing("f", "a", "b")]));
    await succeeds(workspace.edit([{ file_path: "f", delete: true }]));
    await succeeds(workspace.rollback());
    expect(identityOf(at("f"))).toEqual(before);
  });

  test.for([
    ["in a closed folder", USER, 0o644, 0o555],
    ["of another owner", STRANGER, 0o666, 0o777],
    ["of another owner in a sticky folder", STRANGER, 0o666, 0o1777],
    ["with the set-user bit", USER, 0o4755, 0o777],
  ])("a writable file %s is edited and rolled back as it is", async ([, owner, mode, folderMode]) => {
    const { at, set, call, contents } = asUser({ "d/f": "a\n" });
    set("d/f", owner, mode);
    set("d", STRANGER, folderMode);
    const before = identityOf(at("d/f"));
    await succeeds(call("edit", [replacing("d/f", "a", "longer")]));
    expect([contents(), identityOf(at("d/f"))]).toEqual([{ "d/f": "longer\n" }, before]);
    await succeeds(call("rollback"));
    expect([contents(), identityOf(at("d/f"))]).toEqual([{ "d/f": "a\n" }, before]);
  });

  test.for([
    ["a create in a closed folder", 0o555, 0o666, { file_path: "d/new/g", content: "g\n" }],
    ["a delete in a closed folder", 0o555, 0o666, { file_path: "d/f", delete: true }],
    ["a rename out of a closed folder", 0o555, 0o666, renaming("d/f", "g")],
    ["a rename of another's file in a sticky folder", 0o1777, 0o666, renaming("d/f", "d/g")],
    ["an edit in a folder that can't be entered", 0o700, 0o666, replacing("d/f", "a", "b")],
    ["an edit of another's file without write permission", 0o777, 0o644, replacing("d/f", "a", "b")],
  ])("%s refuses the whole call, and the next one works", async ([, folderMode, mode, operation]) => {
    const { root, set, call } = asUser({ "d/f": "a\n", mine: "a\n" });
    set("d/f", STRANGER, mode);
    set("d", STRANGER, folderMode);
    const before = treeOf(root);
    const { problems } = await call("edit", [replacing("mine", "a", "b"), operation]);
    expect(problems.map(({ code }) => code).join()).toMatch(/^(io|not_writable)$/);
    expect(treeOf(root)).toEqual(before);
    await succeeds(call("edit", [replacing("mine", "a", "b")]));
  });

  test("without a usable state folder, reads work and writes are refused", async () => {
    const { home, call, text } = asUser({ f: "a\n" });
    fs.chmodSync(home, 0o555);
    await succeeds(call("read", "f"));
    await refusedWith("store_unavailable", call("edit", [replacing("f", "a", "b")]));
    expect(text("f")).toBe("a\n");
  });
});

describe("protected paths", () => {
  const writesTo = (file) => [
    ["be-write", { file, content: "x\n", force: true }],
    ["be-write", { files: [{ file: `${file}-new/file`, content: "x\n" }] }],
    ["be-replace", { file: `${file}:1`, content: "x" }],
    ["be-insert", { file, after_line: 0, content: "x" }],
    ["be-delete", { file: `${file}:1` }],
    ["be-insert-chip", { from: "file://ROOT/f", to: `${file}:0` }],
    ["read_edit", replacing(file, "secret", "x")],
    ["multi_edit", { edits: [replacing(file, "secret", "x")] }],
    ...[
      { file_path: file, delete: true },
      renaming(file, "out"),
      renaming("f", `${file}-new`),
      { file_path: "f:1", move_to: file },
      { file_path: `${file}:1`, move_to: "f" },
      { file_path: `${file}:1`, wrap: ["{", "}"] },
      { ...replacing(`${file.slice(0, -1)}*`, "secret", "x"), count: 1 },
    ].map((operation) => ["multi_read_edit", { operations: [operation] }]),
  ];
  const readsOf = (file) => [
    ["be-read", { file }],
    ["be-read", { files: [path.dirname(file)] }],
    ["read_edit", { file_path: file }],
    ["be-search", { pattern: "secre", path: file }],
    ["be-search", { pattern: "secre", path: path.dirname(file) }],
    ["be-func-range", { file, line: 1 }],
    ["be-tag-range", { file, line: 1 }],
    ["be-balance", { file }],
    ["be-insert-chip", { from: `file://ROOT/${file}`, to: "f:0" }],
  ];

  async function guarded() {
    const secret = "secret\n";
    const folder = project({ f: "a\n", ".git/config": secret, "repos/sub/config": secret, "state/note": secret });
    const { at, root } = folder;
    fs.mkdirSync(at("sub"));
    const links = { "to-git": ".git", "to-state": "state", "sub/.git": "../repos/sub" };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at(name));
    const workspace = await folder.library({ stateFolder: at("state") });
    const outside = () =>
      Object.entries(treeOf(root)).filter(([name]) => !/^(to-)?state\/(format-|store\.db)/.test(name));
    async function refuses(calls, reason) {
      const before = outside();
      for (const [tool, input] of calls) {
        const { result, text } = await workspace.call(tool, JSON.parse(JSON.stringify(input).replace("ROOT", root)));
        const label = `${tool} ${JSON.stringify(input)}: ${text}`;
        expect(result.ok, label).toBe(false);
        if (!label.includes("*")) expect(result.problems[0].code, label).toBe(reason);
      }
      expect(outside()).toEqual(before);
    }
    return { workspace, refuses };
  }

  test.for([".git/config", "sub/../.git/config", "to-git/config", "sub/.git/config"])(
    "%s is never written",
    async (file) => {
      await (await guarded()).refuses(writesTo(file), "git_internals");
    },
  );

  test.for(["state/note", "to-state/note"])("%s is neither read nor written", async (file) => {
    const { workspace, refuses } = await guarded();
    await refuses([...writesTo(file), ...readsOf(file)], "own_state");
    const { files } = await workspace.search({ pattern: "secret" });
    expect(files.map((hit) => hit.file)).toEqual(["repos/sub/config"]);
  });
});
