import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { marked, PATIENT, refuses, renames, TS, tsconfig } from "../support/engines.js";
import { project, scratch } from "../support/project.js";

describe("TypeScript", () => {
  renames(
    "through re-exports, aliases, namespaces and shorthands",
    {
      ...TS,
      "a.ts":
        "/** See {@link «total»}. */\nexport function «total»(n: number) { return n; }\nexport const bag = { «total|total: sum» };\n",
      "one.ts": 'export { «total» } from "./a";\nexport { «total» as other } from "./a";\n',
      "two.ts": 'import { «total» } from "./one";\nexport { «total» };\nexport * as all from "./one";\n',
      "use.ts":
        'import { all, «total» } from "./two";\nimport * as two from "./two";\nimport { bag } from "./a";\n["😀", «total»(1), two.«total»(2), all.«total»(3), bag.total(4), `${«total»(5)}`];\n(total: number) => total;\n',
      "late.ts": 'const { «total» } = await import("./two");\nexport default «total»(1);\n',
    },
    "a.ts#total",
    "sum",
  );

  renames(
    "from a use, by its line",
    {
      ...TS,
      "a.ts": "export const «rate» = 1;\n",
      "b.ts": 'import { «rate» } from "./a";\nexport const n = «rate»;\n',
    },
    "b.ts:2#rate",
    "speed",
  );

  renames(
    "a local alias alone",
    {
      ...TS,
      "a.ts": "export const rate = 1;\n",
      "b.ts": 'import { rate as «r» } from "./a";\nexport const n = «r»;\n',
    },
    "b.ts:2#r",
    "speed",
  );

  renames(
    "a member with its interface, implementers, accessors and destructuring",
    {
      ...TS,
      "a.ts":
        "export interface Sized { «size»: number }\nexport class Box implements Sized {\n  get «size»() { return 1; }\n  set «size»(n) {}\n}\n",
      "b.ts":
        'import { Box, type Sized } from "./a";\nconst s: Sized = { «size»: 1 };\nconst { «size|extent: size» } = new Box();\n[size, s["«size»"], new Map().size];\n',
    },
    "a.ts#Box.size",
    "extent",
  );

  renames(
    "a member that fits an interface by its shape alone",
    {
      ...TS,
      "a.ts": "export interface Job { «run»(): void }\nexport const start = (job: Job) => job.«run»();\n",
      "b.ts": "export class Other { run() {} }\nexport class Mail { «run»() {} }\n",
      "c.ts": 'import { start } from "./a";\nimport { Mail } from "./b";\nstart(new Mail());\n',
    },
    "a.ts#Job.run",
    "go",
  );

  renames(
    "a private name",
    { ...TS, "a.ts": "export class A {\n  «#n» = 1;\n  n = this.«#n»;\n}\n" },
    "a.ts:2##n",
    "#count",
  );
  renames(
    "a member, to a keyword",
    { ...TS, "a.ts": "export class A {\n  «drop»() {}\n}\nnew A().«drop»();\n" },
    "a.ts#A.drop",
    "delete",
  );
  renames(
    "a component in JSX",
    {
      "tsconfig.json": tsconfig({ jsx: "preserve", strict: false }),
      "a.tsx": "export const «Card» = (p) => <b>{p.children}</b>;\nexport const x = <«Card»>hi</«Card»>;\n",
    },
    "#Card",
    "Tile",
  );

  renames(
    "with baseUrl from a base config",
    {
      "base.json":
        '{\n  // shared\n  "compilerOptions": { "baseUrl": "src", "paths": { "@x/*": ["x/*"] }, "moduleResolution": "node", "module": "commonjs" },\n}',
      "tsconfig.json": '{ "extends": "./base" }',
      "src/x/a.ts": "export function «total»(n) { return n; }\n",
      "src/b.ts": 'import { «total» } from "x/a";\n«total»(1);\n',
      "src/c.ts": 'import { «total» } from "@x/a";\n«total»(1);\n',
    },
    "src/x/a.ts#total",
    "sum",
  );

  renames(
    "in sub-projects that no config ties together, and in files outside them all",
    {
      "core/tsconfig.json": tsconfig(),
      "core/index.ts": "export class Cart { «sum»() { return 1; } }\nexport const «sum|sum» = 1;\n",
      "app/tsconfig.json": tsconfig({ paths: { "@shop/core": ["../core/index.ts"] } }),
      "app/main.ts":
        'import { Cart } from "@shop/core";\nclass Big extends Cart { override «sum»() { return 2; } }\nnew Big().«sum»();\n',
      "scripts/try.mjs": 'import { Cart } from "../core/index.js";\nnew Cart().«sum»();\n',
    },
    "core/index.ts#Cart.sum",
    "total",
  );

  renames(
    "in an ignored file that the project compiles",
    {
      ...TS,
      ".gitignore": "local.ts\n",
      "a.ts": "export const «rate» = 1;\n",
      "local.ts": 'import { «rate» } from "./a";\n«rate»;\n',
    },
    "a.ts#rate",
    "speed",
  );

  renames(
    "and lists what it can't prove",
    {
      ...TS,
      "a.ts": "export class A { «run»() {} }\n",
      "b.ts":
        'import { run } from "missing";\nexport const f = (x: any) => x.run();\n// run it\nconst { run: go } = f(1);\nrun("run");\n',
      "c.vue": "<script>a.run()</script>\n",
      "README.md": "Call run.\n",
    },
    "a.ts#A.run",
    "start",
    ["unresolved run, check: b.ts:1,2,4,5 c.vue:1", "run in text: README.md:1 b.ts:3"],
  );

  renames(
    "an enum's member",
    { ...TS, "a.ts": 'export enum Color { «Red», Blue }\nColor.«Red»;\nColor["«Red»"];\n' },
    "a.ts#Color.Red",
    "Rot",
  );
  renames(
    "a parameter, by its function",
    { ...TS, "a.ts": "export function f(«n»: number, o: { m: 1 }) {\n  return «n»;\n}\nconst n = 1;\n" },
    "a.ts#f.n",
    "count",
  );
  renames(
    "a key that only the checker ties to it",
    { ...TS, "a.ts": 'export interface A { «size»: 1 }\nexport type B = Pick<A, "«size»">;\n' },
    "a.ts#A.size",
    "extent",
  );
  renames(
    "a script's function, with its declaration file, and lists one that may be its own",
    {
      ...TS,
      "x.js": "export function «help»() {}\n",
      "x.d.ts": "export function «help»(): void;\n",
      "types/all.d.ts": "export function help(): void;\n",
      "c.ts": 'import { «help» } from "./x.js";\n«help»();\n',
    },
    "x.js#help",
    "aid",
    ["unresolved help, check: types/all.d.ts:1"],
  );
  renames(
    "across workspace packages that import each other's missing builds",
    {
      "core/package.json":
        '{ "name": "@shop/core", "exports": { ".": { "types": "./dist/index.d.ts" }, "./a": "./dist/a.js" } }',
      "core/tsconfig.json": tsconfig(),
      "core/src/a.ts": "export function «total»() {}\n",
      "core/src/index.ts": 'export * from "./a";\n',
      "app/package.json": '{ "dependencies": { "@shop/core": "workspace:*" } }',
      "app/tsconfig.json": tsconfig({ composite: true, rootDir: "src", paths: { "~/*": ["./src/*"] } }),
      "app/src/one.ts": 'export { «total» } from "@shop/core";\n',
      "app/src/two.ts":
        'import { «total» } from "~/one";\nimport * as a from "@shop/core/a";\n«total»(); a.«total»();\n',
    },
    "core/src/a.ts#total",
    "sum",
  );

  test("the references of an override leave out the calls of the library's method", async () => {
    const workspace = await project({
      ...TS,
      "a.ts": "export class A extends Map {\n  override clear() {}\n}\nnew A().clear();\nnew Map().clear();\n",
    }).library();
    const { files } = await workspace.references("a.ts#A.clear");
    expect(files[0].lines.map(({ line }) => line)).toEqual([2, 4]);
  });

  const A = (text) => ({ ...TS, "a.ts": text });
  refuses("a name that is no identifier", A("export const a = 1;\n"), "a.ts#a", "b c", /not a valid name/);
  refuses("a keyword", A("export const a = 1;\na;\n"), "a.ts#a", "class", /not a valid name/);
  refuses("a name that is taken", A("export const a = 1;\nexport const b = 2;\n"), "a.ts#a", "b", /a\.ts:2/);
  refuses(
    "a name that a user has taken",
    { ...A("export const a = 1;\n"), "b.ts": 'import { a } from "./a";\nfunction b() {}\na;\n' },
    "a.ts#a",
    "b",
    /b\.ts:[12]/,
  );
  refuses(
    "a name that would capture a use",
    A("const b = 1;\nexport function f(a: number) {\n  return a + b;\n}\n"),
    "a.ts:2#a",
    "b",
    /a\.ts:3/,
  );
  refuses(
    "a name that would capture a global",
    A("export function a(s: string) { return 1; }\nparseInt('1');\n"),
    "a.ts#a",
    "parseInt",
    /a\.ts:2/,
  );
  refuses(
    "a name that a subclass would then override",
    A("class A { a() {} }\nexport class B extends A {\n  b() {}\n}\n"),
    "a.ts#A.a",
    "b",
    /a\.ts:3/,
  );
  refuses(
    "a library's method",
    A("export class A extends Map {\n  override clear() {}\n}\n"),
    "a.ts#A.clear",
    "wipe",
    /library/,
  );
  refuses(
    "a line where the name means two things",
    A("export class A {\n  x = 1;\n  set(x: number) { this.x = x; }\n}\n"),
    "a.ts:3#x",
    "y",
    /a\.ts:3:7#x[\s\S]*a\.ts:3:25#x/,
  );
  renames(
    "one of those, by its column",
    A("export class A {\n  «x» = 1;\n  set(x: number) { this.«x» = x; }\n}\n"),
    "a.ts:3:25#x",
    "y",
  );
  refuses(
    "a method that the language calls",
    A("export class A {\n  toString() { return ''; }\n}\n"),
    "a.ts#A.toString",
    "show",
    /force: true/,
  );
  refuses("a name that is not on the line", A("export const a = 1;\n"), "a.ts:1#b", "c", /line 1 has no "b"/);
  refuses("lines without a name", A("export const a = 1;\n"), "a.ts:1", "c", /a\.ts:12#name/);
  refuses(
    "a language without an engine",
    { "A.java": "class A { void f() {} }\n" },
    "A.java#A.f",
    "g",
    /no language server is known for \.java/,
  );
});

describe("JavaScript without a config", () => {
  renames(
    "modules",
    {
      "a.mjs": "export function «total»() {}\n",
      "b.mjs": 'export * from "./a.mjs";\n',
      "c.mjs": 'import { «total» } from "./b.mjs";\n«total»();\n',
    },
    "a.mjs#total",
    "sum",
  );

  renames(
    "CommonJS exports",
    {
      "a.js": "function «total»() {}\nmodule.exports = { «total» };\n",
      "b.js":
        'const { «total» } = require("./a");\n«total»();\nrequire("./a").«total»();\nexports.«total» = «total»;\n',
      "c.js": 'const b = require("./b");\nb.«total»();\n',
    },
    "a.js#total",
    "sum",
  );

  renames(
    "a function, but not the property that a shorthand makes of it",
    {
      "a.js":
        "function «total»() {}\nconst bag = { «total|total: sum» };\nbag.total();\nmodule.exports = { bag, f() { return {}; }, «total» };\n",
      "b.js": 'const a = require("./a");\na.bag.total(a.«total»());\n',
    },
    "a.js#total",
    "sum",
  );

  renames(
    "a prototype's method",
    {
      "a.js":
        "function Cart() {}\nCart.prototype.«sum» = function () {};\nCart.prototype.pay = function () { this.«sum»(); };\nmodule.exports = Cart;\n",
      "b.js": 'var Cart = require("./a");\nnew Cart().«sum»();\n',
    },
    "a.js:2#sum",
    "total",
  );

  refuses(
    "a second function of that name",
    { "a.js": "function a() {}\nfunction b() {}\nmodule.exports = 1;\n" },
    "a.js#a",
    "b",
    /a\.js:2/,
  );
  refuses(
    "a second constant of that name",
    { "a.mjs": "export const a = 1;\nconst b = 2;\n" },
    "a.mjs#a",
    "b",
    /a\.mjs:[12]/,
  );
  refuses(
    "a second method of that name",
    { "a.mjs": "export class A {\n  a() {}\n  b() {}\n}\n" },
    "a.mjs#A.a",
    "b",
    /a\.mjs:3/,
  );
  refuses(
    "a field of that name",
    { "a.mjs": "export class A {\n  a() {}\n  constructor() { this.b = 1; }\n}\n" },
    "a.mjs#A.a",
    "b",
    /a\.mjs:3/,
  );
});

describe("in a batch", () => {
  const FILES = {
    ...TS,
    "a.ts": "export const left = 1;\nexport const right = 2;\n",
    "b.ts": 'import { left, right } from "./a";\nexport const n = left - right + 1;\n',
  };
  const rename = (name, rename_to) => ({ file_path: `a.ts#${name}`, rename_to });

  test("swaps two names, beside an edit and a move, and is undone as one", async () => {
    const folder = project(FILES);
    const workspace = await folder.library();
    const result = await workspace.edit([
      rename("left", "right"),
      { file_path: "b.ts", old_string: "right + 1", new_string: "right + 2" },
      rename("right", "left"),
      { file_path: "a.ts", rename_to: "lib/c.ts" },
    ]);
    expect(workspace.describe(result)).not.toMatch(/unresolved|error/);
    expect(folder.contents()).toEqual({
      ...TS,
      "lib/c.ts": "export const right = 1;\nexport const left = 2;\n",
      "b.ts": 'import { right, left } from "./lib/c";\nexport const n = right - left + 2;\n',
    });
    await workspace.rollback();
    expect(folder.contents()).toEqual(FILES);
  });

  test("refuses two renames to one name, and a rewritten use that keeps the old name", async () => {
    const folder = project(FILES);
    const workspace = await folder.library();
    expect((await workspace.edit([rename("left", "x"), rename("right", "x")])).ok).toBe(false);
    const retyped = (text) =>
      workspace.edit([rename("left", "x"), { file_path: "b.ts:2", new_string: `export const m = 2 * ${text};` }]);
    expect(workspace.describe(await retyped("left"))).toMatch(/rewrites or moves b\.ts:2/);
    expect(folder.contents()).toEqual(FILES);
    await retyped("x");
    expect(folder.text("b.ts")).toBe('import { x, right } from "./a";\nexport const m = 2 * x;\n');
  });

  test("renames a declaration that the call also moves", async () => {
    const folder = project(FILES);
    const workspace = await folder.library();
    const result = await workspace.edit([rename("left", "x"), { file_path: "a.ts#left", move_to: "c.ts" }], {
      types: true,
    });
    expect(workspace.describe(result)).toMatch(result.ok ? /types ok/ : /call of its own/);
  });

  test("keeps encodings and line endings, and previews", async () => {
    const { before, after } = marked(
      {
        a: "\ufeff// é\r\nexport const «rate» = 1;",
        b: '\ufeffimport { «rate» } from "./a";\r\n["日本😀", «rate»];\n',
      },
      "speed",
    );
    const folder = project({ ...TS, "a.ts": before.a, "b.ts": Buffer.from(before.b, "utf16le") });
    const workspace = await folder.library();
    expect((await workspace.rename("a.ts#rate", "speed", { preview: true })).files).toHaveLength(2);
    expect(folder.text("a.ts")).toBe(before.a);
    await workspace.rename("a.ts#rate", "speed");
    expect([folder.text("a.ts"), folder.bytes("b.ts").toString("utf16le")]).toEqual([after.a, after.b]);
  });
});

describe("within its bounds", () => {
  const FILES = {
    ...TS,
    "lib/a.ts": "export const rate = 1;\n",
    "secret/b.ts": 'import { rate } from "../lib/a";\nrate; // hunter2\n',
    ".env": "rate=hunter2\n",
  };

  test("a protected user stops the rename, and is in no answer's text", async () => {
    const folder = project(FILES);
    const workspace = await folder.library({ deny: ["secret"] });
    expect(workspace.describe(await workspace.rename("lib/a.ts#rate", "speed"))).toMatch(/secret.*--allow/s);
    expect(workspace.describe(await workspace.references("lib/a.ts#rate"))).not.toMatch(/hunter2|secret|\.env/);
    expect(folder.contents()).toEqual(FILES);
  });

  test.skipIf(process.platform === "win32")("no plugin is loaded and no types are installed", () => {
    const [ran, programs] = [`${scratch()}/ran`, scratch()];
    fs.writeFileSync(`${programs}/npm`, `#!/bin/sh\necho > ${ran}\n`, { mode: 0o755 });
    const folder = project({
      "package.json": '{ "dependencies": { "lodash": "4" } }',
      "jsconfig.json": '{ "compilerOptions": { "plugins": [{ "name": "plugin" }] } }',
      "node_modules/plugin/index.js": `require("fs").writeFileSync(${JSON.stringify(ran)}, "");\n`,
      "a.js": 'const one = require("lodash");\n',
      "b.js": 'import "lodash";\nexport const one = 1;\n',
    });
    const env = { PATH: programs, ...PATIENT };
    for (const file of ["a.js", "b.js"])
      expect(
        folder.cli(["rename", `${file}:${file === "a.js" ? 1 : 2}#one`, "two", "--types"], { env }).stdout,
      ).toMatch(/types ok/);
    expect(fs.existsSync(ran)).toBe(false);
  });

  test("a user behind a link that leads out of the roots stops it", async () => {
    const outside = scratch();
    const folder = project({
      "tsconfig.json": tsconfig({ paths: { a: ["./a.ts"] } }),
      "a.ts": "export const rate = 1;\n",
    });
    fs.writeFileSync(`${outside}/b.ts`, 'import { rate } from "a";\nrate;\n');
    fs.symlinkSync(outside, folder.at("linked"), "junction");
    const workspace = await folder.library();
    expect(workspace.describe(await workspace.rename("a.ts#rate", "speed"))).toMatch(/outside the roots/);
    expect(fs.readFileSync(`${outside}/b.ts`, "utf8")).not.toMatch(/speed/);
  });

  test("a user outside the roots stops it too", async () => {
    const folder = project(FILES);
    const workspace = await folder.library({ roots: [folder.at("lib")] });
    expect(workspace.describe(await workspace.rename("a.ts#rate", "speed"))).toMatch(/outside the roots/);
    expect(folder.contents()).toEqual(FILES);
  });

  test("the command line takes in the whole project from a folder below it, and follows a workspace link", () => {
    const { before, after } = marked(
      {
        "package.json": "{}",
        "core/package.json": '{ "name": "core", "main": "index.ts" }',
        "core/tsconfig.json": tsconfig(),
        "core/index.ts": "export const «rate» = 1;\n",
        "app/tsconfig.json": tsconfig(),
        "app/main.ts": 'import { «rate» } from "core";\n«rate»;\n',
      },
      "speed",
    );
    const folder = project(before);
    fs.mkdirSync(folder.at("node_modules"));
    fs.symlinkSync(folder.at("core"), folder.at("node_modules/core"), "junction");
    const options = { cwd: folder.at("core"), env: PATIENT };
    expect(folder.cli(["references", "index.ts#rate"], options).stdout).toMatch(/^3 matches in 2 files/);
    expect(folder.cli(["rename", "index.ts#rate", "speed", "--types"], options).stdout).toMatch(/types ok/);
    expect([folder.text("core/index.ts"), folder.text("app/main.ts")]).toEqual([
      after["core/index.ts"],
      after["app/main.ts"],
    ]);
  });
});

test("namesakes that are renamed in one call list their mentions once", async () => {
  const declared = "export function run() {}\n";
  const workspace = await project({ ...TS, "a.ts": declared, "b.ts": declared, "README.md": "Call run.\n" }).library();
  const result = await workspace.edit([
    { file_path: "a.ts#run", rename_to: "start" },
    { file_path: "b.ts#run", rename_to: "begin" },
  ]);
  expect(workspace.describe(result).match(/.*in text.*/g)).toEqual(["run in text: README.md:1"]);
});
