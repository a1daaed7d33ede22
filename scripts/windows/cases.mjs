// The main job and what is particular to Windows, through a real server. It runs on Windows Node, after a build.
// DEFTEDIT_TEST_SHARE names a writable share, such as \\localhost\temp.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const EXECUTABLE = resolve("dist/deftedit.cjs");
const SHARE = process.env.DEFTEDIT_TEST_SHARE;
/** libuv's flag for opening a file with no sharing at all. */
const EXCLUSIVE = 0x10000000;

const swap = (file_path, old_string, new_string) => ({ file_path, old_string, new_string });
const rename = (file_path, rename_to) => ({ file_path, rename_to });

const CASES = {
  async "a refactor across files, and its undo"(t) {
    const files = {
      "src/cart.ts": "\uFEFFexport function sum(a: number) {\r\n  return a;\r\n}\r\n",
      "src/main.ts": 'import { sum } from "./cart";\r\nsum(1);\r\n',
      "说明.md": "# 标题\n旧\n",
    };
    t.put(files);
    assert.match(await t.ok("be-search", { pattern: "sum", path: "src\\*.ts" }), /src\/cart\.ts[\s\S]*src\/main\.ts/);
    assert.match(await t.ok("be-read", { files: ["src\\cart.ts#sum"] }), /return a/);
    await t.edit(
      swap("src/cart.ts#sum", "return a;", "const b = a;\n  return b;"),
      swap("说明.md", "旧", "新"),
      rename("src/cart.ts", "lib/cart.ts"),
    );
    assert.deepEqual(t.contents(), {
      "lib/cart.ts": files["src/cart.ts"].replace("return a;", "const b = a;\r\n  return b;"),
      "src/main.ts": files["src/main.ts"].replace("./cart", "../lib/cart"),
      "说明.md": "# 标题\n新\n",
    });
    await t.undo();
    assert.deepEqual(t.contents(), files);
    assert.match(await t.ok("get_gain", {}), /\d/);
  },

  async "a symbol's rename, with the language's engine"(t) {
    t.put({
      "tsconfig.json": "{}",
      "a.ts": "export const sum = 1;\r\n",
      "src/b.ts": 'import { sum } from "../a";\r\nsum;\r\n',
      "c.py": "def add(): pass\r\n",
      "d.py": "from c import add\r\n",
    });
    await t.edit(rename("a.ts#sum", "total"), rename("c.py#add", "plus"));
    assert.equal(t.contents()["src/b.ts"], 'import { total } from "../a";\r\ntotal;\r\n');
    assert.equal(t.contents()["d.py"], "from c import plus\r\n");
  },

  async "a rename that changes only case"(t) {
    const files = { "button.ts": "export const a = 1;\n", "main.ts": 'import { a } from "./button";\n' };
    t.put(files);
    await t.edit(rename("button.ts", "Button.ts"), swap("Button.ts", "1", "2"));
    const renamed = { "Button.ts": "export const a = 2;\n", "main.ts": 'import { a } from "./Button";\n' };
    assert.deepEqual(t.contents(), renamed);
    await t.undo();
    assert.deepEqual(t.contents(), files);
    await t.ok("be-trx", { action: "redo" });
    assert.deepEqual(t.contents(), renamed);
  },

  async "the same for a folder, by way of another name, and never over another file"(t) {
    const files = { "Docs/a": "a", b: "b", c: "c" };
    t.put(files);
    await t.edit(rename("Docs", "docs"), rename("b", "spare"), rename("spare", "B"));
    assert.deepEqual(t.contents(), { "docs/a": "a", B: "b", c: "c" });
    assert.match(await t.refusedEdit(rename("c", "b")), /already exists/);
    await t.undo();
    assert.deepEqual(t.contents(), files);
  },

  async "two spellings in one call are one file"(t) {
    t.put({ "Notes.txt": "a\nb\n" });
    await t.edit(swap("notes.TXT", "a", "1"), swap("NOTES.txt", "b", "2"));
    assert.deepEqual(t.contents(), { "Notes.txt": "1\n2\n" });
  },

  async "a file that another program has open"(t) {
    t.put({ open: "a\n", other: "a\n" });
    const descriptor = fs.openSync(t.at("open"), "r");
    await t.edit(swap("other", "a", "b"), swap("open", "a", "b"));
    assert.equal(fs.readFileSync(descriptor, "utf8"), "b\n");
    await t.undo();
    fs.closeSync(descriptor);
    assert.deepEqual(t.contents(), { open: "a\n", other: "a\n" });
  },

  async "one that it shares with nobody is refused, with the rest of the call"(t) {
    t.put({ locked: "a\n", other: "a\n" });
    const descriptor = fs.openSync(t.at("locked"), fs.constants.O_RDWR | EXCLUSIVE);
    assert.match(await t.refusedEdit(swap("other", "a", "b"), swap("locked", "a", "b")), /another program/);
    fs.closeSync(descriptor);
    assert.deepEqual(t.contents(), { locked: "a\n", other: "a\n" });
  },

  async "a rename of case is taken back when the rest of the call fails"(t) {
    t.put({ a: "a\n", open: "a\n", gone: "b\n" });
    const descriptor = fs.openSync(t.at("open"), "r");
    assert.match(
      await t.refusedEdit(rename("a", "A"), { file_path: "open", delete: true }, rename("gone", "open")),
      /another program/,
    );
    fs.closeSync(descriptor);
    assert.deepEqual(t.contents(), { a: "a\n", open: "a\n", gone: "b\n" });
  },

  async "reserved names and streams"(t) {
    t.put({ f: "a\n" });
    for (const name of ["NUL", "con.txt", "a/COM1/b", "a.txt:stream", "a.txt::$DATA", "dot.", "space ", "a|b"]) {
      assert.match(await t.refusedEdit({ file_path: name, content: "x" }), /Windows reserves/, name);
      assert.match(await t.refusedEdit(rename("f", name)), /Windows reserves/, name);
    }
    assert.match(await t.refused("be-read", { file: "CON" }), /Windows reserves/);
    assert.match(await t.ok("be-read", { file: "f:1" }), /1\ta/);
    assert.deepEqual(t.contents(), { f: "a\n" });
  },

  async "drives as Git Bash, Cygwin, URLs and long paths write them"(t) {
    t.put({ "a b/f": "one\ntwo\n" });
    const path = t.at("a b/f");
    const unix = `/${path[0].toLowerCase()}${path.slice(2).replaceAll("\\", "/")}`;
    for (const name of [path, path.toUpperCase(), unix, `/cygdrive${unix}`, `\\\\?\\${path}`, pathToFileURL(path).href])
      assert.match(await t.ok("be-read", { file: `${name}:2` }), /^a b\/f .*\n2\ttwo$/, name);
  },

  async "protection under every spelling"(t) {
    t.put({ ".env": "TOKEN=hunter2\n", ".cursorignore": "private/\r\n", "private/p": "hunter2\n" });
    fs.linkSync(t.at(".env"), t.at("twin"));
    for (const file of [".ENV", ".env.", ".env ", ".env::$DATA", "PRIVATE\\P", "twin"])
      await t.refused("be-read", { file });
    assert.doesNotMatch(await t.ok("be-search", { pattern: "hunter.", use_regex: true }), /hunter2/);
    assert.match(await t.refusedEdit({ file_path: ".Claude\\Settings.JSON", content: "{}" }), /protected/);
  },

  async "a share as the root, and none outside it"(t) {
    assert.match(await t.refused("be-read", { file: `${SHARE}\\f` }), /outside the roots/);
    await inFolder(SHARE, async (shared) => {
      shared.put({ f: "a\nb\nc\n" });
      const path = shared.at("f");
      await shared.edit(
        swap(path, "a", "1"),
        swap(pathToFileURL(path).href, "b", "2"),
        swap(`\\\\?\\UNC${path.slice(1)}`, "c", "3"),
      );
      assert.deepEqual(shared.contents(), { f: "1\n2\n3\n" });
    });
  },

  "install finds Claude Desktop's package, and doctor agrees"(t) {
    const inPackage = join(t.env.LOCALAPPDATA, "Packages/Claude_abc/LocalCache/Roaming/Claude");
    fs.mkdirSync(inPackage, { recursive: true });
    t.cli("install", "claude-desktop");
    assert.deepEqual(fs.readdirSync(inPackage), ["claude_desktop_config.json"]);
    assert.match(t.cli("doctor"), /ok +claude-desktop/);
  },
};

async function inFolder(parent, work) {
  const [root, home] = [parent, tmpdir()].map((one) => fs.mkdtempSync(join(one, "deftedit-")));
  const env = { ...process.env, USERPROFILE: home, APPDATA: join(home, "Roaming"), LOCALAPPDATA: join(home, "Local") };
  const client = new Client({ name: "windows", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [EXECUTABLE, "--root", root], env }),
  );
  const expecting = (wanted) => async (name, input) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    assert.equal(isError, wanted, content[0].text);
    return content[0].text;
  };
  const [ok, refused, at] = [expecting(false), expecting(true), (name) => join(root, name)];
  const names = () => fs.readdirSync(root, { recursive: true }).filter((name) => fs.statSync(at(name)).isFile());
  try {
    await work({
      env,
      at,
      ok,
      refused,
      edit: (...operations) => ok("multi_read_edit", { operations }),
      refusedEdit: (...operations) => refused("multi_read_edit", { operations }),
      undo: () => ok("be-trx", { action: "rollback" }),
      cli: (...args) => execFileSync(process.execPath, [EXECUTABLE, ...args], { cwd: root, env, encoding: "utf8" }),
      contents: () =>
        Object.fromEntries(names().map((name) => [name.replaceAll("\\", "/"), fs.readFileSync(at(name), "utf8")])),
      put(files) {
        for (const [name, content] of Object.entries(files)) {
          fs.mkdirSync(dirname(at(name)), { recursive: true });
          fs.writeFileSync(at(name), content);
        }
      },
    });
  } finally {
    await client.close();
  }
}

assert.equal(process.platform, "win32");
for (const [name, work] of Object.entries(CASES).filter(([one]) => one.includes(process.argv[2] ?? ""))) {
  try {
    await inFolder(tmpdir(), work);
    console.log(`ok    ${name}`);
  } catch (error) {
    console.log(`FAIL  ${name}\n${error.stack}`);
    process.exitCode = 1;
  }
}
