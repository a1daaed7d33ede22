// Jobs that touch one or two places. tasks.mjs explains the fields.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { debian } from "../moves/subjects.mjs";
import { shownLines } from "../support/answers.mjs";
import { published } from "../support/packages.mjs";

const EXPRESS = published("express@4.18.3");
const NOTEBOOK = "code-cells.ipynb";
const TITLE = "ax.set_title('Samples');";

const find = (answer, pattern) => shownLines(answer).find(({ text }) => pattern.test(text));
const changed = (name, from, to) => (files) => [[name, files.get(name).replace(from, to)]];

const wrapped = (loop) => `  try {\n${loop.replace(/^(?=.)/gm, "  ")}\n  } catch (err) {\n    debug(err);\n  }`;

export const EVERYDAY = [
  {
    label: "change a line of a method in a long file",
    project: published("commander@12.1.0"),
    expect: changed("lib/command.js", /(const unknownName.*);/, '$1?.trim() ?? "";'),
    async deftedit(call) {
      const answer = await call("be-read", { file: "lib/command.js#unknownCommand" });
      const { file, number, text } = find(answer, /const unknownName/);
      await call("be-patch", { patch: `@@ ${file}:${number}\n${text.replace(";", '?.trim() ?? "";')}` });
    },
    look: (call) => call("grep", { pattern: "^ *unknownCommand", path: "lib/command.js", after: 18 }),
  },
  {
    label: "wrap a block in `try`",
    project: EXPRESS,
    expect: changed("lib/view.js", /^ {2}for .*roots[\s\S]*?^ {2}\}/m, wrapped),
    async deftedit(call) {
      const answer = await call("be-read", { file: "lib/view.js#lookup" });
      const file_path = `lib/view.js:${find(answer, /^ {2}for /).number}-${find(answer, /^ {2}\}/).number}`;
      const wrap = ["try {", "} catch (err) {\n  debug(err);\n}"];
      await call("multi_read_edit", { operations: [{ file_path, wrap }] });
    },
    look: (call) => call("grep", { pattern: "function lookup", path: "lib/view.js", after: 19 }),
  },
  {
    label: "change five lines of a function",
    project: EXPRESS,
    expect: changed("lib/response.js", /(?<=\/\/ settings\n)(?: {2}var .*\n){5}/, (lines) =>
      lines.replaceAll("var ", "const "),
    ),
    async deftedit(call) {
      const answer = await call("be-read", { file: "lib/response.js#json" });
      const file_path = `lib/response.js:${find(answer, /var app/).number}-${find(answer, /var body/).number}`;
      await call("multi_read_edit", {
        operations: [{ file_path, old_string: "var", new_string: "const", count: 5 }],
      });
    },
    look: (call) => call("grep", { pattern: "^res.json =", path: "lib/response.js", after: 29 }),
  },
  {
    label: "delete a function, and take that back",
    project: EXPRESS,
    expect: () => [],
    async deftedit(call, sandbox) {
      await call("be-delete", { file: "lib/application.js#tryRender" });
      assert.doesNotMatch(sandbox.read("lib/application.js"), /function tryRender/);
      await call("be-trx", { action: "rollback" });
    },
    async look(call) {
      const file_path = "lib/application.js";
      const text = await call("grep", { pattern: "^function tryRender", path: file_path, after: 6 });
      const above = "*/\n\n";
      await call("edit", { file_path, old_string: text, new_string: "" });
      const end = `view.\n * @private\n ${above}`;
      await call("edit", { file_path, old_string: end, new_string: end + text });
    },
  },
  {
    label: "change a Markdown section and a JSON key",
    project: EXPRESS,
    expect: (files) => [
      ...changed("Readme.md", "Node.js 0.10", "Node.js 18")(files),
      ...changed("package.json", ">= 0.10.0", ">= 18")(files),
    ],
    deftedit: (call) =>
      call("multi_read_edit", {
        operations: [
          { file_path: "Readme.md#Installation", old_string: "js [\\d.]+", new_string: "js 18", use_regex: true },
          { file_path: "package.json#engines.node", set: ">= 18" },
        ],
      }),
    look: (call) => call("grep", { pattern: 'Node.js 0|"node"', path: ["Readme.md", "package.json"] }),
  },
  {
    label: "set a TOML key",
    project: published("node-gyp@11.0.0"),
    expect: changed("gyp/pyproject.toml", "line-length = 88", "line-length = 100"),
    deftedit: (call) => call("be-patch", { patch: "@@ gyp/pyproject.toml#tool.ruff.line-length\n100" }),
    look: (call) => call("grep", { pattern: "line-length", path: "gyp/pyproject.toml" }),
  },
  {
    label: "add a line to a notebook's cell",
    project: {
      name: "python-nbsphinx-doc",
      files() {
        const examples = debian(this.name, "usr/share/doc/python-nbsphinx/html");
        return [[NOTEBOOK, String(gunzipSync(fs.readFileSync(path.join(examples, `${NOTEBOOK}.gz`))))]];
      },
    },
    expect: changed(NOTEBOOK, /( +)("ax\.plot.*)"\n/, `$1$2\\n",\n$1"${TITLE}"\n`),
    deftedit: (call) =>
      call("multi_read_edit", {
        operations: [{ file_path: NOTEBOOK, old_string: "ax.plot.*", new_string: `$&\n${TITLE}`, use_regex: true }],
      }),
    look: (call) => call("grep", { pattern: "ax.plot", path: NOTEBOOK }),
  },
];
