import { describe, expect, test } from "vitest";
import { isCode } from "../../src/syntax/languages.js";
import { brief, find, lines, outline, read } from "./helpers.js";

describe("JSON", () => {
  const source = lines(
    "{",
    "  // note",
    '  "a": { "b": [1, {"c": 2}] },',
    '  "a.b": true,',
    '  "lodash.get": "1"',
    "}",
  );

  test.each([
    ["a.b.1.c", ["a.b.1.c 3-3*"]],
    ["a.b[0]", ["a.b.0 3-3*"]],
    ["a.b", ["a.b 3-3*", "a.b 4-4"]],
    ['["a.b"]', ["a.b 4-4"]],
    ["lodash.get", ["lodash.get 5-5"]],
    ["get", []],
  ])("#%s", async (name, expected) => {
    expect(await find("a.jsonc", source, name)).toEqual(expected);
  });

  test("keys survive a missing comma", async () => {
    expect(await outline("a.json", lines("{", '"a": 1', '"b": 2', "}"))).toEqual(["a 2-2", "b 3-3"]);
  });

  test("keys survive a missing brace", async () => {
    const source = lines("{", '  "a": {', '    "x": 1', "  ,", '  "b": 2', "}");
    expect(await find("a.json", source, "b")).toEqual(["b 5-5"]);
  });
});

describe("YAML", () => {
  const source = lines(
    "on: push",
    "jobs:",
    "  # Tests.",
    "  test:",
    "    steps:",
    "      - run: |",
    "          # it's (",
    "",
    "      - name: b",
    "        with: {a.b: 1}",
    "  # Next.",
    "  empty:",
    "---",
    "last: 1",
  );
  test.each([
    ["on", "on 1-1"],
    ["jobs.test", "jobs.test 4-10"],
    ["steps[0]", "jobs.test.steps.0 6-7"],
    ["steps.1.name", "jobs.test.steps.1.name 9-9*"],
    ["with.a.b", "jobs.test.steps.1.with.a.b 10-10*"],
    ["empty", "jobs.empty 12-12"],
    ["last", "last 14-14"],
  ])("#%s", async (name, expected) => {
    expect(await find("a.yml", source, name)).toEqual([expected]);
  });
});

describe("Markdown", () => {
  const source = lines(
    "---",
    "title: x",
    "---",
    "Guide",
    "=====",
    "## Use `Node.js` now",
    "~~~",
    "# no",
    "~~~",
    "",
    "## API",
    "### Use",
    "text",
  );

  test("has sections", async () => {
    expect(await outline("a.md", source)).toEqual([
      "Guide 4-13",
      "Guide.Use `Node.js` now 6-9",
      "Guide.API 11-13",
      "Guide.API.Use 12-13",
    ]);
  });

  test.each([
    ["API.Use", 12],
    ["api", 11],
    ["## API", 11],
    ["use-nodejs-now", 6],
    ["Use Node.js now", 6],
  ])("#%s", async (name, start) => {
    expect((await read("a.md", source)).find(name)).toMatchObject([{ start }]);
  });
});

describe("tags", () => {
  const html = lines(
    "<UL id=menu>",
    "  <li>one",
    "    <img src=a>",
    "  <li>two",
    "</ul>",
    "<script>",
    "  a('</div>');",
    "</script>",
  );
  const jsx = lines(
    "const a = (",
    "  <A.B c={<d />}>",
    "    <>",
    "      <E",
    "        f",
    "      />",
    "    </>",
    "  </A.B>",
    ");",
  );

  test.each([
    ["a.html", html, 3, "li 2-3"],
    ["a.html", html, 5, "UL 1-5"],
    ["a.html", html, 7, "script 6-8"],
    ["a.xml", lines("<?xml version='1.0'?>", "<link>", "<![CDATA[ <a> ]]>", "</link>"), 3, "link 2-4"],
    ["a.tsx", jsx, 2, "A.B 2-8"],
    ["a.tsx", jsx, 5, "E 4-6"],
    ["a.tsx", jsx, 1, undefined],
    ["a.md", lines("<details>", "", "`<b>`", "</details>"), 3, "details 1-4"],
    ["a.php", lines("<div>", "<?php if ($a > 1) { ?>", "<br>", "<?php } ?>", "</div>"), 3, "div 1-5"],
    ["page.jsp", lines("<div>", "  text", "</div>"), 2, "div 1-3"],
  ])("in %s, case %#", async (path, source, line, expected) => {
    expect(brief((await read(path, source)).tagAt(line))).toBe(expected);
  });

  test("are found by name and by id", async () => {
    const structure = await read("a.html", html);
    expect(structure.findTags("li").map(brief)).toEqual(["li 2-3", "li 4-4"]);
    expect(structure.findTags("ul").map(brief)).toEqual(["UL 1-5"]);
    expect(structure.find("menu").map(brief)).toEqual(["UL#menu 1-5"]);
  });
});

test("a script without an extension is known by its first line", async () => {
  expect(await outline("bin/tool", lines("#!/usr/bin/env python3", "def f():", "    pass"))).toEqual(["f 2-3"]);
});

test("code is told from prose", () => {
  expect(["a.TS", "C:\\x\\a.json", "Gemfile", "a.kt"].map(isCode)).not.toContain(false);
  expect(["a.md", "a.txt", "go", "a.ts/LICENSE"].map(isCode)).not.toContain(true);
});
