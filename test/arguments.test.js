import path from "node:path";
import { describe, expect, test } from "vitest";
import { isGitInternal, pathBelow, toAbsolute, withSlashes } from "../src/files/paths.js";
import { parseAddress } from "../src/locate/address.js";
import { check, swap } from "./support/cases.js";
import { chipIn, project, rows } from "./support/project.js";

describe("arguments as models send them", () => {
  const edits = (name, input, after = { f: "b\n" }, tool = "multi_read_edit") =>
    check(name, { f: "a\n" }, tool, input, after);
  edits("one object for a list", { operations: { file: "f", oldText: "a", newText: "b" } });
  edits("an operation at the top level", { path: "f", old_str: "a", new_str: "b" });
  edits("a shared path", {
    path: "f",
    edits: [{ oldText: "a", newText: "b" }],
    dryRun: "false",
    wait_for_previous: true,
  });
  edits("all arguments as one string", '{"operations":[{"file_path":"f:1","content":"b"}]}');
  edits("nulls and blanks for what is not meant", {
    operations: [{ file_path: "f", ...swap("a", "b"), content: null, rename_to: "", wrap: [], delete: false }],
    retry: "",
  });
  edits("dry_run", { operations: [{ file_path: "f", ...swap("a", "b") }], dry_run: true }, {});
  edits(
    "preview inside an operation",
    { operations: [{ file_path: "f", ...swap("a", "b"), preview: true }] },
    /unknown key "preview"/,
  );
  edits(
    "a misspelt key does not make a read",
    { operations: [{ file_path: "f:1", new_strng: "b" }] },
    /Did you mean new_string/,
  );
  edits(
    "null is not empty text",
    { operations: [{ file_path: "f", old_string: "a", new_string: null }] },
    /new_string is missing/,
  );
  edits("an object is not text", { file: "f", content: { a: 1 } }, /content must be: string/, "be-write");
  edits("a word is not a boolean", { operations: [{ file_path: "f", delete: "no" }] }, /true \| false/);
  edits("two values for one thing", { file: "f", path: "g", content: "" }, /file, path/, "be-write");
  edits("multi_edit does not read", { edits: [{ file_path: "f" }] }, /edits\[0\].*missing/, "multi_edit");
  edits("a read passes over unknown keys", { file: "f", why: "curious" }, {}, "be-read");
  edits("an unknown tool", {}, /Did you mean be-read/, "be-raed");
});

describe("retry", () => {
  async function failed(operations, files = { f: "a\n", g: "b\n" }) {
    const folder = project(files);
    const workspace = await folder.library();
    const { text } = await workspace.call("multi_read_edit", { operations });
    return { folder, workspace, chip: chipIn(text) };
  }
  const good = { file_path: "f", ...swap("a", "A") };

  test("mends a misspelt key", async () => {
    const { folder, workspace, chip } = await failed([good, { file: "g", old_string: "b", new_strng: "x" }]);
    await workspace.retry(chip, [{ index: 1, new_string: "B" }]);
    expect(folder.contents()).toEqual({ f: "A\n", g: "B\n" });
  });

  test("skips an operation, and wants an index", async () => {
    const { folder, workspace, chip } = await failed([good, { file_path: "h", ...swap("b", "B") }]);
    expect((await workspace.retry(chip, [{ file_path: "g" }])).problems[0].code).toBe("bad_index");
    await workspace.retry(chip, [{ index: 1, skip: true }]);
    expect(folder.contents()).toEqual({ f: "A\n", g: "b\n" });
  });

  test("keeps the meaning that line numbers had", async () => {
    const { folder, workspace, chip } = await failed(
      [
        { file_path: "f:3", new_string: "three" },
        { file_path: "g", ...swap("zz", "B") },
      ],
      { f: rows(4), g: "b\n" },
    );
    folder.put("f", `top\n${rows(4)}`);
    await workspace.read("f");
    await workspace.retry(chip, [{ index: 1, old_string: "b" }]);
    expect(folder.text("f")).toBe(`top\n${rows(4).replace("row 3;", "three")}`);
  });

  test("the chip inserts the text of the operation that failed", async () => {
    const { folder, workspace, chip } = await failed([good, { file_path: "g:9", new_string: "wanted" }]);
    await workspace.insertChip(chip, "g:0");
    expect(folder.text("g")).toBe("wanted\nb\n");
  });
});

describe("Windows paths", () => {
  const { win32 } = path;
  test.each([
    ["src/a.ts", "C:\\work\\src\\a.ts"],
    ["D:\\x\\..\\a.ts", "D:\\a.ts"],
    ["file:///c:/a%20b/%C3%A9.ts", "c:\\a b\\é.ts"],
    ["~\\a.ts", "C:\\Users\\u\\a.ts"],
    ["\\\\host\\share\\a.ts", "\\\\host\\share\\a.ts"],
  ])("%s", (input, expected) => expect(toAbsolute(input, "C:\\work", "C:\\Users\\u", win32)).toBe(expected));

  test("roots ignore case, and don't take in their namesakes", () => {
    expect(withSlashes(pathBelow("C:\\work", "c:\\WORK\\s\\a.ts", win32), win32)).toBe("s/a.ts");
    expect(pathBelow("C:\\work", "C:\\work2\\a.ts", win32)).toBeUndefined();
    expect(pathBelow("C:\\work", "D:\\work\\a.ts", win32)).toBeUndefined();
  });

  test("a drive's colon is no address", () => {
    expect(parseAddress("C:\\a.ts", () => false)).toEqual({ path: "C:\\a.ts" });
    expect(parseAddress("C:\\C#\\a.ts:3-4", () => false)).toMatchObject({
      path: "C:\\C#\\a.ts",
      part: { start: 3, end: 4 },
    });
  });

  test("other spellings of .git", () => {
    const names = [".git", ".GIT", ".git.", "GIT~1", ".github"];
    expect(names.map((name) => isGitInternal(`C:\\w\\${name}\\config`, win32))).toEqual([
      true,
      true,
      true,
      true,
      false,
    ]);
  });
});
