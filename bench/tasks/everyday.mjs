import assert from "node:assert/strict";
import { shownLines } from "../support/answers.mjs";
import { moveFunction } from "./move.mjs";

const EXPRESS = "express@4.18.3";

const find = (answer, pattern) => shownLines(answer).find(({ text }) => pattern.test(text));

/**
 * Each task's `run` builds its second call from the first one's answer, as an agent must. Its `expect` gives the
 * changed files from the original ones, by plain string operations. All other files must stay as they were.
 */
export const TASKS = [
  {
    label: "rename a method across files, sparing a namesake",
    release: "eslint@9.17.0",
    async run(call) {
      const name = "commentsExistBetween";
      const answer = await call("be-search", { pattern: name, word: true });
      const exclude = find(answer, new RegExp(`function ${name}`)).file;
      const hits = shownLines(answer).filter(({ file }) => file !== exclude);
      const count = hits.reduce((total, { text }) => total + text.split(name).length - 1, 0);
      const rename = { file_path: "lib/**", old_string: name, new_string: "hasCommentsBetween", word: true };
      await call("multi_read_edit", { operations: [{ ...rename, count, exclude }] });
    },
    expect: (files) =>
      [...files].map(([name, text]) => [
        name,
        text.replace(/(?<=\.|^ +)commentsExistBetween\b/gm, "hasCommentsBetween"),
      ]),
  },
  {
    label: "change one method in an unseen file of 2,000+ lines",
    release: "commander@12.1.0",
    async run(call) {
      const answer = await call("be-read", { file: "lib/command.js#Command.unknownCommand" });
      const { file, number, text } = find(answer, /const unknownName/);
      await call("be-replace", { file: `${file}:${number}`, content: text.replace(";", '?.trim() ?? "";') });
    },
    expect: (files) => [
      ["lib/command.js", files.get("lib/command.js").replace(/(const unknownName.*);/, '$1?.trim() ?? "";')],
    ],
  },
  moveFunction,
  {
    label: "wrap a block in try",
    release: EXPRESS,
    async run(call) {
      const answer = await call("be-read", { file: "lib/view.js#lookup" });
      const file_path = `lib/view.js:${find(answer, /^ {2}for /).number}-${find(answer, /^ {2}\}/).number}`;
      const wrap = ["try {", "} catch (err) {\n  debug(err);\n}"];
      await call("multi_read_edit", { operations: [{ file_path, wrap }] });
    },
    expect(files) {
      const wrapped = (loop) => `  try {\n${loop.replace(/^(?=.)/gm, "  ")}\n  } catch (err) {\n    debug(err);\n  }`;
      return [["lib/view.js", files.get("lib/view.js").replace(/^ {2}for .*roots[\s\S]*?^ {2}\}/m, wrapped)]];
    },
  },
  {
    label: "make five line edits after one read",
    release: EXPRESS,
    async run(call) {
      const answer = await call("be-read", { file: "lib/response.js#json" });
      const operations = shownLines(answer)
        .filter(({ text }) => /^ {2}var /.test(text))
        .slice(-5)
        .map(({ file, number, text }, index) => ({
          file_path: `${index ? "" : file}:${number}`,
          new_string: text.replace("var", "const"),
        }));
      assert.equal(operations.length, 5);
      await call("multi_read_edit", { operations });
    },
    expect(files) {
      const firstSettings = /(?<=\/\/ settings\n)(?: {2}var .*\n){5}/;
      const text = files.get("lib/response.js").replace(firstSettings, (lines) => lines.replaceAll("var ", "const "));
      return [["lib/response.js", text]];
    },
  },
  {
    label: "make a wrong edit and undo it",
    release: EXPRESS,
    async run(call, sandbox) {
      await call("be-delete", { file: "lib/application.js#tryRender" });
      assert.doesNotMatch(sandbox.read("lib/application.js"), /function tryRender/);
      await call("be-trx", { action: "rollback" });
    },
    expect: () => [],
  },
  {
    label: "change a Markdown section and a JSON key",
    release: EXPRESS,
    async run(call) {
      const answer = await call("be-read", { files: ["Readme.md#Installation", "package.json#engines.node"] });
      const [version] = /\d+\.\d+/.exec(find(answer, /"node"/).text);
      const operations = [
        { file_path: "Readme.md#Installation", old_string: version, new_string: "18" },
        { file_path: "package.json#engines.node", old_string: version, new_string: "18.0" },
      ];
      await call("multi_read_edit", { operations });
    },
    expect: (files) => [
      ["Readme.md", files.get("Readme.md").replace("Node.js 0.10", "Node.js 18")],
      ["package.json", files.get("package.json").replace(">= 0.10.0", ">= 18.0.0")],
    ],
  },
];
