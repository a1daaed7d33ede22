// Files and folders of TypeScript and JavaScript, and what they import.
import { moves, rename } from "./support.js";

const A = "export const a = 1;\n";
const paths = (options) => JSON.stringify({ compilerOptions: options });
const forms = (path) => `import { a } from '${path}';
import type { T } from "${path}.js";
export * from "${path}";
import old = require("${path}");
type U = import("${path}").T;
const lazy = () => import(\`${path}\`);
vi.mock("${path}");
jest.requireActual("${path}");
declare module "${path}" {}
`;

moves(
  "every kind of import keeps its quotes and extension",
  { "a.ts": A, "b.ts": forms("./a") },
  rename("a.ts", "lib/c.ts"),
  { "b.ts": forms("./lib/c") },
);

moves(
  "a moved file's own imports, even those that lead nowhere",
  {
    "a.js":
      'import "./b.js";\nimport "./generated.js";\nimport "react";\nnew URL("./b.js", import.meta.url);\nimport(`./lang/${x}.js`);\n',
    "b.js": "",
  },
  rename("a.js", "x/a.js"),
  {
    "x/a.js":
      'import "../b.js";\nimport "../generated.js";\nimport "react";\nnew URL("../b.js", import.meta.url);\nimport(`../lang/${x}.js`);\n',
  },
);

moves(
  "an index, by its folder, by name and by a dot",
  { "d/index.ts": A, "d/e/f.ts": 'import "..";\n', "b.ts": 'import "./d";\nimport "./d/index";\n' },
  rename("d/index.ts", "d/main.ts"),
  { "d/e/f.ts": 'import "../main";\n', "b.ts": 'import "./d/main";\nimport "./d/main";\n' },
);

moves(
  "a file that becomes an index needs no edit",
  { "a.ts": A, "b.ts": 'import "./a";\n' },
  rename("a.ts", "a/index.ts"),
  {},
);

moves(
  "an import that the new name would capture",
  { "x.ts": A, "d/index.ts": A, "b.ts": 'import "./d";\n' },
  rename("x.ts", "d.ts"),
  { "b.ts": 'import "./d/index";\n' },
);

moves(
  "a namesake elsewhere stays",
  { "a.ts": A, "d/a.ts": A, "d/b.ts": 'import "./a";\nimport "../a";\n' },
  rename("a.ts", "c.ts"),
  { "d/b.ts": 'import "./a";\nimport "../c";\n' },
);

moves(
  "paths and baseUrl, through extends",
  {
    "base.json": paths({ baseUrl: ".", paths: { "@lib/*": ["src/lib/*"], "@/*": ["src/*"] } }),
    "tsconfig.json": '{ /* c */ "extends": "./base.json", }',
    "src/lib/a.ts": A,
    "src/b.ts": 'import "@lib/a";\nimport "@/lib/a";\nimport "src/lib/a";\n',
  },
  rename("src/lib/a.ts", "src/core/a.ts"),
  { "src/b.ts": 'import "@/core/a";\nimport "@/core/a";\nimport "src/core/a";\n' },
);

moves(
  "an alias follows the file that it names",
  { "tsconfig.json": paths({ paths: { "@a": ["./src/a.ts"] } }), "src/a.ts": A, "src/b.ts": 'import "@a";\n' },
  rename("src/a.ts", "src/c.ts"),
  { "tsconfig.json": paths({ paths: { "@a": ["./src/c.ts"] } }) },
);

moves(
  "a package's imports",
  { "package.json": '{"imports":{"#*":"./src/*.js"}}', "src/a.js": A, "b.js": 'import "#a";\n' },
  rename("src/a.js", "src/d/c.js"),
  { "b.js": 'import "#d/c";\n' },
);

const MONOREPO = {
  "p/one/package.json": '{"name":"@x/one","exports":{".":"./src/index.ts","./*":"./src/*.ts"}}',
  "p/one/src/index.ts": 'export * from "./a";\n',
  "p/one/src/a.ts": A,
  "p/two/package.json": '{"name":"@x/two"}',
  "p/two/b.ts": 'import "@x/one";\nimport "@x/one/a";\n',
};
moves("another package's deep import", MONOREPO, rename("p/one/src/a.ts", "p/one/src/c.ts"), {
  "p/one/src/index.ts": 'export * from "./c";\n',
  "p/two/b.ts": 'import "@x/one";\nimport "@x/one/c";\n',
});
moves(
  "a package's entry is listed",
  MONOREPO,
  rename("p/one/src/index.ts", "p/one/src/main.ts"),
  {},
  { left: ["p/one/package.json:1"] },
);
moves("a whole package keeps its name", MONOREPO, rename("p/one", "libs/one"), {});

moves(
  "a folder: inward, outward and within",
  {
    "d/a.ts": 'import "./b";\nimport "../c";\n',
    "d/b.ts": A,
    "c.ts": 'import "./d/b";\n',
    "tsconfig.json": '{\n"include": ["d"]\n}',
  },
  rename("d", "x/y"),
  { "x/y/a.ts": 'import "./b";\nimport "../../c";\n', "c.ts": 'import "./x/y/b";\n' },
  { left: ["tsconfig.json:2"] },
);

moves(
  "script blocks, JSDoc types and references",
  {
    "a.js": A,
    "b.vue": '<template>"./a"</template>\n<script setup lang="ts">\nimport { a } from "./a";\n</script>\n',
    "c.svelte": '<script>import "./a.js"</script>',
    "d.js": '/// <reference path="a.js" />\n/** @type {import("./a").T} */\nlet t;\n',
  },
  rename("a.js", "z.js"),
  {
    "b.vue": '<template>"./a"</template>\n<script setup lang="ts">\nimport { a } from "./z";\n</script>\n',
    "c.svelte": '<script>import "./z.js"</script>',
    "d.js": '/// <reference path="z.js" />\n/** @type {import("./z").T} */\nlet t;\n',
  },
  { left: ["b.vue:1"] },
);

moves(
  "assets",
  {
    "data.json": "{}",
    "s.css": "a { background: url(logo.svg) }\n",
    "logo.svg": "<svg/>",
    "_v.scss": "",
    "m.scss": '@use "v";\n',
    "a.js": 'require("./data");\nimport "./s.css?inline";\n',
  },
  [rename("data.json", "x/data.json"), rename("s.css", "x/s.css"), rename("_v.scss", "x/_w.scss")],
  {
    "a.js": 'require("./x/data");\nimport "./x/s.css?inline";\n',
    "x/s.css": "a { background: url(../logo.svg) }\n",
    "m.scss": '@use "x/w";\n',
  },
);

moves(
  "two files swap their names",
  { "a.ts": 'import "./b";\n', "b.ts": A, "c.ts": 'import x from "./a";\nimport y from "./b";\n' },
  [rename("a.ts", "t.ts"), rename("b.ts", "a.ts"), rename("t.ts", "b.ts")],
  { "b.ts": 'import "./a";\n', "c.ts": 'import x from "./b";\nimport y from "./a";\n' },
);

moves(
  "an import that the call edits is left to it, and its neighbour is not",
  { "a.ts": A, "b.ts": 'import "./a";\nimport { a } from "./a.js";\n' },
  [rename("a.ts", "c.ts"), { file_path: "b.ts:1", new_string: 'import "./other";' }],
  { "b.ts": 'import "./other";\nimport { a } from "./c.js";\n' },
);

moves(
  "the old path is listed where it still stands",
  {
    "src/a.ts": A,
    "package.json": '{\n"main": "dist/a.js",\n"scripts": { "go": "tsx src/a.ts" }\n}',
    "README.md": "A word: a.\nSee [it](src/a.ts).\nNot other/a.ts.\n",
    "b.js": 'spawn("./src/a.ts");\n',
  },
  rename("src/a.ts", "src/c.ts"),
  {},
  { left: ["README.md:2", "b.js:1", "package.json:2", "package.json:3"] },
);

moves(
  "paths that counted from a moved file's folder are listed",
  { "a.js": "read(`${__dirname}/x.txt`);\n", "x.txt": "" },
  rename("a.js", "d/a.js"),
  {},
  { left: ["d/a.js:1"] },
);

moves(
  "keep_imports",
  { "a.ts": 'import "./b";\n', "b.ts": 'import "./a";\n' },
  { ...rename("a.ts", "d/a.ts"), keep_imports: true },
  {},
);

moves(
  "an alias that only a bundler knows is listed, and a library's path is not",
  {
    "package.json": '{"dependencies":{"kit":"1"}}',
    "ui/Button.tsx": A,
    "b.ts": 'import "@widgets/Button";\nimport "kit/Button";\n',
  },
  rename("ui/Button.tsx", "ui/Knob.tsx"),
  {},
  { left: ["b.ts:1"] },
);

moves(
  "a script that becomes TypeScript",
  { "package.json": '{"main":"a.js"}', "a.js": A, "b.ts": 'import "./a.js";\n' },
  rename("a.js", "a.ts"),
  {},
  { left: ["package.json:1"] },
);

const STRAY = { ...MONOREPO, "p/two/c.ts": A, "p/two/b.ts": 'import "./c";\n' };
moves("a file goes to a package that its user does not depend on", STRAY, rename("p/two/c.ts", "p/one/src/c.ts"), {
  "p/two/b.ts": 'import "../one/src/c";\n',
});
moves(
  "and to one that it does",
  { ...STRAY, "p/two/package.json": '{"dependencies":{"@x/one":"*"}}' },
  rename("p/two/c.ts", "p/one/src/c.ts"),
  { "p/two/b.ts": 'import "@x/one/c";\n' },
);
