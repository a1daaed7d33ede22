import assert from "node:assert/strict";
import { atMost, figure, GOAL_COLUMNS, megabytes, milliseconds, table, times } from "./report/table.mjs";
import { CASES, USUAL_HISTORY } from "./scaling/cases.mjs";
import { memoryOver } from "./scaling/endurance.mjs";
import { openCli, openLibrary, openMcp, runNode } from "./scaling/interfaces.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { EXECUTABLE } from "./support/server.mjs";
import { longSource } from "./support/specimens.mjs";
import { median, race } from "./support/timing.mjs";

const GROWTH = 10;
/** Allowances for noise: a linear cost can measure a little over `GROWTH`, and a steady heap breathes. */
const MOST_TIME_GROWTH = GROWTH * 1.25;
const MOST_MEMORY_GROWTH = 1.1;
const WARM_CALLS = 5;
const CLI_RUNS = 3;
const ENDURANCE_CALLS = 10_000;
const ENDURANCE_PARTS = 5;

/** Milliseconds: first and warm through MCP, the same through the library, and a run of the CLI. */
async function timeCase([tool, variant, prepare], scale) {
  const sandbox = new Sandbox();
  const nextCall = await prepare(sandbox, scale);
  const sample = async (open, count) => {
    const { send, close } = await open(sandbox, USUAL_HISTORY * scale);
    const taken = [];
    while (taken.length < count) {
      const { input, check } = nextCall();
      const { ok, text, ms } = await send(tool, input);
      assert(ok && !/new syntax error/.test(text), `${tool} ${variant} through ${open.name}: ${text}`);
      check(text);
      taken.push(ms);
    }
    await close();
    return taken;
  };
  const firstAndWarm = ([first, ...later]) => [first, median(later)];
  return [
    ...firstAndWarm(await sample(openMcp, 1 + WARM_CALLS)),
    ...firstAndWarm(await sample(openLibrary, 1 + WARM_CALLS)),
    median(await sample(openCli, CLI_RUNS)),
  ];
}

function raceCliRead() {
  const sandbox = new Sandbox([
    ["file.js", longSource()],
    ["empty.cjs", ""],
  ]);
  const contenders = [[EXECUTABLE, "read", "file.js:1000-1039"], ["empty.cjs"]].map((args) => async () => {
    const { ok, text, ms } = await runNode(sandbox, args);
    assert(ok, text);
    return ms;
  });
  return race(contenders, { rounds: 21 });
}

/** With `only`, just the rows whose tool, variant or size holds that text. */
export async function measure({ only = "" }) {
  const rows = [];
  let worst = 0;
  for (const [size, cases] of Object.entries(CASES)) {
    for (const one of cases.filter(([tool, variant]) => `${tool} ${variant} ${size}`.includes(only))) {
      const [usual, large] = [await timeCase(one, 1), await timeCase(one, GROWTH)];
      const growth = Math.max(...usual.map((ms, column) => large[column] / ms));
      worst = Math.max(worst, growth);
      rows.push([
        `\`${one[0]}\` ${one[1]}`.trim(),
        size,
        ...usual.map((ms, column) => `${figure(ms)} → ${figure(large[column])}`),
        growth > MOST_TIME_GROWTH ? `**${times(growth)}**` : times(growth),
      ]);
    }
  }
  const columns = ["MCP, first", "MCP, warm", "library, first", "library, warm", "CLI", "most growth"];
  const byTool = table([[`ms, usual size → ${GROWTH} times it`, "usual size", ...columns], ...rows]);
  if (only) return { text: byTool };

  const [cliRead, bareNode] = await raceCliRead();
  const memory = await memoryOver(ENDURANCE_CALLS, ENDURANCE_PARTS);
  // The first part is left out, since caches and compiled code are still filling up.
  const memoryGrowth = memory.at(-1) / memory[1];

  const summary = table([
    ["", "measured", ...GOAL_COLUMNS],
    [`most growth for ${GROWTH} times the input`, times(worst), ...atMost(worst, MOST_TIME_GROWTH, GROWTH, times)],
    [`memory in each fifth of ${figure(ENDURANCE_CALLS)} calls`, memory.map(megabytes).join(", ")],
    ["the last fifth over the second", times(memoryGrowth), ...atMost(memoryGrowth, MOST_MEMORY_GROWTH, 1, times)],
    ["a CLI read of 40 lines", milliseconds(cliRead)],
    ["Node running an empty script", milliseconds(bareNode)],
    ["the read over that", times(cliRead / bareNode), ...atMost(cliRead / bareNode, 2, undefined, times)],
  ]);
  return { text: `${byTool}\n\n${summary}` };
}
