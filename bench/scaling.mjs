import assert from "node:assert/strict";
import { figure, milliseconds, table } from "./report/table.mjs";
import { FILE_CASES, USUAL_HISTORY } from "./scaling/files.mjs";
import { FORMAT_CASES } from "./scaling/formats.mjs";
import { openCli, openLibrary, openMcp, runNode } from "./scaling/interfaces.mjs";
import { PROJECT_CASES } from "./scaling/projects.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { EXECUTABLE } from "./support/server.mjs";
import { longSource } from "./support/specimens.mjs";
import { median, race } from "./support/timing.mjs";

const GROWTH = 10;
const WARM_CALLS = 5;
const CLI_RUNS = 3;
/** Past this, a case takes no more samples than it must. */
const ENOUGH_MILLISECONDS = 3000;

const brief = (ms) => (ms < 10 ? ms.toFixed(1) : figure(Math.round(ms)));

/** Milliseconds: first and warm through MCP, the same through the library, and a run of the CLI. */
async function timeCase([label, tool, prepare], scale) {
  const sandbox = new Sandbox();
  const nextCall = await prepare(sandbox, scale);
  const sample = async (open, fewest, most) => {
    const { send, close } = await open(sandbox, USUAL_HISTORY * scale);
    const taken = [];
    const hasTime = () => taken.reduce((sum, ms) => sum + ms, 0) < ENOUGH_MILLISECONDS;
    while (taken.length < (hasTime() ? most : fewest)) {
      const { input, check } = nextCall();
      const { ok, text, ms } = await send(tool, input);
      assert(ok && !/new syntax error/.test(text), `${label} through ${open.name}: ${text}`);
      check(text);
      taken.push(ms);
    }
    await close();
    return taken;
  };
  const firstAndWarm = ([first, ...later]) => [first, median(later)];
  return [
    ...firstAndWarm(await sample(openMcp, 2, 1 + WARM_CALLS)),
    ...firstAndWarm(await sample(openLibrary, 2, 1 + WARM_CALLS)),
    median(await sample(openCli, 1, CLI_RUNS)),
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

/** With `only`, just the rows whose label or size holds that text. */
export async function measure({ only = "" }) {
  const rows = [];
  for (const [size, cases] of Object.entries({ ...FILE_CASES, ...FORMAT_CASES, ...PROJECT_CASES })) {
    const chosen = cases.filter(([label]) => `${label} ${size}`.includes(only));
    if (chosen.length > 0) rows.push([`**${size}**`]);
    for (const one of chosen) {
      const [usual, large] = [await timeCase(one, 1), await timeCase(one, GROWTH)];
      const growth = Math.max(...usual.map((ms, column) => large[column] / ms));
      rows.push([
        one[0],
        ...usual.map((ms, column) => `${brief(ms)} → ${brief(large[column])}`),
        `${growth.toFixed(1)}×`,
      ]);
    }
  }
  const columns = ["MCP, first", "MCP, warm", "library, first", "library, warm", "command", "most growth"];
  const byFeature = table([[`ms, usual size → ${GROWTH} times it`, ...columns], ...rows]);
  if (only) return { text: byFeature };
  const [cliRead, bareNode] = (await raceCliRead()).map(milliseconds);
  return {
    text: `${byFeature}\n\nA command that reads 40 lines takes ${cliRead}, and Node with an empty script ${bareNode}.`,
  };
}
