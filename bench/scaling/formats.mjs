// Files that are not scripts. files.mjs explains the form of a case.
import assert from "node:assert/strict";
import { sourceOf } from "../support/packages.mjs";
import { lineAt, lineCount } from "../support/specimens.mjs";
import { answering, turns } from "./files.mjs";

const PYTHON = sourceOf("node-gyp@11.0.0", "gyp/pylib/gyp/generator/ninja.py");
const MARKDOWN = sourceOf("fastify@5.2.0", "docs/Reference/Server.md");
const PAGE = sourceOf("reveal.js@5.1.0", "demo.html");
const TYPES = Object.entries(JSON.parse(sourceOf("mime-db@1.53.0", "db.json")));
const [ENTRIES, CELLS] = [200, 50];

const sized = (kind, text) => `${kind}, ${lineCount(text).toLocaleString("en")} lines`;

/** One operation a call, whose `value` is new each time and must then be in the file. */
const editing = (name, textOf, toOperations) => (sandbox, scale) => {
  sandbox.write(name, textOf(scale), { flush: true });
  return turns((turn) => ({
    input: { operations: [toOperations(`value${turn}x`, scale)].flat() },
    check: () => assert(sandbox.read(name).includes(`value${turn}x`)),
  }));
};

const TABLES = {
  json: (entries) => JSON.stringify(Object.fromEntries(entries), null, 2),
  yaml: (entries) => entries.map(([key, fields]) => `${key}:\n${pairs(fields, "  ", ": ")}`).join(""),
  toml: (entries) => entries.map(([key, fields]) => `[${key}]\n${pairs(fields, "", " = ")}`).join("\n"),
};

const pairs = (fields, indent, sign) =>
  Object.entries(fields)
    .map(([key, value]) => `${indent}${key}${sign}${JSON.stringify(value)}\n`)
    .join("");

const entriesOf = (scale) =>
  TYPES.slice(0, ENTRIES * scale).map(([name, fields], at) => [`type${at}`, { name, ...fields }]);

const settingKeys = (format) =>
  editing(
    `types.${format}`,
    (scale) => TABLES[format](entriesOf(scale)),
    (value, scale) =>
      Array.from({ length: 10 * scale }, (_, at) => ({ file_path: `types.${format}#type${at * 20}.name`, set: value })),
  );

function notebookOf(scale) {
  const functions = PYTHON.split(/\n\n\n/).filter((text) => text.startsWith("def ") && text.length < 3000);
  const cells = Array.from({ length: CELLS * scale }, (_, at) => ({
    cell_type: "code",
    execution_count: at + 1,
    metadata: {},
    outputs: [{ data: { "image/png": "iVBO".repeat(1000) }, metadata: {}, output_type: "display_data" }],
    source: functions[at % functions.length].split(/(?<=\n)/),
  }));
  return JSON.stringify(
    { cells, metadata: { language_info: { name: "python" } }, nbformat: 4, nbformat_minor: 4 },
    null,
    1,
  );
}

export const FORMAT_CASES = {
  [sized("Python", PYTHON)]: [
    [
      "replace by name",
      "multi_read_edit",
      editing(
        "a.py",
        (scale) => `def helper():\n    pass\n\n\n${PYTHON.repeat(scale)}`,
        (value) => ({ file_path: "a.py#helper", new_string: `def helper():\n    return ${value}` }),
      ),
    ],
  ],
  [sized("Markdown", MARKDOWN)]: [
    [
      "replace a section",
      "multi_read_edit",
      editing(
        "a.md",
        (scale) => `${MARKDOWN.repeat(scale)}\n## Afterword\n\nNone.\n`,
        (value) => ({ file_path: "a.md#Afterword", new_string: value }),
      ),
    ],
  ],
  [sized("HTML", PAGE)]: [
    [
      "tag range",
      "be-tag-range",
      (sandbox, scale) => {
        const page = PAGE.repeat(scale);
        sandbox.write("page.html", page);
        const line = lineAt(page, page.lastIndexOf("<section"));
        return answering({ file: "page.html", line }, new RegExp(`lines ${line}-`));
      },
    ],
  ],
  [`10 keys among ${ENTRIES} tables`]: Object.keys(TABLES).map((format) => [
    `set in ${format.toUpperCase()}`,
    "multi_read_edit",
    settingKeys(format),
  ]),
  [`a notebook of ${CELLS} cells`]: [
    [
      "replace a cell",
      "multi_read_edit",
      editing("a.ipynb", notebookOf, (value) => ({ file_path: "a.ipynb#25", new_string: `print(${value})` })),
    ],
  ],
};
