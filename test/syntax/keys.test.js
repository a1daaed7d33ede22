import { describe, expect, test } from "vitest";
import { onFile, reads } from "../support/cases.js";
import { project, viewId } from "../support/project.js";
import { lines } from "./helpers.js";

const [json, jsonc, yaml, toml] = ["f.json", "f.jsonc", "f.yml", "f.toml"].map(onFile);
const set = (path, value) => ({ at: `#${path}`, set: value });
const write = (path, new_string) => ({ at: `#${path}`, new_string });
const remove = (path) => write(path, "");

describe("paths", () => {
  json("a write's starts at the top", '{"a": {"b": 1}}', remove("b"), /Did you mean a\.b/);
  json("a colon is no dot", '{"s": {"a": {"b": 1}}}', remove("s.a:b"), /not found/);
  json(
    "two readings are each given a spelling",
    '{"a": {"b": 1}, "a.b": 2}',
    set("a.b", "3"),
    /#\["a"\]\["b"\].*\n.*#\["a\.b"\]/,
  );
  json(
    "a key needs no quotes if it exists",
    '{"e": {".": 1, "./x": 2}, "[py]": {"a.b": 3}}',
    [set("e..", 4), set("e../x", 5), set("[py].a.b", 6)],
    '{"e": {".": 4, "./x": 5}, "[py]": {"a.b": 6}}',
  );
  json(
    "a new key follows dotted siblings",
    '{ "editor.tabSize": 2 }',
    set("editor.fontSize", 9),
    '{ "editor.tabSize": 2, "editor.fontSize": 9 }',
  );
  json(
    "beside other dotted keys it is refused",
    '{"d": {"a.js": "1"}}',
    set("d.socket.io", "2"),
    /#d\["socket\.io"\].*#d\["socket"\]\.io/,
  );
  json("a string has no keys", '{"d": {"lodash": "1"}}', set("d.lodash.get", "2"), /#d\["lodash\.get"\]/);
  json("[] appends", '{"a":[1]}', [set("a[]", 2), set("a[].k", 3), set("b[]", 4)], '{"a":[1,2,{"k":3}],"b":[4]}');
  json("but not to a map", '{"a": {}}', set("a[]", 2), /appends to a list/);
  json("a list has no holes", '{"a": [1]}', set("a.3", 2), /Index 1, or \[\], appends/);
  yaml(
    "one of several documents is chosen by its keys",
    lines("a: 1", "---", "b:", "  c: 1"),
    set("b.d", 2),
    lines("a: 1", "---", "b:", "  c: 1", "  d: 2"),
  );
  yaml(
    "a key that fits every document is refused",
    lines("a: 1", "---", "b: 1"),
    set("c", 2),
    /f\.yml:1.*\n.*f\.yml:3/,
  );
  onFile("f.ts")("code has no keys", "let a = 1;\n", set("a", 2), /JSON, YAML or TOML/);
  toml("a broken file has none either", lines("a = 1", "b ="), set("a", 2), /syntax error at line 2/);
  reads(
    "a key on a long line is read by itself",
    { "f.json": JSON.stringify({ a: "x".repeat(9000), b: [1], c: "y".repeat(9000) }) },
    { file: "f.json#b" },
    /bytes\]"b":\[1\]…\[clipped \d+ bytes\]$/,
  );

  test("an index means the version that was read", async () => {
    const folder = project({ "f.yml": lines("- a: 1", "- a: 2") });
    const workspace = await folder.library();
    const viewed_code_id = viewId(workspace.describe(await workspace.read("f.yml")));
    await workspace.edit([{ file_path: "f.yml#0", delete: true }]);
    await workspace.edit([
      { file_path: "f.yml#1.b", set: 3, viewed_code_id },
      { file_path: "#1.a", set: 4 },
    ]);
    expect(folder.text("f.yml")).toBe(lines("- a: 4", "  b: 3"));
  });
});

describe("set", () => {
  json(
    "over a string, only quotes and brackets make anything else",
    '["a","b","c"]',
    [set(0, "2"), set(1, "[2]"), set(2, 2)],
    '["2",[2],2]',
  );
  json("among strings, what is no value is one", '{"a":"1"}', set("b", "^2.0"), '{"a":"1","b":"^2.0"}');
  json("a broken list is not taken for a string", '{"a":"1"}', set("a", '["x"'), /no JSON value/);
  json(
    "0, false and [] are values",
    '{"a":1,"b":1,"c":1}',
    [set("a", 0), set("b", false), set("c", [])],
    '{"a":0,"b":false,"c":[]}',
  );
  json(
    "new keys share a new parent",
    lines("{", '    "a": {}', "}"),
    [set("a.x", [1]), set("b.y", 1), set("b.z.0", 2)],
    `${JSON.stringify({ a: { x: [1] }, b: { y: 1, z: [2] } }, null, 4)}\n`,
  );
  json("an empty file gets its brackets", "", set("a", 1), lines("{", '  "a": 1', "}"));
  json("a key set twice is refused", "{}", [set("a", 1), set("a", 2)], /overlap/);
  yaml("so is a key in one that is deleted", lines("a:", "  b: 1", "c: 1"), [set("a.x", 1), remove("a")], /overlap/);
  jsonc(
    "a trailing comma is a style",
    lines("{", '  "a": 1, // x', "}"),
    set("b", 2),
    lines("{", '  "a": 1, // x', '  "b": 2,', "}"),
  );

  yaml(
    "quotes, anchors, comments and alignment stay",
    lines("a:   &x 'b' # c", "d: *x"),
    set("a", "it's"),
    lines("a:   &x 'it''s' # c", "d: *x"),
  );
  yaml(
    "a string is quoted where a reader would take it for more",
    lines("- a", "- b", "- c", "- d"),
    [set(0, "3.10"), set(1, "no"), set(2, "[ -f x ]"), set(3, "*.ts")],
    lines('- "3.10"', '- "no"', '- "[ -f x ]"', '- "*.ts"'),
  );
  yaml(
    "what some readers take for a boolean is none of a string",
    "become: yes\n",
    set("become", "no"),
    "become: no\n",
  );
  yaml("a list may replace a string", "on: push\n", set("on", "[push, fork]"), "on: [push, fork]\n");
  yaml(
    "lines become a block scalar",
    lines("- run: a # x", "  b: 1"),
    set("0.run", "c\nd\n"),
    lines("- run: | # x", "    c", "    d", "  b: 1"),
  );
  yaml(
    "but not above a comment that it would swallow",
    lines("a: b", "   # c"),
    set("a", "c\nd"),
    lines('a: "c\\nd"', "   # c"),
  );
  yaml(
    "lists are indented as the file's are",
    lines("a:", "- 1", "b:", "    c: {}"),
    set("b.c.d", [{ e: 1, f: 2 }]),
    lines("a:", "- 1", "b:", "    c:", "        d:", "        - e: 1", "          f: 2"),
  );
  yaml(
    "typed lines go at their depth",
    lines("a:", "  b:"),
    set("a.b", "c: 1\nd: [2]"),
    lines("a:", "  b:", "    c: 1", "    d: [2]"),
  );
  yaml("a flow map stays one", "a: {b: c}\n", [set("a.b", "x, y"), set("a.d.e", 1)], 'a: {b: "x, y", d: {e: 1}}\n');
  yaml(
    "a new key comes before a new sibling of its parent",
    lines("a:", "  b: 1"),
    [write("a+", "c: 1"), set("a.d", 2), set("e", 3)],
    lines("a:", "  b: 1", "  d: 2", "c: 1", "e: 3"),
  );
  const MERGED = lines("a: &a", "  m: {k: 1}", "b:", "  <<: *a", "c: *a");
  yaml("an alias is not written through", MERGED, set("c.x", 1), /c takes its value from a\b/);
  yaml("nor is a merged map hidden", MERGED, set("b.m.j", 1), /b\.m takes its value from a\.m/);
  yaml("an anchor in use is not lost", MERGED, remove("a"), /&a, which line 4/);

  const CARGO = lines(
    "[package]",
    "name = 'x'",
    "",
    "[deps]",
    'a = { v = "1" }',
    "",
    "[package.meta]",
    "k = 1",
    "# j = 2",
    "",
    "[[bin]]",
    "n = 1",
  );
  toml("a literal string stays one", CARGO, set("package.name", "y"), CARGO.replace("'x'", "'y'"));
  toml(
    "a new table is inline where its siblings are",
    CARGO,
    [set("deps.b.v", '"2"'), set("deps.a.w", true)],
    CARGO.replace('"1" }', '"1", w = true }\nb = { v = "2" }'),
  );
  toml(
    "and follows its kin where they have headers",
    CARGO,
    set("package.docs.all", true),
    CARGO.replace("# j = 2\n", "# j = 2\n\n[package.docs]\nall = true\n"),
  );
  toml("an array of tables grows by one", CARGO, set("bin.1", { n: 2 }), `${CARGO}\n[[bin]]\nn = 2\n`);
  toml("dotted keys go on as such", lines("a.b=1", "c=2"), set("a.d.e", 3), lines("a.b=1", "a.d.e=3", "c=2"));
  toml(
    "a top-level key goes before the tables",
    lines("#:schema s", "# About a.", "[a]"),
    set("b", 1),
    lines("#:schema s", "b = 1", "", "# About a.", "[a]"),
  );
  toml("a table keeps its header", lines("[a] # x", "b = 1"), set("a", "{ c = 2 }"), lines("[a] # x", "c = 2"));
  toml("null is no value", CARGO, set("deps.b", [null]), /no TOML value/);
  toml(
    "a table is deleted wherever it goes on",
    CARGO,
    remove("package"),
    lines("", "[deps]", 'a = { v = "1" }', "", "# j = 2", "", "[[bin]]", "n = 1"),
  );

  test("is a command", () => {
    const folder = project({ "f.toml": 'a = "1"\nb = 0' });
    expect(folder.cli(["set", "f.toml#a", ""]).stdout + folder.cli(["set", "f.toml#b", "2"]).stdout).not.toMatch(
      /syntax/,
    );
    expect(folder.text("f.toml")).toBe('a = ""\nb = 2');
  });
});

describe("text for a key", () => {
  const DB = lines("db:", "  host: h # x", "  port: 1");
  yaml("a bare value keeps the key and its comment", DB, write("db.host", "g"), DB.replace("h #", "g #"));
  yaml("a map with its keys is its value", DB, write("db", "port: 2"), lines("db:", "  port: 2"));
  yaml("one around its keys renames it", DB, write("db", "base:\n  port: 2"), lines("base:", "  port: 2"));
  yaml("any other could be either", DB, write("db", "user: u"), /Use set/);
  yaml(
    "an item needs no dash",
    lines("- a", "- b"),
    [write(0, "k: 1\nl: 2"), write("1+", "c")],
    lines("- k: 1", "  l: 2", "- b", "- c"),
  );
  yaml(
    "an item's first key may come with the dash",
    lines("- a: 1", "  b: 2"),
    write("0.a", "- a: 3"),
    lines("- a: 3", "  b: 2"),
  );
  yaml("the next key moves up to the dash", lines("- a: 1", "  b: 2"), remove("0.a"), lines("- b: 2"));
  yaml(
    "an emptied container keeps its type",
    lines("a:", "  b: 1", "c: # x", "- 1"),
    [remove("a.b"), remove("c.0")],
    lines("a: {}", "c: [] # x"),
  );
  toml("a bare value keeps its dotted key", "a.b = 1 # x\n", write("a.b", "2"), "a.b = 2 # x\n");
  toml("so does a pair", "a.b = 1\n", write("a.b", "b = 2"), "a.b = 2\n");
  toml("pairs keep their table's header", lines("[a]", "b = 1"), write("a", "c = 2"), lines("[a]", "c = 2"));
  toml("a header does not take another table's keys", lines("a = 1", "b = 2"), write("a+", "[t]"), /another table/);
  toml("a pair does not join the table before", lines("[a]", "[b]"), write("b-", "k = 1"), /another table/);
  toml(
    "a table moves with a blank line",
    lines("[a]", "", "[b]"),
    { at: "#b", move_to: "#a-" },
    lines("[b]", "", "[a]"),
  );
  json("a key is not added twice", '{"a": 1, "b": 2}', write("a+", '"b": 3'), /b is there already/);
  json("what is no value does not take the key", '{"a": 1}', write("a", "one two"), /no JSON value/);
  jsonc(
    "two inserts at one place get a comma each",
    lines("{", '  "a": 1 /* x */', "}"),
    [write("a+", '"b": 2 // y'), write("a+", '"c": 3')],
    lines("{", '  "a": 1, /* x */', '  "b": 2, // y', '  "c": 3', "}"),
  );
  jsonc(
    "the last comma goes from before a comment",
    lines("{", '  "a": "//", // x, y', '  "b": 2', "}"),
    remove("b"),
    lines("{", '  "a": "//" // x, y', "}"),
  );
  json("neighbours on a line go together", "[1, 2, 3, 4]", [remove(0), remove(2), remove(3)], "[2]");
});

describe("a deleted key takes only the comment that describes it", () => {
  yaml("prose", lines("a: 1", "# Note: slow.", "# More.", "b: 2"), remove("b"), "a: 1\n");
  yaml(
    "not a key",
    lines("a: 1", "# old:", "#   - x", "# About b.", "b: 2"),
    remove("b"),
    lines("a: 1", "# old:", "#   - x"),
  );
  yaml(
    "not a directive",
    lines("# yaml-language-server: $schema=s", "a: 1", "b: 2"),
    remove("a"),
    lines("# yaml-language-server: $schema=s", "b: 2"),
  );
  yaml(
    "not the end of the value before",
    lines("a:", "  b: 1", "  # Later.", "c: 2"),
    remove("c"),
    lines("a:", "  b: 1", "  # Later."),
  );
  toml("not a table", lines("a = 1", "# [old]", "b = 2"), remove("b"), lines("a = 1", "# [old]"));
  jsonc(
    "not a member",
    lines("{", '  // "a": true, /* x */', '  "b": 2', "}"),
    remove("b"),
    lines("{", '  // "a": true, /* x */', "}"),
  );
});
