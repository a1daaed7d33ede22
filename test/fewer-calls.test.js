import { describe, expect, test } from "vitest";
import { batch } from "./support/cases.js";
import { project, rows } from "./support/project.js";

const many = (count, content, extension = "txt") =>
  Object.fromEntries(Array.from({ length: count }, (_, nth) => [`f${nth}.${extension}`, content]));

describe("files that a glob reaches", () => {
  const inAll = (count, file_path = "*.txt") => ({ file_path, old_string: "old", new_string: "new", count });

  batch("are named up to three", many(3, "old\n"), [inAll(3)], many(3, "new\n"), /^ok t1(\nf\d.txt viewed.*){3}$/);
  batch(
    "are counted beyond that",
    many(4, "old old\n"),
    [inAll(8)],
    many(4, "new new\n"),
    /^ok t1 4 files \+4 -4 8 matches$/,
  );
  batch(
    "leave a named file its line",
    { ...many(4, "old\n"), g: "a\n" },
    [inAll(4), { file_path: "g:1", new_string: "b" }],
    { ...many(4, "new\n"), g: "b\n" },
    /^ok t1 5 files \+5 -5 4 matches\ng viewed_code_id=\d+ \+1 -1$/,
  );
  batch(
    "keep their line if they need attention",
    { ...many(4, '"old"\n', "json"), "g.json": "[true]\n" },
    [{ file_path: "*.json", old_string: "old|true", use_regex: true, new_string: "new", count: 5 }],
    { ...many(4, '"new"\n', "json"), "g.json": "[new]\n" },
    /^ok t1 5 files .*\ng.json .*new syntax error[^\n]*$/,
  );
});

describe("a call's id as a viewed_code_id", () => {
  test("numbers each file as that call left it, in another process too", async () => {
    const folder = project({ f: rows(5), g: rows(5), h: rows(5) });
    const server = await folder.server();
    const edit = (...operations) => server.ok("multi_read_edit", { operations });
    await edit({ file_path: "f:0+", new_string: "one" }, { file_path: "g:1", new_string: "" });
    await edit({ file_path: "f:0+", new_string: "two" });
    await edit({ file_path: "f:3", new_string: "X", viewed_code_id: "t1" });
    expect(folder.cli(["replace", "g:1", "-c", "Y", "--viewed-code-id", "t1"]).status).toBe(0);
    expect(folder.text("f")).toBe(`two\none\n${rows(5).replace("row 2;", "X")}`);
    expect(folder.text("g")).toBe("Y\nrow 3;\nrow 4;\nrow 5;\n");
    const untouched = { file: "h:1", content: "Z", viewed_code_id: "t1" };
    expect(await server.refused("be-replace", untouched)).toMatch(/viewed_code_id=\d+/);
  });

  test("guards an overwrite", async () => {
    const folder = project();
    const server = await folder.server();
    await server.ok("be-write", { file: "f", content: "a\n" });
    await server.ok("be-write", { file: "f", content: "b\n", viewed_code_id: "t1" });
    folder.put("f", "theirs\n");
    await server.refused("be-write", { file: "f", content: "c\n", viewed_code_id: "t2" });
  });
});

describe("new text that repeats its neighbour", () => {
  const noted = (name, operation, after, says) =>
    batch(name, { f: "a\nb\n\nc\nd\n" }, [{ file_path: "f", ...operation }], { f: after }, says);

  noted("above", { file_path: "f:2", new_string: "a\nB" }, "a\na\nB\n\nc\nd\n", /lines 1 and 2 now repeat/);
  noted("below", { old_string: "c", new_string: "C\nd" }, "a\nb\n\nC\nd\nd\n", /lines 5 and 6 now repeat/);
  noted("by two lines", { file_path: "f:3", new_string: "a\nb\nX" }, "a\nb\na\nb\nX\nc\nd\n", /lines 1-2 and 3-4/);
  noted("but not a blank line", { file_path: "f:2+", new_string: "X\n\n" }, "a\nb\nX\n\n\nc\nd\n", /\+2 -0$/);
});

describe("a preview's chip", () => {
  const previewed = async (files, tool, input) => {
    const folder = project(files);
    const server = await folder.server();
    const [, name, retry] = /\nTo apply: (\S+) (.*)$/.exec(await server.ok(tool, { ...input, preview: true }));
    return { folder, apply: () => server.call(name, JSON.parse(retry)) };
  };

  for (const [tool, input] of [
    ["be-insert", { file: "f", after_line: 2, content: "X" }],
    ["be-patch", { patch: "@@ f:2+\nX" }],
    ["be-patch", { patch: "--- f\n+++ f\n@@\n row 2;\n+X\n" }],
  ]) {
    test(`applies ${JSON.stringify(input)} once, to the lines that were shown`, async () => {
      const { folder, apply } = await previewed({ f: rows(3) }, tool, input);
      folder.put("f", `theirs\n${rows(3)}`);
      expect(await apply()).toMatchObject({ isError: false });
      expect(await apply()).toMatchObject({ isError: true });
      expect(folder.text("f")).toBe("theirs\nrow 1;\nrow 2;\nX\nrow 3;\n");
    });
  }

  test("is refused if it would do what was not shown", async () => {
    const operations = [{ file_path: "*.txt", old_string: "old", new_string: "new", replace_all: true }];
    const { folder, apply } = await previewed(many(2, "old\n"), "multi_read_edit", { operations });
    folder.put("late.txt", "old\n");
    expect((await apply()).text).toMatch(/late.txt: it has changed since/);
    expect(folder.text("f0.txt")).toBe("old\n");
  });
});
