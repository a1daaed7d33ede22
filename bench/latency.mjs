import assert from "node:assert/strict";
import { atLeast, atMost, figure, GOAL_COLUMNS, megabytes, milliseconds, table, times } from "./report/table.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { startDeftedit, startReference } from "./support/server.mjs";
import { lineCount, longSource, Specimen, usualSources } from "./support/specimens.mjs";
import { race, timed } from "./support/timing.mjs";

const BATCH_FILES = 20;
const READ_LINES = 40;
const HUGE_BYTES = 20_000_000;

const DEFTEDIT = {
  start: startDeftedit,
  waysToRead: (path, first, last) => [["be-read", { file: `${path}:${first}-${last}` }]],
  async edit(server, operations) {
    assert.doesNotMatch(await server.call("multi_read_edit", { operations }), /syntax error/);
  },
};

const REFERENCE = {
  start: startReference,
  // It can't read a range, so it is credited with the faster of these.
  waysToRead: (path, _first, last) => [
    ["read_text_file", { path }],
    ["read_text_file", { path, head: last }],
  ],
  async edit(server, operations) {
    for (const { file_path, old_string, new_string } of operations)
      await server.call("edit_file", { path: file_path, edits: [{ oldText: old_string, newText: new_string }] });
  },
};

function raceStarts(sides) {
  const contenders = sides.map(({ start, sandbox }) => async () => {
    const { value: server, ms } = await timed(() => start(sandbox));
    await server.close();
    return ms;
  });
  return race(contenders, { rounds: 15 });
}

async function raceReads(sides, text) {
  const lines = text.split("\n");
  const contenders = sides.flatMap(({ sandbox, server, waysToRead }) => {
    sandbox.write("read.js", text, { flush: true });
    return waysToRead().map((_, way) => {
      let reads = 0;
      return async () => {
        const first = 1 + ((++reads * 397) % (lines.length - READ_LINES));
        const last = first + READ_LINES - 1;
        const { value, ms } = await timed(() => server.call(...waysToRead("read.js", first, last)[way]));
        const wanted = lines.slice(first - 1, last).join("\n");
        assert(value.replace(/^\d+\t/gm, "").includes(wanted.trim()), "a read lacks the lines asked for");
        return ms;
      };
    });
  });
  const [ours, ...theirs] = await race(contenders, { rounds: 10, perTurn: 20 });
  return [ours, Math.min(...theirs)];
}

async function timeEdit({ server, edit }, specimens) {
  const operations = specimens.map((specimen) => specimen.advance());
  const { ms } = await timed(() => edit(server, operations));
  for (const specimen of specimens) specimen.check();
  return ms;
}

const plant = ({ sandbox }, folder, texts) =>
  texts.map((text, index) => new Specimen(sandbox, `${folder}/${index}.js`, text));

function raceEdits(sides, folder, texts, plan) {
  const contenders = sides.map((side) => {
    const specimens = plant(side, folder, texts);
    return () => timeEdit(side, specimens);
  });
  return race(contenders, plan);
}

/** Each sample edits other files, with other text, than any before it. */
function raceFirstEdits(sides, texts) {
  const contenders = sides.map((side) => {
    const unseen = [...texts];
    return () => timeEdit(side, plant(side, `unseen${unseen.length}`, unseen.splice(0, BATCH_FILES)));
  });
  return race(contenders, { rounds: Math.floor(texts.length / BATCH_FILES), warmUp: 0 });
}

export async function measure() {
  const long = longSource();
  const usual = usualSources();
  const huge = long.repeat(Math.ceil(HUGE_BYTES / long.length));
  const lines = figure(lineCount(long));
  const sides = [DEFTEDIT, REFERENCE].map((side) => ({ ...side, sandbox: new Sandbox() }));
  const rows = [];
  const add = (id, label, [ours, reference], ...goals) => rows.push({ id, label, ours, reference, goals });

  add("start", "start to tools/list", await raceStarts(sides), 3, 4);
  for (const side of sides) side.server = await side.start(side.sandbox);
  add("read", `read ${READ_LINES} lines of ${lines}`, await raceReads(sides, long), 5, 9);
  const oneLine = await raceEdits(sides, "long", [long], { rounds: 10, perTurn: 10 });
  add("edit", `edit one line of ${lines}`, oneLine, 1.2, 2.2);
  const batch = await raceEdits(sides, "batch", usual.splice(0, BATCH_FILES), { rounds: 10, perTurn: 3 });
  add("batch", `edit ${BATCH_FILES} source files`, batch, 2.5, 5);
  add("unseen", `edit ${BATCH_FILES} files never seen before`, await raceFirstEdits(sides, usual));
  add("huge", "edit one line of a 20 MB file", await raceEdits(sides, "huge", [huge], { rounds: 7 }), 6, 9);
  const [ourPeak, theirPeak] = sides.map(({ server }) => server.megabytes("VmHWM"));
  for (const { server } of sides) await server.close();

  const text = table([
    ["median, through MCP", "deftedit", "reference", "times faster", ...GOAL_COLUMNS],
    ...rows.map(({ label, ours, reference, goals }) => [
      label,
      milliseconds(ours),
      milliseconds(reference),
      times(reference / ours),
      ...(goals.length > 0 ? atLeast(reference / ours, ...goals, times) : []),
    ]),
    [
      "peak memory over all that",
      megabytes(ourPeak),
      megabytes(theirPeak),
      "",
      ...atMost(ourPeak, 200, 110, megabytes),
    ],
  ]);
  return { text, comparisons: [...rows, { id: "memory", ours: ourPeak, reference: theirPeak }] };
}
