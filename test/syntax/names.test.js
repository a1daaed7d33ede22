import { describe, expect, test } from "vitest";
import { onFile } from "../support/cases.js";
import { find, lines, outline } from "./helpers.js";

const SHARED = /declares other names/;

describe("one name of a shared declaration", () => {
  for (const [file, before, name, new_string, after] of [
    ["f.css", "h1,\nh2 {\n  top: 0;\n}\n", "h1", "", "h2 {\n  top: 0;\n}\n"],
    ["f.css", ".a, :is(b, c), .d { top: 0 }\n", "d", "", ".a, :is(b, c) { top: 0 }\n"],
    ["f.css", "h1, h2 { top: 0 }\n", "h2", "h2 { top: 1px }", SHARED],
    ["f.css", "h1, h2 { top: 0 }\n", "h1", "h1, h2 { top: 1px }", "h1, h2 { top: 1px }\n"],
    ["f.css", "h1, h2 { top: 0 }\n", "h1, h2", "", ""],
    ["f.scss", ".a, .b {\n  top: 0;\n}\n", ".b", "", ".a {\n  top: 0;\n}\n"],
    ["f.vue", "<p/>\n<style>\nh1, h2 { top: 0 }\n</style>\n", "h1", "", "<p/>\n<style>\nh2 { top: 0 }\n</style>\n"],
    ["f.py", "x = y = 3\n", "x", "", "y = 3\n"],
    ["f.py", "x = y = 3\n", "x", "x = 4", SHARED],
    ["f.py", "x = y = 3\n", "y", "x = y = 4", "x = y = 4\n"],
    ["f.py", "a, b = 1, 2\n", "b", "", SHARED],
    ["f.rb", "A = B = 1\n", "B", "", "A = 1\n"],
    ["f.rb", "A, B = 1, 2\n", "A", "", SHARED],
    ["f.go", "package p\n\nvar lo, hi = 1, 2\n", "lo", "", SHARED],
    ["f.go", "package p\n\nvar lo, hi = 1, 2\n", "hi", "var hi = 3", SHARED],
    ["f.go", "package p\n\nconst (\n\tA = iota\n\tB\n)\n", "A", "", SHARED],
    ["f.js", "let a = 1, b = 2;\n", "b", "let b = 3;", "let a = 1, b = 3;\n"],
    ["f.js", "let a = 1, b = 2;\n", "a", "a = b", "let a = b, b = 2;\n"],
    ["f.js", "let a = 1, b = 2;\n", "a", "const a = 3;", SHARED],
    ["f.js", "let a = 1, b = 2;\n", "a", "let a = 3, b = 4;", "let a = 3, b = 4;\n"],
    ["f.js", "var a = 1, // one\n  b = 2;\n", "b", "", "var a = 1; // one\n"],
    ["f.js", "var a = 1,\n  // two\n  b = 2;\n", "a", "", "var // two\n  b = 2;\n"],
    ["f.js", "exports.a = exports.b = 1;\n", "a", "", SHARED],
    ["f.c", "int a, *b;\n", "a", "", "int *b;\n"],
    ["f.c", "struct S { int x; } s;\n", "s", "", SHARED],
    ["f.c", "typedef struct { int x; } A, *P;\n", "A", "", SHARED],
    ["F.java", "class F { int a, b = 1; }\n", "b", "", "class F { int a; }\n"],
    ["F.java", "enum F {\n  A,\n  B;\n  int c;\n}\n", "B", "", "enum F {\n  A;\n  int c;\n}\n"],
    ["f.cs", "class F { int a, b; }\n", "a", "", "class F { int b; }\n"],
    ["f.php", "<?php\nconst A = 1, B = 2;\n", "A", "", "<?php\nconst B = 2;\n"],
    ["f.sh", "export A=1 B\n", "A", "", "export B\n"],
    ["f.swift", "let a = 1, b = 2\n", "a", "", SHARED],
    ["f.dart", "var a = 1, b = 2;\n", "a", "", SHARED],
    ["f.scala", "val a, b = 1\n", "a", "", SHARED],
    ["f.kt", "val a: Map<K, V> = f(1, b)\n", "a", "", ""],
  ]) {
    onFile(file)(JSON.stringify([before, name, new_string]), before, { at: `#${name}`, new_string }, after);
  }
  onFile("f.py")("is not moved", "x = y = 3\nz = 1\n", { at: "#x", move_to: "#z+" }, SHARED);
  onFile("f.js")(
    "is not deleted with its last neighbour",
    "let a, b;\n",
    ["#a", "#b"].map((at) => ({ at, delete: true })),
    /overlap/,
  );

  test("is listed beside the others", async () => {
    expect(await outline("a.py", "x = y = 3\n")).toEqual(["x 1-1", "y 1-1"]);
    expect(await outline("a.c", "struct S {\n  int x;\n} s;\n")).toEqual(["S 1-3", "s 1-3", "S.x 2-2"]);
  });
});

test.each([
  [
    "a.py",
    lines("@typing.overload", "def f(a: int): ...", "# Or:", "@overload", "def f(a: str): ...", "def f(a): pass"),
    ["f 1-6"],
  ],
  ["a.py", lines("@overload", "def f(a: int): ...", "g()", "def f(a): pass"), ["f 1-2", "f 4-4"]],
  ["a.py", lines("if T:", "  @overload", "  def f(a: int): ...", "def f(a): pass"), ["f 2-3", "f 4-4"]],
  ["a.ts", lines("function f(a: { b: 1; c(): 2 }): void;", "function f(a) {}"), ["f 1-2"]],
])("overloads in %s are one declaration where they stand together", async (path, source, expected) => {
  expect(await find(path, source, "f")).toEqual(expected);
});

test.each([
  ["<pre>\n\n# no\n</pre>", []],
  ["- <script>\n  # no\n  </script>", []],
  ["<details>\n# no\n</details>", []],
  ["text <!-- x -->\n  <!--\n# no\n-->", []],
  ["<details>\n\n# B\n\n</details>", ["B"]],
  ["<div>\n<img>\n</div>\n# B", ["B"]],
  ["<br>\n# B", ["B"]],
  ["```\n<pre>\n```\n# B\n</pre>", ["B"]],
])("the headings of %j are %j", async (source, expected) => {
  expect((await outline("a.md", source)).map((one) => one.split(" ")[0])).toEqual(expected);
});

describe("a heading in a write", () => {
  for (const [title, name, fits] of [
    ["What's new?", "whats-new", true],
    ["Usage", "USAGE", true],
    ["The `run` API", "the run api", true],
    ["C++", "c", false],
    ["C# API", "c-api", false],
    ["1.0", "10", false],
    [".NET", "NET", false],
    ["Run", "Run()", false],
  ]) {
    onFile("f.md")(`${name} for ${title}`, `# ${title}\n`, { at: `#${name}`, delete: true }, fits ? "" : /not found/);
  }
});

onFile("f.py")(
  "the answer gives a short name in full",
  "class A:\n  def f(s): 1\n",
  { at: "#f", new_string: "def f(s): 2" },
  "class A:\n  def f(s): 2\n",
  /#A\.f/,
);
