import { describe, expect, test } from "vitest";
import { batch, latin1, onFile, reads, swap } from "./support/cases.js";
import { project, rows } from "./support/project.js";

describe("wrap", () => {
  onFile("f.js")(
    "leaves strings and blank lines alone",
    "function f() {\n  a(`x\ny`);\n\n  b();\n}\n",
    { at: ":2-5", wrap: ["try {", "} finally {\n    c();\n}"] },
    "function f() {\n  try {\n    a(`x\ny`);\n\n    b();\n  } finally {\n    c();\n  }\n}\n",
  );
  onFile("f.go")(
    "uses the file's tabs and endings",
    "func f() {\r\n\ta()\r\n}",
    { at: ":2", wrap: ["if x {", "}"] },
    "func f() {\r\n\tif x {\r\n\t\ta()\r\n\t}\r\n}",
  );
  onFile("f.py")(
    "may have no tail, at an unterminated end",
    "a()\nb()",
    { at: ":2", wrap: ["if x:", ""] },
    "a()\nif x:\n    b()",
  );
  onFile("f.py")(
    "takes a head that is already indented",
    "def f():\n    a()\n",
    { at: ":2", wrap: ["    try:", "    except E:\n        pass"] },
    "def f():\n    try:\n        a()\n    except E:\n        pass\n",
  );
  onFile("f.py")(
    "sees an earlier match, and lets neighbours be edited",
    "a()\nb()\nc()\n",
    [
      swap("b()", "b(1)\nb(2)"),
      { at: ":2", wrap: ["if x:", ""] },
      { at: ":3", new_string: "C()" },
      { at: ":1+", new_string: "z()" },
    ],
    "a()\nz()\nif x:\n    b(1)\n    b(2)\nC()\n",
  );
});

describe("move", () => {
  const SCRIPT =
    "import x from 'x';\n\n/** Doc. */\nexport function f() {\n  if (x) {\n    return `a\n  b`;\n  }\n}\n\nfunction g() {}\n";
  const F = SCRIPT.slice(SCRIPT.indexOf("/**"), SCRIPT.indexOf("\nfunction g"));
  const REST = "import x from 'x';\n\nfunction g() {}\n";
  batch(
    "to a new file, with its doc comment",
    { "a.js": SCRIPT },
    [{ file_path: "a.js#f", move_to: "lib/b.js", keep_imports: true }],
    {
      "a.js": REST,
      "lib/b.js": F,
    },
  );
  batch(
    "after what the batch wrote",
    { "a.js": SCRIPT },
    [
      { file_path: "b.js", content: "import x from 'x';\n" },
      { file_path: "a.js#f", move_to: "b.js", keep_imports: true },
    ],
    { "a.js": REST, "b.js": `import x from 'x';\n\n${F}` },
  );
  batch(
    "two to one new file",
    { "a.js": SCRIPT },
    [
      { file_path: "a.js#f", move_to: "b.js", keep_imports: true },
      { file_path: "#g", move_to: "b.js", keep_imports: true },
    ],
    { "a.js": "import x from 'x';\n", "b.js": `${F}\nfunction g() {}\n` },
  );
  batch(
    "then text at the new file's top",
    { "a.js": SCRIPT },
    [
      { file_path: "a.js#f", move_to: "b.js", keep_imports: true },
      { file_path: "b.js:0+", new_string: "// top" },
    ],
    { "a.js": REST, "b.js": `// top\n${F}` },
  );
  batch("within a file", { "a.js": SCRIPT }, [{ file_path: "a.js#f", move_to: "#g+" }], { "a.js": `${REST}\n${F}` });
  batch(
    "to a file that indents with tabs",
    { "a.js": SCRIPT, "b.js": "if (a) {\n\tb();\n}" },
    [{ file_path: "a.js#f", move_to: "b.js", keep_imports: true }],
    {
      "a.js": REST,
      "b.js": "if (a) {\n\tb();\n}\n\n/** Doc. */\nexport function f() {\n\tif (x) {\n\t\treturn `a\n  b`;\n\t}\n}",
    },
  );

  const python = onFile("f.py");
  const CLASS =
    "class A:\n    def a(self):\n        pass\n\n    @deco\n    def b(self):\n        return 1\n\n\ndef c():\n    pass\n";
  python(
    "a method to the top level",
    CLASS,
    { at: "#A.b", move_to: "#c+" },
    "class A:\n    def a(self):\n        pass\n\n\ndef c():\n    pass\n\n\n@deco\ndef b(self):\n    return 1\n",
  );
  python(
    "a function into a class",
    CLASS,
    { at: "#c", move_to: "#A.a+" },
    "class A:\n    def a(self):\n        pass\n\n    def c():\n        pass\n\n    @deco\n    def b(self):\n        return 1\n",
  );
  python(
    "the first method leaves no blank line",
    CLASS,
    { at: "#A.a", move_to: "#A.b+" },
    "class A:\n    @deco\n    def b(self):\n        return 1\n\n    def a(self):\n        pass\n\n\ndef c():\n    pass\n",
  );
  python(
    "a method stays one at the end of its class",
    CLASS,
    { at: "#A.a", move_to: ":7+" },
    "class A:\n    @deco\n    def b(self):\n        return 1\n\n    def a(self):\n        pass\n\n\ndef c():\n    pass\n",
  );
  python(
    "past a loop, not into it",
    "def f():\n    x()\n    for i in y:\n        b()\n",
    { at: ":2", move_to: ":4+" },
    "def f():\n    for i in y:\n        b()\n    x()\n",
  );
  python(
    "before an else",
    "x()\nif a:\n    b()\nelse:\n    c()\n",
    { at: ":1", move_to: ":3+" },
    "if a:\n    b()\n    x()\nelse:\n    c()\n",
  );
  python(
    "after a comment that ends in a colon",
    "x()\n# Steps:\ny()\n",
    { at: ":1", move_to: ":2+" },
    "# Steps:\nx()\ny()\n",
  );
  python(
    "a comment at the margin is not the margin",
    "def f():\n    a()\n# c()\n    b()\n",
    { at: ":2-4", wrap: ["if x:", ""] },
    "def f():\n    if x:\n        a()\n# c()\n        b()\n",
  );
  onFile("f.json")(
    "a key, with the commas",
    '{\n  "a": 1,\n  "b": 2\n}\n',
    { at: "#a", move_to: "#b+" },
    '{\n  "b": 2,\n  "a": 1\n}\n',
  );
  python("lines into a block", "x = 1\nif a:\n    b()\n", { at: ":1", move_to: ":2+" }, "if a:\n    x = 1\n    b()\n");
  onFile("f.md")(
    "prose keeps its indentation",
    "# A\n\n- a\n  - b\n\n# B\n\nb\n",
    { at: "#A", move_to: "#B+" },
    "# B\n\nb\n\n# A\n\n- a\n  - b\n",
  );
  onFile("f.txt")("into itself", "a\nb\nc\n", { at: ":1-3", move_to: ":1+" }, /overlaps/);
  onFile("f.txt")("to lines rather than a gap", "a\nb\nc\n", { at: ":1", move_to: ":3" }, /needs a gap/);
  batch(
    "text under a guessed encoding stays in its file",
    { f: latin1("caf\xe9 cr\xe8me\nx\n"), g: "y\n" },
    [{ file_path: "f:1", move_to: "g" }],
    /guess/,
  );
});

describe("glob edits", () => {
  const FILES = {
    ".gitignore": "out/\n",
    "a.ts": "go();\n",
    "s/b.ts": "go(go);\n",
    "s/t/c.ts": "go();\n",
    "out/d.ts": "go();\n",
    "bin.ts": "go\0",
  };
  const rename = (more) => ({ file_path: "**/*.ts", ...swap("go", "run"), ...more });
  batch(
    "without a count, the counts are given",
    FILES,
    [rename()],
    /4 matches[\s\S]*a\.ts: 1\ns\/b\.ts: 2\ns\/t\/c\.ts: 1\n.*"count":4/,
  );
  batch("a folder can be excluded", FILES, [rename({ count: 1, exclude: ["s"] })], { "a.ts": "run();\n" });
  batch("one level", FILES, [rename({ file_path: "s/*.{ts,js}", count: 2 })], { "s/b.ts": "run(run);\n" });
  batch("an ignored folder, by name", FILES, [rename({ file_path: "out/*.ts", count: 1 })], { "out/d.ts": "run();\n" });
  batch(
    "files that the batch changed",
    FILES,
    [
      { file_path: "s/n.ts", content: "go;" },
      { file_path: "s/b.ts", delete: true },
      rename({ file_path: "s/**", count: 2 }),
    ],
    { "s/n.ts": "run;", "s/b.ts": null, "s/t/c.ts": "run();\n" },
  );

  test("one rollback takes back a whole refactor", async () => {
    const folder = project({ ...FILES, "m.js": "function f() {}\n\nf();\n" });
    const [workspace, before] = [await folder.library(), folder.contents()];
    const operations = [
      rename({ count: 4 }),
      { file_path: "m.js#f", move_to: "new/f.js" },
      { file_path: "a.ts", rename_to: "z.ts" },
    ];
    expect((await workspace.edit(operations, { preview: true })).files.map(({ diff }) => diff).join("")).toContain(
      "+run(run);",
    );
    expect(folder.contents()).toEqual(before);
    expect((await workspace.edit(operations)).files).toHaveLength(5);
    await workspace.rollback();
    expect(folder.contents()).toEqual(before);
  });
});

describe("search", () => {
  const finds = (name, files, input, says) => reads(name, files, input, says, "be-search");
  finds(
    "names the symbol around a hit",
    { "a.py": "class A:\n    def f(self):\n        go()\ngo()\n" },
    { pattern: "go" },
    /^2 matches in 1 file\na\.py viewed_code_id=\d+\n#A\.f 2-3\n3\t {8}go\(\)\n#\n4\tgo\(\)$/,
  );
  finds(
    "honours nested ignore files",
    {
      ".gitignore": "\ufeff*.log\r\n",
      "s/.gitignore": "!keep.log\n",
      "a.log": "x1",
      "s/keep.log": "x1",
      "s/b.log": "x1",
      ".git/c": "x1",
    },
    { pattern: "x1" },
    /^1 match in 1 file\ns\/keep\.log/,
  );
  finds(
    "honours the root's rules in a subfolder",
    { ".gitignore": "*.log\n", "s/a.log": "x", "s/b": "x" },
    { pattern: "x", path: "s" },
    /^1 match/,
  );
  finds(
    "counts past the limit",
    { a: rows(30), b: rows(5) },
    { pattern: "row", limit: 2 },
    /^35 matches in 2 files\nNot all[\s\S]*2\trow 2;\nb: 5$/,
  );
  finds(
    "shows context once",
    { a: rows(9) },
    { pattern: "row [45]", use_regex: true, context: 1 },
    /\n3\trow 3;\n4\trow 4;\n5\trow 5;\n6\trow 6;$/,
  );
  finds(
    "looks into UTF-16 and legacy files",
    { a: Buffer.from("\ufeffcafé", "utf16le"), b: latin1("un caf\xe9 cr\xe8me"), c: "CAFÉ" },
    { pattern: "café" },
    /^2 matches/,
  );
  finds("ignores case", { a: "Café CAFÉ" }, { pattern: "café", ignore_case: true }, /^2 matches/);
  finds("spans lines", { a: "a\r\nb\r\nc\r\n" }, { pattern: "a\nb" }, /1\ta\n2\tb$/);
  finds("keeps to an address", { a: rows(9) }, { pattern: "row", path: "a:2-3" }, /^2 matches/);
  finds(
    "shows the hit in a long line",
    { a: `${"x".repeat(5000)}needle${"y".repeat(5000)}` },
    { pattern: "needle" },
    /clipped.*xneedley.*clipped/,
  );
  finds("anchors are a line's ends", { a: "x\ny\n" }, { pattern: "^y", use_regex: true }, /^1 match/);
  finds(
    "keeps to a kind of file",
    { "s/t/a.ts": "x", "s/b.md": "x", "c.ts": "x" },
    { pattern: "x", path: "s", glob: "*.ts" },
    /^1 match in 1 file\ns\/t/,
  );
  finds("says when no file was selected", { "s/a.ts": "x" }, { pattern: "x", path: "./*.ts" }, /selects no file/);
  finds("lists files", { "a.ts": "", "s/b.ts": "", "c.md": "" }, { path: "**/*.ts" }, /^2 files\na\.ts\ns\/b\.ts$/);

  test("a search or a brief read does not allow overwriting an unseen change", async () => {
    const folder = project({ f: "a\n" });
    const workspace = await folder.library();
    await workspace.read("f");
    folder.put("f", "a\ntheirs\n");
    await workspace.search({ pattern: "a" });
    await workspace.read("f", { brief: true });
    const overwrite = [{ file_path: "f", content: "b\n" }];
    expect((await workspace.edit(overwrite)).problems[0].code).toBe("changed_since_read");
    await workspace.read("f");
    expect((await workspace.edit(overwrite)).ok).toBe(true);
  });

  test("hits can be edited with no read, and are guarded like one", async () => {
    const folder = project({ f: rows(5) });
    const workspace = await folder.library();
    const [{ viewed_code_id, lines }] = (await workspace.search({ pattern: "row 3" })).files;
    folder.put("f", `new\n${rows(5)}`);
    const edit = { file_path: `f:${lines[0].line}`, new_string: "three" };
    expect((await workspace.edit([edit])).problems[0].code).toBe("lines_moved");
    await workspace.edit([{ ...edit, viewed_code_id }]);
    expect(folder.text("f")).toBe(`new\n${rows(5).replace("row 3;", "three")}`);
  });
});
