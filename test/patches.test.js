import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { check } from "./support/cases.js";
import { chipIn, project, viewId } from "./support/project.js";

const FIVE = "a\nb\nc\nd\ne\n";
const TWINS = "def one():\n    start()\n    stop()\n\ndef two():\n    start()\n    stop()\n";
const SECOND_TWIN = "def one():\n    start()\n    stop()\n\ndef two():\n    begin()\n    stop()\n";
const lines = (...all) => `${all.join("\n")}\n`;
const diff = (file, ...body) => lines(`--- a/${file}`, `+++ b/${file}`, ...body);
const envelope = (...body) => lines("*** Begin Patch", ...body, "*** End Patch");
const block = (search, replace) => `<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n`;

const patch = (name, files, text, after, says) => check(name, files, "be-patch", { patch: text }, after, says);
const onFile = (file) => (name, before, text, after, says) =>
  patch(name, { [file]: before }, text, after instanceof RegExp ? after : { [file]: after }, says);
const [plain, python] = [onFile("f"), onFile("f.py")];

describe("the short form", () => {
  patch(
    "replaces, inserts, deletes and creates",
    { f: FIVE, "g.py": "def g():\n    return 1\n" },
    lines("@@ f:0+", "top", "@@ :2-3", "X", "@@ :5", "@@ g.py#g", "def g():", "    return 2", "@@ new/h", "h"),
    { f: "top\na\nX\nd\n", "g.py": "def g():\n    return 2\n", "new/h": "h\n" },
    /^ok t1 3 files \+4 -4$/,
  );
  plain("a blank line is a line", FIVE, lines("@@ f:2+", "", "@@ :4", ""), "a\nb\n\nc\n\ne\n");
  plain("the last line needs no ending", FIVE, "@@ f:2\nB", "a\nB\nc\nd\ne\n");
  plain("a patch in CRLF", FIVE, "@@ f:2\r\nB\r\n", "a\nB\nc\nd\ne\n");
  plain("escaped headers", FIVE, lines("@@ f:1-5", "\\@@ x", "\\\\@@ y", "\\z"), "@@ x\n\\@@ y\n\\z\n");
  plain("an unescaped one", FIVE, lines("@@ f:1", "@@ -1 +1 @@"), /backslash/);
  plain("a file named on its own line", FIVE, lines("@@ f", "@@ :1", "A"), "A\nb\nc\nd\ne\n");
  plain(":ALL overwrites", FIVE, lines("@@ f:ALL", "x"), "x\n");
  plain("a bare path never overwrites", FIVE, lines("@@ f", "x"), /exists.*:ALL/);
  plain("nor deletes", FIVE, lines("@@ f"), /exists.*delete/);
  patch("an empty new file", {}, lines("@@ p/__init__.py"), { "p/__init__.py": "" });
  python("check words", TWINS, lines("@@ f.py:6 @@ start(", "    begin()"), SECOND_TWIN);
  python("check words that differ", TWINS, lines("@@ f.py:7 @@ start(", "    begin()"), /6\t {4}start/);
  plain("check words at a gap are of the line before", FIVE, lines("@@ f:2+ @@ c", "X"), /does not begin/);
  plain("diff marks", FIVE, lines("@@ f:2", " a", "-b", "+B"), /without "\+"/);
  plain("plus marks at a gap", FIVE, lines("@@ f:2+", "+x", "+y"), /without "\+"/);
  plain("a minus mark alone", FIVE, lines("@@ f:2", "-b"), /without "\+"/);
  plain("lines that become a list", "a\nb\n", lines("@@ f:1-2", "- a", "- b"), "- a\n- b\n");
  plain("a list that grows", "- a\n- b\n", lines("@@ f:2", "- b", "+ c"), "- a\n- b\n+ c\n");
  plain(
    "in a fence, with one inside",
    "a\n",
    lines("So:", "```", "@@ f:1", "```js", "x", "```", "```", "Done."),
    "```js\nx\n```\n",
  );
  plain("a fence that may be text", "a\n", lines("```", "@@ f:1", "```", "x", "```", "```"), /without a fence/);
  plain("a fence left open", FIVE, lines("```", "@@ f:1", "A"), /cut off/);
  plain("ranges that overlap", FIVE, lines("@@ f:1-2", "X", "@@ :2", "Y"), /hunk 2.*overlaps hunk 1/);
  for (const header of ["f:2,3", "f:2 b", "f lines 2-3"])
    plain(`"${header}" makes no file`, FIVE, lines(`@@ ${header}`, "X"), /not a header/);
  plain("nor does a hunk that lacks its file", FIVE, lines("@@ def f():", "-a", "+b"), /no file/);
  plain("nor one under a single word", FIVE, lines("@@ main", "-a", "+b"), /without "\+"/);
  plain("a range off by one", FIVE, lines("@@ f:2", "B", "c"), "a\nB\nc\nc\nd\ne\n", /\nf .*lines 3 and 4 now repeat/);

  test("line numbers are held to a read, or to a call", async () => {
    const folder = project({ f: FIVE });
    const server = await folder.server();
    const id = viewId(await server.ok("be-read", { file: "f" }));
    await server.ok("be-patch", { patch: lines("@@ f:0+", "1") });
    expect(await server.refused("be-patch", { patch: lines("@@ f:3", "C") })).toContain("@@ f:3 viewed_code_id=ID");
    await server.ok("be-patch", { patch: lines(`@@ f:0+ viewed_code_id=t1`, "0") });
    await server.ok("be-patch", { patch: lines(`@@ f:3 viewed_code_id=${id} @@ c`, "C", "@@ :5", "E") });
    expect(folder.text("f")).toBe("0\n1\na\nb\nC\nd\nE\n");
  });
});

describe("unified diffs", () => {
  const AB = ["@@ -1,3 +1,3 @@", " a", "-b", "+B", " c"];
  const done = "a\nB\nc\nd\ne\n";
  plain("wrong counts and numbers", FIVE, diff("f", "@@ -7,9 +7,2 @@", " a", "-b", "+B", " c"), done);
  plain(
    "counts that are too small drop nothing",
    FIVE,
    diff("f", "@@ -1 +1 @@", "-a", "+A", " b", "-c", "+C"),
    "A\nb\nC\nd\ne\n",
  );
  plain(
    "hunks out of order that share context",
    FIVE,
    diff("f", "@@", " c", "-d", "+D", "@@", "-b", "+B", " c", " d"),
    "a\nB\nc\nD\ne\n",
  );
  plain("hunks that overlap", FIVE, diff("f", "@@", "-b", "+B", "@@", "-b", "-c", "+X"), /hunk 2.*line 2/);
  plain("the same insertion twice", FIVE, diff("f", "@@", " a", "+x", "@@", " a", "+x"), /hunk 2/);
  plain("no @@ line", FIVE, diff("f", " a", "-b", "+B"), done);
  plain("prose and fences", FIVE, `Here:\n\n\`\`\`diff\n${diff("f", ...AB)}\`\`\`\n\n- It capitalises.\n`, done);
  plain("prose after the last line", FIVE, `${diff("f", ...AB)}\nThat is all.\n`, done);
  plain("rows outside the fence", FIVE, `\`\`\`\n${diff("f", ...AB)}\`\`\`\n-d\n+D\n`, /outside any hunk/);
  plain("a heredoc", FIVE, `git apply <<'EOF'\n${diff("f", ...AB)}EOF\n`, done);
  plain("a patch in CRLF", FIVE, diff("f", ...AB).replaceAll("\n", "\r\n"), done);
  plain(
    "a CRLF file with a mark and no final newline",
    "\ufeffa\r\nb",
    diff("f", "@@", "-a", "+A", " b", "+c"),
    "\ufeffA\r\nb\r\nc",
  );
  plain("a new line that lost its plus", FIVE, diff("f", "@@", " a", "+x", "y"), /not in the file/);
  plain("rows that look like a header", "-- x\n", diff("f", "@@ -1 +1 @@", "--- x", "+++ y"), "++ y\n");
  plain("a backup's name", FIVE, lines("--- f.orig\t2020-01-01 00:00:00", "+++ f\t2020-01-02 00:00:00", ...AB), done);
  plain("two trees", FIVE, lines("diff -ru old/f new/f", "--- old/f", "+++ new/f", ...AB), done);
  plain(
    "two diffs of one file",
    FIVE,
    ["b", "B"]
      .map((old) =>
        lines("--- f\t1", "+++ f\t2", "@@ -2 +2 @@", `-${old}`, `+${old.toUpperCase() === old ? "X" : "B"}`),
      )
      .join(""),
    "a\nX\nc\nd\ne\n",
  );
  patch("UTF-16", { f: Buffer.from("\ufeffa\nb\nc\n", "utf16le") }, diff("f", ...AB), {
    f: Buffer.from("\ufeffa\nB\nc\n", "utf16le"),
  });
  patch("a path is never an address", {}, lines("--- /dev/null", "+++ b/a.ts:12", "@@ -0,0 +1 @@", "+x"), {
    "a.ts:12": "x\n",
  });
  patch("a new file under its own name twice", {}, diff("n", "@@ -0,0 +1,5 @@", "+x"), { n: "x\n" });
  plain("a new file never overwrites", FIVE, lines("--- /dev/null", "+++ b/f", "@@ -0,0 +1 @@", "+x"), /exists/);
  plain(
    "a deletion must show the file",
    FIVE,
    lines("--- a/f", "+++ /dev/null", "@@ -1,2 +0,0 @@", "-a", "-b"),
    /3 more lines/,
  );
  plain(
    "a binary file",
    FIVE,
    lines("diff --git a/f b/f", "index 1..2 100644", "Binary files a/f and b/f differ"),
    /binary/,
  );
  plain("a file with no change", FIVE, diff("f", "@@ -1,2 +1,2 @@", " a", " b"), /no "\+" or "-"/);
  plain("a second format", FIVE, `${diff("f", ...AB)}\n${envelope("*** Delete File: f")}`, /another format/);
  plain("a diff after blocks", FIVE, `f\n${block("e\n", "E\n")}${diff("f", ...AB)}`, /another format/);
  plain("a file that diff -r only names", FIVE, `Only in new: g\n${diff("f", ...AB)}`, /diff -N/);
  plain("a mistyped path makes no file", FIVE, diff("ff", "@@ a", "+x"), /not found/);
  patch("a new file's last line without its plus", {}, diff("n", "@@ -0,0 +1,3 @@", "+a", "", "b"), /not found|"\+"/);
  plain("text that is no patch", FIVE, "hello\n", /not a patch/);
  plain("the guards hold", FIVE, diff("f", "@@", "-a", "-b", "-c", "+// ... rest unchanged"), /rest unchanged/);

  describe("forgiveness", () => {
    python(
      "dropped indentation",
      TWINS,
      diff("f.py", "@@ def two():", "-start()", "+begin()", " stop()"),
      SECOND_TWIN,
      /indentation/,
    );
    python(
      "context without its mark",
      TWINS,
      diff("f.py", "@@", "def two():", "-    start()", "+    begin()", "    stop()"),
      SECOND_TWIN,
    );
    python(
      "the same, beside an insertion",
      "if a:\n    b()\n",
      diff("f.py", "@@", "    b()", "+    c()"),
      "if a:\n    b()\n    c()\n",
    );
    plain(
      "a comment that is one column off",
      "/**\n * a\n */\n",
      diff("f", "@@", " * a", "+* b"),
      "/**\n * a\n * b\n */\n",
    );
    plain("look-alikes and trailing space stay", "“a” \nb\n", diff("f", "@@", ' "a"', "-b", "+B"), "“a” \nB\n");
    const script = (name, added, after) =>
      onFile("f.js")(name, "{\n  a();\n  b();\n}\n", diff("f.js", "@@", " a();", "-b();", ...added), after);
    script("a new blank line stays empty", ["+", "+c();"], "{\n  a();\n\n  c();\n}\n");
    script(
      "code in a template moves along",
      ["+b(`$" + "{", "+  c", "+}`);"],
      "{\n  a();\n  b(`$" + "{\n    c\n  }`);\n}\n",
    );
    script(
      "a string's text may or may not have lost its indentation",
      ["+b(`", "+text`);"],
      /lacks the file's indentation/,
    );
    plain("part of a line is no match", "max = 1\n", diff("f", "@@", "-x = 1", "+x = 2"), /not in the file/);
  });

  describe("text that fits twice", () => {
    const change = ["-    start()", "+    begin()", "     stop()"];
    python(
      "is refused with both",
      TWINS,
      diff("f.py", "@@ ... @@", ...change),
      /@@ -2 @@ def one\(\):\n@@ -6 @@ def two/,
    );
    python("also near its number", TWINS, diff("f.py", "@@ -5,2 +5,2 @@", ...change), /several places/);
    python("is settled by its number", TWINS, diff("f.py", "@@ -6,2 +6,2 @@", ...change), SECOND_TWIN);
    python(
      "or by the header that the refusal gave",
      TWINS,
      diff("f.py", "@@ -6 @@ def two():", ...change),
      SECOND_TWIN,
    );
    python(
      "unless its anchor disagrees",
      TWINS,
      diff("f.py", "@@ -2,2 +2,2 @@ def two():", ...change),
      /several places/,
    );
    plain(
      "or its neighbour shows that the numbers moved",
      "0\n0\ntop\nx\n1\nx\n",
      diff("f", "@@ -1 +1 @@", "-top", "+TOP", "@@ -4 +4 @@", "-x", "+y"),
      /several places/,
    );
    python(
      "is changed twice if it is sent twice",
      TWINS,
      diff("f.py", "@@", ...change, "@@", ...change),
      TWINS.replaceAll("start", "begin"),
    );
  });

  describe("that were cut off", () => {
    const whole = diff("f", "@@ -1,4 +1,5 @@", " a", "-b", "+B", "+B2", " c", " d");
    for (const end of ["b/f\n", "@@\n", " a\n", "-b\n", "+B"])
      plain(`after ${JSON.stringify(end)}`, FIVE, whole.slice(0, whole.indexOf(end) + end.length), /cut off/);
    plain(
      "between the last line's removal and its new text",
      FIVE,
      diff("f", "@@ -4,2 +4,2 @@", " d", "-e"),
      /cut off/,
    );
    plain("inside a fence", FIVE, `\`\`\`diff\n${whole}`, /cut off/);
    plain("inside a heredoc", FIVE, `patch -p1 <<EOF\n${whole}`, /cut off/);
    plain(
      "but not a miscount where the file ends",
      FIVE,
      diff("f", "@@ -4,5 +4,5 @@", " d", "-e", "+E"),
      "a\nb\nc\nd\nE\n",
    );
  });
});

test("new lines that only a number places are held to the last read", async () => {
  const folder = project({ f: FIVE });
  const server = await folder.server();
  const viewed_code_id = viewId(await server.ok("be-read", { file: "f" }));
  folder.put("f", `theirs\n${FIVE}`);
  const insertion = diff("f", "@@ -2,0 +3 @@", "+X");
  await server.refused("be-patch", { patch: insertion });
  await server.ok("be-patch", { patch: insertion, viewed_code_id });
  expect(folder.text("f")).toBe("theirs\na\nb\nX\nc\nd\ne\n");
});

describe("a notebook", () => {
  const cell = (source) => ({
    cell_type: "code",
    execution_count: null,
    id: "a",
    metadata: {},
    outputs: [],
    source: [source],
  });
  const [before, after] = ["x = 1", "x = 2"].map(
    (source) => `${JSON.stringify({ cells: [cell(source)], metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`,
  );
  onFile("n.ipynb")("is its JSON to a diff", before, diff("n.ipynb", "@@", '-    "x = 1"', '+    "x = 2"'), after);
  onFile("n.ipynb")("and its cells to the short form", before, lines("@@ n.ipynb#1 @@ x = 1", "x = 2"), after);
});

describe("the envelope", () => {
  const update = (...body) => envelope("*** Update File: f.py", ...body);
  patch(
    "adds, moves, edits and deletes",
    { f: "a\nb", g: "g\n" },
    envelope(
      "*** Add File: n",
      "+n",
      "",
      "*** Update File: f",
      "*** Move to: d/f",
      " a",
      "-b",
      "+B",
      "*** Delete File: g",
    ),
    { n: "n\n", f: null, "d/f": "a\nB", g: null },
  );
  patch(
    "a move leaves imports alone",
    { "a.js": "export const a = 1;\n", "b.js": 'import "./a.js";\n' },
    envelope("*** Update File: a.js", "*** Move to: c.js"),
    { "a.js": null, "c.js": "export const a = 1;\n" },
  );
  patch("a move never overwrites", { f: "f\n", g: "g\n" }, envelope("*** Update File: f", "*** Move to: g"), /exists/);
  python("an anchor", TWINS, update("@@ def two():", "-    start()", "+    begin()"), SECOND_TWIN);
  python(
    "covers its own block",
    TWINS,
    update("@@ def one", "-    start()", "+    begin()"),
    TWINS.replace("start", "begin"),
  );
  python(
    "and does not pick within it",
    "def f():\n    a()\n    a()\n",
    update("@@ def f():", "-    a()", "+    b()"),
    /several/,
  );
  python(
    "nor pick another block",
    `${TWINS}def mid():\n    pass\ndef last():\n    start()\n`,
    update("@@ def mid():", "-    start()", "+    x()"),
    /several/,
  );
  python(
    "an anchor that opens no block",
    "x\nimport a\ny\nz\nx\n",
    update("@@ import a", "-x", "+X"),
    "x\nimport a\ny\nz\nX\n",
  );
  python("text above its anchor", "a = 1\ndef f():\n    pass\n", update("@@ def f():", "-a = 1", "+a = 2"), /above/);
  const classes = (second) => `class A:\n    def f(s):\n        x()\nclass B:\n    def f(s):\n        ${second}()\n`;
  python(
    "stacked anchors",
    classes("x"),
    update("@@ class B:", "@@     def f(s):", "-        x()", "+        y()"),
    classes("y"),
  );
  python(
    "new lines alone go under the anchor",
    TWINS,
    update("@@ def two():", "+    go()"),
    TWINS.replace("two():\n", "two():\n    go()\n"),
  );
  python("and need one", TWINS, update("@@", "+go()"), /context/);
  python("or the end of the file", TWINS, update("@@", "+go()", "*** End of File"), `${TWINS}go()\n`);
  python(
    "which settles a twin too",
    TWINS,
    update("@@", "-    start()", "+    begin()", "     stop()", "*** End of File"),
    SECOND_TWIN,
  );
  python("in a heredoc", "a\n", `apply_patch <<'EOF'\n${update("-a", "+b")}EOF\n`, "b\n");
  python("without its end", "a\n", update("-a", "+b").replace("*** End Patch\n", ""), /cut off/);
  patch("a new file's line without its plus", {}, envelope("*** Add File: n", "+a", "b"), /line 4.*"\+"/);
});

describe("SEARCH/REPLACE blocks", () => {
  patch(
    "name their files in any dress",
    { "a.py": "x\n", "b.py": "x\ny\n" },
    `**a.py**\n\`\`\`python\n${block("x\n", "1\n")}\`\`\`\nNow in \`b.py\`:\n${block("x\n", "2\n")}Then:\n${block("y\n", "")}src/new.py\n${block("", "n\n")}`,
    { "a.py": "1\n", "b.py": "2\n", "src/new.py": "n\n" },
  );
  plain("apply one after another", FIVE, `f\n${block("a\n", "x\n")}${block("x\nb\n", "y\n")}`, "y\nc\nd\ne\n");
  plain("hold an underline", "T\n=====\n", `f\n${block("T\n=====\n", "U\n=====\n")}`, "U\n=====\n");
  plain("but no second divider", "=======\n", `f\n${block("=======\n", "x\n")}`, /exactly one/);
  python("that fit twice", TWINS, `f.py\n${block("    start()\n", "    begin()\n")}`, /several/);
  plain("never overwrite", FIVE, `f\n${block("", "x\n")}`, /exists/);
  plain("without their end", FIVE, `f\n${block("a\n", "A\n")}<<<<<<< SEARCH\nb\n=======\nB`, /cut off/);
});

describe("a retry", () => {
  const files = { f: FIVE, g: "one\ntwo\n" };
  const flawed = diff("f", "@@", "-a", "+A", "@@", "-cc", "+C") + diff("g", "@@", "-twoo", "+2");
  const [fixF, fixG] = [diff("f", "@@", "-c", "+C"), diff("g", "@@", "-two", "+2")];
  const fixed = { f: "A\nb\nC\nd\ne\n", g: "one\n2\n" };
  const retrying = (name, first, retries, after) =>
    test(name, async () => {
      const folder = project(files);
      const server = await folder.server();
      let answer = await server.refused("be-patch", { patch: first });
      for (const input of retries) {
        expect(folder.contents()).toEqual(files);
        answer = (await server.call("be-patch", { retry: chipIn(answer), ...input })).text;
      }
      expect(folder.contents(), answer).toEqual({ ...files, ...after });
    });

  patch(
    "is taught by the refusal",
    files,
    flawed,
    /hunk 2 f "-cc"[\s\S]*hunk 3 g "-twoo"[\s\S]*2\ttwo[\s\S]*be-patch \{"retry":"chip:\/\/1","patch":"…"\}$/,
  );
  retrying("resends only what failed", flawed, [{ patch: fixG + fixF }], fixed);
  retrying("in any format", flawed, [{ patch: lines("@@ f:3", "C", "@@ g:2", "2") }], fixed);
  retrying("or everything", flawed, [{ patch: flawed.replace("cc", "c").replace("twoo", "two") }], fixed);
  retrying("never drops a hunk unasked", flawed, [{ patch: fixF }, { patch: "@@\n-two\n+2\n" }], fixed);
  retrying("drops it with skip", flawed, [{ patch: fixF, skip: true }], { f: fixed.f });
  retrying("corrects a path", lines("@@ f:1", "A", "@@ gg:2", "2"), [{ patch: fixG }], {
    f: "A\nb\nc\nd\ne\n",
    g: fixed.g,
  });
  test("replaces a hunk that would break the syntax", async () => {
    const folder = project({ "f.py": TWINS });
    const server = await folder.server();
    const hunk = (call) => diff("f.py", "@@ def two():", "-start()", `+${call}`);
    const retry = chipIn(await server.refused("be-patch", { patch: hunk("begin(") }));
    await server.ok("be-patch", { retry, patch: hunk("begin()") });
    expect(folder.text("f.py")).toBe(SECOND_TWIN);
  });
  const cut = lines("*** Begin Patch", "*** Update File: f", "-a", "+A", "@@", "-c");
  retrying("completes a patch that was cut off", cut, [{ force: true }, { patch: fixF + fixG }], fixed);
});

test("the command line, the library and a file on disk; one undo takes all back", async () => {
  const folder = project({ f: FIVE, "x.diff": diff("f", "@@", "-a", "+A") });
  const workspace = await folder.library();
  expect(await workspace.patch({ file: "x.diff" })).toMatchObject({ ok: true, files: [{ file: "f", added: 1 }] });
  expect(await workspace.patch("@@ f:2\nB")).toMatchObject({ ok: true });
  const refusal = folder.cli(["patch", "x.diff"]);
  expect([refusal.status, refusal.stderr]).toEqual([1, expect.stringContaining("deftedit patch --retry chip://1 -")]);
  const modes = "diff --git a/f b/f\nold mode 100644\nnew mode 100755\n";
  const mode = () => fs.statSync(folder.at("f")).mode & 0o111;
  expect(
    folder.cli(["patch", "--retry", "chip://1", "-"], { input: `${modes}${diff("f", "@@", "-c", "+C")}` }).status,
  ).toBe(0);
  expect([folder.text("f"), mode()]).toEqual(["A\nB\nC\nd\ne\n", 0o111]);
  expect(folder.cli(["trx", "rollback"]).status).toBe(0);
  expect([folder.text("f"), mode()]).toEqual(["A\nB\nc\nd\ne\n", 0]);
});
