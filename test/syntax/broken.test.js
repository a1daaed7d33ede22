import fc from "fast-check";
import { expect, test } from "vitest";
import { Text } from "../../src/text/text.js";
import { lines, outline, read, syntax, unmatched } from "./helpers.js";
import { SAMPLES } from "./samples.js";

test.each([
  ["a.js", lines("function f() {", "  if (a) {", "    b();", "}", "function g() {}"), "unclosed { 2:10"],
  ["a.js", lines("function f() {", "  a();", "  }", "}"), "unexpected } 3:3"],
  ["a.js", lines("f(a, [1, 2);"), "unclosed [ 1:6"],
  ["a.js", lines("f(a));"), "unexpected ) 1:5"],
  ["a.js", lines("a = 'é;", "b();"), "unclosed ' 1:5"],
  ["a.js", lines("f(`${a`);", "b();"), "unclosed { 1:5"],
  ["a.js", lines("/* a", "b();"), "unclosed /* 1:1"],
  ["a.jsx", lines("a = (", "  <div>", "    <b>it's", "  </div>", ");"), "unclosed <b> 3:5"],
  ["a.jsx", lines("a = <b>{c</b>;"), "unclosed { 1:8"],
  ["a.py", lines("f(", "    g(1,", "    2", ")"), "unclosed ( 2:6"],
  ["a.rs", lines("fn f<'a>(a: &'a str {", "}"), "unclosed ( 1:9"],
  ["a.sh", lines("f() {", "  case a in", "    b) c ;;", "  esac"), "unclosed { 1:5"],
  ["a.sh", lines("case a in", "  b c ;;", "esac"), "unclosed b 2:3"],
  ["a.c", lines("#if defined(A", "#endif"), "unclosed ( 1:12"],
  [
    "a.java",
    lines("class A {", "  void f() {", "    if (a) {", "      b();", "    else {", "    }", "  }", "}"),
    "unclosed { 3:12",
  ],
  ["a.html", lines("<div>", "  <div>", "    <p>a", "</div>"), "unclosed <div> 2:3"],
  ["a.html", lines("<div>", "</span>", "</div>"), "unexpected </span> 2:1"],
  ["a.html", lines("<script>", "f(;", "</script>"), "unclosed ( 2:2"],
  ["a.rb", lines("a = <<~END", "  it's #{b", "END"), "unclosed { 2:9"],
  ["a.svelte", lines("<script module>", "a();", "<script>", "</script>"), "unclosed <script> 1:1"],
  ["a.svelte", lines("{#if a}", "<b />"), "unclosed {#if} 1:1"],
  ["a.json", '{"a": [1}', "unclosed [ 1:7"],
  ["a.yml", lines("a: it's (", "b: [1, 2"), "unclosed [ 2:4"],
  ["a.md", lines("1) it's", "```js", "a"), "unclosed ``` 2:1"],
  ["a.txt", lines("it's (see http://a.b/c) and 5\" of (this"), "unclosed ( 1:35"],
])("%s blames the right place, case %#", async (path, source, expected) => {
  expect(await unmatched(path, source)).toEqual([expected]);
});

test("an end tag must have its start tag's name", async () => {
  expect(await unmatched("a.tsx", "a = <b>c</i>;")).toEqual(["unclosed <b> 1:5", "unexpected </i> 1:9"]);
});

test("pairs are listed on request", async () => {
  const pairs = (await read("a.js", "f([')'])")).balance(true).pairs;
  expect(pairs.map(({ open, close }) => [open.token, open.column, close.column])).toEqual([
    ["(", 2, 8],
    ["[", 3, 7],
  ]);
});

test.each([
  [
    "a.ts",
    lines("class A {", "  f() {", "    if (a) {", "      b();", "  }", "  g() {", "  }", "}"),
    ["A 1-8", "A.f 2-5", "A.g 6-7"],
  ],
  ["a.js", lines("function f() {", "  a();", "", "function g() {", "}"), ["f 1-2", "g 4-5"]],
  ["a.js", lines("function f() {", "  a();", "  }", "  b();", "}", "function g() {}"), ["f 1-5", "g 6-6"]],
  [
    "a.py",
    lines("class A:", "    def f(self):", "        g(1", "", "    def h(self):", "        pass"),
    ["A 1-6", "A.f 2-3", "A.h 5-6"],
  ],
  ["a.go", lines("func f(a int {", "\tb()", "}", "func g() {", "}"), ["f 1-3", "g 4-5"]],
  [
    "a.rb",
    lines("class A", "  def f", "    if a", "  end", "  def g", "  end", "end"),
    ["A 1-7", "A.f 2-4", "A.g 5-6"],
  ],
])("%s keeps its ranges when broken, case %#", async (path, source, expected) => {
  expect(await outline(path, source)).toEqual(expected);
});

test.each([
  ["a.js", "f(() => {\n", "})\n"],
  ["a.js", "`${", "}`"],
  ["a.jsx", "<a>{", "}</a>"],
  ["a.json", '{"a":', "}"],
  ["a.yml", "[", "]"],
  ["a.html", "<div>", "</div>"],
  ["a.kt", "fun f() {\n", "}\n"],
])("%s survives deep nesting of %j", async (path, open, close) => {
  const structure = await read(path, `${open.repeat(10_000)}1${close.repeat(10_000)}`);
  expect(structure.balance(false).unmatched).toEqual([]);
  expect(structure.find("absent")).toEqual([]);
});

test.each([...Object.keys(SAMPLES), "a.json", "a.yml", "a.md", "a.html"])(
  "%s answers within its lines, however it is cut",
  async (path) => {
    const { source } = SAMPLES[path] ?? SAMPLES["a.vue"];
    const offset = fc.nat(source.length);
    const damaged = fc.tuple(offset, offset).map(([from, to]) => Text.of(source.slice(0, from) + source.slice(to)));
    const holds = async (after) => {
      const structure = await syntax.structure(path, after);
      for (const { start, end, docStart } of structure.outline()) {
        expect([1, docStart, start, end, after.lineCount]).toEqual(
          [1, docStart, start, end, after.lineCount].sort((a, b) => a - b),
        );
      }
      const { errors } = await syntax.check(path, { before: undefined, after, splices: [] });
      for (const { line } of [...structure.balance(true).unmatched, ...errors])
        expect(line).toBeLessThanOrEqual(after.lineCount + 1);
    };
    await fc.assert(fc.asyncProperty(damaged, holds), { numRuns: 25 });
  },
);
