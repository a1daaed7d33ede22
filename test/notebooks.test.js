// Notebooks as the text of their cells.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { batch, check, onFile, reads, swap } from "./support/cases.js";
import { project, viewId } from "./support/project.js";

const lines = (source) => source.match(/[^\n]*\n|[^\n]+/g) ?? [];
const PICTURE = {
  data: { "image/png": "QUJD".repeat(500), "text/plain": ["<Figure>"] },
  metadata: {},
  output_type: "display_data",
};
const PRINTED = { name: "stdout", output_type: "stream", text: ["one\n"] };
const code = (id, source, outputs = []) => ({
  cell_type: "code",
  execution_count: outputs.length || null,
  id,
  metadata: {},
  outputs,
  source: lines(source),
});
const prose = (id, source) => ({ cell_type: "markdown", id, metadata: {}, source: lines(source) });
const json = (cells, more) => ({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5, ...more });
const book = (...cells) => `${JSON.stringify(json(cells), null, 1)}\n`;

const [A, B, C] = [
  prose("a", "# Title\nIt's a plot."),
  code("b", 'print("one")\nx = 1', [PRINTED]),
  code("c", "def show(x):\n    plot(x)\n", [PICTURE]),
];
const BOOK = book(A, B, C);
const FILES = { "n.ipynb": BOOK };
const edits = onFile("n.ipynb");
const withSource = (cell, source) => ({ ...cell, source: lines(source) });

/** The cells after some operations, and the answer. */
async function cellsAfter(before, operations) {
  const folder = project(before === undefined ? {} : { "n.ipynb": before });
  const { result, text } = await (await folder.library()).call("multi_read_edit", { operations });
  expect(result.ok, text).toBe(true);
  const written = folder.text("n.ipynb");
  expect(written).toBe(`${JSON.stringify(JSON.parse(written), null, 1)}\n`);
  return JSON.parse(written).cells;
}
const fresh = (cell) => ({ ...cell, id: expect.stringMatching(/^\w{8}$/) });

describe("reading", () => {
  const text =
    '1\t# %% [1] markdown\n2\t# Title\n3\tIt\'s a plot.\n4\t# %% [2] python, output: "one"\n5\tprint("one")\n6\tx = 1\n7\t# %% [3] python, output: image/png\n8\tdef show(x):\n9\t    plot(x)\n10\t';
  reads(
    "cells, with outputs summarised",
    FILES,
    { file: "n.ipynb" },
    new RegExp(`\n${text.replace(/[[\]()]/g, "\\$&")}$`),
  );
  reads("a cell by its number", FILES, { file: "n.ipynb#2" }, /lines 4-6\b/);
  reads("a name in a cell", FILES, { file: "n.ipynb#show" }, /lines 8-9\b/);
  reads("the JSON", FILES, { files: ["n.ipynb"], literal: true }, /"cell_type": "markdown"/);
  reads("a search of the text", FILES, { pattern: 'print("one")' }, /^1 match[\s\S]*\n5\tprint/, "be-search");
  reads(
    "headers and outputs are not searched",
    FILES,
    { pattern: "python|png|QUJD", use_regex: true },
    /^0 matches/,
    "be-search",
  );
  reads("a search of the JSON", FILES, { pattern: '"id"', literal: true }, /^3 matches[\s\S]*"id": "a"/, "be-search");
  reads("a search of one cell", FILES, { pattern: "x", word: true, path: "n.ipynb#3" }, /^2 matches/, "be-search");
  reads("a broken notebook", { "n.ipynb": BOOK.slice(0, -3) }, { file: "n.ipynb" }, /"cell_type"/);
  const failed = book(
    code("e", "1/0", [{ ename: "ZeroDivisionError", evalue: "division by zero", output_type: "error", traceback: [] }]),
  );
  reads("an error", { "n.ipynb": failed }, { file: "n.ipynb" }, /output: "ZeroDivisionError: division by zero"/);
});

describe("editing a source", () => {
  const TWO = book(A, withSource(B, 'print("two")\nx = 1'), C);
  edits("by text", BOOK, swap("one", "two"), TWO, /\+1 -1$/);
  edits("by line", BOOK, { at: ":5", new_string: 'print("two")' }, TWO);
  edits("by regex", BOOK, swap('^print\\("\\w+', 'print("two', { use_regex: true }), TWO);
  edits("by shape", BOOK, swap("print($A)", 'print("two")', { structural: true }), TWO);
  edits("by cell", BOOK, { at: "#2", new_string: 'print("two")\nx = 1\n' }, TWO);
  edits(
    "a cell that starts with a comment",
    BOOK,
    { at: "#2", new_string: "# none" },
    book(A, withSource(B, "# none"), C),
  );
  edits(
    "a last line",
    BOOK,
    { at: ":6+", new_string: "y = 2" },
    book(A, withSource(B, 'print("one")\nx = 1\ny = 2'), C),
  );
  edits(
    "by wrap",
    BOOK,
    { at: "#2", wrap: ["if x:", "y"] },
    book(A, withSource(B, 'if x:\n    print("one")\n    x = 1\ny'), C),
  );
  edits("down to nothing", BOOK, { at: ":5-6", new_string: "" }, book(A, withSource(B, ""), C));
  edits("from nothing", book(code("a", "")), { at: "#1", new_string: "a\nb" }, book(code("a", "a\nb")));
  batch("by glob", FILES, [{ file_path: "**/*", ...swap("one", "two"), count: 1 }], { "n.ipynb": TWO });
  check("by patch", FILES, "be-patch", { patch: '@@ n.ipynb:5\nprint("two")\n' }, { "n.ipynb": TWO });
  check(
    "in a preview",
    FILES,
    "multi_read_edit",
    { operations: [{ file_path: "n.ipynb", ...swap("one", "two") }], preview: true },
    {},
    /\n-print\("one"\)\n\+print\("two"\)\n/,
  );
  edits("as JSON", BOOK, swap('"id": "a"', '"id": "z"', { literal: true }), book({ ...A, id: "z" }, B, C));
  edits("whole, as JSON", BOOK, { content: TWO }, TWO);
  edits("JSON that is cut off is not taken for code", BOOK, { content: '{"cells": [' }, '{"cells": [', /syntax error/);
  edits(
    "code that looks like a notebook",
    BOOK,
    { at: "#2", new_string: '{"nbformat": 4}' },
    book(A, withSource(B, '{"nbformat": 4}'), C),
  );
  edits("mending a broken one", BOOK.replace("[\n", "[[\n"), swap("[[", "["), BOOK);
  edits("a source that looks like a header", book(code("a", "# %%\nx")), swap("x", "y"), book(code("a", "# %%\ny")));
  edits("a header cannot be joined to a line", BOOK, swap("x = 1\n", "x = 2"), /header would no longer start its line/);
  edits(
    "not both ways at once",
    BOOK,
    [swap("one", "two"), swap('"a"', '"z"', { literal: true })],
    /as cells and as JSON/,
  );
  edits(
    "a new syntax error, on its line",
    BOOK,
    swap("x = 1", "x = (1"),
    book(A, withSource(B, 'print("one")\nx = (1'), C),
    /new syntax error at 6:5/,
  );
  const magic = "%matplotlib inline\n!pip install a\nif x:\n    files = !ls\nlen?";
  edits("magics are no errors", BOOK, { at: "#2", new_string: magic }, book(A, withSource(B, magic), C), /-2$/);
});

describe("whole cells", () => {
  const after = (...operations) =>
    cellsAfter(
      BOOK,
      operations.map(({ at, ...rest }) => ({ file_path: `n.ipynb${at}`, ...rest })),
    );
  edits("deleting", BOOK, { at: "#2", delete: true }, book(A, C));
  edits(
    "deleting all",
    BOOK,
    [1, 2, 3].map((cell) => ({ at: `#${cell}`, delete: true })),
    book(),
  );
  edits("moving, with its outputs", BOOK, { at: "#3", move_to: "#1-" }, book(C, A, B));
  edits("past the end", BOOK, { at: "#4", delete: true }, /4/);
  test("adding code and Markdown", async () => {
    const cells = await after(
      { at: "#1-", new_string: "import a" },
      { at: "#3+", new_string: "# %% [markdown]\n## End" },
      { at: "#2", new_string: "y" },
    );
    expect(cells).toEqual([fresh(code("", "import a")), A, withSource(B, "y"), C, fresh(prose("", "## End"))]);
  });
  test("a header with a taken number is still a new cell", async () => {
    expect(await after({ at: ":3+", new_string: "# %% [2] markdown\nText" })).toEqual([
      A,
      fresh(prose("", "Text")),
      B,
      C,
    ]);
  });
  test("splitting one, and changing a type", async () => {
    const cells = await after({ at: ":5+", new_string: "# %%" }, { at: "#3", new_string: "# %% markdown\nGone" });
    expect(cells).toEqual([A, withSource(B, 'print("one")'), fresh(code("", "x = 1")), prose("c", "Gone")]);
  });
  test("an older format has no ids", async () => {
    const old = `${JSON.stringify(json([{ ...A, id: undefined }], { nbformat_minor: 2 }), null, 1)}\n`;
    expect((await cellsAfter(old, [{ file_path: "n.ipynb#1+", new_string: "x" }]))[1]).not.toHaveProperty("id");
  });
  test("a new notebook from text", async () => {
    const cells = await cellsAfter(undefined, [{ file_path: "n.ipynb", content: "x = 1\n# %% markdown\nText\n" }]);
    expect(cells).toEqual([fresh(code("", "x = 1")), fresh(prose("", "Text"))]);
  });
});

test("versions, numbers and undo follow the cells", async () => {
  const folder = project(FILES);
  const server = await folder.server();
  const edit = (operation) => ["multi_read_edit", { operations: [operation] }];
  const viewed_code_id = viewId(await server.ok("be-read", { file: "n.ipynb" }));
  await server.ok(...edit({ file_path: "n.ipynb#1-", new_string: "import a" }));
  await server.refused(...edit({ file_path: "n.ipynb#2", delete: true }));
  await server.ok(...edit({ file_path: "n.ipynb:6", new_string: "x = 2", viewed_code_id }));
  await server.ok(...edit({ file_path: "n.ipynb#3", delete: true, viewed_code_id }));
  expect(JSON.parse(folder.text("n.ipynb")).cells.slice(1)).toEqual([A, withSource(B, 'print("one")\nx = 2')]);
  expect(await server.ok("be-trx", { action: "rollback", step: 3, format: "diff" })).toMatch(/\n-x = 2\n\+x = 1\n/);
  expect(folder.text("n.ipynb")).toBe(BOOK);

  expect(await server.ok("be-read", { file: "n.ipynb:1-5", literal: true })).toMatch(/5\t {3}"id": "a"/);
  folder.put("n.ipynb", book(B, A, C));
  await server.refused(...edit({ file_path: "n.ipynb:5", new_string: '   "id": "z",', literal: true }));
  await server.refused(...edit({ file_path: "n.ipynb", content: BOOK }));
  expect(folder.cli(["read", "n.ipynb#1"]).stdout).toMatch(/print\("one"\)/);
  expect(folder.cli(["read", "n.ipynb", "--literal"]).stdout).toMatch(/"nbformat"/);
});

test("an edit gives the file that its writer would have, whatever the layout and escapes", async () => {
  const escaping = (pattern) => (text) =>
    text.replace(pattern, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const writer = fc.record({
    indent: fc.constantFrom(0, 1, 2, "\t"),
    escape: fc.constantFrom(
      (text) => text,
      escaping(/[\u0080-\uffff]/g),
      escaping(/[<>&]/g),
      (text) => text.replaceAll("/", "\\/"),
    ),
    frame: fc.constantFrom(
      (text) => text,
      (text) => `\ufeff${text}\n`,
      (text) => `${text}\n`.replaceAll("\n", "\r\n"),
    ),
    asString: fc.boolean(),
  });
  const source = fc
    .array(fc.constantFrom("a", " ", "\n", '"', "\\", "\\n", "é", "😀", "<", "/", "\t", "]", ","), { maxLength: 12 })
    .map((parts) => parts.join(""));
  const folder = project();
  const workspace = await folder.library();
  const property = fc.asyncProperty(
    writer,
    fc.array(source, { minLength: 1, maxLength: 4 }),
    fc.nat(),
    source,
    async (style, sources, place, added) => {
      const write = (all) => {
        const cells = ["é</", ...all].map((text, index) => ({
          ...code(`c${index}`, text, [PRINTED]),
          ...(style.asString && { source: text }),
        }));
        return style.frame(style.escape(JSON.stringify(json(cells), null, style.indent)));
      };
      const index = place % sources.length;
      const marked = sources.with(index, `${sources[index]}-OLD${sources[0]}`);
      folder.put("n.ipynb", write(marked));
      const result = await workspace.edit([{ file_path: "n.ipynb", ...swap("OLD", `NEW${added}.`), force: true }]);
      expect(result.ok).toBe(true);
      expect(folder.text("n.ipynb")).toBe(write(marked.with(index, marked[index].replace("OLD", `NEW${added}.`))));
    },
  );
  await fc.assert(property, { seed: 15, numRuns: 150 });
}, 120_000);
