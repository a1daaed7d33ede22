import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { project, rows, scratch, viewId } from "./support/project.js";

const ERAS = { "2025-11-25": {}, "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } } };

describe.each(Object.entries(ERAS))("protocol %s", (version, clientOptions) => {
  test("reads, edits and undoes", async () => {
    const folder = project({ "a.py": "def f():\n    return 1\n", b: rows(3) });
    const { client, ok, refused } = await folder.server({ clientOptions });
    expect(client.getNegotiatedProtocolVersion()).toBe(version);
    expect((await client.listTools()).tools).toHaveLength(16);
    const viewed_code_id = viewId(await ok("be-read", { files: ["b", "a.py#f"] }));
    await ok("multi_read_edit", {
      operations: [
        { file_path: "b:2", new_string: "", viewed_code_id },
        { file_path: "a.py#f", old_string: "1", new_string: "2" },
      ],
    });
    expect(folder.contents()).toEqual({ "a.py": "def f():\n    return 2\n", b: "row 1;\nrow 3;\n" });
    expect(await refused("be-read", { file: "absent" })).toContain("not found");
    await ok("be-trx", { action: "rollback" });
    expect(folder.text("b")).toBe(rows(3));
  });

  test("works in the client's roots", async () => {
    const folder = project({ f: "here\n" });
    const { ok, refused } = await folder.server({
      cwd: "/",
      clientOptions: { ...clientOptions, capabilities: { roots: {} } },
      prepare: (client) =>
        client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(folder.root).href }] })),
    });
    expect(await ok("be-read", { file: "f" })).toContain("here");
    expect(await refused("be-read", { file: "../f" })).toContain("outside the roots");
  });

  test("reports rising progress on a long batch", async () => {
    const { ok } = await project().server({ clientOptions });
    const seen = [];
    const files = Array.from({ length: 200 }, (_, index) => ({ file: `f${index}`, content: "x" }));
    await ok("be-write", { files }, { onprogress: ({ progress }) => seen.push(progress) });
    expect(seen.length).toBeGreaterThan(2);
    expect(seen).toEqual([...new Set(seen)].sort((a, b) => a - b));
  });
});

describe("roots", () => {
  test("the home folder needs a flag", async () => {
    const folder = project();
    expect(await (await folder.server({ cwd: folder.home })).refused("be-read", { file: "." })).toContain("--root");
  });

  test("flags outrank the project variable, which outranks the working folder", async () => {
    const [folder, other, third] = [project({ f: "cwd" }), project({ f: "variable" }), project({ f: "flag" })];
    const env = { CLAUDE_PROJECT_DIR: other.root };
    expect(await (await folder.server({ env })).ok("be-read", { file: "f" })).toContain("variable");
    const { ok } = await folder.server({ env, args: ["--root", third.root, "--root", folder.root] });
    expect(await ok("be-read", { files: ["f", folder.at("f")] })).toMatch(/flag[\s\S]*cwd/);
  });

  test("a search does not follow links out", async () => {
    const [folder, outside] = [project(), scratch()];
    fs.writeFileSync(`${outside}/secret`, "needle");
    fs.symlinkSync(outside, folder.at("link"));
    const { ok, refused } = await folder.server();
    expect(await ok("be-search", { pattern: "needle" })).toMatch(/^0 matches/);
    for (const path of ["link", "link/*", "../*/secret"])
      expect(await refused("be-search", { pattern: "needle", path })).toContain("outside");
  });
});

describe("the list of tools", () => {
  const listed = async (args, env) => (await (await project().server({ args, env })).client.listTools()).tools;
  const names = async (args) => (await listed(args)).map(({ name }) => name);

  test("can be narrowed and renamed", async () => {
    expect(await names(["--tools", "core", "--no-prefix"])).toEqual([
      "read",
      "search",
      "multi_read_edit",
      "patch",
      "trx",
    ]);
    expect(await names(["--tools", "read,be-write"])).toEqual(["be-read", "be-write"]);
  });

  test("is portable", async () => {
    const checkSchema = (schema) => {
      expect(
        Object.keys(schema).filter(
          (key) => !["type", "properties", "required", "items", "enum", "description"].includes(key),
        ),
      ).toEqual([]);
      expect(schema.type).toBeTypeOf("string");
      if (schema.type === "array") checkSchema(schema.items);
      for (const property of Object.values(schema.properties ?? {})) checkSchema(property);
    };
    for (const { inputSchema } of await listed([])) checkSchema(inputSchema);
  });

  test("--read-only lists and allows only reading", async () => {
    const folder = project({ f: "a\n" });
    const { client, refused } = await folder.server({ args: ["--read-only"] });
    const { tools } = await client.listTools();
    expect(tools.map(({ annotations }) => annotations.readOnlyHint)).toEqual(Array(6).fill(true));
    expect(await refused("be-write", { file: "f", content: "b" })).toContain("read-only");
    expect(folder.text("f")).toBe("a\n");
  });

  test("hints name only listed tools", async () => {
    const { refused } = await project({ f: "a\n" }).server({ args: ["--tools", "multi_edit"] });
    const text = await refused("multi_edit", { edits: [{ file_path: "f", old_string: "z", new_string: "b" }] });
    expect(text).toContain("chip://");
    expect(text).not.toMatch(/multi_read_edit|retry|be-/);
  });

  test("Chinese changes the words, not the names or markers", async () => {
    const withoutWords = (tools) => JSON.stringify(tools, (key, value) => (key === "description" ? undefined : value));
    const chinese = await listed([], { LANG: "zh_TW.UTF-8" });
    expect(
      JSON.stringify(chinese)
        .match(/"description":"[^"]*/g)
        .filter((text) => !/\p{Script=Han}|chip:/u.test(text)),
    ).toEqual([]);
    expect(withoutWords(chinese)).toBe(withoutWords(await listed([])));
    const { ok, refused } = await project({ "f.js": "a(\n" }).server({ args: ["--lang", "zh"] });
    expect(await ok("be-read", { file: "f.js" })).toMatch(/viewed_code_id=\d+ lines 1-1.*\n1\ta\($/);
    expect(await ok("be-balance", { file: "f.js" })).toMatch(/^unbalanced[\s\S]*未闭合/);
    expect(await refused("be-delete", { file: "f.js:7" })).toContain("没有第 7 行");
  });
});

test("a same-size change with the old timestamps is seen", async () => {
  const folder = project({ f: "a\n" });
  const { ok } = await folder.server();
  for (const letter of "bcdef") {
    await ok("be-read", { file: "f" });
    const { atime, mtime } = fs.statSync(folder.at("f"));
    folder.put("f", `${letter}\n`);
    fs.utimesSync(folder.at("f"), atime, mtime);
    expect(await ok("be-read", { file: "f" })).toContain(`1\t${letter}`);
  }
});

test("a rollback passes an outside change right beside the edit of a large file", async () => {
  const folder = project({ f: rows(5000) });
  const [first, second] = [await folder.server(), await folder.server()];
  const changeOutside = (line) => folder.put("f", folder.text("f").replace(`row ${line};`, "theirs"));
  await first.ok("be-replace", { file: "f:100", content: "ours" });
  changeOutside(102);
  await first.ok("be-trx", { action: "rollback" });
  await second.ok("be-replace", { file: "f:200", content: "ours" });
  await second.client.close();
  changeOutside(202);
  await (await folder.server()).ok("be-trx", { action: "rollback" });
  expect(folder.text("f")).toBe(rows(5000).replace(/row [12]02;/g, "theirs"));
});

test("a call can't switch off --strict", async () => {
  const { refused } = await project().server({ args: ["--strict"] });
  expect(await refused("be-write", { file: "a.js", content: "f(", strict: false })).toContain("syntax error");
});

test("mode and links survive an edit, and two names are one file", async () => {
  const folder = project({ f: "a\nb\nc\n" });
  fs.chmodSync(folder.at("f"), 0o751);
  fs.symlinkSync("f", folder.at("soft"));
  fs.linkSync(folder.at("f"), folder.at("hard"));
  const operations = ["soft:1", "hard:2", "f:3"].map((file_path) => ({ file_path, new_string: file_path }));
  await (await folder.server()).ok("multi_read_edit", { operations });
  expect([folder.text("hard"), fs.readlinkSync(folder.at("soft"))]).toEqual(["soft:1\nhard:2\nf:3\n", "f"]);
  expect(fs.statSync(folder.at("f")).mode & 0o777).toBe(0o751);
});
