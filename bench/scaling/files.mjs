// Reads and edits of source files, and the history. `FILE_CASES` explains the form of a case.
import assert from "node:assert/strict";
import { createPatch } from "diff";
import { sourceOf } from "../support/packages.mjs";
import { copies, lineCount, Specimen, usualSources } from "../support/specimens.mjs";
import { openMcp } from "./interfaces.mjs";

/** The entries in a usual history. No case makes more calls than this, so there is always one to roll back. */
export const USUAL_HISTORY = 30;

const LONG = sourceOf("eslint@9.17.0", "lib/linter/linter.js");
const USUAL = usualSources();
const FILE = "file.js";

const specimenOf = (sandbox, scale) => new Specimen(sandbox, FILE, LONG.repeat(scale));

const batchOf = (sandbox, scale) =>
  copies(USUAL.slice(0, 20), 20 * scale, "js").map(([name, text]) => new Specimen(sandbox, name, text));

export const answering = (input, pattern) => () => ({ input, check: (text) => assert.match(text, pattern) });

/** A read of the long file; `toCall` gives its input and a pattern for its answer. */
const reading = (toCall) => (sandbox, scale) => answering(...toCall(specimenOf(sandbox, scale)));

/** An edit of the long file's changing line. */
const changing = (toInput) => (sandbox, scale) => {
  const specimen = specimenOf(sandbox, scale);
  return () => ({ input: toInput(specimen.advance(), specimen), check: () => specimen.check() });
};

/** Lines that come or go at one place in the long file, which starts with a row of them to spare. */
const splicing = (change) => (sandbox, scale) => {
  const { bytes, line } = specimenOf(sandbox, scale);
  const spare = Array.from({ length: USUAL_HISTORY }, (_, index) => `    trace(${index});`);
  const lines = String(bytes)
    .split("\n")
    .toSpliced(line, 0, ...spare);
  sandbox.write(FILE, lines.join("\n"), { flush: true });
  return () => {
    const { input, added } = change(line, `    trace([${lines.length}]);`, sandbox);
    lines.splice(line, added ? 0 : 1, ...(added ? [added] : []));
    return { input, check: () => sandbox.expect(FILE, lines.join("\n")) };
  };
};

/** A hundred statements in each copy of the long file get a call after them, which every batch changes. */
const manyPlaces = (toInput) => (sandbox, scale) => {
  const lines = LONG.repeat(scale).split("\n");
  const statements = lines.flatMap((line, index) => (/^ +\w[^/]*\);$/.test(line) ? index : []));
  const stride = statements.length / (100 * scale);
  const places = Array.from({ length: 100 * scale }, (_, index) => statements[Math.floor(index * stride)]);
  const mark = (turn) => `trace(${turn}${", []".repeat(turn % 3)}, `;
  const marked = (place, turn) => `${lines[place]} ${mark(turn)}${place});`;
  const textAt = (turn) => Object.assign([...lines], ...places.map((place) => ({ [place]: marked(place, turn) })));
  let turn = 0;
  sandbox.write(FILE, textAt(turn).join("\n"), { flush: true });
  return () => {
    turn++;
    const edits = places.map((place) => ({ line: place + 1, old: marked(place, turn - 1), text: marked(place, turn) }));
    const texts = () => [turn - 1, turn].map((one) => textAt(one).join("\n"));
    return {
      input: toInput({ edits, mark: mark(turn), texts }),
      check: () => sandbox.expect(FILE, textAt(turn).join("\n")),
    };
  };
};

/** Fills the history with edits of a specimen, and gives the bytes that the last few of them replaced. */
async function fillHistory(specimen, entries) {
  const { send, close } = await openMcp(specimen.sandbox, entries);
  const earlier = [];
  for (let entry = 0; entry < entries; entry++) {
    earlier.push(specimen.bytes);
    assert((await send("multi_read_edit", { operations: [specimen.advance()] })).ok);
  }
  await close();
  return earlier;
}

const afterHistory = (toSteps) => async (sandbox, scale) => {
  const specimen = new Specimen(sandbox, FILE, USUAL[0]);
  return toSteps(specimen, await fillHistory(specimen, USUAL_HISTORY * scale));
};

function rollingBack({ sandbox }, earlier) {
  return () => ({ input: { action: "rollback" }, check: () => sandbox.expect(FILE, earlier.pop()) });
}

const editingAll = (listName, specimens) => () => ({
  input: { [listName]: specimens.map((specimen) => specimen.advance()) },
  check() {
    for (const specimen of specimens) specimen.check();
  },
});

function searching(sandbox, files, pattern) {
  for (const [name, text] of files) sandbox.write(name, text);
  const matches = files.reduce((total, [, text]) => total + text.split(pattern).length - 1, 0);
  return answering({ pattern }, new RegExp(`^${matches} match`));
}

const range = (line) => new RegExp(`^${line}\t`, "m");

/** The long file with a function for each of `count` places, spread evenly between its declarations. */
function withHelpers(scale, count, bodyOf) {
  const pieces = LONG.repeat(scale).split(/(?<=^\}\n\n)(?=\/\*\*)/m);
  const stride = pieces.length / count;
  for (let at = 0; at < count; at++) pieces[Math.floor(at * stride)] += `${bodyOf(at)}\n\n`;
  return pieces.join("");
}

const helper = (at, turn = 0) => `function helper${at}() {\n    return step(${at}, ${turn});\n}`;
const HELPERS = 20;

/** One operation for each of those functions. `isDone(text, turn, at)` says whether one has had its effect. */
const eachHelper = (toOperation, isDone) => (sandbox, scale) => {
  const places = Array.from({ length: HELPERS * scale }, (_, at) => at);
  sandbox.write(FILE, withHelpers(scale, places.length, helper), { flush: true });
  return turns((turn) => ({
    input: { operations: places.map((at) => toOperation(at, turn)) },
    check() {
      const text = sandbox.read(FILE);
      assert(places.every((at) => isDone(text, turn, at)));
    },
  }));
};

/** Gives `toCall` the numbers from 1 up, one for each call. */
export function turns(toCall) {
  let turn = 0;
  return () => toCall(++turn);
}

const batch = (toOperations) => manyPlaces((change) => ({ operations: toOperations(change) }));

/**
 * By the usual size of what grows: `[label, tool, prepare]`. `prepare(sandbox, scale)` gives a function that gives the
 * next call, as its input and a check of the answer or the files.
 */
export const FILE_CASES = {
  [`JavaScript, ${lineCount(LONG).toLocaleString("en")} lines`]: [
    ["read 40 lines", "be-read", reading(({ line }) => [{ file: `${FILE}:${line}-${line + 39}` }, range(line + 39)])],
    ["outline", "be-read", reading(() => [{ file: FILE, outline: true }, /normalize/])],
    ["function range", "be-func-range", reading(({ line }) => [{ file: FILE, line }, /lines \d+-\d+/])],
    ["balance", "be-balance", reading(() => [{ file: FILE }, /^balanced/])],
    [
      "search with many hits",
      "be-search",
      (sandbox, scale) => searching(sandbox, [[FILE, LONG.repeat(scale)]], "config"),
    ],
    ["replace text", "multi_read_edit", changing((edit) => ({ operations: [edit] }))],
    [
      "replace a line",
      "be-replace",
      changing((edit, { line }) => ({ file: `${FILE}:${line}`, content: edit.new_string })),
    ],
    [
      "insert a line",
      "be-insert",
      splicing((line, added) => ({ input: { file: `${FILE}:${line}`, content: added }, added })),
    ],
    ["delete a line", "be-delete", splicing((line) => ({ input: { file: `${FILE}:${line + 1}` } }))],
    ["overwrite", "be-write", changing((_, { bytes }) => ({ file: FILE, content: String(bytes) }))],
    [
      "undo",
      "be-trx",
      async (sandbox, scale) => {
        const specimen = specimenOf(sandbox, scale);
        return rollingBack(specimen, await fillHistory(specimen, USUAL_HISTORY));
      },
    ],
  ],
  "100 places in that file": [
    [
      "by line",
      "multi_read_edit",
      batch(({ edits }) => edits.map(({ line, text }) => ({ file_path: `${FILE}:${line}`, new_string: text }))),
    ],
    [
      "by text",
      "multi_read_edit",
      batch(({ edits }) => edits.map(({ old, text }) => ({ file_path: FILE, old_string: old, new_string: text }))),
    ],
    [
      "by one regex",
      "multi_read_edit",
      batch(({ mark }) => [
        {
          file_path: FILE,
          old_string: "trace\\(\\d+(, \\[\\])*, ",
          new_string: mark,
          use_regex: true,
          replace_all: true,
        },
      ]),
    ],
    [
      "by a diff",
      "be-patch",
      manyPlaces(({ texts }) => ({ patch: createPatch(FILE, ...texts(), "", "", { context: 3 }) })),
    ],
  ],
  [`${HELPERS} functions in that file`]: [
    [
      "replace by name",
      "multi_read_edit",
      eachHelper(
        (at, turn) => ({ file_path: `${FILE}#helper${at}`, new_string: helper(at, turn) }),
        (text, turn, at) => text.includes(helper(at, turn)),
      ),
    ],
    [
      "wrap",
      "multi_read_edit",
      eachHelper(
        (at, turn) => ({ file_path: `${FILE}#helper${at}`, wrap: [`if (on${turn}x${at}) {`, "}"] }),
        (text, turn, at) => text.includes(`on${turn}x${at})`),
      ),
    ],
    [
      "move within the file",
      "multi_read_edit",
      eachHelper(
        (at, turn) => ({ file_path: `${FILE}#helper${at}`, move_to: turn % 2 ? `${FILE}:0+` : `${FILE}+` }),
        (text, turn, at) => text.indexOf(helper(at)) < text.indexOf("use strict") === (turn % 2 === 1),
      ),
    ],
  ],
  "20 files": [
    [
      "read a line of each",
      "be-read",
      (sandbox, scale) => {
        const specimens = batchOf(sandbox, scale);
        return answering({ files: specimens.map(({ name, line }) => `${name}:${line}`) }, range(specimens[0].line));
      },
    ],
    ["edit each", "multi_edit", (sandbox, scale) => editingAll("edits", batchOf(sandbox, scale))],
  ],
  [`a history of ${USUAL_HISTORY} calls`]: [
    ["list it", "be-trx", afterHistory(() => answering({ action: "status" }, /file\.js/))],
    ["undo", "be-trx", afterHistory(rollingBack)],
    ["edit a line", "multi_read_edit", afterHistory((specimen) => editingAll("operations", [specimen]))],
  ],
};
