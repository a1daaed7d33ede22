import assert from "node:assert/strict";
import path from "node:path";
import ts from "typescript5";
import { shownLines } from "../support/answers.mjs";

const SOURCE = "src/internal/observable/combineLatest.ts";
const TARGET = "src/internal/observable/combineLatestInit.ts";
const IMPORTER = "src/internal/operators/combineLatest.ts";
const NEW_IMPORT = "import { combineLatestInit } from './combineLatestInit';";
const MOVED_IMPORTS = /^import \{ (?:Subscriber|Subscription|createOperatorSubscriber|executeSchedule) \}.*\n/gm;
const SHARED_IMPORTS = [
  "import { ObservableInput, SchedulerLike } from '../types';\n",
  "import { from } from './from';\n",
  "import { identity } from '../util/identity';\n",
].join("");

const header = (source) => SHARED_IMPORTS + source.match(MOVED_IMPORTS).join("");

/** The compiler, not the tool under test, says that no import is missing or left over. */
function assertCompiles({ root }) {
  const files = [SOURCE, TARGET, IMPORTER].map((name) => path.join(root, name));
  const program = ts.createProgram(files, { strict: true, noUnusedLocals: true, types: [], lib: ["lib.es2020.d.ts"] });
  const faults = files.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
  assert.deepEqual(
    faults.map(({ messageText }) => messageText),
    [],
  );
}

export const moveFunction = {
  label: "move a 60-line function and its helper, and fix the imports",
  release: "rxjs@7.8.1",
  async run(call, sandbox) {
    const files = [`${SOURCE}:1-15`, "#combineLatestInit", "#maybeSchedule", `${IMPORTER}:1-10`];
    const lines = shownLines(await call("be-read", { files }));
    const moved = lines.filter(({ file, text }) => file === SOURCE && `${text}\n`.match(MOVED_IMPORTS));
    const use = lines.find(({ file, text }) => file === IMPORTER && text.includes("combineLatestInit"));
    const operations = [
      { file_path: TARGET, content: header(moved.map(({ text }) => `${text}\n`).join("")) },
      { file_path: `${SOURCE}#combineLatestInit`, move_to: TARGET },
      { file_path: "#maybeSchedule", move_to: TARGET },
      ...moved.map(({ number }, index) => ({ file_path: `:${number}`, new_string: index ? "" : NEW_IMPORT })),
      { file_path: `${IMPORTER}:${use.number}`, new_string: use.text.replace("';", "Init';") },
    ];
    await call("multi_read_edit", { operations });
    assertCompiles(sandbox);
  },
  expect(files) {
    const [kept, moved] = files.get(SOURCE).split(/(?=\nexport function combineLatestInit)/);
    const replacements = [`${NEW_IMPORT}\n`];
    return [
      [SOURCE, kept.replace(MOVED_IMPORTS, () => replacements.pop() ?? "")],
      [TARGET, header(kept) + moved],
      [IMPORTER, files.get(IMPORTER).replace("observable/combineLatest'", "observable/combineLatestInit'")],
    ];
  },
};
