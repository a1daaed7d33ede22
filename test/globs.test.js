import { describe, expect, test } from "vitest";
import { check } from "./support/cases.js";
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
