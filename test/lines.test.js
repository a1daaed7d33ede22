import { describe } from "vitest";
import { batch, check, onFile, swap } from "./support/cases.js";

const FIVE = "a\nb\nc\nd\ne\n";
const text = onFile("f.txt");
const put = (at, new_string, more) => ({ at, new_string, ...more });

describe("line edits", () => {
  text(
    "numbers mean the file before the call",
    FIVE,
    [put(":0+", "top"), put(":2", ""), put(":4", "D\nD\n")],
    "top\na\nc\nD\nD\ne\n",
  );
  text(
    "inserts at one gap keep their order",
    "a\nb\n",
    [put(":1+", "x"), put(":2", "B"), put(":1+", "y"), put(":1", "A")],
    "A\nx\ny\nB\n",
  );
  text("a range runs to the end", FIVE, put(":3-end", "z"), "a\nb\nz\n");
  text("a bare plus appends", "a", put("+", "b"), "a\nb");
  text("a blank line can be inserted", "a\nb\n", put(":1+", "\n"), "a\n\nb\n");
  text("deleting the last lines keeps the missing final newline", "a\nb\nc", [put(":3", ""), put(":2", "")], "a");
  text("deleting every line leaves an empty file", "a\nb", put(":1-2", ""), "");
  text("kept lines keep their own endings", "a\r\nb\nc\r\n", put(":1-3", "A\nb\nC"), "A\r\nb\nC\r\n");
  text("lines ended by CR alone", "a\rb\rc\r", put(":2", "x\ny"), "a\rx\ry\rc\r");
  text(
    "a match sees an earlier line edit",
    FIVE,
    [put(":1", "new\nlines"), swap("lines", "LINES"), put(":5", "E")],
    "new\nLINES\nb\nc\nd\nE\n",
  );
  text("a line edit follows an earlier match", FIVE, [swap("a", "1\n2\n3"), put(":2", "B")], "1\n2\n3\nB\nc\nd\ne\n");
  text("a match may add the final newline", "a\nb", [swap("b", "b\n"), put(":2+", "c")], "a\nb\nc\n");
  text("old may be given with either ending", "a\r\nb\r\n", put(":1-2", "x", { old: "a\nb" }), "x\r\n");
  text("an edit that changes nothing says so", FIVE, put(":2", "b"), FIVE, /unchanged/);

  text("overlapping ranges", FIVE, [put(":1-3", "x"), put(":3", "y")], /operations\[1\].*overlaps operation 0/);
  text("a gap inside a range", FIVE, [put(":1-3", "x"), put(":1+", "y")], /overlaps/);
  text("lines that a match has changed", FIVE, [swap("b", "B"), put(":2", "x")], /overlaps/);
  text(
    "a line that a match has joined to the one before",
    FIVE,
    [swap("a\n", "a "), put(":2+", "x"), put(":1+", "y")],
    /operations\[2\].*overlaps/,
  );
  text("text with no place", FIVE, { new_string: "x" }, /say where/);
  text("line 0", FIVE, put(":0", "x"), /no lines 0/);
  text("a backward range", FIVE, put(":4-2", "x"), /no lines 4-2/);
  text(
    "every problem at once",
    FIVE,
    [put(":9", "x"), put(":1", "ok"), swap("zzz", "y")],
    /operations\[0\].*has 5[\s\S]*operations\[2\].*not found/,
  );
});

describe("the single-purpose tools", () => {
  const files = { f: FIVE };
  check(
    "replace takes one line without an end",
    files,
    "be-replace",
    { file: "f", start_line: "2", content: "B" },
    { f: "a\nB\nc\nd\ne\n" },
  );
  check(
    "replace by a line target",
    files,
    "be-replace",
    { file: "f", target: { kind: "line", value: "2-4" }, content: "" },
    { f: "a\ne\n" },
  );
  check(
    "replace with old alone matches text",
    files,
    "be-replace",
    { file: "f", old_text: "c", content: "C" },
    { f: "a\nb\nC\nd\ne\n" },
  );
  check(
    "insert takes a line address as the gap after it",
    files,
    "be-insert",
    { file: "f:5", content: "x" },
    { f: `${FIVE}x\n` },
  );
  check(
    "insert after a marker",
    files,
    "be-insert",
    { file: "f", target: '{"kind":"marker","value":"a"}', content: "x" },
    { f: "a\nx\nb\nc\nd\ne\n" },
  );
  check("insert needs a place", files, "be-insert", { file: "f", content: "x" }, /say where/);
  check("delete never takes the whole file", files, "be-delete", { file: "f" }, /say where/);
  check("two different places", files, "be-delete", { file: "f:1", start: 2 }, /together/);
  check(
    "an ambiguous marker",
    { f: "x 1\nx 2\n" },
    "be-delete",
    { file: "f", target: { kind: "marker", value: "x" } },
    /f:1\tx 1\nf:2\tx 2/,
  );
  check(
    "read_edit returns the edited text",
    files,
    "read_edit",
    { file_path: "f", ...swap("b", "B"), limit: 2 },
    { f: "a\nB\nc\nd\ne\n" },
    /1\ta\n2\tB$/,
  );
  check("brief", files, "be-delete", { file: "f:1", brief: true }, { f: "b\nc\nd\ne\n" }, /^ok t1$/);
  check(
    "a diff with the edit",
    files,
    "be-delete",
    { file: "f:5", format: "diff" },
    { f: "a\nb\nc\nd\n" },
    /@@ -3,3 \+3,2 @@\n c\n d\n-e$/,
  );
});

describe("declarations", () => {
  const script = onFile("f.ts");
  const json = onFile("f.json");
  const SOURCE = "/** One. */\nexport function one() {\n  return 1;\n}\n\nconst two = () => {\n  return 1;\n};\n";
  script("a match within a symbol", SOURCE, swap("1", "2", { at: "#two" }), SOURCE.replace(/1;\n};/, "2;\n};"));
  script(
    "replacing keeps the doc comment",
    SOURCE,
    put("#one", "function one() {}"),
    SOURCE.replace(/export[^}]*\}/, "function one() {}"),
  );
  script("deleting takes the doc comment", SOURCE, put("#one", ""), SOURCE.slice(SOURCE.indexOf("\nconst")));
  script(
    "to the end of the function",
    SOURCE,
    { start: 3, end: "auto", new_string: "  return 3; }" },
    SOURCE.replace("1;\n}\n", "3; }\n"),
  );
  script(
    "a neighbour on the same line survives",
    "function a() {} function b() {}\n",
    put("#a", "function c() {}"),
    "function c() {} function b() {}\n",
  );
  script("the gap before takes in the doc comment", SOURCE, put("#one-", "let a;"), `let a;\n\n${SOURCE}`);
  onFile("f.md")("a name that ends in a sign", "# C++\na\n# C\nb\n", put("#C++", "# C\ntext"), "# C\ntext\n# C\nb\n");
  script(
    "a match keeps to a name that shares its line",
    "function a() { x(); } function b() { x(); }\n",
    swap("x", "y", { at: "#a", replace_all: true }),
    "function a() { y(); } function b() { x(); }\n",
  );
  script(
    "an item goes with its comma",
    "const o = { a() {}, b() {}, c() {} };\n",
    [put("#a", ""), put("#c", "")],
    "const o = { b() {} };\n",
  );
  script(
    "a function target prefers a function",
    "class A {\n  run() {}\n}\nconst run = 1;\n",
    { target: { kind: "function", value: "run" }, new_string: "" },
    "class A {\n}\nconst run = 1;\n",
  );
  script("auto needs a function", "class A {\n  x = 1;\n}\n", put(":2-auto", ""), /no function holds/);
  onFile("f.py")(
    "from a marker to the function's end",
    "def f():\n    a\n    b\n    c\nd\n",
    { target: { kind: "marker", value: "b" }, end: "auto", new_string: "" },
    "def f():\n    a\nd\n",
  );
  onFile("f.rb")("a heredoc goes with its constant", "A = <<~Y.freeze\n  a\nY\nB = 1\n", put("#A", ""), "B = 1\n");
  onFile("f.rb")(
    "a stray end",
    "def f\n  if x\n    y\n  end\nend\n",
    put(":2", ""),
    "def f\n    y\n  end\nend\n",
    /unexpected "end"/,
  );
  onFile("f.sh")("a stray fi", "if x; then\n  y\nfi\n", put(":1", ""), "  y\nfi\n", /unexpected "fi"/);
  onFile("f.py")(
    "a line in brackets may be anywhere",
    "def f():\n    z\n",
    put(":2", "    z = [1 +\n# why\n  2]"),
    "def f():\n    z = [1 +\n# why\n  2]\n",
    /-1$/,
  );
  onFile("f.c")(
    "a format macro",
    "void f() {\n  g();\n}\n",
    put(":2", '  g("%" PRIu64 "x");'),
    'void f() {\n  g("%" PRIu64 "x");\n}\n',
    /-1$/,
  );
  script("a misspelt name", SOURCE, put("#onee", ""), /Did you mean one/);
  script(
    "a new syntax error is written and reported",
    SOURCE,
    put(":4", ""),
    SOURCE.replace("}\n", ""),
    /new syntax error at \d+:\d+/,
  );

  const JSON_TEXT = '{\n  "a": 1,\n  "b": 2\n}\n';
  json("a member keeps its comma", JSON_TEXT, put("#a", '  "a": 3'), JSON_TEXT.replace("1", "3"));
  json("a bare value", JSON_TEXT, put("#b", '"x"'), JSON_TEXT.replace("2", '"x"'));
  json("deleting the last member takes the comma before", JSON_TEXT, put("#b", ""), '{\n  "a": 1\n}\n');
  json(
    "deleting the last two members",
    '{\n  "z": 0,\n  "a": 1,\n  "b": 2\n}\n',
    [put("#b", ""), put("#a", "")],
    '{\n  "z": 0\n}\n',
  );
  json("a member after the last", JSON_TEXT, put("#b+", '  "c": 3,'), '{\n  "a": 1,\n  "b": 2,\n  "c": 3\n}\n');
  json("a member between two", JSON_TEXT, put("#a+", '"c": 3'), '{\n  "a": 1,\n  "c": 3,\n  "b": 2\n}\n');
  json(
    "beside a member of one-line JSON",
    '{"a":1}',
    [put("#a+", '"b":2'), put("#a-", '"z":0')],
    '{"z":0,"a":1,"b":2}',
  );
  json("a member of one-line JSON", '{"é":1,"b":2,"c":3}', [put("#b", ""), put("#c", "4")], '{"é":1,"c":4}');
});

describe("whole files", () => {
  const write = (name, before, content, after, more, says) =>
    check(
      name,
      before === undefined ? {} : { "f.js": before },
      "be-write",
      { file: "f.js", content, ...more },
      after instanceof RegExp ? after : { "f.js": after },
      says,
    );
  write("an overwrite keeps the BOM and endings", "\ufeffa\r\n", "b\nc\n", "\ufeffb\r\nc\r\n");
  write("an overwrite keeps mixed endings on lines that stay", "a\r\nb\nc\r\n", "a\nb\nx\nc\n", "a\r\nb\nx\r\nc\r\n");
  write("literal writes exactly", "\ufeffa\r\n", "b\n", "b\n", { literal: true });
  write("a new file is written as sent", undefined, "a\r\nb\n", "a\r\nb\n");
  write("extract", undefined, "Here:\n```js\nlet a;\n```\nDone.", "let a;\n", { extract: true });
  write("extract keeps inner fences", undefined, "```md\n```js\na\n```\n```", "```js\na\n```\n", { extract: true });
  write("extract with two fences", undefined, "```\na\n```\n```\nb\n```", /2 Markdown fences/, { extract: true });
  write("escaped twice", undefined, 'let a = \\"x\\";\\nlet b;\\n', 'let a = "x";\nlet b;\n', {}, /unescaped once/);
  write("a regex is valid code", undefined, "a.split(/\\n/);", "a.split(/\\n/);");
  write("an omission comment", "a();\nb();\nc();\n", "a();\n/* ... existing code ... */\n", /force/);
  write("an omission comment, forced", "a();\nb();\n", "// rest unchanged\n", "// rest unchanged\n", { force: true });
  write(
    "an ordinary comment about the rest",
    "a();\nb();\nc();\n",
    "// Skip the rest of the line when it is long.\n",
    "// Skip the rest of the line when it is long.\n",
  );
  for (const comment of [
    "// ...",
    "/* ... */",
    "// (unchanged)",
    "x(); // ... rest unchanged",
    "# existing methods...",
    "... rest of it",
  ]) {
    write(comment, "a();\nb();\nc();\nd();\n", `a();\n${comment}\n`, /force/);
  }
  for (const line of [
    "f(\n  ...rest,\n);",
    "[...previous, item];",
    "// Loading remaining items...",
    "// Try the other servers...",
  ]) {
    write(line, "a();\nb();\nc();\nd();\n", line, line);
  }
  write("escaped twice after a comment", undefined, "// a\\nlet b;\\n", /escaped twice/);
  batch(
    "a mistyped address makes no file",
    { "a.ts": "a\n" },
    [{ file_path: "aa.ts:1", content: "x" }],
    /Did you mean a\.ts/,
  );
  write("pasted line numbers", "a\n", "1\ta\n2\tb\n", /line-number/);
  write("the clip marker", "a\n", "a…[clipped 12 bytes]\n", /clipped/);
  write("NUL", "a\n", "a\0", /NUL/);
  write("half a character", "a\n", "\ud83d", /can't hold/);
  for (const content of ["C:\\new\\table", "\\newcommand{x}", 'say "a\\nb"']) {
    check(`${content} is written as sent`, {}, "be-write", { file: "n.txt", content }, { "n.txt": content });
  }
  check(
    "a table may have running numbers",
    {},
    "be-write",
    { file: "t.tsv", content: "1\ta\n2\tb\n" },
    { "t.tsv": "1\ta\n2\tb\n" },
  );
  check(
    "names that look like addresses",
    {},
    "be-write",
    {
      files: [
        { file: "C#.md", content: "c" },
        { file: "[id].tsx", content: "" },
      ],
    },
    { "C#.md": "c", "[id].tsx": "" },
  );
  check("write refuses part of a file", { f: "a\n" }, "be-write", { file: "f:1", content: "x" }, /file_path/);

  batch(
    "create, then edit",
    {},
    [
      { file_path: "d/n", content: "a\nb\n" },
      { file_path: ":2", new_string: "B" },
      { file_path: "d/n", ...swap("a", "A") },
    ],
    { "d/n": "A\nB\n" },
  );
  batch(
    "edit, rename, edit",
    { f: "a\nb\n" },
    [
      { file_path: "f:1", new_string: "A\nA" },
      { file_path: "f", rename_to: "d/g" },
      { file_path: "d/g:2", new_string: "B" },
    ],
    { f: null, "d/g": "A\nA\nB\n" },
    /d\/g .*renamed from f/,
  );
  batch(
    "swap two files",
    { f: "1", g: "2" },
    [
      { file_path: "f", rename_to: "t" },
      { file_path: "g", rename_to: "f" },
      { file_path: "t", rename_to: "g" },
    ],
    { f: "2", g: "1" },
  );
  batch(
    "a binary file can be renamed and deleted",
    { f: "\0a", g: "\0b" },
    [
      { file_path: "f", rename_to: "h" },
      { file_path: "g", delete: true },
    ],
    { f: null, g: null, h: "\0a" },
  );
  batch("a rename to a folder", { f: "1" }, [{ file_path: "f", rename_to: "d/" }], /is a folder/);
  batch("a rename never overwrites", { f: "1", g: "2" }, [{ file_path: "f", rename_to: "g" }], /already exists/);
  batch(
    "an overwrite after an edit",
    { f: "a\n" },
    [
      { file_path: "f:1", new_string: "b" },
      { file_path: "f", content: "c" },
    ],
    /overlaps/,
  );
  batch(
    "two actions in one operation",
    { f: "a\n" },
    [{ file_path: "f", content: "c", delete: true }],
    /content, delete/,
  );
  batch(
    "a file where a folder is needed",
    { f: "a\n" },
    [
      { file_path: "g", content: "c" },
      { file_path: "f/x", content: "c" },
    ],
    /f is a file/,
  );
});
