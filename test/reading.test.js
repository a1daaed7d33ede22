import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { batch, check, reads, swap } from "./support/cases.js";
import { project, rows } from "./support/project.js";

const FIVE = { f: rows(5) };

describe("addresses", () => {
  for (const file of ["f:2-3", "f:2~3", "./d/../f:2-3"])
    reads(file, FIVE, { file }, /^f viewed_code_id=\d{9} lines 2-3 of 5\n2\trow 2;\n3\trow 3;$/);
  for (const file of ["f:ALL", "f:1-", "f:0-99"]) reads(file, FIVE, { file }, /lines 1-5 of 5/);
  reads("a later range has a short header", FIVE, { files: ["f:1", ":5"] }, /1;\nlines 5-5\n5\t/);
  reads(
    "a real name wins, and can take a part",
    { "C#.md": "# A\nx\n# B\n", "log:1": "a\nb\n" },
    { files: ["C#.md#A", "log:1:2"] },
    /lines 1-2 of 3 A[\s\S]*2\tb/,
  );
  reads("accents in either form", { "cafe\u0301 menu.txt": "x\n" }, { file: "café menu.txt:1" }, /1\tx/);
  reads("an empty file", { f: "" }, { file: "f" }, /empty$/);
  reads("a folder", { "d/a": "", "d/s/b": "" }, { file: "d" }, /^d\/ 2 entries\na\ns\/$/);
  reads("a glob", { "a.md": "1", "b.md": "2", c: "3" }, { file: "*.md" }, /1\t1\n.*\n1\t2$/);
  reads("brief", FIVE, { file: "f", brief: true }, /^f viewed_code_id=\d+ lines 1-5 of 5$/);
  reads("one missing file among others", FIVE, { files: ["g", "f:1"] }, /g: file not found[\s\S]*1\trow 1;/);
  check(
    "near names",
    { "src/util.ts": "", "utils.js": "" },
    "be-read",
    { file: "util.ts" },
    /Did you mean src\/util\.ts, utils\.js/,
  );
  check("past the end", FIVE, "be-read", { file: "f:9" }, /has 5/);
  check("no file before", FIVE, "be-read", { file: ":1" }, /names no file/);

  test("a file URL", async () => {
    const folder = project({ "a b#é.txt": "x\ny\n" });
    const { views } = await (await folder.library()).read(`${pathToFileURL(folder.at("a b#é.txt"))}:2`);
    expect(views).toMatchObject([{ file: "a b#é.txt", start: 2, lines: ["y"] }]);
  });
});

describe("reads in a batch", () => {
  const edit = { file_path: "f:1", new_string: "a\nb" };
  const after = { f: rows(5).replace("row 1;", "a\nb") };
  batch("before an edit, the old text", FIVE, [{ file_path: "f:1" }, edit], after, /1\trow 1;$/);
  batch(
    "after an edit, the same lines as they are now",
    FIVE,
    [edit, { file_path: "f:1-2" }],
    after,
    /1\ta\n2\tb\n3\trow 2;$/,
  );
  batch("a failed read fails the edits", FIVE, [edit, { file_path: "g" }], /not found/);
  check(
    "original and content",
    { f: "a\n" },
    "multi_read_edit",
    { operations: [{ file_path: "f", ...swap("a", "b") }], include_content: true, include_original: true },
    { f: "b\n" },
    /1\ta\n.*\n1\tb$/,
  );
  check(
    "a large file comes back around the edit",
    { f: rows(9000) },
    "read_edit",
    { file_path: "f", ...swap("row 7000;", "x") },
    { f: rows(9000).replace("row 7000;", "x") },
    /lines 6995-7005 of 9000/,
  );
});

describe("the budget", () => {
  test("paging gives every line once", async () => {
    const workspace = await project({ f: rows(700, (line) => "中".repeat(line % 40)) }).library({ maxChars: 1500 });
    const seen = [];
    for (let file = "f"; file; ) {
      const { text } = await workspace.call("be-read", { file });
      expect(text.length).toBeLessThanOrEqual(1500);
      seen.push(...[...text.matchAll(/^(\d+)\t/gm)].map(([, line]) => Number(line)));
      file = /^More: (.*)/m.exec(text)?.[1];
    }
    expect(seen).toEqual(Array.from({ length: 700 }, (_, index) => index + 1));
  });

  test("is shared fairly", async () => {
    const workspace = await project({ a: rows(5000), b: rows(3), c: rows(5000) }).library({ maxChars: 4000 });
    const [a, b, c] = (await workspace.read(["a", "b", "c"])).views;
    expect(b.next).toBeUndefined();
    expect(a.lines.length).toBeGreaterThan(100);
    expect(Math.abs(a.lines.length - c.lines.length)).toBeLessThan(3);
  });

  test("keeps ranges whole, and lists those left", async () => {
    const workspace = await project({ f: rows(900) }).library({ maxChars: 2000 });
    const files = Array.from({ length: 12 }, (_, index) => `${index ? "" : "f"}:${index * 50 + 1}-${index * 50 + 30}`);
    const { text } = await workspace.call("be-read", { files });
    expect(text).toMatch(/^f .* lines 1-30 [\s\S]*\nlines 51-80\n[\s\S]*\nNo room for: f:\d+-\d+, [\d:, -]*:551-580$/);
  });

  test("holds for many files, edits, problems and diffs", async () => {
    const names = Array.from({ length: 300 }, (_, index) => `file-${index}.txt`);
    const workspace = await project(Object.fromEntries(names.map((name) => [name, rows(50)]))).library({
      maxChars: 3000,
    });
    const editing = (old_string, more) => ({
      edits: names.map((file_path) => ({ file_path, old_string, new_string: "x" })),
      ...more,
    });
    const calls = [
      ["be-read", { files: names }, /No room for: file-\d+\.txt, .* more$/],
      ["be-search", { pattern: "row", limit: 9999 }, /^15000 matches in 300 files/],
      ["multi_edit", editing("row 1;;"), /chip:\/\/\d+.*$/],
      ["multi_edit", editing("row 1;", { preview: true }), /more files\n.*chip:/],
      ["multi_edit", editing("row 1;"), /^ok t1[\s\S]*more files$/],
    ];
    for (const [tool, input, says] of calls) {
      const { text } = await workspace.call(tool, input);
      expect(text.length).toBeLessThanOrEqual(3000);
      expect(text).toMatch(says);
    }
  });

  reads(
    "a long line is clipped",
    { f: `${"é".repeat(3000)}\nb\n` },
    { file: "f" },
    /\té{2000}…\[clipped 2000 bytes\]\n2\tb$/,
  );
  reads(
    "a large file comes with its outline",
    { "f.py": rows(700, (n) => `def f${n}():\n    return ${"1 + ".repeat(9)}1`) },
    { file: "f.py" },
    /^.*\n1\tdef f1[\s\S]*outline:\n1-2 f1\n[\s\S]*More: f\.py:\d+-$/,
  );
});
