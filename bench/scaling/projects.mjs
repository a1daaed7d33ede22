// Searches and refactors of a project. A larger one is several copies of a package, and every file uses one shared
// function, so that the job grows with the project. files.mjs explains the form of a case.
import assert from "node:assert/strict";
import { release, sources } from "../support/packages.mjs";
import { answering, turns } from "./files.mjs";

const MOBX = [...sources(release("mobx@6.13.5"), /^src\/.*(?<!\.d)\.ts$/)];
const PACKAGING = [...sources(`${release("node-gyp@11.0.0")}/gyp/pylib/packaging`, /\.py$/)].filter(
  ([, text]) => text.length < 10_000,
);
const OPTIONS = { target: "es2022", module: "esnext", moduleResolution: "bundler", strict: true, types: [] };
const SHARED = "shared/log.ts";
const WITNESS = "p0/src/api/action.ts";

const eachCopy = (scale, toFiles) => Array.from({ length: scale }, (_, copy) => toFiles(`p${copy}`)).flat();

function typescript(scale) {
  const user = (name, text) =>
    `import { logged } from "${"../".repeat(name.split("/").length)}shared/log"\n${text}\nlogged("file", ${text.length})\n`;
  return [
    ["tsconfig.json", JSON.stringify({ compilerOptions: OPTIONS })],
    ["globals.d.ts", "declare const __DEV__: boolean\n"],
    [
      SHARED,
      "export const LEVEL = 0\n\nexport function logged(a: string | number, b: string | number) {\n    return [a, b]\n}\n",
    ],
    ...eachCopy(scale, (copy) => MOBX.map(([name, text]) => [`${copy}/${name}`, user(name, text)])),
  ];
}

const python = (scale) => [
  ["pyproject.toml", ""],
  ["shared.py", "def logged(a):\n    return a\n"],
  ...eachCopy(scale, (copy) =>
    PACKAGING.map(([name, text]) => [`${copy}/${name}`, `${text}\nfrom shared import logged\n\nlogged(1)\n`]),
  ),
];

/** `toCalls(sandbox, users)` gives the function that gives each call. */
const inProject = (filesOf, toCalls) => (sandbox, scale) => {
  for (const [name, text] of filesOf(scale)) sandbox.write(name, text, { flush: true });
  return toCalls(sandbox, MOBX.length * scale);
};

const asking = (input, toPattern) =>
  inProject(typescript, (_, users) => answering(input, new RegExp(toPattern(users))));

/** Goes from one of two names to the other and back. `toTrace` gives what the witness file must then hold. */
const alternating = (names, toOperation, toTrace, { filesOf = typescript, witness = WITNESS } = {}) =>
  inProject(filesOf, (sandbox) =>
    turns((turn) => {
      const [from, to] = turn % 2 ? names : names.toReversed();
      return {
        input: { operations: [toOperation(from, to)] },
        check: () => assert(sandbox.read(witness).includes(toTrace(to))),
      };
    }),
  );

const NAMES = ["logged", "recorded"];
const called = (name) => `${name}(`;
const imported = (path) => `${path.replace(/\.ts$/, "")}"`;

export const PROJECT_CASES = {
  [`TypeScript, ${MOBX.length} files`]: [
    ["search", "be-search", asking({ pattern: 'logged("' }, (users) => `^${users} matches`)],
    [
      "regex search",
      "be-search",
      asking({ pattern: '\\w+\\("file"', use_regex: true }, (users) => `^${users} matches`),
    ],
    [
      "structural search",
      "be-search",
      asking({ pattern: 'logged("file", $B)', structural: true }, (users) => `^${users} matches`),
    ],
    ["read `#Name`", "be-read", asking({ file: "#logged" }, () => "function logged")],
    ["outline a folder", "be-read", asking({ file: ".", outline: true }, () => "action\\.ts")],
    [
      "replace in a glob",
      "multi_read_edit",
      alternating(
        NAMES,
        (old_string, new_string) => ({ file_path: "**/*.ts", old_string, new_string, word: true, replace_all: true }),
        called,
      ),
    ],
    [
      "structural rewrite",
      "multi_read_edit",
      alternating(
        ['("file", ', ', "file")'],
        () => ({
          file_path: "p*/**",
          old_string: "logged($A, $B)",
          new_string: "logged($B, $A)",
          structural: true,
          replace_all: true,
        }),
        (trace) => trace,
      ),
    ],
    ["references", "be-search", asking({ references: `${SHARED}#logged` }, (users) => `^${2 * users + 1} matches`)],
    [
      "rename",
      "multi_read_edit",
      alternating(NAMES, (from, to) => ({ file_path: `${SHARED}#${from}`, rename_to: to }), called),
    ],
    [
      "move a file",
      "multi_read_edit",
      alternating([SHARED, "tools/log.ts"], (file_path, rename_to) => ({ file_path, rename_to }), imported),
    ],
    [
      "move a folder",
      "multi_read_edit",
      alternating(
        ["shared", "tools"],
        (file_path, rename_to) => ({ file_path, rename_to }),
        (to) => `${to}/log`,
      ),
    ],
    [
      "move a function",
      "multi_read_edit",
      alternating([SHARED, "shared/other.ts"], (from, move_to) => ({ file_path: `${from}#logged`, move_to }), imported),
    ],
    [
      "edit and check types",
      "multi_read_edit",
      inProject(typescript, () =>
        turns((turn) => ({
          input: {
            operations: [{ file_path: `${SHARED}:1`, new_string: `export const LEVEL = ${turn}` }],
            types: true,
          },
          check: (text) => assert.match(text, /types ok/),
        })),
      ),
    ],
  ],
  [`Python, ${PACKAGING.length} files`]: [
    [
      "rename",
      "multi_read_edit",
      alternating(NAMES, (from, to) => ({ file_path: `shared.py#${from}`, rename_to: to }), called, {
        filesOf: python,
        witness: "p0/utils.py",
      }),
    ],
  ],
};
