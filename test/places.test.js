import { describe, expect, test } from "vitest";
import { batch, check, onFile, reads, swap } from "./support/cases.js";
import { project, viewId } from "./support/project.js";

const ABC = "a\nb\nc\n";
const [text, python, script, yaml, markdown] = ["f.txt", "f.py", "f.js", "f.yml", "f.md"].map(onFile);
const put = (at, new_string, more) => ({ at, new_string, ...more });
const regex = (from, to, more) => swap(from, to, { use_regex: true, ...more });
const ALL = { replace_all: true };

describe("line addresses", () => {
  text("an open range is not written", ABC, put(":2-", "x"), /f\.txt:1\+.*f\.txt:2-end/);
  text("nor moved to", ABC, { at: ":3", move_to: ":1-" }, /f\.txt:0\+/);
  text("a range to the end", ABC, put(":2-end", "z"), "a\nz\n");
  for (const at of [":2:5", ":2:5:", "(2,5)", "(2)"]) text(`a compiler's ${at}`, ABC, put(at, "B"), "a\nB\nc\n");
  reads("an open range reads on", { f: ABC }, { file: "f:2-" }, /2\tb\n3\tc$/);
  reads("a negative end", { f: ABC }, { file: "f", start: 1, end: -2 }, /2\tb$/);
  reads(
    "auto reads the whole function",
    { "f.py": "x = 1\ndef f():\n    a()\n    b()\ny = 2\n" },
    { file: "f.py", start: 3, end: "auto" },
    /lines 2-4/,
  );
  check("deleting :ALL empties a file", { f: ABC }, "be-delete", { file: "f:ALL" }, { f: "" });
  check("but makes none", {}, "be-delete", { file: "f:ALL" }, /not found/);
});

describe("a name is held to the version that was read", () => {
  const TWO = "def f():\n    return 1\n\n\ndef g():\n    return 2\n";
  async function after(file, before, address, changed) {
    const folder = project({ [file]: before });
    const workspace = await folder.library();
    const id = viewId((await workspace.call("be-read", { file: file + address })).text);
    if (changed) folder.put(file, changed);
    const edit = async (at, more) => workspace.describe(await workspace.edit([{ file_path: file + at, ...more }]));
    return { id, edit, workspace, now: () => folder.text(file) };
  }

  test.each([
    ["inside it", TWO.replace("    return 1", "    check()\n    return 1"), /check\(\)/],
    ["at its end", TWO.replace("return 1\n", "return 1\n    check()\n"), /check\(\)/],
    ["by a decorator", `@cached\n${TWO}`, /@cached/],
    ["elsewhere", `import os\n${TWO.replace("2", "3")}`, /^ok/],
  ])("after a change %s", async (_, changed, says) => {
    for (const named of [true, false]) {
      const { id, edit } = await after("f.py", TWO, "#f", changed);
      expect(await edit("#f", { new_string: "def f(): pass", viewed_code_id: named ? id : undefined })).toMatch(says);
    }
  });

  test("reading another part does not excuse the change, and reading that part does", async () => {
    const { edit, workspace } = await after("f.py", TWO, "#f", TWO.replace("1", "9"));
    await workspace.read("f.py#g");
    expect(await edit("#f", { delete: true })).toMatch(/return 9/);
    expect(await edit("#f+", { new_string: "x = 1" })).toMatch(/^ok/);
    await workspace.read("f.py#f");
    expect(await edit("#f", { delete: true })).toMatch(/^ok/);
  });

  test("the caller's own edits are no obstacle", async () => {
    const { id, edit } = await after("f.py", TWO, "");
    await edit("#f", { new_string: "def f():\n    a()\n    b()" });
    expect(await edit("#f", { new_string: "def f(): pass", viewed_code_id: id })).toMatch(/^ok/);
  });

  test("a key beside a changed one is carried", async () => {
    const { edit } = await after("f.json", '{"a": 1, "b": 2}\n', "", '{"a": 1, "b": 3}\n');
    expect(await edit("#b", { new_string: "4" })).toMatch(/"b": 3/);
    expect(await edit("#a", { new_string: "4" })).toMatch(/^ok/);
  });

  test("and so is -auto, and a match", async () => {
    const { id, edit } = await after("f.py", TWO, "", TWO.replace("return 1\n", "return 1\n    return 11\n"));
    expect(await edit(":1-auto", { new_string: "" })).toMatch(/return 11/);
    expect(await edit("", swap("return", "yield", { ...ALL, viewed_code_id: id }))).toMatch(/return 11/);
    expect(await edit("", swap("2", "3", { viewed_code_id: "123456789" }))).toMatch(/not a known version/);
    expect(await edit("", swap("return 2", "yield", { viewed_code_id: id }))).toMatch(/^ok/);
  });

  test.each([
    ["f.yml", "s:\n  - a\n  - b\n  - c\n", "s:\n  - c\n"],
    ["f.json", '{"s": ["a", "b", "c"]}\n', '{"s": ["c"]}\n'],
  ])(
    "an index in %s means the version named, and is refused without one once it has moved",
    async (file, before, left) => {
      const { id, edit, now } = await after(file, before, "");
      await edit("#s.0", { delete: true });
      expect(await edit("#s.1", { delete: true })).toMatch(new RegExp(`viewed_code_id=${id}`));
      expect(await edit("#s.0", { delete: true, viewed_code_id: id })).toMatch(/changed since/);
      await edit("#s.1", { delete: true, viewed_code_id: id });
      expect(now().replace("[ ", "[").replace("[ ", "[")).toBe(left);
    },
  );
});

describe("regexes", () => {
  text("^ and $ are a line's ends", "a\r\nb\r\n", regex("^|$", "|", ALL), "|a|\r\n|b|\r\n");
  text("\\A and \\z are the file's", "A\nz\n", regex("\\A|\\z", "-\n", ALL), "-\nA\nz\n-\n");
  text("a dot and a star take a line once", "a\nb\n", regex(".+|x*", "x", { at: ":1" }), "x\nb\n");
  for (const pattern of ["\\Z", "\\h", "[\\A]", "\\Qa\\E", "\\pL", "\\x{41}", "[[:alpha:]]"])
    text(`${pattern} is refused`, "ZhAQaEpLx\n", regex(pattern, "x"), /no (\\|\[:)/);
  text("a property beside a needless escape", "é-\n", regex("\\p{L}\\-", "x"), "x\n");
  for (const reference of ["\\1", "\\g<1>", "${1}", "$2"])
    text(`${reference} is no group`, "a\n", regex("(a)", reference), /no group/);
});

describe("plain text", () => {
  text("CRLF becomes LF", "a\r\nb\n", swap("\r\n", "\n", ALL), "a\nb\n");
  text("LF becomes CRLF", "a\r\nb\n", swap("\n", "\r\n", ALL), "a\r\nb\r\n");
  text("also by regex", "a\r\nb\r\n", regex("\\r?\\n", "\n", ALL), "a\nb\n");
  text("all forgiven matches", "\tx()\n\n\t\tx()\n", swap("    x()", "    y()", ALL), "\ty()\n\n\t\ty()\n");
  batch("a file of another kind keeps its escapes", {}, [{ file_path: ".properties", content: "a=b\\nc" }], {
    ".properties": "a=b\\nc",
  });
  batch("and so does code that is no better unescaped", {}, [{ file_path: "f.js", content: "a(\\nb" }], {
    "f.js": "a(\\nb",
  });
});

describe("text at a name", () => {
  const CLASS = "class A:\n    def one(self):\n        return 1\n\n    def two(self):\n        return 2\n";
  const CHANGED = CLASS.replace("2", "3");
  python("from column 0", CLASS, put("#two", "def two(self):\n    return 3"), CHANGED);
  python("from too deep", CLASS, put("#two", "        def two(self):\n            return 3"), CHANGED);
  python("from its first word", CLASS, put("#two", "def two(self):\n        return 3"), CHANGED);
  python(
    "with a new string",
    CLASS,
    put("#two", 'def two(self):\n    """a\nb"""'),
    CLASS.replace("return 2", '"""a\nb"""'),
  );
  const DOCUMENTED = CLASS.replace("return 2", '"""Two.\n\n        More.\n        """');
  python(
    "with its docstring shifted too",
    DOCUMENTED,
    put("#two", 'def two(self):\n    """Two.\n\n    More.\n    """'),
    DOCUMENTED,
  );
  python(
    "in the file's tabs",
    CLASS.replaceAll("    ", "\t"),
    put("#two", "def two(self):\n    return 3"),
    CHANGED.replaceAll("    ", "\t"),
  );
  python(
    "after it",
    CLASS,
    put("#one+", "def x(self):\n    pass"),
    CLASS.replace("    def two", "    def x(self):\n        pass\n\n$&"),
  );
  python(
    "after the last, with its own blank lines",
    CLASS,
    put("#two+", "\ndef x(self):\n    pass\n\n"),
    `${CLASS}\n    def x(self):\n        pass\n`,
  );
  python("a decorator stays with it", CLASS, put("#two-", "@cached"), CLASS.replace("    def two", "    @cached\n$&"));
  python("a number takes it as sent", CLASS, put(":6+", "x = 1"), `${CLASS}x = 1\n`);
  script(
    "a private method is no comment",
    "class A {\n  #a() {\n    b();\n  }\n}\n",
    put("#A.#a", "#a() {\n  c();\n}"),
    "class A {\n  #a() {\n    c();\n  }\n}\n",
  );
  script(
    "constants stay a run",
    "const a = 1;\n\nfunction f() {}\n",
    put("#a+", "const b = 2;"),
    "const a = 1;\nconst b = 2;\n\nfunction f() {}\n",
  );
  script(
    "a doc comment is not doubled",
    "/** Old. */\nfunction f() {}\n",
    put("#f", "/** New. */\nfunction f() {}"),
    "/** New. */\nfunction f() {}\n",
  );
  yaml(
    "a block scalar moves whole",
    "a:\n  b: 1\n",
    put("#a.b+", "c: |\n  x\n    y"),
    "a:\n  b: 1\n  c: |\n    x\n      y\n",
  );
  markdown("a section is spaced", "# A\n\na\n\n# C\n", put("#A+", "# B\n\nb"), "# A\n\na\n\n# B\n\nb\n\n# C\n");
  markdown("a bare body keeps its heading", "# A\n\na\n\n# C\n", put("#A", "b"), "# A\n\nb\n\n# C\n");
  markdown("a list goes on", "# A\n\n- a\n", put("#A+", "- b"), "# A\n\n- a\n- b\n");
});

describe("a match inside a line's indentation", () => {
  const NESTED = "def f():\n    if a:\n        x()\n";
  const nested = (name, from, to, after) =>
    python(name, NESTED, swap(from, to), after instanceof RegExp ? after : NESTED.replace("        x()\n", after));
  nested("keeps new lines in the block", "    x()\n", "    x()\n    y()\n", "        x()\n        y()\n");
  nested("from its first word too", "x()", "x()\ny()", "        x()\n        y()\n");
  nested("with a block of their own", "x()", "if b:\n    x()", "        if b:\n            x()\n");
  nested("does not shift what fits", "x()", "x()\n        y()", "        x()\n        y()\n");
  nested("nor a first line that does", "x()", "        y()", "        y()\n");
  nested("takes a line at a real column as sent", "x()", "x()\n    y()", "        x()\n    y()\n");
  nested("and a declaration set apart", "x()", "x()\n\n\ndef g():\n    pass", "        x()\n\n\ndef g():\n    pass\n");
  nested("refuses what may leave the block or not", "x()", "x()\n\ny()", /as sent/);
  nested("leaves a new string alone", "x()", 'x("""a\nb""")\ny()', '        x("""a\nb""")\n        y()\n');
  python(
    "deletes the indentation with its line",
    `${NESTED}        y()\n    z()\n`,
    swap("y()\n", ""),
    `${NESTED}    z()\n`,
  );
  script(
    "lets a closer end the block",
    "function f() {\n  a();\n}\n",
    swap("a();", "a();\n}\n\nfunction g() {\n  b();"),
    "function f() {\n  a();\n}\n\nfunction g() {\n  b();\n}\n",
  );
  script("is as sent inside a string", "f(`\n  a\n`);\n", swap("a", "a\nb"), "f(`\n  a\nb\n`);\n");
});

describe("no shift changes meaning", () => {
  const perl = onFile("f.pl");
  script(
    "a forgiven match spares a template",
    "{\n  a();\n  b();\n}\n",
    swap("a();\nb();", "a(`x\ny`);\nb();"),
    "{\n  a(`x\ny`);\n  b();\n}\n",
  );
  python(
    "and moves within a string with its lines",
    's = """\n    a\n    b\n"""\n',
    swap("a\nb", "a\nc\nb"),
    's = """\n    a\n    c\n    b\n"""\n',
  );
  perl(
    "it is refused where strings are unknown",
    "{\n  a();\n  b();\n}\n",
    swap("a();\nb();", "a(<<E);\nx\nE\nb();"),
    /as sent/,
  );
  perl(
    "a wrap there spares what may be one",
    "a();\nprint <<E;\nx\nE\n",
    { at: ":1-4", wrap: ["{", "}"] },
    "{\n    a();\n    print <<E;\nx\nE\n}\n",
  );
  perl("also from inside", 'print "a\nb\nc";\n', { at: ":2", wrap: ["<", ">"] }, 'print "a\n<\nb\n>\nc";\n');
  markdown("a wrap in Markdown", "a\n", { at: ":1", wrap: ["<details>", "</details>"] }, "<details>\na\n</details>\n");
  onFile("Makefile")(
    "a wrap of a recipe",
    "b:\n\tx\n",
    { at: ":2", wrap: ["ifdef X", "endif"] },
    "b:\nifdef X\n\tx\nendif\n",
  );
  onFile("f.sh")("a word split over lines", "a\\\nb\n", { at: ":1-2", wrap: ["(", ")"] }, "(\n    a\\\nb\n)\n");
  batch(
    "a move between files of different widths",
    { "a.yml": "u:\n    - k: |\n          x\n              y\n      l: 1\n", "b.yml": "t:\n  x: 1\n" },
    [{ file_path: "a.yml#u", move_to: "b.yml#t.x+" }],
    { "a.yml": "", "b.yml": "t:\n  x: 1\n  u:\n      - k: |\n            x\n                y\n        l: 1\n" },
  );
});

describe("a move with wrap and new_string extracts a function", () => {
  python(
    "above its caller",
    "def f(h):\n    a = h.split()\n    return a\n",
    { at: ":2", move_to: "#f-", wrap: ["def words(h):", "    return a"], new_string: "    a = words(h)" },
    "def words(h):\n    a = h.split()\n    return a\n\n\ndef f(h):\n    a = words(h)\n    return a\n",
  );
  script(
    "as a method",
    "class A {\n  f() {\n    if (a) {\n      b();\n    }\n  }\n}\n",
    { at: ":3-5", move_to: "#f+", wrap: ["g() {", "}"], new_string: "    this.g();" },
    "class A {\n  f() {\n    this.g();\n  }\n\n  g() {\n    if (a) {\n      b();\n    }\n  }\n}\n",
  );
});

test("the command line takes the replaced tools' flags", () => {
  const { cli, text: read } = project({ f: ABC, "f.go": "package f\n\nfunc f() {\n\tg()\n}\n" });
  expect(cli(["replace", "-f", "f:2", "--old-file", "-", "-c", "X"], { input: "z\n" }).status).toBe(1);
  expect(cli(["replace", "-f", "f:2", "--old-file", "-", "-c", "X"], { input: "b\n" }).status).toBe(0);
  cli(["insert", "-f", "f", "--after", "1", "-c", "Y"]);
  expect(read("f")).toBe("a\nY\nX\nc\n");
  expect(cli(["func-range", "-f", "f.go", "-l", "4"]).stdout).toContain("lines 3-5");
  expect(cli(["balance", "-f", "f.go", "-v"]).stdout).toContain("3:10 {");
  expect(cli(["gain", "-d", "-r", "-a", "-f", "csv"]).stdout).toMatch(/^section,/);
  expect(cli(["gain", "-V"]).stdout).toBe(cli(["-V"]).stdout);
});

describe("text that can only be a member goes inside", () => {
  const METHOD = "    def b(self):\n        pass\n";
  python(
    "a method",
    "class A:\n    def a(self):\n        pass\n",
    put("#A+", METHOD),
    `class A:\n    def a(self):\n        pass\n\n${METHOD}`,
  );
  python("a statement", "def f():\n    a()\n", put("#f+", "    b()"), "def f():\n    a()\n    b()\n");
  script(
    "before the closing brace",
    "class A {\n  a() {}\n}\n",
    put("#A+", "  b() {}"),
    "class A {\n  a() {}\n\n  b() {}\n}\n",
  );
  yaml("an item", "s:\n  - a\nt: 1\n", put("#s+", "- b"), "s:\n  - a\n  - b\nt: 1\n");
  yaml("a key at its members' depth", "s:\n  a: 1\nt: 1\n", put("#s+", "  b: 2"), "s:\n  a: 1\n  b: 2\nt: 1\n");
  onFile("f.json")("a bare item", '{"s": ["a"]}', put("#s+", '"b"'), '{"s": ["a", "b"]}');
  onFile("f.toml")("also in TOML", 's = ["a"]\n', put("#s+", '"b==1"'), 's = ["a", "b==1"]\n');
  onFile("f.json")("but a key stands beside", '{"s": ["a"]}', put("#s+", '"t": 1'), '{"s": ["a"], "t": 1}');
});

python(
  "a dropped decorator is named",
  "@cached(1)\ndef f(): pass\n",
  put("#f", "def f(): return"),
  "def f(): return\n",
  /also removed "@cached"/,
);
onFile("f.ts")(
  "and so is an overload",
  "function f(a: 1): 1;\nfunction f(a) {}\n",
  put("#f", "function f(b) {}"),
  "function f(b) {}\n",
  /removed "function f\(a: 1\): 1;"/,
);
python(
  "an extraction's call takes the lines' depth",
  "def f():\n    a()\n",
  { at: ":2", move_to: "#f+", wrap: ["def g():", ""], new_string: "g()" },
  "def f():\n    g()\n\n\ndef g():\n    a()\n",
);
batch(
  "a folder stands for its files",
  { "d/a": "x", "d/e/b": "x", c: "x" },
  [{ file_path: "d", ...swap("x", "y", ALL) }],
  { "d/a": "y", "d/e/b": "y" },
);

describe("a further key of a YAML item", () => {
  const JOB = "jobs:\n  a:\n    steps:\n      - uses: x\n";
  const more = swap("- uses: x", "- uses: x\n  with:\n    n: 0");
  yaml("stays in it", `${JOB}      - run: y\n`, more, `${JOB}        with:\n          n: 0\n      - run: y\n`);
  yaml("unless it could be the next job", JOB, more, /as sent/);
});

batch(
  "a top-level declaration is not reformatted for its new file",
  { "a.js": "export function f() {\n  a();\n}\n", "b.js": "export function g() {\n\tb();\n}\n" },
  [{ file_path: "a.js#f", move_to: "b.js" }],
  { "a.js": "", "b.js": "export function g() {\n\tb();\n}\n\nexport function f() {\n  a();\n}\n" },
);

python(
  "a function that takes self is a member",
  "class A:\n    def a(self): pass\n",
  put("#A+", "def b(self): pass"),
  "class A:\n    def a(self): pass\n\n    def b(self): pass\n",
);
onFile("package.json")(
  "a package's name is one key",
  '{"dependencies": {"a": "1"}}',
  { at: "#dependencies.b.c", set: "^2" },
  '{"dependencies": {"a": "1", "b.c": "^2"}}',
);
