import fs from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { Model, randomFrom, show } from "./support/model.js";

const FIRST_SEED = Number(process.env.SEED ?? 1);
const SEEDS = Number(process.env.SEEDS ?? 8);
const ACTIONS = 50;

const plain = (text) => Buffer.from(text);
const wide = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const FORMATS = {
  LF: { encode: plain, ending: "\n", terminated: true },
  CRLF: { encode: plain, ending: "\r\n", terminated: true },
  "no final newline": { encode: plain, ending: "\n", terminated: false },
  "UTF-8 with a BOM": { encode: (text) => plain(`\ufeff${text}`), ending: "\n", terminated: true },
  "UTF-16LE": { encode: wide, ending: "\r\n", terminated: true },
  "UTF-16BE, no final newline": { encode: (text) => wide(text).swap16(), ending: "\n", terminated: false },
};

/** One random life of one file. After each action, the disk must hold what the model does. */
async function live(seed, { encode, ending, terminated }, workspace, file, tally) {
  const random = randomFrom(seed);
  const model = new Model(random, seed % 4);
  const render = (lines) => encode(lines.map(({ text }) => text).join(ending) + (terminated ? ending : ""));
  const story = [];
  const label = () => `seed ${seed}\n${story.join("\n")}`;
  /** The lines that each id stands for, and those of the last read. */
  const views = new Map();
  let lastRead;
  let answeredId;
  let isLost = false;
  let isChangedOutside = false;
  const entries = [];
  const rollbacks = [];

  function judge(kind, result, isPlainlySafe) {
    story.push(`  ${result.ok ? "ok" : result.problems[0].code}`);
    if (isPlainlySafe) expect(result.problems ?? [], label()).toEqual([]);
    for (const { code } of result.problems ?? [])
      expect(code, label()).toMatch(/^(lines_changed|lines_moved|unknown_version|undo_conflict)$/);
    tally.add(`${kind} ${result.ok ? "applied" : "refused"}`);
    answeredId = result.files?.[0]?.viewed_code_id;
    isChangedOutside = false;
    return result.ok;
  }

  async function read() {
    story.push("read");
    answeredId = (await workspace.read(file)).views[0].viewed_code_id;
    views.set(answeredId, model.lines);
    lastRead = model.lines;
    isChangedOutside = false;
  }

  async function edit(kind, viewed_code_id, seen) {
    const { start, removed, added } = model.invent(seen, { mayRepeat: true, keepsSlots: true });
    const meant = seen.slice(removed > 0 ? start : Math.max(0, start - 1), start + removed);
    const file_path = removed > 0 ? `${file}:${start + 1}-${start + removed}` : `${file}:${start}+`;
    const new_string = added.map(({ text }) => `${text}\n`).join("");
    story.push(`${kind} ${file_path.slice(file.length)} ${JSON.stringify(new_string)} in ${show(seen)}`);
    const result = await workspace.edit([{ file_path, new_string, viewed_code_id }]);
    const first = meant.length === 0 ? 0 : model.findAnchored(meant, viewed_code_id === undefined);
    const keptNumbers = meant.length === 0 || first === seen.indexOf(meant[0]);
    const isUntouched = meant.every((line) => model.isSettled(line));
    const isSafe =
      kind === "current id" || (first >= 0 && isUntouched && (viewed_code_id !== undefined || keptNumbers));
    if (!judge(kind, result, isSafe)) return;
    // Equal bytes are one version, whatever happened in between.
    const isSameText = show(seen) === show(model.lines);
    const at = isSameText ? start : first + (removed > 0 ? 0 : meant.length);
    if (!isSameText) expect(first >= 0 && (viewed_code_id !== undefined || keptNumbers), label()).toBe(true);
    entries.push({ id: result.transaction, change: model.splice(at, removed, added) });
  }

  async function takeBack(kind, call, changes) {
    const isSafe = model.isPlainlyReversible(changes);
    if (!judge(kind, await call, isSafe)) return undefined;
    const [taken, ...others] = model
      .waysToReverse(changes)
      .filter((way) => render(way.at(-1).after).equals(fs.readFileSync(file)));
    expect(taken, `${label()}\nfound ${JSON.stringify(fs.readFileSync(file, "latin1"))}`).toBeDefined();
    // Among equal lines, the bytes may not show which way was taken. The model can't follow the file any further.
    isLost = others.some((way) => way.at(-1).after.some((line, at) => line !== taken.at(-1).after[at]));
    return model.adopt(taken);
  }

  async function rollBack(byId) {
    const done = entries.filter(({ undone }) => !undone).reverse();
    const chosen = byId ? done.slice(random(done.length)).slice(0, 1) : done.slice(0, 1 + random(3));
    if (chosen.length === 0) return;
    const options = byId ? { id: chosen[0].id } : { step: chosen.length };
    story.push(`rollback ${JSON.stringify(options)}`);
    const changes = chosen.map(({ change }) => change);
    const reversal = await takeBack(byId ? "rollback by id" : "rollback", workspace.rollback(options), changes);
    if (!reversal) return;
    for (const entry of chosen) entry.undone = true;
    rollbacks.push({ chosen, reversal });
  }

  async function redo() {
    if (rollbacks.length === 0) return;
    story.push("redo");
    if (await takeBack("redo", workspace.redo(), rollbacks.at(-1).reversal))
      for (const entry of rollbacks.pop().chosen) entry.undone = false;
  }

  /** Several changes at once add only new text, since a line that is removed and added again has simply moved. */
  function changeOutside() {
    if (isChangedOutside) return;
    isChangedOutside = true;
    const count = 1 + random(2) * random(4);
    for (let made = 0; made < count; made++) {
      const { start, removed, added } = model.invent(model.lines, { mayRepeat: count === 1 });
      story.push(`outside at ${start + 1} -${removed} +${show(added)}`);
      model.splice(start, removed, added);
    }
    fs.writeFileSync(file, render(model.lines));
  }

  const editOld = () => edit("old id", ...[...views].at(-1 - random(Math.min(views.size, 6))));
  const editCurrent = async () => {
    const current = [...views].find(([, lines]) => show(lines) === show(model.lines));
    await (current ? edit("current id", current[0], model.lines) : read());
  };
  const actions = [
    read,
    editCurrent,
    editOld,
    editOld,
    () => edit("no id", undefined, lastRead),
    changeOutside,
    () => rollBack(false),
    () => rollBack(true),
    redo,
  ];

  fs.writeFileSync(file, render(model.lines));
  await workspace.commit();
  await read();
  for (let count = 0; count < ACTIONS && !isLost; count++) {
    answeredId = undefined;
    await actions[random(actions.length)]();
    // An id means the latest version with those bytes.
    for (const [id, lines] of views) if (show(lines) === show(model.lines)) answeredId = id;
    if (answeredId) views.set(answeredId, model.lines);
    story.push(`  = ${show(model.lines)}`);
    expect(fs.readFileSync(file, "latin1"), label()).toBe(render(model.lines).toString("latin1"));
  }
}

test.for(Object.entries(FORMATS))(
  "no edit lands on the wrong line, and none that is plainly safe is refused: %s",
  async ([name, format]) => {
    const { library, at } = project();
    const workspace = await library({ history: ACTIONS });
    const tally = new Set();
    const first = FIRST_SEED + Object.keys(FORMATS).indexOf(name) * SEEDS;
    for (let seed = first; seed < first + SEEDS; seed++) await live(seed, format, workspace, at(`${seed}.txt`), tally);
    const kinds = ["old id", "no id", "rollback", "rollback by id", "redo"];
    expect([...tally]).toEqual(
      expect.arrayContaining([...kinds.map((kind) => `${kind} applied`), "old id refused", "no id refused"]),
    );
  },
);

test.for([
  ["one of two equal lines is removed outside", "a\n}\n}\nb\n", ({ put }) => put("f", "a\n}\nb\n")],
  ["only equal lines part two changes made outside", "a\n}\n}\nb\n}\nc\n}\n", ({ put }) => put("f", "x\n}\n}\n}\n")],
  ["a line like the unterminated last one is added outside", "a\n}", ({ put }) => put("f", "a\n}\n}")],
  ["such a line is added by an edit", "a\n}", (_, edit) => edit({ file_path: "f:2+", new_string: "}" })],
])("an old number is not carried to a line's double when %s", async ([, content, change]) => {
  const folder = project({ f: content });
  const workspace = await folder.library();
  const [{ viewed_code_id }] = (await workspace.read("f")).views;
  await change(folder, (operation) => workspace.edit([operation]));
  const { problems } = await workspace.edit([{ file_path: "f:2", new_string: "x", viewed_code_id }]);
  expect(problems).toMatchObject([{ code: "lines_changed" }]);
});
