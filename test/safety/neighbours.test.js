import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { chipIn, project, rows, viewId } from "../support/project.js";
import { refusedWith, succeeds } from "./support/sabotage.js";
import { renaming, replacing } from "./support/scenarios.js";

const writing = (file_path, content = "new\n") => ({ file_path, content });
const deleting = (file_path) => ({ file_path, delete: true });

async function opened(files) {
  const folder = project(files);
  const workspace = await folder.library();
  const edit = async (...operations) => (await succeeds(workspace.edit(operations))).transaction;
  const change = (name, from, to) => folder.put(name, folder.text(name).replace(from, to));
  return { ...folder, workspace, edit, change };
}

describe.for([
  ["an overwrite", writing("d/f")],
  ["a deletion", deleting("d/f")],
  ["a deletion of its folder", { ...deleting("d"), count: 1 }],
])("after someone else's change, %s", ([, operation]) => {
  test("needs reads that show all of it, wherever it has moved", async () => {
    const { change, edit, workspace } = await opened({ "d/f": rows(30) });
    await workspace.read("d/f");
    change("d/f", "row 10;", "theirs");
    change("d/f", "row 20;\n", "");
    await edit(replacing("d/f", "row 2;", "two\nmore\nlines"));
    for (const lines of ["1-10", "12"]) {
      await workspace.read(`d/f:${lines}`);
      await refusedWith("changed_since_read", workspace.edit([operation]));
    }
    expect((await workspace.edit([operation])).problems[0].unread).toEqual({ start: 21, end: 22 });
    await workspace.read("d/f:21-22");
    await edit(operation);
  });

  test("is refused for a file that the caller only wrote", async () => {
    const { change, edit, workspace } = await opened();
    await edit(writing("d/f", "mine\n"));
    change("d/f", /$/, "theirs\n");
    await refusedWith("changed_since_read", workspace.edit([operation]));
    await succeeds(workspace.edit([operation], { force: true }));
  });
});

test("the id from a read of other lines does not allow an overwrite", async () => {
  const { put, server } = project({ f: rows(9) });
  const { ok, refused } = await server();
  await ok("be-read", { file: "f" });
  put("f", rows(10));
  const viewed_code_id = viewId(await ok("be-read", { file: "f:1" }));
  expect(await refused("be-write", { file: "f", content: "new\n", viewed_code_id })).toContain("lines 10-10");
});

describe("a change that is already reversed", () => {
  const TEXT = rows(12);

  test.for([
    ["deleted lines", { file_path: "f:4-5", new_string: "" }],
    ["the first line", { file_path: "f:1", new_string: "" }],
    ["inserted lines", { file_path: "f:4+", new_string: "new" }],
    ["a changed line", replacing("f", "row 4;", "four")],
    ["a part of a line", replacing("f", "row 4;", "row;")],
  ])("is left alone, and the rest is undone: %s", async ([, operation]) => {
    const { edit, put, text, workspace } = await opened({ f: TEXT });
    await edit(operation, replacing("f", "row 9;", "nine"));
    put("f", `${TEXT.replace("row 9;", "nine")}more\n`);
    await succeeds(workspace.rollback());
    expect(text("f")).toBe(`${TEXT}more\n`);
  });

  test("in part refuses the rollback", async () => {
    const { edit, put, workspace } = await opened({ f: TEXT });
    await edit({ file_path: "f:4-5", new_string: "" });
    put("f", TEXT.replace("row 5;\n", ""));
    await refusedWith("undo_conflict", workspace.rollback());
  });

  test("is not mistaken for one of several equal lines", async () => {
    const { change, edit, text, workspace } = await opened({ f: "a\nsame\nsame\nz\n1\n2\n" });
    await edit({ file_path: "f:2", new_string: "" });
    change("f", /$/, "more\n");
    await succeeds(workspace.rollback());
    expect(text("f")).toBe("a\nsame\nsame\nz\n1\n2\nmore\n");
  });
});

describe("a server's rollback and commit", () => {
  const write = (who, file) => who.ok("be-write", { file, content: `text of ${file}\n` });
  const trx = (action, id) => ["be-trx", { action, id }];

  test("take its own calls; those of ended servers until it has made one; and never a person's", async () => {
    const { cli, contents, server } = project();
    const [ended, running, mine] = await Promise.all([server(), server(), server()]);
    for (const file of ["a", "b"]) await write(ended, file);
    await ended.client.close();
    await write(running, "c");
    cli(["write", "d", "-c", "d"]);
    const names = () => Object.keys(contents()).join("");

    await mine.ok(...trx("rollback"));
    expect(names()).toBe("acd");
    await write(mine, "e");
    await mine.ok(...trx("rollback"));
    await mine.refused(...trx("rollback"));
    await running.refused(...trx("redo"));
    await mine.ok(...trx("commit"));
    await mine.refused(...trx("rollback"));
    expect(names()).toBe("acd");
    expect((await mine.ok(...trx("status"))).match(/^t\d+/gm)).toEqual(["t4", "t3", "t2", "t1"]);
    await mine.ok(...trx("rollback", "t3"));
    expect(names()).toBe("ad");
  });

  test("keep its last calls through any number of others', here or elsewhere", async () => {
    const { server, stateFolder, text } = project({ notes: "precious\n" });
    const mine = await server();
    await mine.ok("multi_read_edit", { operations: [deleting("notes")] });
    const other = await project({ large: rows(200_000) }).library({ stateFolder });
    await succeeds(other.edit([writing("f")]));
    const [record] = fs.readdirSync(`${stateFolder}/format-2/history`).filter((name) => name.startsWith("2-"));
    fs.truncateSync(`${stateFolder}/format-2/history/${record}`, 2 ** 30);
    await succeeds(other.edit([deleting("large")]));
    const neighbour = await server();
    for (let count = 0; count < 33; count++) await write(neighbour, `busy${count}`);
    expect(await mine.ok(...trx("status"))).toMatch(/^t1 /m);
    await mine.ok(...trx("rollback"));
    expect(text("notes")).toBe("precious\n");
  });
});

describe.runIf(process.platform === "linux")("extended attributes", async () => {
  const xattr = process.platform === "linux" && (await import("@napi-rs/xattr")).default;
  const attributesOf = (file) =>
    Object.fromEntries(
      xattr.listAttributesSync(file).map((name) => [name, xattr.getAttributeSync(file, name).toString("hex")]),
    );
  const stateOf = (file) => [fs.statSync(file).mode, attributesOf(file)];
  /** The owner may read and write, user 54321 may read, and the group and others may do nothing. */
  const ACL = Buffer.from(
    "02000000" + "01000600ffffffff" + "0200040031d40000" + "04000000ffffffff" + "10000400ffffffff" + "20000000ffffffff",
    "hex",
  );

  test("and an ACL survive an edit, a rename with an edit, a deletion and their undo", async () => {
    const { at, edit, workspace } = await opened({ f: "a\n" });
    xattr.setAttributeSync(at("f"), "user.tag", "1");
    xattr.setAttributeSync(at("f"), "system.posix_acl_access", ACL);
    const before = stateOf(at("f"));
    await edit(replacing("f", "a", "b"));
    await edit(renaming("f", "g"), replacing("g", "b", "c"));
    expect(stateOf(at("g"))).toEqual(before);
    await edit(deleting("g"));
    for (const name of "gff") {
      await succeeds(workspace.rollback());
      expect(stateOf(at(name))).toEqual(before);
    }
  });

  test("of a folder's default ACL reach a new file, but not one that is edited or restored", async () => {
    const { at, edit, workspace } = await opened({ "d/f": "a\n" });
    fs.chmodSync(at("d/f"), 0o640);
    xattr.setAttributeSync(at("d"), "system.posix_acl_default", ACL);
    const [file, folder] = [stateOf(at("d/f")), stateOf(at("d"))];
    await edit(replacing("d/f", "a", "b"), writing("d/new"));
    expect(stateOf(at("d/f"))).toEqual(file);
    expect(attributesOf(at("d/new"))).toHaveProperty(["system.posix_acl_access"]);
    await edit({ ...deleting("d"), count: 2 });
    await succeeds(workspace.rollback());
    expect([stateOf(at("d/f")), stateOf(at("d"))]).toEqual([file, folder]);
  });
});

describe.runIf(process.platform === "linux")("a log that another program has open", () => {
  function writerTo(file, flags) {
    const descriptor = fs.openSync(file, flags);
    const child = spawn("cat", { stdio: ["pipe", descriptor, "ignore"] });
    fs.closeSync(descriptor);
    onTestFinished(() => child.kill());
    return child;
  }

  test("for appending still gets its output after an edit and its undo", async () => {
    const { at, edit, text, workspace } = await opened({ "app.log": "first\n" });
    const child = writerTo(at("app.log"), "a");
    await edit(replacing("app.log", "first", "a longer line"));
    await succeeds(workspace.rollback());
    child.stdin.end("later\n");
    await once(child, "exit");
    expect(text("app.log")).toBe("first\nlater\n");
  });

  test("at a fixed place is refused", async () => {
    const { at, workspace } = await opened({ "app.log": "first\n" });
    writerTo(at("app.log"), fs.constants.O_WRONLY);
    await refusedWith("being_written", workspace.edit([replacing("app.log", "first", "1")]));
  });
});

describe("a chip", () => {
  const failing = (file) => [writing(file, "hunter2\n"), replacing("absent", "a", "b")];

  test("is retried from the folder where it was sent, also after it fails again", async () => {
    const { at, cli, contents, server } = project({ ".git/HEAD": "", f: "top\n", "p/f": "old\n" });
    const first = chipIn(cli(["edit", "-"], { input: JSON.stringify(failing("f")), cwd: at("p") }).stderr);
    const { ok, refused } = await server();
    const retry = chipIn(await refused("multi_read_edit", { retry: first }));
    await ok("multi_read_edit", { retry, operations: [{ index: 1, skip: true }] });
    expect(contents()).toMatchObject({ f: "top\n", "p/f": "hunter2\n" });
  });

  test.for([
    ["outside the roots", () => project().at("f")],
    ["protected", () => ".env:1"],
  ])("is not shown where one of its files is %s", async ([, file]) => {
    const { cli, library } = project({ ".env": "A=1\n" });
    const chip = chipIn(cli(["edit", "-"], { input: JSON.stringify(failing(file())) }).stderr);
    const workspace = await library();
    expect((await workspace.chips()).chips).toEqual([]);
    await refusedWith("unknown_chip", workspace.insertChip(chip, "f:0"));
    expect((await (await library({ confined: false })).chips()).chips).toHaveLength(1);
  });

  test("with a path that was out of reach can be mended by its sender", async () => {
    const { workspace } = await opened();
    const { chip } = await workspace.edit([writing(project().at("f"))]);
    await succeeds(workspace.retry(chip, [{ index: 0, file_path: "f" }]));
  });

  test("that was retried is erased by commit, with every other copy of that call's text", async () => {
    const { stateFolder, workspace } = await opened();
    const { chip } = await workspace.retry((await workspace.edit(failing("f"))).chip);
    await succeeds(workspace.retry(chip, [{ index: 1, skip: true }]));
    await succeeds(workspace.rollback());
    const holders = () =>
      fs
        .readdirSync(stateFolder, { recursive: true })
        .filter((name) => /^format-2\/(history|chips|pending)\/./.test(name));
    expect(holders()).toHaveLength(4);
    await succeeds(workspace.commit());
    expect(holders()).toEqual([]);
  });
});
