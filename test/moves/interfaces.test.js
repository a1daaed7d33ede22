// Moves through the server and the command line, on files as people save them, and within the roots.
import fs from "node:fs";
import { expect, test } from "vitest";
import { project, rows } from "../support/project.js";
import { move, rename } from "./support.js";

const FILES = {
  "package.json": "{}",
  "src/a.ts": "export const f = 1;\nexport const g = 2;\n",
  "src/b.ts": 'import { f, g } from "./a";\n',
};
const users = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`src/u${at}.ts`, FILES["src/b.ts"] + rows(20)]));

test("the answer counts the users, and lists what is left", async () => {
  const box = project({ ...FILES, ...users(5), "README.md": "See src/a.ts.\n" });
  const text = await (await box.server()).ok("multi_read_edit", { operations: [rename("src/a.ts", "src/c.ts")] });
  expect(text).toMatch(/^ok t1 .*files.*\nsrc\/c\.ts .*\nthe old path or place still stands at README\.md:1$/m);
});

test("the command moves declarations and files, also from a folder inside the project", () => {
  const box = project(FILES);
  expect(box.cli(["move", "src/a.ts#f", "src/a.ts#g", "src/d/c.ts"]).status).toBe(0);
  expect(box.text("src/b.ts")).toBe('import { f, g } from "./d/c";\n');
  expect(box.cli(["move", "c.ts", "../e/"], { cwd: box.at("src/d") }).status).toBe(0);
  expect(box.text("src/b.ts")).toBe('import { f, g } from "./e/c";\n');
  expect(box.cli(["move", "src/e", "src/x", "--keep-imports"]).status).toBe(0);
  expect(box.text("src/b.ts")).toBe('import { f, g } from "./e/c";\n');
});

test("a user in UTF-16 or Latin-1 keeps its encoding", async () => {
  const texts = (path) => ({
    "src/wide.ts": Buffer.from(`\ufeff// 😀\r\nimport "./${path}";\r\n`, "utf16le"),
    "src/latin.ts": Buffer.from(`// café déjà\nimport "./${path}";\n`, "latin1"),
  });
  const box = project({ ...FILES, ...texts("a") });
  expect((await (await box.library()).move("src/a.ts", "src/c.ts")).ok).toBe(true);
  for (const [name, bytes] of Object.entries(texts("c"))) expect(box.bytes(name)).toEqual(bytes);
});

test("a user outside the roots or denied is not edited, and a read-only one refuses the call", async () => {
  const outside = 'import "./src/a";\n';
  const box = project({ ...FILES, "out.ts": outside, "src/secret.ts": FILES["src/b.ts"] });
  const workspace = await box.library({ roots: [box.at("src")], deny: ["secret.ts"] });
  expect((await workspace.move("a.ts", "c.ts")).ok).toBe(true);
  expect([box.text("out.ts"), box.text("src/secret.ts")]).toEqual([outside, FILES["src/b.ts"]]);
  fs.chmodSync(box.at("src/b.ts"), 0o444);
  expect((await workspace.move("c.ts", "d.ts")).problems).toMatchObject([{ code: "not_writable", file: "b.ts" }]);
  expect(fs.existsSync(box.at("src/c.ts"))).toBe(true);
});

test("it reports progress, and can be cancelled", async () => {
  const box = project({ ...FILES, ...users(300) });
  const before = box.contents();
  const signal = { aborted: false };
  const onProgress = (stage) => {
    signal.aborted ||= stage === "imports";
  };
  const result = await (await box.library()).move("src/a.ts", "src/c.ts", { signal, onProgress });
  expect(result.problems).toMatchObject([{ code: "cancelled" }]);
  expect(box.contents()).toEqual(before);
});

test("code that registers itself is pointed out when nothing imports its new file", async () => {
  const box = project({ "app.py": "app = App()\n\n\n@app.route('/')\ndef home():\n    pass\n" });
  const workspace = await box.library();
  expect(workspace.describe(await workspace.edit([move("app.py#home", "views.py")]))).toMatch(
    /only if views\.py is imported/,
  );
});
