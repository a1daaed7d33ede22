import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { batch, check } from "./support/cases.js";
import { project } from "./support/project.js";

const listed = async (files, query) => {
  const { result, text } = await (await project(files).library()).call("be-search", query);
  expect(result.ok, text).toBe(true);
  return result.files.map(({ file }) => file);
};

describe("a glob", () => {
  const NAMES = ["s/(g)/p.ts", "s/.h.ts", "s/[id]/p.ts", "s/a.js", "s/a.ts", "s/b1.ts", "s/d/e/a.ts", "s/é😀.md"];
  test.each([
    ["s/*.ts", ["s/.h.ts", "s/a.ts", "s/b1.ts"]],
    ["**/a.{js,ts}", ["s/a.js", "s/a.ts", "s/d/e/a.ts"]],
    ["s/a.@(js|md)*", ["s/a.js"]],
    ["s/{d/**,*.{js,md}}", ["s/a.js", "s/d/e/a.ts", "s/é😀.md"]],
    ["s/*[[:digit:]].ts", ["s/b1.ts"]],
    ["s/[!a.]*.ts", ["s/b1.ts"]],
    ["s/??.md", ["s/é😀.md"]],
    ["**/d/**/a.*", ["s/d/e/a.ts"]],
    ["**/[id]/*", ["s/[id]/p.ts"]],
    ["**/(g)/*", ["s/(g)/p.ts"]],
  ])("%s", async (path, names) => {
    expect(await listed(Object.fromEntries(NAMES.map((name) => [name, ""])), { path })).toEqual(names);
  });

  check("with a negated group is refused", { a: "" }, "be-search", { exclude: ["!(a|b)x", "s/!(a)"] }, /use exclude/);
  check("with a range is refused", { a: "" }, "be-search", { exclude: ["f{1..3}"] }, /a glob takes/);
  check("with too many choices is refused", { a: "" }, "be-search", { path: "{a,b}".repeat(30) }, /1000/);
});

describe("many stars can't run away", () => {
  const stars = `${"*a".repeat(14)}*b`;
  const deep = `${"**/a/".repeat(14)}b`;
  const [miss, hit, low] = ["a".repeat(200), `${"a".repeat(200)}b`, `${"a/".repeat(60)}c`];
  const files = { [miss]: "", [hit]: "", [low]: "" };
  test.each([
    ["path", { path: stars }, [hit]],
    ["include", { include: `{${stars},${deep}}` }, [hit]],
    ["exclude", { exclude: [stars, deep] }, [low, miss]],
  ])("in %s", async (_, query, names) => expect(await listed(files, query)).toEqual(names));

  test("in .gitignore", async () => {
    expect(await listed({ ...files, ".gitignore": `${stars}\n${deep}\n.*\n` }, {})).toEqual([low, miss]);
  });
});

test("a glob read shows the text files that fit, and names the rest", async () => {
  const names = Array.from({ length: 400 }, (_, at) => `f${1000 + at}`);
  const folder = project({ a: "\0", ...Object.fromEntries(names.map((name) => [name, "text\n".repeat(200)])) });
  const { result } = await (await folder.library({ maxChars: 24_000 })).call("be-read", { file: "./*" });
  expect(result.views.length).toBeGreaterThan(30);
  expect([...result.views.map(({ file }) => file), ...result.unread]).toEqual(names);
});

describe("a glob with no folder", () => {
  const files = { "a.ts": "go", "s/b.ts": "go go", "s/c.md": "go" };
  const edit = (file_path, more) => [{ file_path, old_string: "go", new_string: "do", ...more }];
  const [top, all] = [{ "a.ts": "do" }, { "a.ts": "do", "s/b.ts": "do do" }];
  test("keeps to the top in path, but not in exclude", async () => {
    expect(await listed(files, { path: "*.ts" })).toEqual(["a.ts"]);
    expect(await listed(files, { exclude: ["*.ts"] })).toEqual(["s/c.md"]);
    expect(await listed(files, { path: "./*.ts" })).toEqual(["a.ts"]);
    expect(await listed(files, { exclude: ["./*.ts"] })).toEqual(["s/b.ts", "s/c.md"]);
  });
  batch("edits the top alone", files, edit("*.ts", { replace_all: true }), top);
  batch("goes down after **/", files, edit("**/*.ts", { replace_all: true }), all);
  batch("needs replace_all or a count", files, edit("**/*.ts"), /3 matches/);
});

test("an edit names each file that it could not read", async () => {
  const folder = project({ a: "go" });
  const huge = Array.from({ length: 7 }, (_, at) => `huge${at}`);
  for (const name of huge) {
    folder.put(name, "go ".repeat(400_000));
    fs.truncateSync(folder.at(name), 300 * 2 ** 20);
  }
  const operations = [{ file_path: "*", old_string: "go", new_string: "do", replace_all: true }];
  expect(await (await folder.server()).ok("multi_read_edit", { operations, brief: true })).toContain(huge.join(", "));
  expect(folder.text("a")).toBe("do");
});
