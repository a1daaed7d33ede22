// Declarations that move between TypeScript and JavaScript files.
import { move, moves, refuses, rename } from "./support.js";

const ESM = { "package.json": '{"type":"module"}' };

moves(
  "it takes what it uses, and leaves no unused import",
  {
    "a.ts":
      "import d, { x, y } from './x'\nimport * as fs from 'node:fs'\n\ntype T = number\nconst k = 1\n\nexport function f(n: T) {\n  return d(x,   k, fs)\n}\n\nexport const g = y\n",
    "x.ts": "",
  },
  move("a.ts#f", "lib/b.ts"),
  {
    "a.ts": "import { y } from './x'\n\nexport type T = number\nexport const k = 1\n\nexport const g = y\n",
    "lib/b.ts":
      "import d, { x } from '../x'\nimport * as fs from 'node:fs'\nimport type { T } from '../a'\nimport { k } from '../a'\n\nexport function f(n: T) {\n  return d(x,   k, fs)\n}\n",
  },
);

const TWO = "export const f = 1;\nexport const g = 2;\n";
const LEFT = { "a.ts": "export const g = 2;\n", "b.ts": "export const f = 1;\n" };

moves(
  "users: alone, in a list, renamed, re-exported, starred and in a namespace",
  {
    "a.ts": TWO,
    "1.ts": 'import { f as h } from "./a";\n',
    "2.ts": 'import {\n  f, // one\n  g,\n} from "./a";\n',
    "3.ts": 'export { g, f } from "./a.js";\n',
    "4.ts": 'export * from "./a";\n',
    "5.ts": 'import * as a from "./a";\na.f + a.g;\n',
    "6.ts": 'const { f } = await import("./a");\n',
  },
  move("a.ts#f", "b.ts"),
  {
    ...LEFT,
    "1.ts": 'import { f as h } from "./b";\n',
    "2.ts": 'import {\n  g,\n} from "./a";\nimport { f } from "./b";\n',
    "3.ts": 'export { g } from "./a.js";\nexport { f } from "./b.js";\n',
    "4.ts": 'export * from "./a";\nexport { f } from "./b";\n',
    "5.ts": 'import * as a from "./a";\nimport * as b from "./b";\nb.f + a.g;\n',
    "6.ts": 'const { f } = await import("./b");\n',
  },
);

moves(
  "a module that is handed around keeps offering the name",
  { "a.ts": TWO, "1.ts": 'import * as a from "./a";\nuse(a);\n' },
  move("a.ts#f", "b.ts"),
  { ...LEFT, "a.ts": 'export { f } from "./b";\n\nexport const g = 2;\n' },
);

moves(
  "so does a package's entry",
  { "package.json": '{"name":"p","main":"dist/a.js"}', "src/a.ts": TWO },
  move("src/a.ts#f", "src/b.ts"),
  { "src/a.ts": 'export { f } from "./b";\n\nexport const g = 2;\n', "src/b.ts": LEFT["b.ts"] },
);

moves(
  "a mock of the old file is listed",
  { "a.ts": TWO, "t.ts": 'vi.mock("./a", () => ({ f: 3 }));\n' },
  move("a.ts#f", "b.ts"),
  LEFT,
  { left: ["t.ts:1"] },
);

moves(
  "the destination stops importing it, and its lists are joined",
  {
    "a.ts": 'import { x } from "./x";\nexport const f = () => x;\nexport const g = 2;\n',
    "b.ts": 'import { f as h, g } from "./a";\nimport { y } from "./x";\nexport const use = () => ({ h, g, y });\n',
    "x.ts": "",
    "u.ts": 'import { f } from "./a";\nimport { use } from "./b";\n',
  },
  move("a.ts#f", "b.ts"),
  {
    "a.ts": "export const g = 2;\n",
    "b.ts":
      'import { g } from "./a";\nimport { y, x } from "./x";\nexport const use = () => ({ h: f, g, y });\n\nexport const f = () => x;\n',
    "u.ts": 'import { use, f } from "./b";\n',
  },
);

moves(
  "a default export",
  {
    "a.tsx": 'import React from "react";\n\nconst A = () => <p />;\nexport const g = 2;\nexport default A;\n',
    "u.ts": 'import B, { g } from "./a";\n',
  },
  move("a.tsx#A", "b.tsx"),
  {
    "a.tsx": "export const g = 2;\n",
    "b.tsx": 'import React from "react";\n\nconst A = () => <p />;\n\nexport default A;\n',
    "u.ts": 'import { g } from "./a";\nimport B from "./b";\n',
  },
);

moves(
  "types stay type-only, and an emptied file stays a module",
  { "a.ts": "interface T {}\nexport type { T };\n", "u.ts": 'import type { T } from "./a";\nexport * from "./a";\n' },
  move("a.ts#T", "b.ts"),
  {
    "a.ts": "export {};\n",
    "b.ts": "export interface T {}\n",
    "u.ts": 'import type { T } from "./b";\nexport * from "./a";\nexport type { T } from "./b";\n',
  },
);

moves(
  "CommonJS",
  {
    "a.js":
      "'use strict';\n\nconst { join, sep } = require('path');\n\nfunction f() {\n  return join();\n}\n\nconst g = sep;\n\nmodule.exports = { f, g };\n",
    "u.js": "const { f, g } = require('./a');\nconst a = require('./a');\na.f();\n",
  },
  move("a.js#f", "b.js"),
  {
    "a.js": "'use strict';\n\nconst { sep } = require('path');\n\nconst g = sep;\n\nmodule.exports = { g };\n",
    "b.js":
      "'use strict';\n\nconst { join } = require('path');\n\nfunction f() {\n  return join();\n}\n\nmodule.exports = { f };\n",
    "u.js": "const { g } = require('./a');\nconst { f } = require('./b');\nconst b = require('./b');\nb.f();\n",
  },
);

moves(
  "local names are no uses",
  { "a.ts": 'import { x } from "./x";\nexport function f(x: number) { return { x, y: x }; }\nexport const y = x;\n' },
  move("a.ts#f", "b.ts"),
  {
    "a.ts": 'import { x } from "./x";\nexport const y = x;\n',
    "b.ts": "export function f(x: number) { return { x, y: x }; }\n",
  },
);

moves(
  "a function with its helper, while the file itself moves",
  {
    ...ESM,
    "a.js": 'const h = () => import("./x.js");\nexport const f = () => h();\nexport const g = () => f();\n',
    "x.js": "",
    "u.js": 'import { f, g } from "./a.js";\n',
  },
  [move("a.js#h", "d/b.js"), move("a.js#f", "d/b.js"), rename("a.js", "e/a.js")],
  {
    "e/a.js": 'import { f } from "../d/b.js";\n\nexport const g = () => f();\n',
    "d/b.js": 'const h = () => import("../x.js");\n\nexport const f = () => h();\n',
    "u.js": 'import { g } from "./e/a.js";\nimport { f } from "./d/b.js";\n',
  },
);

moves(
  "two declarations to two files",
  { "a.ts": "const h = 1;\nexport const f = h;\n" },
  [move("a.ts#h", "h.ts"), move("a.ts#f", "f.ts")],
  {
    "a.ts": "export {};\n",
    "h.ts": "export const h = 1;\n",
    "f.ts": 'import { h } from "./h";\n\nexport const f = h;\n',
  },
);

moves(
  "an import added by hand is not added again",
  { "a.ts": "export const f = 1;\nexport const g = f;\n" },
  [move("a.ts#f", "b.ts"), { file_path: "a.ts:0+", new_string: "import { f } from './b.js'" }],
  { "a.ts": "import { f } from './b.js'\nexport const g = f;\n", "b.ts": LEFT["b.ts"] },
);

moves(
  "imports go below the header, with the file's line endings and mark",
  { "a.ts": "\ufeff// é\r\n\r\n/** Doc. */\r\nexport const g = () => f;\r\nconst f = 1;" },
  move("a.ts#f", "b.ts"),
  {
    "a.ts": '\ufeff// é\r\n\r\nimport { f } from "./b";\r\n\r\n/** Doc. */\r\nexport const g = () => f;',
    "b.ts": "export const f = 1;\r\n",
  },
);

moves(
  "a cycle that loads is allowed",
  { ...ESM, "a.js": "const k = 1;\nexport function f() { return k; }\nexport const g = () => f();\n" },
  move("a.js#f", "b.js"),
  {
    "a.js": 'import { f } from "./b.js";\n\nexport const k = 1;\nexport const g = () => f();\n',
    "b.js": 'import { k } from "./a.js";\n\nexport function f() { return k; }\n',
  },
);

moves(
  "part of a declaration moves as text, and the answer says so",
  { "a.ts": "export class A {\n  m() {}\n}\n", "b.ts": "export class B {\n  n() {}\n}\n" },
  move("a.ts#A.m", "b.ts#B.n+"),
  { "a.ts": "export class A {\n}\n", "b.ts": "export class B {\n  n() {}\n\n  m() {}\n}\n" },
  { untouched: ["b.ts"] },
);

refuses(
  "a name that is declared there",
  { "a.ts": TWO, "b.ts": "\nexport const f = 3;\n" },
  move("a.ts#f", "b.ts"),
  /f already means something else at b\.ts:2/,
);
refuses(
  "a name that is imported there",
  { "a.ts": TWO, "b.ts": 'import { f } from "x";\n' },
  move("a.ts#f", "b.ts"),
  /b\.ts:1/,
);
refuses(
  "a used name that means something else there",
  { "a.ts": "const k = 1;\nexport const f = k;\n", "b.ts": "export {};\nconst k = 2;\n" },
  move("a.ts#f", "b.ts"),
  /k already .* b\.ts:2/,
);
refuses(
  "a global that the destination hides",
  { "a.ts": "export const f = () => fetch();\n", "b.ts": "export const fetch = 2;\n" },
  move("a.ts#f", "b.ts"),
  /fetch already .* b\.ts:1/,
);
refuses(
  "a second default export",
  { "a.ts": "export default function f() {}\n", "b.ts": "export default 1;\n" },
  move("a.ts#f", "b.ts"),
  /default already .* b\.ts:1/,
);
refuses(
  "a cycle that fails at load",
  { "a.ts": "class Base {}\nexport class Sub extends Base {}\nexport const make = () => new Sub();\n" },
  move("a.ts#Sub", "b.ts"),
  /cycle .*Base \(a\.ts:2\).* in this order: a\.ts#Base a\.ts#Sub/,
);
refuses(
  "a cycle over a destructured name, which the remedy gives by its line",
  { "a.js": "const { k } = globalThis;\nconst f = () => k;\nmodule.exports = { g: () => f() };\n" },
  move("a.js#f", "b.js"),
  /cycle .* in this order: a\.js:1 a\.js#f/,
);
refuses(
  "a cycle in CommonJS",
  { "a.js": "const k = 1;\nconst f = () => k;\nmodule.exports = { g: () => f() };\n" },
  move("a.js#f", "b.js"),
  /cycle .* a\.js#k/,
);
refuses(
  "a use above the new place",
  { "a.ts": TWO, "b.ts": 'import { f } from "./a";\nexport const x = f;\n' },
  move("a.ts#f", "b.ts"),
  /before it is defined \(b\.ts:2\)/,
);
refuses(
  "an assignment to what stays",
  { "a.ts": "let n = 0;\nexport const f = () => n++;\n" },
  move("a.ts#f", "b.ts"),
  /n would become an import, but is assigned at a\.ts:2.* a\.ts#n/,
);
refuses(
  "an assignment to what leaves",
  { "a.ts": "let n = 0;\nexport function f() { n = 1; }\n" },
  move("a.ts#n", "b.ts"),
  /assigned at a\.ts:2.* a\.ts#f/,
);
refuses(
  "a function without its properties",
  { "a.js": "export function F() {}\nF.prototype.m = 1;\n" },
  move("a.js#F", "b.js"),
  /part of F .* a\.js:2/,
);

moves(
  "a barrel keeps the name that a helper's export would make ambiguous",
  {
    "a.ts": "const k = 1;\nexport const f = k;\n",
    "c.ts": "export const k = 2;\n",
    "index.ts": 'export * from "./a";\nexport * from "./c";\n',
  },
  move("a.ts#f", "b.ts"),
  {
    "a.ts": "export const k = 1;\n",
    "b.ts": 'import { k } from "./a";\n\nexport const f = k;\n',
    "index.ts": 'export * from "./a";\nexport { f } from "./b";\nexport * from "./c";\nexport { k } from "./c";\n',
  },
);

moves(
  "a file that is emptied and deleted in one call",
  {
    "a.ts": 'import { k } from "./k";\nexport const f = k;\n',
    "k.ts": "export const k = 1;\n",
    "u.ts": 'import { f } from "./a";\n',
    "index.ts": 'export * from "./a";\n',
  },
  [move("a.ts#f", "b.ts"), { file_path: "a.ts", delete: true }],
  {
    "a.ts": undefined,
    "b.ts": 'import { k } from "./k";\n\nexport const f = k;\n',
    "u.ts": 'import { f } from "./b";\n',
    "index.ts": 'export { f } from "./b";\n',
  },
);

moves(
  "two files trade declarations",
  { "a.ts": 'import { g } from "./b";\n\nexport const f = () => g();\n', "b.ts": "export const g = () => 1;\n" },
  [move("a.ts#f", "b.ts"), move("b.ts#g", "a.ts")],
  { "a.ts": "export const g = () => 1;\n", "b.ts": 'import { g } from "./a";\n\nexport const f = () => g();\n' },
);

refuses(
  "code that uses its file's exports",
  { "a.js": "exports.k = 1;\nfunction f() {\n  return exports.k;\n}\n" },
  move("a.js#f", "b.js"),
  /exports would be out of reach at a\.js:3/,
);

const SELF = "export class C {\n  later() { return one; }\n}\nconst one = new C();\n";
moves(
  "a read that only looks early, as it did before, is no obstacle",
  { "a.ts": "export const f = 1;\nexport const g = () => f;\n", "b.ts": SELF },
  move("a.ts#f", "b.ts:0+"),
  { "a.ts": 'import { f } from "./b";\n\nexport const g = () => f;\n', "b.ts": `export const f = 1;\n${SELF}` },
);
