// Jobs that reach across files. tasks.mjs explains the fields.
import { spawnSync } from "node:child_process";
import { SUBJECTS } from "../moves/subjects.mjs";
import { shownLines } from "../support/answers.mjs";
import { published, release, sources } from "../support/packages.mjs";

const typed = (prefix) => SUBJECTS.find(({ name }) => name.startsWith(prefix));
const RXJS = typed("rxjs");

const everywhere = (change) => (files) => [...files].map(([name, text]) => [name, change(text, name)]);
const checked = (call, ...operations) => call("multi_read_edit", { operations, types: true });

const renameUntyped = {
  label: "rename a method in untyped code, sparing a namesake",
  project: published("eslint@9.17.0"),
  expect: everywhere((text) => text.replace(/(?<=\.|^ +)commentsExistBetween\b/gm, "hasCommentsBetween")),
  async deftedit(call) {
    const old_string = "commentsExistBetween";
    const hits = shownLines(await call("be-search", { pattern: `[^.]${old_string}`, use_regex: true }));
    const exclude = hits.find(({ text }) => text.includes(`function ${old_string}`)).file;
    const rename = { old_string, new_string: "hasCommentsBetween", replace_all: true };
    await call("multi_read_edit", { operations: [{ file_path: "lib/**", ...rename, exclude }] });
  },
  async look(call) {
    await call("grep", { pattern: "[^.]commentsExistBetween" });
    await call("grep", { pattern: "commentsExistBetween", names: true });
  },
};

const renameCommon = {
  label: "rename a method with a common name",
  project: RXJS,
  expect: everywhere((text) =>
    text.replace(/(?<!distinctKeys)\.add\(/g, ".attach(").replace(/^ {2}add\(/m, "  attach("),
  ),
  // Whether comments that link to the method follow is no part of the job.
  isSame: (a, b) => a.replace(/^ *(?:\*|\/\/).*/gm, "") === b.replace(/^ *(?:\*|\/\/).*/gm, ""),
  deftedit: (call) => checked(call, { file_path: "#Subscription.add", rename_to: "attach" }),
  look: (call) => call("grep", { pattern: "\\badd\\(" }),
};

const [OLD_FOLDER, NEW_FOLDER] = ["src/internal/scheduled", "src/internal/core/scheduled"];

const moveFolder = {
  label: "move a folder",
  project: RXJS,
  expect: (files) =>
    [...files].flatMap(([name, text]) =>
      name.startsWith(`${OLD_FOLDER}/`)
        ? [
            [name, undefined],
            [name.replace(OLD_FOLDER, NEW_FOLDER), text.replaceAll("from '../", "from '../../")],
          ]
        : [[name, text.replace("/scheduled/", "/core/scheduled/")]],
    ),
  deftedit: (call) => checked(call, { file_path: OLD_FOLDER, rename_to: NEW_FOLDER }),
  async look(call) {
    await call("grep", { pattern: "/scheduled/" });
    await call("move", { from: OLD_FOLDER, to: NEW_FOLDER });
    await call("grep", { pattern: "'\\.\\./", path: NEW_FOLDER, names: true });
  },
};

/** Imports can be right in many forms, so the compiler judges those. The rest of each file must be exact. */
function isSameButImports(...texts) {
  const [a, b] = texts.map((text) => text.replace(/^import [^'"]+ from .*\n/gm, "").trim());
  return a === b;
}

const NOOP = "export function noop(): undefined {\n  return undefined\n}\n";

const moveFunction = {
  label: "move a function that four files import",
  project: typed("@tanstack"),
  expect: (files) => [
    ...everywhere((text) =>
      text
        .replace(`${NOOP}\n`, "")
        .replace(/(?: {2}noop,\n|, noop)([^{}]*\} from '\.\/utils'\n)/, "$1import { noop } from './noop'\n"),
    )(files),
    ["src/noop.ts", NOOP],
  ],
  isSame: isSameButImports,
  deftedit: (call) => checked(call, { file_path: "src/utils.ts#noop", move_to: "src/noop.ts" }),
  look: (call) => call("grep", { pattern: "noop[, ]|function noop", after: 2 }),
};

const SOURCE = "src/internal/observable/combineLatest.ts";
const TARGET = "src/internal/observable/combineLatestInit.ts";
const IMPORTER = "src/internal/operators/combineLatest.ts";
const MOVED_IMPORTS = /^import \{ (?:Subscriber|Subscription|createOperatorSubscriber|executeSchedule) \}.*\n/gm;
const SHARED_IMPORTS = `import { ObservableInput, SchedulerLike } from '../types';
import { from } from './from';
import { identity } from '../util/identity';
`;

const moveLongFunction = {
  label: "move a 60-line function and its helper",
  project: RXJS,
  expect(files) {
    const [kept, moved] = files.get(SOURCE).split(/(?=\nexport function combineLatestInit)/);
    const added = ["import { combineLatestInit } from './combineLatestInit';\n"];
    return [
      [SOURCE, kept.replace(MOVED_IMPORTS, () => added.pop() ?? "")],
      [TARGET, SHARED_IMPORTS + kept.match(MOVED_IMPORTS).join("") + moved],
      [IMPORTER, files.get(IMPORTER).replace("observable/combineLatest'", "observable/combineLatestInit'")],
    ];
  },
  isSame: isSameButImports,
  deftedit: (call) =>
    checked(
      call,
      { file_path: "#combineLatestInit", move_to: TARGET },
      { file_path: "#maybeSchedule", move_to: TARGET },
    ),
  async look(call) {
    await call("grep", { pattern: "import.*combineLatestInit" });
    await call("read", { file_path: SOURCE, limit: 13 });
    await call("grep", { pattern: "function combineLatestInit", path: SOURCE, after: 80 });
  },
};

const swapArguments = {
  label: "swap a function's arguments everywhere",
  project: RXJS,
  expect: everywhere((text) => text.replace(/(executeSchedule\(\s*)([^,]+)(,\s*)([^,]+)/g, "$1$4$3$2")),
  async deftedit(call) {
    const declarations = { old_string: "(function executeSchedule\\(\\s*)(.+),(\\s*)(.+),", new_string: "$1$4,$3$2," };
    const calls = { old_string: "executeSchedule($A, $B, $$$C)", new_string: "executeSchedule($B, $A, $$$C)" };
    await checked(
      call,
      { file_path: "src/**", ...declarations, use_regex: true, replace_all: true },
      { file_path: "src/**", ...calls, structural: true, replace_all: true },
    );
  },
  look: (call) => call("grep", { pattern: "executeSchedule\\([^,]+,[^,]+" }),
};

/** A line of `createErrorClass`, as it is once each class is given its own name. */
const withName = (text) =>
  text
    .replace("createErrorClass<T>(", "$&name: string, ")
    .replace(/const (\w+):.* createErrorClass\($/gm, "$&\n  '$1',")
    .replace(/const (\w+):.* createErrorClass\((?=.)/g, "$&'$1', ");
const NAMING = "  Object.defineProperty(ctorFunc, 'name', { value: name });\n  return ctorFunc;";

const changeSignature = {
  label: "add a parameter, with another argument in each caller",
  project: RXJS,
  expect: everywhere((text) => withName(text).replace("  return ctorFunc;", NAMING)),
  async deftedit(call) {
    const hits = shownLines(
      await call("be-search", { pattern: "createErrorClass[(<]|return ctorFunc", use_regex: true }),
    );
    const [head, tail, inline] = ["function create", "return", "EmptyError"].map((words) =>
      hits.find(({ text }) => text.includes(words)),
    );
    await checked(
      call,
      { file_path: `${head.file}:${head.number}`, new_string: withName(head.text) },
      { file_path: `:${tail.number}`, new_string: NAMING },
      { file_path: inline.file, old_string: "Class(", new_string: "Class('EmptyError', " },
      {
        file_path: "src/**",
        old_string: "(\\w+): .* createErrorClass\\($",
        new_string: "$&\n  '$1',",
        use_regex: true,
        count: 7,
      },
    );
  },
  look: (call) => call("grep", { pattern: "createErrorClass[(<]|return ctorFunc" }),
};

const [EARLIER, LATER] = ["axios@1.7.7", "axios@1.7.8"];
const PATCHED = /^lib\/.*\.js$/;

/** Both sides know the diff's text without a read. */
const applyDiff = {
  label: "apply a received diff of 8 files",
  project: {
    name: EARLIER,
    files() {
      const folders = [EARLIER, LATER].map((spec) => `${release(spec)}/lib`);
      const { stdout } = spawnSync("git", ["diff", "--no-index", "--no-prefix", ...folders], { encoding: "utf8" });
      const diff = stdout.replaceAll(folders[0].slice(1), "a/lib").replaceAll(folders[1].slice(1), "b/lib");
      return [...sources(release(EARLIER), PATCHED), ["fix.diff", diff]];
    },
  },
  expect: () => sources(release(LATER), PATCHED),
  deftedit: (call) => call("be-patch", { file: "fix.diff" }),
  look() {},
};

export const REFACTORS = [
  renameUntyped,
  renameCommon,
  moveFolder,
  moveFunction,
  moveLongFunction,
  swapArguments,
  changeSignature,
  applyDiff,
];
