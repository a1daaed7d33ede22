import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { batch, check, onFile, reads, swap } from "./support/cases.js";
import { chipIn, project, rows } from "./support/project.js";

const ABC = "a\nb\nc\n";
const f = onFile("f");

describe("a field is used or refused", () => {
  for (const action of [
    { delete: true },
    { content: "B" },
    { rename_to: "g" },
    swap("b", "B"),
    { at: ":2", new_string: "B" },
  ]) {
    for (const field of [{ offset: 2 }, { limit: 1 }, { outline: true }, { exclude: ["x"] }])
      f(JSON.stringify({ ...action, ...field }), ABC, { ...action, ...field }, new RegExp(Object.keys(field)[0]));
  }
  f("a match option on lines", ABC, { at: ":2", new_string: "B", replace_all: true }, /replace_all.*old_string/);
  f("a match option on a read", ABC, { use_regex: true }, /use_regex/);
  f("extract on a match", ABC, swap("b", "B", { extract: true }), /extract/);
  f("two actions", ABC, { content: "x", delete: true }, /content, delete/);
  f("an index without a retry", ABC, { index: 2, content: "x" }, /index.*retry/);
  f(
    "an unknown key on what would be a read",
    ABC,
    [{ at: ":2", new_string: "B" }, { insert_below: "x" }],
    /insert_below/,
  );
  check("an id does not go with clearing the history", {}, "be-trx", { action: "commit", id: "t1" }, /id/);
  reads(
    "a tool that only reads names what it ignored",
    { f: ABC },
    { files: [{ file: "f", hue: 1 }], tone: 2 },
    /ignored: tone, hue/,
  );
});

describe("old guards every action", () => {
  const actions = [
    [{ delete: true }, ABC, { f: null }],
    [{ rename_to: "g" }, ABC, { f: null, g: ABC }],
    [{ content: "x\n" }, ABC, { f: "x\n" }],
    [swap("b", "B"), ABC, { f: "a\nB\nc\n" }],
    [{ file_path: "f:2+", new_string: "x" }, "b", { f: "a\nb\nx\nc\n" }],
    [{ file_path: "f:2", delete: true }, "b", { f: "a\nc\n" }],
    [{ file_path: "f:1", move_to: ":3+" }, "a", { f: "b\nc\na\n" }],
  ];
  for (const [action, old, after] of actions) {
    batch(`${JSON.stringify(action)}, right`, { f: ABC }, [{ file_path: "f", ...action, old }], after);
    batch(
      `${JSON.stringify(action)}, wrong`,
      { f: ABC },
      [{ file_path: "f", ...action, old: "z" }],
      /old does not match/,
    );
  }
});

batch(
  "a read sees the edit before it, though the file is then renamed",
  { f: ABC },
  [{ file_path: "f:2", new_string: "B" }, { file_path: "f" }, { file_path: "f", rename_to: "g" }],
  { f: null, g: "a\nB\nc\n" },
  /2\tB/,
);

describe("a client that fills every advertised field", () => {
  const BLANK = { string: "", integer: 0, boolean: false, array: [] };
  const fill = ({ properties }, given) =>
    Object.fromEntries(
      Object.entries(properties).map(([key, { type, items, enum: choices }]) => [
        key,
        items?.properties && given[key]
          ? given[key].map((item) => fill(items, item))
          : (given[key] ?? choices?.[0] ?? BLANK[type]),
      ]),
    );
  async function filling() {
    const folder = project({ f: ABC });
    const workspace = await folder.library();
    const call = (tool, input) =>
      workspace.call(tool, fill(workspace.tools().find(({ name }) => name === tool).inputSchema, input));
    return { folder, call };
  }
  const list = (operation) => ["multi_read_edit", { operations: [{ file_path: "f", ...operation }] }];

  test.each([
    [...list({}), { f: ABC }],
    [...list({ file_path: "f:2" }), { f: ABC }],
    [...list(swap("b", "B")), { f: "a\nB\nc\n" }],
    [...list({ old_string: "b\n" }), { f: "a\nc\n" }],
    [...list({ file_path: "f:2", new_string: "B" }), { f: "a\nB\nc\n" }],
    [...list({ file_path: "f:2", delete: true }), { f: "a\nc\n" }],
    [...list({ file_path: "f:1", move_to: "f:3+" }), { f: "b\nc\na\n" }],
    [...list({ rename_to: "g" }), { g: ABC }],
    [...list({ file_path: "n", content: "n\n" }), { f: ABC, n: "n\n" }],
    ["multi_edit", { edits: [{ file_path: "f", ...swap("b", "B") }] }, { f: "a\nB\nc\n" }],
    ["read_edit", { file_path: "f" }, { f: ABC }],
    ["be-read", { files: ["f:2"] }, { f: ABC }],
    ["be-search", { pattern: "b" }, { f: ABC }],
    ["be-replace", { file: "f", start: 2, content: "B" }, { f: "a\nB\nc\n" }],
    ["be-insert", { file: "f:2", content: "x" }, { f: "a\nb\nx\nc\n" }],
    ["be-insert", { file: "f", content: "x" }, { f: "x\na\nb\nc\n" }],
    ["be-delete", { file: "f:2" }, { f: "a\nc\n" }],
    ["be-write", { file: "n" }, { f: ABC, n: "" }],
    ["be-write", { files: [{ file: "n", content: "n\n" }] }, { f: ABC, n: "n\n" }],
  ])("%s %j", async (tool, input, after) => {
    const { folder, call } = await filling();
    const { result, text } = await call(tool, input);
    expect(result.ok, text).toBe(true);
    expect(folder.contents()).toEqual(after);
  });

  test("keeps the saved text in a retry, and can undo", async () => {
    const { folder, call } = await filling();
    const retry = chipIn((await call(...list(swap("z", "B")))).text);
    await call("multi_read_edit", { retry, operations: [{ old_string: "b" }] });
    expect(folder.text("f")).toBe("a\nB\nc\n");
    await call("be-trx", { action: "rollback" });
    expect(folder.text("f")).toBe(ABC);
  });
});

test("a long batch of text operations does what its operations do in batches too short for an index", async () => {
  const choice = fc.tuple(
    fc.nat(),
    fc.integer({ min: 9, max: 40 }),
    fc.constantFrom("", "x", "\n", "row 7;", "a\nb", "é"),
  );
  const property = fc.asyncProperty(
    fc.array(choice, { minLength: 400, maxLength: 400 }),
    fc.boolean(),
    async (choices, crlf) => {
      const original = rows(1500).trimEnd();
      let text = original;
      const operations = choices.flatMap(([at, length, insert], turn) => {
        const old_string = text.slice(at % text.length, (at % text.length) + length);
        if (text.indexOf(old_string) !== text.lastIndexOf(old_string)) return [];
        text = text.replace(old_string, insert + turn);
        return swap(old_string, insert + turn, { force: true });
      });
      const saved = crlf ? original.replaceAll("\n", "\r\n") : original;
      const folder = project({ long: saved, short: saved });
      const workspace = await folder.library();
      const edit = (file_path, some) => workspace.edit(some.map((one) => ({ file_path, ...one })));
      const repeated = swap(operations.at(-1).new_string, "z");
      const twice = await edit("long", [
        ...operations,
        swap("row 1500;", "row 1500;\nnew\nnew"),
        repeated,
        swap("new", "z"),
      ]);
      expect(twice.problems.at(-1).code).toMatch(/many_matches|no_match/);
      expect((await edit("long", operations)).ok).toBe(true);
      for (let at = 0; at < operations.length; at += 50) await edit("short", operations.slice(at, at + 50));
      expect(operations.length).toBeGreaterThan(120);
      expect(folder.text("long")).toBe(folder.text("short"));
      expect(folder.text("long").replaceAll("\r\n", "\n")).toBe(text);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 12, endOnFailure: true });
});

test("so does a long batch whose operations each take several matches, near and far apart", async () => {
  const choice = fc.tuple(fc.nat(299), fc.constantFrom("", "x", "\n", "name7;", "a\nb"), fc.boolean());
  const uses = fc.array(fc.nat(299), { minLength: 1500, maxLength: 1500 });
  const choices = fc.array(choice, { minLength: 400, maxLength: 400 });
  const property = fc.asyncProperty(uses, choices, async (names, choices) => {
    let text = names.map((name, at) => `name${name};${at % 3 ? "," : `${"-".repeat(name)}\n`}`).join("");
    const folder = project({ f: text });
    const operations = choices.flatMap(([name, insert, isCounted]) => {
      const count = text.split(`name${name};`).length - 1;
      text = text.replaceAll(`name${name};`, insert);
      const expected = isCounted ? { count } : { replace_all: true };
      return count > 0 ? { file_path: "f", ...swap(`name${name};`, insert, expected) } : [];
    });
    expect(operations.length).toBeGreaterThan(120);
    expect((await (await folder.library()).edit(operations)).ok).toBe(true);
    expect(folder.text("f")).toBe(text);
  });
  await fc.assert(property, { seed: 6, numRuns: 12, endOnFailure: true });
});

describe("the budget counts bytes", () => {
  const LINE = "这是一行很长的中文句子。";

  test("for a page in any script", async () => {
    const workspace = await project({ f: `${LINE}\n`.repeat(500) }).library({ maxChars: 2000 });
    const { text } = await workspace.call("be-read", { file: "f" });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(2000);
    expect(text).toMatch(/\nMore: f:\d\d-/);
  });

  test("and a line asked for alone can be read to its end", async () => {
    const workspace = await project({ f: `a\n${LINE.repeat(500)}\n` }).library({ maxChars: 8000 });
    const pieces = [];
    for (let next = "f:2"; next; ) {
      const { result, text } = await workspace.call("be-read", { file: next });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8000);
      pieces.push(result.views[0].lines[0].replace(/…\[clipped \d+ bytes\]/g, ""));
      next = result.views[0].next;
    }
    expect(pieces).toHaveLength(3);
    expect(pieces.join("")).toBe(LINE.repeat(500));
  });
});

describe("viewed_code_id on a file that has gone", () => {
  const stale = { file_path: "gone", content: "new\n", viewed_code_id: "123456789" };
  batch("refuses its creation", {}, [stale], /gone since it was read/);
  batch("unless forced", {}, [{ ...stale, force: true }], { gone: "new\n" });

  test("is not meant by an id that stands beside the list, nor by one whose file the batch has renamed", async () => {
    const { library, contents } = project({ f: ABC });
    const workspace = await library();
    const idOf = async (name) => (await workspace.read(name)).views[0].viewed_code_id;
    await workspace.call("multi_read_edit", {
      viewed_code_id: await idOf("f"),
      operations: [
        { file_path: "f:2", delete: true },
        { file_path: "g", content: "g\n" },
      ],
    });
    await workspace.edit([
      { file_path: "g", rename_to: "h" },
      { file_path: "g", content: "new\n", viewed_code_id: await idOf("g") },
    ]);
    expect(contents()).toEqual({ f: "a\nc\n", g: "new\n", h: "g\n" });
  });
});

describe("deleting a statement that shares its line", () => {
  const gone = (name) => ({ at: `#${name}`, delete: true });
  const PYTHON = "class K:\n    a = 1; b = 2; c = 3\n";
  onFile("f.py")("the first", PYTHON, gone("K.a"), "class K:\n    b = 2; c = 3\n");
  onFile("f.py")("one between", PYTHON, gone("K.b"), "class K:\n    a = 1; c = 3\n");
  onFile("f.py")("the last", PYTHON, gone("K.c"), "class K:\n    a = 1; b = 2;\n");
  onFile("f.py")("the first two", PYTHON, [gone("K.a"), gone("K.b")], "class K:\n    c = 3\n");
  onFile("f.py")("the last two", PYTHON, [gone("K.b"), gone("K.c")], "class K:\n    a = 1; \n");
  onFile("f.js")("a function", "function a() {} function b() {}\n", gone("a"), "function b() {}\n");
  onFile("f.js")("a method", "class K { a() {} b() {} }\n", gone("b"), "class K { a() {} }\n");
  onFile("f.js")("imports that are not there", "a();\n", gone("imports"), /has no imports/);
});
