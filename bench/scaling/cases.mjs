import assert from "node:assert/strict";
import { sourceOf } from "../support/packages.mjs";
import { copies, lineAt, lineCount, longSource, Specimen, usualSources } from "../support/specimens.mjs";
import { openMcp } from "./interfaces.mjs";

/** The entries in a usual history. No case makes more calls than this, so there is always one to roll back. */
export const USUAL_HISTORY = 30;

const LONG = longSource();
const USUAL = usualSources();
const PAGE = sourceOf("reveal.js@5.1.0", "demo.html");
const FILE = "file.js";

const specimenOf = (sandbox, scale) => new Specimen(sandbox, FILE, LONG.repeat(scale));

const batchOf = (sandbox, scale) =>
  copies(USUAL.slice(0, 20), 20 * scale, "js").map(([name, text]) => new Specimen(sandbox, name, text));

const answering = (input, pattern) => () => ({ input, check: (text) => assert.match(text, pattern) });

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
const manyPlaces = (toOperations) => (sandbox, scale) => {
  const lines = LONG.repeat(scale).split("\n");
  const statements = lines.flatMap((line, index) => (/^ {4}\w[^/]*;$/.test(line) ? index : []));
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
    const operations = toOperations(edits, mark(turn - 1), mark(turn));
    return { input: { operations }, check: () => sandbox.expect(FILE, textAt(turn).join("\n")) };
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

/**
 * By what grows: `[tool, variant, prepare]`. `prepare(sandbox, scale)` gives a function that gives the next call, as
 * its input and a check of the answer or the files.
 */
export const CASES = {
  [`a file of ${lineCount(LONG).toLocaleString("en")} lines`]: [
    ["be-read", "40 lines", reading(({ line }) => [{ file: `${FILE}:${line}-${line + 39}` }, range(line + 39)])],
    ["be-read", "outline", reading(() => [{ file: FILE, outline: true }, /Command/])],
    ["be-func-range", "", reading(({ line }) => [{ file: FILE, line }, /lines \d+-\d+/])],
    ["be-balance", "", reading(() => [{ file: FILE }, /^balanced/])],
    ["read_edit", "", changing((edit) => edit)],
    ["be-replace", "", changing((edit, { line }) => ({ file: `${FILE}:${line}`, content: edit.new_string }))],
    ["be-write", "", changing((_, { bytes }) => ({ file: FILE, content: String(bytes) }))],
    ["be-insert", "", splicing((line, added) => ({ input: { file: `${FILE}:${line}`, content: added }, added }))],
    ["be-delete", "", splicing((line) => ({ input: { file: `${FILE}:${line + 1}` } }))],
    [
      "be-insert-chip",
      "",
      splicing((line, added, sandbox) => {
        sandbox.write("chip.txt", added);
        return { input: { from: `file://${sandbox.root}/chip.txt`, to: `${FILE}:${line}` }, added };
      }),
    ],
    [
      "be-trx",
      "rollback",
      async (sandbox, scale) => {
        const specimen = specimenOf(sandbox, scale);
        return rollingBack(specimen, await fillHistory(specimen, USUAL_HISTORY));
      },
    ],
  ],
  [`a page of ${lineCount(PAGE)} lines`]: [
    [
      "be-tag-range",
      "",
      (sandbox, scale) => {
        const page = PAGE.repeat(scale);
        sandbox.write("page.html", page);
        const line = lineAt(page, page.lastIndexOf("<section"));
        return answering({ file: "page.html", line }, new RegExp(`lines ${line}-`));
      },
    ],
  ],
  "20 files": [
    [
      "be-read",
      "a line of each",
      (sandbox, scale) => {
        const specimens = batchOf(sandbox, scale);
        return answering({ files: specimens.map(({ name, line }) => `${name}:${line}`) }, range(specimens[0].line));
      },
    ],
    ["multi_edit", "", (sandbox, scale) => editingAll("edits", batchOf(sandbox, scale))],
  ],
  "200 files": [
    ["be-search", "", (sandbox, scale) => searching(sandbox, copies(USUAL, 200 * scale, "js"), "getDeclaredVariables")],
  ],
  "100 places in the long file": [
    [
      "multi_read_edit",
      "by line",
      manyPlaces((edits) => edits.map(({ line, text }) => ({ file_path: `${FILE}:${line}`, new_string: text }))),
    ],
    [
      "multi_read_edit",
      "by text",
      manyPlaces((edits) => edits.map(({ old, text }) => ({ file_path: FILE, old_string: old, new_string: text }))),
    ],
    [
      "multi_read_edit",
      "replace_all",
      manyPlaces((_, old_string, new_string) => [{ file_path: FILE, old_string, new_string, replace_all: true }]),
    ],
  ],
  [`${LONG.split("this.").length - 1} matches in it`]: [
    ["be-search", "", (sandbox, scale) => searching(sandbox, [[FILE, LONG.repeat(scale)]], "this.")],
  ],
  [`a history of ${USUAL_HISTORY} calls`]: [
    ["be-trx", "status", afterHistory(() => answering({ action: "status" }, /file\.js/))],
    ["be-trx", "rollback", afterHistory(rollingBack)],
    ["multi_read_edit", "one line", afterHistory((specimen) => editingAll("operations", [specimen]))],
    ["get_gain", "", afterHistory(() => answering({}, /saved/i))],
  ],
};
