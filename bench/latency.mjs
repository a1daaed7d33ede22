// The commonest calls through MCP, beside the reference filesystem server.
import assert from "node:assert/strict";
import { SUBJECTS } from "./moves/subjects.mjs";
import { figure, megabytes, milliseconds, table, times } from "./report/table.mjs";
import { EditedFile, KINDS } from "./support/edits.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { startDeftedit, startDeftedit2026, startReference } from "./support/server.mjs";
import { lineCount, longSource, Specimen, usualSources } from "./support/specimens.mjs";
import { race, timed } from "./support/timing.mjs";

const BATCH_FILES = 20;
const READ_LINES = 40;
const HUGE_BYTES = 20_000_000;

const DEFTEDIT = {
  start: startDeftedit,
  waysToRead: (path, first, last) => [["be-read", { file: `${path}:${first}-${last}` }]],
  readAll: (files) => ["be-read", { files }],
  async edit(server, operations) {
    const answer = await server.call("multi_read_edit", { operations });
    assert.doesNotMatch(answer, /syntax error/);
    return answer;
  },
};

const REFERENCE = {
  start: startReference,
  // It can't read a range, so it is credited with the faster of these.
  waysToRead: (path, _first, last) => [
    ["read_text_file", { path }],
    ["read_text_file", { path, head: last }],
  ],
  readAll: (paths) => ["read_multiple_files", { paths }],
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
  const [ours, ours2026, ...theirs] = await race(contenders, { rounds: 10, perTurn: 20 });
  return [ours, ours2026, Math.min(...theirs)];
}

/** The heads of the texts, as files that are small enough for one answer to hold all. */
function raceWholeReads(sides, texts) {
  const files = texts.map((text, index) => [
    `small/${index}.js`,
    `${text.split("\n").slice(0, 20).join("\n")}\nend(${index});\n`,
  ]);
  const contenders = sides.map(({ sandbox, server, readAll }) => {
    for (const [name, text] of files) sandbox.write(name, text, { flush: true });
    return async () => {
      const { value, ms } = await timed(() => server.call(...readAll(files.map(([name]) => name))));
      assert.equal(value.match(/end\(\d+\)/g).length, files.length);
      return ms;
    };
  });
  return race(contenders, { rounds: 10, perTurn: 10 });
}

async function timeEdit({ server, edit }, specimens, kind) {
  const operations = specimens.map((specimen) => specimen.advance(kind));
  const { ms } = await timed(() => edit(server, operations));
  for (const specimen of specimens) specimen.check();
  return ms;
}

const plant = ({ sandbox }, folder, texts, Planted = EditedFile) =>
  texts.map((text, index) => new Planted(sandbox, `${folder}/${index}.js`, text));

function raceEdits(sides, folder, texts, { kind, Planted, ...plan }) {
  const contenders = sides.map((side) => {
    const specimens = plant(side, folder, texts, Planted);
    return () => timeEdit(side, specimens, kind);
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

/** Edits that add no type error, each in another file of a TypeScript project. */
async function raceTyped(sides, flags, ending) {
  const { files } = SUBJECTS.find(({ name }) => name.startsWith("rxjs"));
  const names = files().flatMap(([name]) => (name.includes("/operators/") ? name : []));
  const servers = [];
  const contenders = [];
  for (const { start, edit } of sides) {
    const sandbox = new Sandbox(files());
    const server = await start(sandbox, ...flags);
    servers.push(server);
    let edits = 0;
    contenders.push(async () => {
      const file_path = names[++edits];
      const old_string = /^.*\n/.exec(sandbox.read(file_path))[0];
      const new_string = `${old_string}export const added${edits} = [${edits}].map(String);\n`;
      const { value, ms } = await timed(() => edit(server, [{ file_path, old_string, new_string }]));
      assert(sandbox.read(file_path).startsWith(new_string));
      if (value) assert.match(value, ending);
      return ms;
    });
  }
  const medians = await race(contenders, { rounds: 8, perTurn: 5, warmUp: 2 });
  for (const server of servers) await server.close();
  return medians;
}

export async function measure() {
  const long = longSource();
  const usual = usualSources();
  const huge = long.repeat(Math.ceil(HUGE_BYTES / long.length));
  const lines = figure(lineCount(long));
  const sides = [DEFTEDIT, { ...DEFTEDIT, start: startDeftedit2026 }, REFERENCE].map((side) => ({
    ...side,
    sandbox: new Sandbox(),
  }));
  const rows = [];
  const add = (label, medians, format = milliseconds) =>
    rows.push([label, ...medians.map(format), times(medians[2] / medians[0])]);

  add("start to `tools/list`", await raceStarts(sides));
  for (const side of sides) side.server = await side.start(side.sandbox);
  add(`read ${READ_LINES} lines of ${lines}`, await raceReads(sides, long));
  add(`read ${BATCH_FILES} small files`, await raceWholeReads(sides, usual.slice(0, BATCH_FILES)));
  for (const [index, kind] of Object.keys(KINDS).entries())
    add(
      `edit a line of ${lines}: ${kind}`,
      await raceEdits(sides, `long${index}`, [long], { kind, rounds: 10, perTurn: 10 }),
    );
  add(
    `edit ${BATCH_FILES} source files`,
    await raceEdits(sides, "batch", usual.splice(0, BATCH_FILES), { rounds: 10, perTurn: 3 }),
  );
  add(`edit ${BATCH_FILES} files never seen before`, await raceFirstEdits(sides, usual));
  add("edit a line of a 20 MB file", await raceEdits(sides, "huge", [huge], { Planted: Specimen, rounds: 7 }));
  add(
    "peak memory over all that",
    sides.map(({ server }) => server.megabytes("VmHWM")),
    megabytes,
  );
  for (const { server } of sides) await server.close();
  add("edit a line of rxjs, `--no-types`", await raceTyped(sides, ["--no-types"], /\+1 -0$/));
  add("the same, with its type check", await raceTyped(sides, ["--types"], /types ok$/));

  return {
    text: table([["median", "deftedit", "under the 2026 protocol", "reference", "reference ÷ deftedit"], ...rows]),
  };
}
