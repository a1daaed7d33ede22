import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "./support/project.js";

/** Longer than it takes for a file's stamp to be trusted. */
const SETTLING = 80;

/** A workspace that has sketched these files and kept its listings. */
async function warm(files, prepare) {
  const folder = project(files);
  prepare?.(folder);
  const workspace = await folder.library();
  const found = async (query) => (await workspace.search(query)).files.map(({ file }) => file);
  await sleep(SETTLING);
  for (const pattern of ["first", "second"]) await found({ pattern });
  return { ...folder, found };
}

const FILES = {
  ".gitignore": "*.log",
  "s/a": "old text",
  "s/d/b": "old text",
  "s/x.log": "new text",
  "t/b": "new text",
};

test.each([
  ["a rewrite of the same size", ({ put }) => put("s/a", "new text"), ["s/a"]],
  [
    "one that puts the old time back",
    ({ put, at }) => {
      put("s/a", "new text");
      fs.utimesSync(at("s/a"), 1e9, 1e9);
    },
    ["s/a"],
  ],
  ["a write through a hard link", ({ put }) => put("link", "new text"), ["s/a"]],
  ["a file renamed over another", ({ at }) => fs.renameSync(at("t/b"), at("s/a")), ["s/a"]],
  ["a new file", ({ put }) => put("s/d/c", "new text"), ["s/d/c"]],
  ["a new folder", ({ put }) => put("s/d/e/f/c", "new text"), ["s/d/e/f/c"]],
  [
    "a folder swapped for another",
    ({ at }) => {
      fs.renameSync(at("s/d"), at("u"));
      fs.renameSync(at("t"), at("s/d"));
    },
    ["s/d/b"],
  ],
  ["a changed rule", ({ put }) => put(".gitignore", "*.tmp"), ["s/x.log"]],
  ["a new rule below it", ({ put }) => put("s/.gitignore", "!*.log"), ["s/x.log"]],
  ["a deleted rule", ({ at }) => fs.rmSync(at(".gitignore")), ["s/x.log"]],
])("a warm search sees %s", async (_, change, names) => {
  const folder = await warm(FILES, ({ at }) => {
    fs.utimesSync(at("s/a"), 1e9, 1e9);
    fs.linkSync(at("s/a"), at("link"));
  });
  expect(await folder.found({ pattern: "new", path: "s" })).toEqual([]);
  change(folder);
  expect(await folder.found({ pattern: "new", path: "s" })).toEqual(names);
});

test("it sees each of many rewrites within one tick of the clock", async () => {
  const { put, found } = await warm({ a: "word1000" });
  for (let round = 1001; round < 1200; round++) {
    put("a", `word${round}`);
    put(`f${round}`, "");
    expect(await found({ pattern: `word${round}` })).toEqual(["a"]);
    expect(await found({ path: `f${round}*` })).toEqual([`f${round}`]);
  }
});

test("it sees changes among so many files that threads look at them", async () => {
  const names = Array.from({ length: 2500 }, (_, at) => `${100 + (at % 25)}/${at}`);
  const { put, at, found } = await warm(Object.fromEntries(names.map((name) => [name, "word1000"])));
  await sleep(SETTLING);
  for (let round = 1; round <= 30; round++) {
    const changed = [names[round], names[(round * 331) % 2400], names.at(-round)];
    for (const name of changed) put(name, `word${1000 + round}`);
    if (round % 3 === 0) fs.rmSync(at(changed.pop()));
    expect((await found({ pattern: `word${1000 + round}` })).sort()).toEqual(changed.sort());
  }
});

test("it finds what JavaScript's own regex does", async () => {
  const piece = fc.constantFrom(
    "abc",
    "ABC",
    "bcd",
    "ask",
    "a\u017f\u212a",
    "été",
    "ÉTÉ",
    "中文字",
    "😀",
    "a.b",
    "{2}",
    " ",
    "\n",
  );
  const texts = fc
    .sample(fc.array(piece, { maxLength: 6 }), { seed: 16, numRuns: 40 })
    .map((pieces) => pieces.join(""));
  const encodings = [
    (text) => text,
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => text.replaceAll("\n", "\r\n"),
  ];
  const { found } = await warm(Object.fromEntries(texts.map((text, at) => [100 + at, encodings[at % 3](text)])));
  const quoted = (text) => text.replace(/[.{}]/g, "\\$&");
  const odd = ["\\x61bc", "\\u0061bc", "[ab|(]", "\\p{Lu}", "\\n", ".", "\\w", "[\\]a]"];
  const { regex } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 3 },
      piece.map(quoted),
      fc.constantFrom(...odd),
      fc.tuple(fc.constantFrom("(", "(?:"), tie("regex")).map(([open, inner]) => `${open}${inner})`),
    ),
    term: fc.oneof(
      {
        weight: 8,
        arbitrary: fc
          .tuple(tie("atom"), fc.constantFrom("", "", "", "?", "{0,2}", "{1,2}", "??"))
          .map((parts) => parts.join("")),
      },
      fc.tuple(fc.constantFrom("(?!", "(?<!", "(?="), piece.map(quoted)).map((parts) => `${parts.join("")})`),
    ),
    branch: fc.array(tie("term"), { minLength: 1, maxLength: 3 }).map((terms) => terms.join("")),
    regex: fc.array(tie("branch"), { minLength: 1, maxLength: 2 }).map((branches) => branches.join("|")),
  }));
  const literal = fc.array(piece, { minLength: 1, maxLength: 2 }).map((pieces) => pieces.join(""));
  const query = fc.oneof(
    fc.record({ pattern: regex, use_regex: fc.constant(true), ignore_case: fc.boolean() }),
    fc.record({ pattern: literal, ignore_case: fc.boolean() }),
  );
  await fc.assert(
    fc.asyncProperty(query, async (one) => {
      const judge = new RegExp(one.use_regex ? one.pattern : quoted(one.pattern), one.ignore_case ? "iu" : "u");
      fc.pre(!judge.test("") && !texts.some((text) => judge.exec(text)?.[0] === ""));
      expect(await found(one)).toEqual(texts.flatMap((text, at) => (judge.test(text) ? String(100 + at) : [])));
    }),
    { seed: 16, numRuns: 400 },
  );
}, 120_000);
