import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { chipIn, EXECUTABLE, project, rows, viewId } from "./support/project.js";

test("edits by flags, by address and from standard input", () => {
  const { cli, text, put } = project({ f: rows(4) });
  const id = viewId(cli(["read", "-f", "f", "-s", "1", "-e", "2"]).stdout);
  cli(["insert", "f:0", "-c", "--root"]);
  cli(["replace", "--file", "f", "--start", "2", "--viewed_code_id", id], { input: "piped\n" });
  put("text", Buffer.from("\ufeffwide é\r\n", "utf16le"));
  cli(["replace", "f:4", "--old", "row 3;", "--content-file", "text"]);
  cli(["delete", "f", "--target", "marker:row 4"]);
  expect(text("f")).toBe("--root\nrow 1;\npiped\nwide é\n");
});

test("prints typed results as JSON, failures too", () => {
  const { cli } = project({ "f.js": "function f() {\n  g();\n}\n" });
  const json = (...args) => JSON.parse(cli([...args, "-o", "json"]).stdout);
  expect(json("read", "f.js:2").views[0]).toMatchObject({ start: 2, lines: ["  g();"] });
  expect(json("func-range", "f.js", "--start", "2").range).toMatchObject({ start: 1, end: 3, name: "f" });
  expect(json("search", "-w", "g").matches).toBe(1);
  expect(json("read", "absent")).toMatchObject({ ok: false, problems: [{ code: "not_found" }] });
});

test.each(["--help", "help replace", "--version"])("%s ends quietly when its reader has gone", async (args) => {
  const child = spawn(process.execPath, [EXECUTABLE, ...args.split(" ")]);
  child.stdout.destroy();
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect([status, errors.join("")]).toEqual([0, ""]);
});

test.each([
  [0, "--help"],
  [0, "help replace"],
  [0, "--version"],
  [0, "balance good.js"],
  [1, "balance bad.js"],
  [1, "read good.js absent"],
  [1, "delete good.js:9"],
  [1, "trx rollback"],
  [1, "--read-only write n -c x"],
  [1, "--strict write n.js -c ("],
  [1, "--root . write ../n -c x"],
  [2, "raed"],
  [2, "read"],
  [2, "read good.js --wat"],
  [2, "read good.js --start x"],
  [2, "write n"],
  [2, "delete good.js"],
  [2, "trx frobnicate"],
  [2, "--tools nothing"],
  [2, "--lang fr"],
  [2, "--root absent"],
])("exits %i on: %s", (status, line) => {
  const folder = project({ "good.js": "a();\n", "bad.js": "a(;\n" });
  const before = folder.contents();
  const { status: actual, stdout, stderr } = folder.cli(line.split(" "), { input: "" });
  expect([actual, (stdout + stderr).length > 0]).toEqual([status, true]);
  expect(folder.contents()).toEqual(before);
});

test("runs, salvages and retries a batch", () => {
  const { cli, text } = project({ f: "a\n" });
  const { status, stderr } = cli(["edit", "-"], {
    input: '{"operations":[{"file_path":"f","old_string":"z","new_string":"b\nc"}]}',
  });
  expect(status).toBe(1);
  cli(["edit", "-"], { input: JSON.stringify({ retry: chipIn(stderr), operations: [{ index: 0, old_string: "a" }] }) });
  expect(text("f")).toBe("b\nc\n");
  expect(cli(["edit", "-"], { input: '{"operations":[{"file_path":"f","content":"half' }).stderr).toMatch(
    /cut off[\s\S]*chip:/,
  );
  expect(cli(["insert-chip"]).stdout).toMatch(/cut off.*"half"/);
});

test("rules teach only the tools that are listed", () => {
  const { stdout } = project().cli(["install", "cursor", "--print", "--rules", "--read-only"]);
  expect(stdout).toContain("be-search");
  expect(stdout).not.toMatch(/multi_read_edit|be-trx/);
});

test("a read leaves no state behind", () => {
  const { cli, stateFolder } = project({ f: "a\n" });
  expect(cli(["read", "f"]).status).toBe(0);
  expect(fs.existsSync(stateFolder)).toBe(false);
});

test("help and usage errors come in Chinese", () => {
  const { cli } = project();
  expect(cli(["replace", "--help"], { env: { LANG: "zh_CN.UTF-8" } }).stdout).toMatch(
    /^用法：[\s\S]*选项：[\s\S]*起始行/,
  );
  expect(cli(["--lang", "zh", "read", "--wat"]).stderr).toContain("错误：未知选项");
});

describe("gain", () => {
  test("counts what worked, in every format", async () => {
    const folder = project({ f: "a\n", g: "b\n", h: "c\n" });
    const { ok, refused } = await folder.server();
    const operations = [
      { file_path: "f:1", new_string: "A" },
      { file_path: "g:1", new_string: "B" },
      { file_path: "h" },
    ];
    await ok("multi_read_edit", { operations, preview: true });
    await ok("multi_read_edit", { operations });
    await ok("be-read", { files: ["f", "f:1", "g"] });
    await refused("be-delete", { file: "f:9" });
    expect(await ok("get_gain", { breakdown: "all" })).toMatch(
      /4 calls saved 5 calls: about 1000 tokens \(an estimate, 200 ×/,
    );
    const gain = (...args) => folder.cli(["gain", ...args]).stdout;
    expect(JSON.parse(gain("--recent", "2", "--format", "json"))).toMatchObject({
      summary: { calls_saved: 5 },
      recent: [{ ok: false }, { tool: "be-read" }],
    });
    expect(gain("--daily")).toMatch(/\d{4}-\d\d-\d\d +4 +5 +1000 +█+/);
    expect(gain("--format", "csv")).toMatch(
      /^section,name,calls,calls_saved.*\nsummary,all,4,5,1000,\d+,\d+\ntool,multi_read_edit,2,4,/,
    );
    gain("--reset");
    expect(gain()).toMatch(/^0 calls/);
  });
});
