import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { batch, check, reads } from "./support/cases.js";
import { project } from "./support/project.js";

const SOURCES = ["commander/lib/command.js", "commander/typings/index.d.ts", "commander/Readme.md"];
const BETA = "class Beta:\n    def go(self):\n        return 2\n";
const FILES = {
  ".gitignore": "out\n",
  "README.md": "# Shop\n\n## Getting started\n\nCall alpha.\n",
  "out/a.js": "function alpha() {}\nfunction built() {}\n",
  "package.json": '{"scripts": {"alpha": "x"}}\n',
  "src/a.ts": "export function alpha() {\n  const local = 1;\n  return local;\n}\nexport function go() {}\n",
  "src/deep/b.py": BETA,
  "src/use.js": 'const alpha = require("./a").alpha;\n',
};

describe("a name with no file", () => {
  reads("is found anywhere", FILES, { file: "#Beta.go" }, /^src\/deep\/b\.py .* lines 2-3/);
  reads("means code before keys and imports", FILES, { file: "#alpha" }, /^src\/a\.ts [^\n]*(\n\d\t.*){4}$/);
  reads("shows each of several", FILES, { file: "#go" }, /^src\/a\.ts .* go\n.*\nsrc\/deep\/b\.py .* Beta\.go/);
  reads("keeps to a glob", FILES, { file: "src/**/*.py#go" }, /^src\/deep\/b\.py/);
  reads("keeps to a folder", FILES, { file: "out#alpha" }, /^out\/a\.js/);
  reads("may be a heading's slug", FILES, { file: "#getting-started" }, /^README\.md .* lines 3-5/);
  reads("stays in the file of the entry before", FILES, { files: ["src/a.ts:1", "#go"] }, /\nlines 5-5 go\n.*$/);
  reads("may follow another", FILES, { files: ["#alpha", "#Beta"] }, /^src\/a\.ts[\s\S]*\nsrc\/deep\/b\.py/);
  reads("does not leave a named file", FILES, { files: ["src/a.ts:1", "#Beta"] }, /"Beta" not found/);
  reads("narrows a search", FILES, { pattern: "return", path: "#Beta" }, /^1 match in 1 file\nsrc\/deep/, "be-search");
  check("says what was ignored", FILES, "be-read", { file: "#built" }, /no file declares.*\n.*ignored.*out\//);

  const edited = { "src/deep/b.py": BETA.replace("2", "3") };
  const swap = { old_string: "2", new_string: "3" };
  batch("is edited", FILES, [{ file_path: "#Beta.go", ...swap }], edited);
  batch(
    "must be the only one",
    FILES,
    [{ file_path: "#go", ...swap }],
    /src\/a\.ts#go\t.*\nsrc\/deep\/b\.py#Beta\.go\t/,
  );
  batch("is narrowed by exclude", FILES, [{ file_path: "src/**#go", exclude: ["*.ts"], ...swap }], edited);
  const content = "    def go(self):\n        return 3";
  check("is edited with no list", FILES, "multi_read_edit", { file_path: "#Beta.go", ...swap }, edited);
  batch("takes content, and is no new file", FILES, [{ file_path: "#Beta.go", content }], edited);
  check("is replaced", FILES, "be-replace", { file: "#Beta.go", content }, edited);
  check("is replaced in a glob", FILES, "be-replace", { file: "src/**#Beta.go", content }, edited);
  batch("takes a gap", FILES, [{ file_path: "#Beta.go+", new_string: "\n    x = 1" }], {
    "src/deep/b.py": `${BETA}\n    x = 1\n`,
  });
  batch(
    "is found where the batch has put it",
    FILES,
    [
      { file_path: "src/deep/b.py", rename_to: "c.py" },
      { file_path: "**#Beta.go", ...swap },
    ],
    { "src/deep/b.py": null, "c.py": edited["src/deep/b.py"] },
  );
  batch(
    "is both ends of a move",
    { "a.sh": "one() { :; }\ntwo() { :; }\n", "b.sh": "three() { :; }\n" },
    [{ file_path: "#two", move_to: "#three+" }],
    { "a.sh": "one() { :; }\n", "b.sh": "three() { :; }\n\ntwo() { :; }\n" },
  );
});

test("every declaration of real code is found without its file", async () => {
  const { root, library } = project();
  for (const name of SOURCES) fs.copyFileSync(`node_modules/${name}`, path.join(root, name.replaceAll("/", "_")));
  const workspace = await library();
  const views = async (file, more) => (await workspace.call("be-read", { file, ...more })).result.views ?? [];
  for (const file of fs.readdirSync(root)) {
    const [{ outline }] = await views(file, { outline: true });
    expect(outline.length).toBeGreaterThan(5);
    for (const { name } of outline.slice(0, 150))
      expect((await views(`${file}*#${name}`, { brief: true })).length, `${file}#${name}`).toBeGreaterThan(0);
  }
});

test("a name with no file is the address of references and of a rename", async () => {
  const { cli, text } = project({
    "a.ts": "export function total() {}\n",
    "b.ts": 'import { total } from "./a";\ntotal();\n',
    "README.md": "# total\n",
  });
  expect(cli(["references", "#total"]).stdout).toMatch(/^3 matches in 2 files/);
  expect(cli(["rename", "#total", "sum"]).stdout).toMatch(/^ok/);
  expect(text("b.ts")).toBe('import { sum } from "./a";\nsum();\n');
});

describe("an outline", () => {
  const map = /^src: 3 files\nsrc\/\n a\.ts: alpha, go\nsrc\/deep\/\n b\.py: Beta\{go\}\nsrc\/\n use\.js$/;
  reads("of a folder", FILES, { file: "src", outline: true }, map);
  reads("of a glob", FILES, { file: "*.md", outline: true }, /\nREADME\.md: Shop\{Getting started\}$/);

  test("of many files keeps to the budget, and goes on to the last", async () => {
    const names = Array.from({ length: 300 }, (_, at) => `Shape${at}`);
    const files = names.map((name) => [`s/${name}.py`, `class ${name}:\n    def area(self): pass\n`]);
    const server = await project(Object.fromEntries(files)).server({ args: ["--max-chars", "2000"] });
    const seen = [];
    for (let start = 1; start; ) {
      const text = await server.ok("be-read", { file: "s/**", outline: true, start });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(2000);
      seen.push(...text.match(/(?<=: )Shape\d+/g));
      start = Number(/start:(\d+)$/.exec(text)?.[1]);
    }
    expect(seen.sort()).toEqual(names.sort());
  });
});
