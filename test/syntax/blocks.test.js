import { afterAll, expect, test } from "vitest";
import { editedBlocks } from "../../src/syntax/blocks.js";
import { languageOf } from "../../src/syntax/languages.js";
import { Syntax } from "../../src/syntax/syntax.js";
import { Text } from "../../src/text/text.js";

const syntax = new Syntax();
afterAll(() => syntax.close());

function edit(source, from, to) {
  const before = Text.of(source);
  const at = before.bytes.indexOf(from);
  const splices = [{ from: at, to: at + from.length, insert: Buffer.from(to) }];
  return { before, after: before.apply(splices), splices };
}

const blocksOf = (path, { before, after, splices }) =>
  editedBlocks(before, after, splices, languageOf(path).grammar.blocks);

test.each([
  ["a.js", "class A {\n  f() {\n    g(1);\n  }\n}\n"],
  ["a.ts", "const f = (): void => {\r\n  g(1);\r\n};\r\n"],
  ["a.py", "class A:\n    def f(self):\n        g(1)\n\n    x = 1\n"],
  ["a.go", "package p\n\nfunc f() error {\n\tg(1)\n}\n"],
  ["a.rs", "fn f() -> u8 {\n    g(1)\n}\n"],
  ["a.java", "class A {\n  void f() throws E {\n    g(1);\n  }\n}\n"],
  ["a.cs", "class A {\n  void f() {\n    g(1);\n  }\n}\n"],
  ["a.cpp", "int f() {\n  g(1);\n}\n"],
])("an edit inside a block of %s needs only that block", async (path, source) => {
  const valid = edit(source, "1)", "1, h(2))");
  const [body, ...others] = blocksOf(path, valid);
  expect(others).toEqual([]);
  expect(body.string).toContain("g(1, h(2))");
  expect(await syntax.check(path, { before: undefined, after: body, splices: [] })).toEqual({ errors: [] });
  expect((await syntax.check(path, edit(source, "1)", "1 2 ,,)"))).errors).not.toEqual([]);
});

test("other statements are left out, unless they belong to the edited one", () => {
  const source = "function f() {\n  a();\n  // Why.\n  if (b) c(1, 2);\n  else d();\n  e();\n}\n";
  const [run] = blocksOf("a.js", edit(source, "2", "[3]"));
  expect(run.string).toBe("(function () {\n  return;\n  if (b) c(1, [3]);\n  else d();\n  return;\n});\n");
});

test.each([
  ["a member", "a.js", "class A extends f(B) {\n  x = 1;\n}\n", "x = 1", "if (x) y()"],
  ["a property", "a.js", "x = {\n  a: 1\n};\n", "1", "1;"],
  ["a case", "a.js", "switch (a) {\n  case 1: b();\n}\n", "case 1: ", ""],
  ["code in a template", "a.js", "s = `\nif (a) {\n  b;\n}\n`;\n", "b;", "`b c`;"],
  ["a bracket that closes the block", "a.js", "function f() {\n  a();\n}\n", "a();", "a(); }"],
  ["a line of the outer level", "a.py", "def f():\n    a\ntry:\n    b\nexcept E:\n    c\n", "try:\n", ""],
])("%s is judged in its whole file", async (_, path, source, from, to) => {
  expect(blocksOf(path, edit(source, from, to))).toBeUndefined();
  expect((await syntax.check(path, edit(source, from, to))).errors).not.toEqual([]);
});
