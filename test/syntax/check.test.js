import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Syntax } from "../../src/syntax/syntax.js";
import { Text } from "../../src/text/text.js";
import { added, issues, lines, replacing, syntax } from "./helpers.js";
import { SAMPLES } from "./samples.js";

test.each([
  ["a.js", "g(1);\n", "1)", "1", "unclosed ( 1"],
  ["a.js", "let a = 1;\n", "1", "", "unexpected = 1"],
  ["a.js", lines("g(1;", "", "h(2);"), "2)", "2", "unclosed ( 3"],
  ["a.js", "let a = b;\n", "a", "if else", expect.any(String)],
  ["a.tsx", lines("<a>R&D</a>;", "f(1);"), "1", "1 2", "unexpected 2 2"],
  ["a.jsx", lines("<a>", "</a>"), "<a>", "<b>", "unexpected </a> 2"],
  ["a.py", lines("if a:", "    b()"), "    b()", "b()", "indentation 2"],
  ["a.py", lines("a()", "b()"), "b()", "  b()", "indentation 2"],
  ["a.py", lines("if a:", "    b()", "    c()"), "    c()", "  c()", "indentation 3"],
  ["a.py", lines("if a:", "    b()", "    c()"), "    c()", "\tc()", "indentation 3"],
  ["a.py", lines("def f():", "    b()", "", "c()"), "    b()\n", "", "indentation 3"],
  ["a.py", lines("def f():", "    b()"), "():", "()", expect.any(String)],
  ["a.py", lines("try:", "    a()", "except E:", "    b()", "c()"), "except E:\n    b()\n", "", "missing except 1"],
  [
    "a.py",
    lines("class A:", "    a = 1", "    if a:", "        b = 2", "    c = 3", "    d = 4"),
    "        b",
    "    b",
    "indentation 4",
  ],
  ["a.java", "class A { int a = 1; }", "1;", "1", "missing ; 1"],
  ["a.c", lines("int f() {", "  g(MAX_SIZE);", "  return 0;", "}"), ");", ")", "missing ; 2"],
  ["a.rb", lines("def f", "  1", "end"), "end\n", "", expect.any(String)],
  ["a.sh", lines("if a; then", "  b", "fi"), "fi\n", "", expect.any(String)],
  ["a.kt", "fun f() { g() }", "g()", "g(", "unclosed ( 1"],
  ["a.json", '{"a": 1, "b": 2}', "1,", "1", "missing , 1"],
  ["package.json", '{"a": 1}', "1", "1,", "unexpected } 1"],
  ["a.yml", lines("a: 1", "b: 2"), "b", "a", "unexpected a 2"],
  ["a.yml", lines("a:", "  b: 1", "  c: 2"), "  c", " c", "indentation 3"],
  ["a.html", "<div><b>a</b></div>", "</b>", "", "unclosed <b> 1"],
  ["a.vue", lines("<script>", "f(1);", "</script>"), "1)", "1", "unclosed ( 2"],
])("%s reports what case %# adds", async (path, source, old, next, expected) => {
  expect((await added(path, source, old, next))[0]).toEqual(expected);
});

test.each([
  ["a.js", lines("let a = 1;", "g(1;"), "let", "\n\nlet"],
  ["a.js", lines("g(1;"), "g(1", "h.g(1, 2"],
  ["a.js", lines("let = = 1;", "", "f();"), "f()", "f(1)"],
  ["a.js", lines("g(1;"), "1;", "1);"],
  ["a.py", lines("a()", "  b()", "c()"), "c()", "c(1)"],
  ["a.py", lines("a = 1"), "1", "{\n  1:\n2} + \\\n      '''\n x:\n'''  # y:"],
  ["a.c", lines("int a;"), "int a;", "API_EXPORT int WINAPI f(void) NOTHROW;"],
  ["a.ts", "let a;\n", "let a;", "export type * from 'a'; interface A<in out T> {}"],
  ["a.jsx", "<a />", "<a />", "<a class='b' href='?c&d'>R&D</a>"],
  ["a.cs", "class A { int[] a; }", "a;", "a = [];"],
  ["a.css", "a { b: c }", "a {", "@container x (width > 1px) { & a {} } a {"],
  ["a.h", lines("#import <A.h>", "int a;"), "int a;", "- (void)run:(int)count;"],
  ["tsconfig.json", '{"a": 1}', "1", "1, // note\n"],
  ["a.json", '{"a": 1, // note\n}', "1", '2, /* more */ "b": 3'],
  ["a.md", "text\n", "text", "(text"],
  ["a.txt", "text\n", "text", "(text"],
])("%s stays silent in case %#", async (path, source, old, next) => {
  expect(await added(path, source, old, next)).toEqual([]);
});

test.each(Object.keys(SAMPLES))("%s is silent as a new file", async (path) => {
  expect(await syntax.check(path, { before: undefined, after: Text.of(SAMPLES[path].source), splices: [] })).toEqual({
    errors: [],
  });
});

describe("limits", () => {
  const edit = replacing(Text.of("f(1);\n".repeat(2000)), "1)", "1");

  test("a large file is skipped, unless it would not be checked", async () => {
    const small = new Syntax({ largestFile: 100 });
    expect(await small.check("a.js", edit)).toEqual({ errors: [], skipped: "size" });
    expect(await small.check("a.txt", edit)).toEqual({ errors: [] });
  });

  test("a parse that runs out of time is skipped, and the scanner answers", async () => {
    const hurried = new Syntax({ parseMilliseconds: -1 });
    expect(await hurried.check("a.js", edit)).toEqual({ errors: [], skipped: "time" });
    expect((await hurried.structure("a.js", Text.of(`function g() {}\n${edit.before.string}`))).find("g")).toHaveLength(
      1,
    );
    hurried.close();
  });

  test("a grammar that traps skips that file only", async () => {
    const word = "A".repeat(300);
    const after = Text.of(lines(`a = <<${word}`, "text", word));
    expect((await syntax.check("a.rb", { before: undefined, after, splices: [] })).errors).toEqual([]);
    expect(await added("a.rb", "f(1)", "1)", "1")).toEqual(["unclosed ( 1"]);
  });

  test("a structure outlives its tree", async () => {
    const forgetful = new Syntax({ cachedBytes: 0 });
    const first = await forgetful.structure("a.js", Text.of("function f() {}"));
    expect((await forgetful.structure("b.js", Text.of("function g() {}"))).find("g")).toHaveLength(1);
    expect(first.find("f")).toHaveLength(1);
    forgetful.close();
  });
});

test("reparsing through any edits gives what a fresh parse does", async () => {
  const statement = fc.constantFrom(
    "function é() {\n  '😀';\n}\n",
    "class A {\r\n  m() {}\r\n}\r\n",
    "// ü\n",
    "const f = () => `\n`;\n",
  );
  const step = fc.array(fc.option(fc.array(statement, { maxLength: 2 })), { minLength: 4, maxLength: 4 });
  const holds = async (steps) => {
    let parts = ["", "", "", ""];
    let before = Text.of(parts.join(";\n"));
    (await syntax.structure("steps.js", before)).outline();
    for (const replacements of steps) {
      let from = 0;
      const splices = parts.flatMap((part, index) => {
        const span = { from, to: from + Buffer.byteLength(part) };
        from = span.to + 2;
        return replacements[index] ? { ...span, insert: Buffer.from(replacements[index].join("")) } : [];
      });
      parts = parts.map((part, index) => replacements[index]?.join("") ?? part);
      const after = before.apply(splices);
      expect(issues(await syntax.check("steps.js", { before, after, splices }))).toEqual([]);
      const fresh = new Syntax();
      expect((await syntax.structure("steps.js", after)).outline()).toEqual(
        (await fresh.structure("steps.js", after)).outline(),
      );
      fresh.close();
      before = after;
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 4 }), holds), { numRuns: 30 });
});

test.each([
  ["a.py", "x = 1\nf(x)\n", "1", "unexpected = 1"],
  ["a.py", "x = a and b\nf(x)\n", "b", "unexpected and 1"],
  ["a.py", "import os\nos\n", "os", "unexpected import 1"],
  ["a.js", "const a = 1;\n", " = 1", "missing = 1"],
  ["a.ts", "try {\n} catch {\n}\n", " catch {\n}", "missing catch 2"],
  ["a.yml", "- &a 1\n- *a\n", "&a ", "unexpected *a 2"],
  ["a.toml", "a = 1\nb = 2\n", "1", "invalid 1"],
  ["a.toml", "ax = 1\na = 2\n", "x", "invalid 2"],
])("%s: %j without %j is an error", async (path, source, removed, expected) => {
  expect(await added(path, source, removed, "")).toEqual([expected]);
});

test.each([
  ["a.css", "a { top: 0 }", "0", "0;; *zoom: 1; /* x */ *display: inline; --x:;"],
  ["a.py", "x\n", "x", "from a import *\nx = 1.\ny = ...  # ="],
  ["a.ts", "x\n", "x", "declare namespace N { const a; }\nfor (const b of c);"],
  ["a.d.ts", "x\n", "x", "export default function (a: 1): {\n  b: 2;\n};"],
  ["a.toml", "a = 1", "1", "0"],
])("%s: in %j, %j may become %j", async (path, source, old, next) => {
  expect(await added(path, source, old, next)).toEqual([]);
});
