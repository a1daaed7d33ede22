import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { PATIENT, PYTHON, TS, tsconfig } from "../support/engines.js";
import { project } from "../support/project.js";

const FILES = {
  ...TS,
  "a.ts": "export function total(n: number) { return n; }\n",
  "b.ts": 'import { total } from "./a";\nexport const sum = total(1);\n',
  "c.ts": 'import { sum } from "./b";\nsum.toFixed();\nexport const old: number = "x";\n',
};
const BREAK = { file_path: "a.ts", old_string: "n: number", new_string: "n: number, m: number" };
const MEND = { file_path: "b.ts", old_string: "(1)", new_string: "(1, 2)" };

/** The places of the errors that each batch adds, in turn. */
async function errorsOf(files, batches, options) {
  const workspace = await project(files).library(options);
  const found = [];
  for (const operations of batches) {
    const result = await workspace.edit([operations].flat(), { types: true, ...options });
    expect(["ok", "errors"], workspace.describe(result)).toContain(result.types?.status);
    found.push(result.types.errors.map(({ file, line }) => `${file}:${line}`).join(" "));
  }
  return found;
}

describe("what is new", () => {
  test("an error two imports away, through an inferred type", async () => {
    expect(await errorsOf(FILES, [{ file_path: "a.ts", old_string: "return n", new_string: "return [n]" }])).toEqual([
      "c.ts:2",
    ]);
  });

  test("not an old error that moves, to another file too, or has its line edited; but its twin", async () => {
    const batches = [
      { file_path: "c.ts:0+", new_string: "// moves it" },
      { file_path: "c.ts", old_string: "old", new_string: "older" },
      { file_path: "c.ts#older", move_to: "d.ts" },
      { file_path: "d.ts", rename_to: "lib/e.ts" },
      { file_path: "lib", rename_to: "src" },
      { file_path: "src/e.ts:0+", new_string: 'export const twin: number = "x";' },
    ];
    expect(await errorsOf(FILES, batches)).toEqual(["", "", "", "", "", expect.stringMatching(/^src\/e\.ts:1$/)]);
  });

  test.each([{ preview: true }, {}])("a deleted file's users, and a new file's own, with %j", async (options) => {
    const batches = [
      [
        { file_path: "new/n.ts", content: "export const n: string = 1;\n" },
        { file_path: "b.ts+", new_string: 'import "./new/n";' },
      ],
      { file_path: "a.ts", delete: true },
    ];
    expect(await errorsOf(FILES, batches, options)).toEqual(["new/n.ts:1", "b.ts:1"]);
  });

  test.each([{ preview: true }, {}])("the same in Python, with %j", async (options) => {
    const files = {
      ...PYTHON,
      "pkg/__init__.py": "",
      "pkg/a.py": "def f(n: int): pass\n",
      "b.py": "from pkg.a import f\nf(1)\n",
    };
    const batches = [
      [
        { file_path: "pkg/n.py", content: "n: str = 1\n" },
        { file_path: "b.py+", new_string: "from pkg.n import n" },
      ],
      { file_path: "pkg/a.py", delete: true },
    ];
    expect(await errorsOf(files, batches, options)).toEqual(["pkg/n.py:1", "b.py:1"]);
  });

  test("the users of a global, of an alias and of another sub-project", async () => {
    const files = {
      "core/tsconfig.json": tsconfig(),
      "core/main.ts": "export const rate = 1;\n",
      "app/tsconfig.json": tsconfig({ paths: { "@shop": ["../core/main.ts"] } }),
      "app/env.d.ts": "declare const LIMIT: number;\n",
      "app/use.ts": 'import { rate } from "@shop";\nrate.toFixed();\nLIMIT.toFixed();\n',
    };
    const batches = [
      { file_path: "core/main.ts", old_string: "1", new_string: '"1"' },
      { file_path: "app/env.d.ts", old_string: "number", new_string: "string" },
    ];
    expect(await errorsOf(files, batches)).toEqual(["app/use.ts:2", "app/use.ts:3"]);
  });

  test("in a function's body, where only a declared return type keeps it from the users", async () => {
    const files = (type) => ({ ...FILES, "a.ts": `export function total(n: number)${type} {\n  return n;\n}\n` });
    const edit = { file_path: "a.ts:2", new_string: "  return [n];" };
    expect([...(await errorsOf(files(""), [edit])), ...(await errorsOf(files(": number"), [edit]))]).toEqual([
      "c.ts:2",
      "a.ts:2",
    ]);
  });

  test("among more users than are checked as a matter of course", async () => {
    const idle = Array.from({ length: 520 }, (_, at) => [`idle/${at}.ts`, 'import "../a";\n']);
    expect(
      await errorsOf(
        { ...FILES, ...Object.fromEntries(idle), "z/z.ts": 'import { total } from "../a";\ntotal(1);\n' },
        [BREAK],
      ),
    ).toEqual(["b.ts:2 z/z.ts:2"]);
  });

  test("by the rules of the project's own release of TypeScript", async () => {
    const edit = { file_path: "a.ts+", new_string: "export const f = (x) => x + LIMIT;" };
    const files = (typescript) => ({
      "tsconfig.json": "{}",
      "package.json": JSON.stringify({ devDependencies: { typescript } }),
      "node_modules/@types/limit/index.d.ts": "declare const LIMIT: number;\n",
      "a.ts": "export {};\n",
    });
    expect(await errorsOf(files("^5.4.0"), [edit])).toEqual([""]);
    expect(await errorsOf(files("^7.0.0"), [edit])).toEqual(["a.ts:2 a.ts:2"]);
  });

  test("against what other programs have written since: a source, a package and a config", async () => {
    const folder = project(FILES);
    const workspace = await folder.library({ types: true });
    const add = async (line) => (await workspace.edit([{ file_path: "b.ts+", new_string: line }])).types.status;
    expect(await add("// starts the engine")).toBe("ok");
    folder.put("a.ts", `${FILES["a.ts"]}export const late = 1;\n`);
    expect(await add('import { late } from "./a";')).toBe("ok");
    folder.put("node_modules/thing/index.d.ts", "export const thing: 1;\n");
    expect(await add('import { thing } from "thing";')).toBe("ok");
    folder.put("tsconfig.json", tsconfig({ strict: false }));
    expect(await add("export const f = (x) => x;")).toBe("ok");
    fs.rmSync(folder.at("a.ts"));
    expect(await add('export { late as later } from "./a";')).toBe("errors");
  });

  test("never with a protected file's text", async () => {
    const files = {
      ...FILES,
      "keys.ts": 'export const KEY = "hunter2-swordfish";\nimport { total } from "./a";\ntotal(1);\n',
    };
    const workspace = await project(files).library({ deny: ["keys.ts"], types: true });
    const probe = { file_path: "d.ts", content: 'import { KEY } from "./keys";\nexport const n: "" = KEY;\n' };
    const text = workspace.describe(await workspace.edit([probe, BREAK]));
    expect(text).toMatch(/d\.ts:2:14 new type error/);
    expect(text).not.toMatch(/hunter|sword|keys\.ts/);
  });
});

describe("when it is told", () => {
  const edit = (server, operation, more) => server.ok("multi_read_edit", { operations: [operation], ...more });

  /** The answer that carries the result: the write's own, or a later read's. */
  async function told(server, first) {
    let text = first;
    if (/types pending/.test(text)) {
      const read = async () => (text = await server.ok("be-read", { file: "tsconfig.json" }));
      await expect.poll(read, { timeout: 100_000, interval: 100 }).toMatch(/type/);
    }
    return text;
  }

  test("a server tells it unasked and once, of a rollback too", async () => {
    const server = await project(FILES).server({ env: PATIENT });
    expect(await told(server, await edit(server, BREAK))).toMatch(/b\.ts:2:20 new type error: Expected 2 arguments/);
    expect(await server.ok("be-read", { file: "tsconfig.json" })).not.toMatch(/type/);
    expect(await told(server, await edit(server, MEND))).toMatch(/types ok/);
    expect(await told(server, await server.ok("be-trx", { action: "rollback" }))).toMatch(/b\.ts:2.*new type error/);
  });

  test("not without a config, for a file that it leaves out, in a preview, under --no-types or on the command line", async () => {
    const { "tsconfig.json": _, ...loose } = FILES;
    expect(await edit(await project(loose).server(), BREAK)).not.toMatch(/type/);
    expect(await edit(await project(FILES).server(), BREAK, { preview: true })).not.toMatch(/type (error|check)|types/);
    expect(await edit(await project(FILES).server({ args: ["--no-types"] }), BREAK)).not.toMatch(/type/);
    const narrow = await project({ ...FILES, "tsconfig.json": tsconfig({}, { include: ["a.ts"] }) }).server({
      env: PATIENT,
    });
    await edit(narrow, { file_path: "a.ts+", new_string: "// starts the engine" }, { types: true });
    expect(await edit(narrow, MEND)).not.toMatch(/type error|types ok/);
    const folder = project(FILES);
    const replace = (text, ...flags) =>
      folder.cli(["replace", "a.ts:1", "-c", text, ...flags], { env: PATIENT }).stdout;
    expect(replace("export const total = 1;", "--preview", "--types")).toMatch(/b\.ts:2.*new type error/);
    expect(replace("export const total = 1;")).not.toMatch(/type/);
  });

  test("a file of no language is not called clean", async () => {
    const workspace = await project({ ...TS, "a.md": "a\n" }).library();
    expect(
      workspace.describe(await workspace.edit([{ file_path: "a.md+", new_string: "b" }], { types: true })),
    ).toMatch(/types not checked/);
  });
});
