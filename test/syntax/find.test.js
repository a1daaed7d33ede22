import { describe, expect, test } from "vitest";
import { brief, find, lines, read } from "./helpers.js";
import { SAMPLES } from "./samples.js";

test.each([
  ["a.ts", "size", ["Box.size 12-16"]],
  ["a.ts", "get size", ["Box.size 12-16"]],
  ["a.ts", "Box#handle", ["Box.handle 17-19"]],
  ["a.ts", "add()", ["add 2-8"]],
  ["a.ts", "local", []],
  ["a.ts", "ize", []],
  ["a.jsx", "Thing.prototype.go", ["Thing.go 4-5"]],
  ["a.jsx", "hidden", ["A.#hidden 7-7*"]],
  ["a.py", "C.m", ["A.C.m 16-16"]],
  ["a.py", "A.m", []],
  ["a.go", "(*Stack).Push", ["Stack.Push 5-7"]],
  ["a.rs", "P::fmt", ["P.fmt 6-13"]],
  ["a.rs", "P", ["P 1-4"]],
  ["a.rs", "Display for P", ["impl Display for P 5-14"]],
  ["A.java", "f", ["A.f 4-9", "A.f 10-10"]],
  ["A.java", "A", ["A 1-12"]],
  ["a.c", "name", ["name 6-15"]],
  ["a.c", "node", ["node_t 2-4"]],
  ["a.cpp", "V", ["n.V 2-7"]],
  ["a.cpp", "V::V", ["n.V.V 8-11"]],
  ["a.cs", "A.F", ["App.Core.A.F 6-7"]],
  ["a.rb", "M::A#hide", ["M.A.hide 9-11"]],
  ["a.rb", "self.make?", ["M.A.make? 4-8"]],
  ["a.css", "#b > c", [".a, #b > c 1-4"]],
  ["a.vue", "go", ["default.methods.go 7-7"]],
])("%s#%s", async (path, name, expected) => {
  expect(await find(path, SAMPLES[path].source, name)).toEqual(expected);
});

test("a whole name wins over the end of a longer one", async () => {
  const source = lines("def run(): pass", "class A:", "    def run(self): pass");
  expect(await find("a.py", source, "run")).toEqual(["run 1-1"]);
});

test("a local variable that holds a function is found", async () => {
  const source = lines("function App() {", "  const save = useCallback(() => {", "  }, []);", "}");
  expect(await find("a.js", source, "save")).toEqual(["App.save 2-3"]);
});

test("items inside a Rust macro call are found", async () => {
  expect(await find("a.rs", lines("cfg_net! {", "    pub fn bind() {", "    }", "}"), "bind")).toEqual(["bind 2-3"]);
});

test("macros and labels stay out of a C++ declaration", async () => {
  const source = lines(
    "BEGIN_DECLS",
    "",
    "class API_EXPORT A {",
    "  Q_OBJECT",
    " public:",
    "  A()",
    "      : b_(1) {",
    "    Lock lock(mutex);",
    "  }",
    "};",
  );
  expect((await read("a.h", source)).outline().map(brief)).toEqual(["A 3-10", "A.A 6-9"]);
});

describe("the lines of a declaration", () => {
  const only = async (path, source, name) => (await read(path, source)).find(name)[0];

  test("the comment above is attached, up to a blank line or other code", async () => {
    const source = lines(
      "// far",
      "",
      "/*",
      " * near",
      " */",
      "// nearer",
      "function f() {}",
      "g(); // not ours",
      "function h() {}",
    );
    expect((await only("a.js", source, "f")).docStart).toBe(3);
    expect((await only("a.js", source, "h")).docStart).toBe(9);
  });

  test("a file's header is not attached", async () => {
    expect((await only("a.sh", lines("#!/bin/sh", "# Runs.", "f() { :; }"), "f")).docStart).toBe(2);
  });

  test("shared lines give the exact span", async () => {
    const source = "const é = '😀'; function f() {\n} g();\n";
    const { inline } = await only("a.js", source, "f");
    expect(source.slice(inline.from, inline.to)).toBe("function f() {\n}");
  });

  test("a comment that runs on past the last line makes it shared", async () => {
    expect(await find("a.js", "function f() {} /* a\nb */\n", "f")).toEqual(["f 1-1*"]);
  });
});

describe("the function at a line", () => {
  const source = lines(
    "function f() {",
    "  a.map((x) => x);",
    "  a.each((x) => {",
    "    x();",
    "  });",
    "}",
    "if (a) {",
    "  b({});",
    "}",
    "c();",
  );
  test.each([
    [2, "f 1-6"],
    [4, "function 3-5"],
    [8, "block 7-9"],
    [10, undefined],
    [99, undefined],
  ])("line %i", async (line, expected) => {
    expect(brief((await read("a.js", source)).functionAt(line))).toBe(expected);
  });
});

test.each([
  ["a.js", lines("f(`a", "${b}", "c`,", "d);"), [2, 3]],
  ["a.py", SAMPLES["a.py"].source, [9, 10]],
  ["a.sh", SAMPLES["a.sh"].source, [6, 7]],
  ["a.html", lines("<div>", "<pre>", " a", "</pre>", "</div>"), [3, 4]],
])("lines inside strings of %s", async (path, source, expected) => {
  expect([...(await read(path, source)).linesInsideStrings({ start: 1, end: 99 })]).toEqual(expected);
});
