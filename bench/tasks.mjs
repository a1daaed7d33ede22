import assert from "node:assert/strict";
import { atMost, figure, GOAL_COLUMNS, milliseconds, table, times } from "./report/table.mjs";
import { release, sources } from "./support/packages.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { startDeftedit } from "./support/server.mjs";
import { Meter } from "./support/tokens.mjs";
import { TASKS } from "./tasks/everyday.mjs";
import { renameTime, searchTimes } from "./tasks/wide.mjs";

const SEARCHED_FILES = 10_000;
const RENAMED_FILES = 1000;

async function perform(task, total) {
  const files = sources(release(task.release), /^(?!dist\/)/);
  const sandbox = new Sandbox(files);
  const side = { sandbox, server: await startDeftedit(sandbox) };
  const meter = new Meter();
  await task.run((name, input) => meter.call(side, name, input), sandbox);
  await side.server.close();
  const expected = new Map([...files, ...task.expect(files)]);
  const found = sources(sandbox.root);
  for (const name of new Set([...expected.keys(), ...found.keys()])) assert.equal(found.get(name), expected.get(name));
  total.calls += meter.calls;
  total.tokens += meter.total;
  const changed = [...found].filter(([name, text]) => text !== files.get(name)).length;
  return [task.label, task.release, changed, meter.calls, ...[meter.requests, meter.answers, meter.total].map(figure)];
}

export async function measure() {
  const total = { calls: 0, tokens: 0 };
  const rows = [];
  for (const task of TASKS) rows.push(await perform(task, total));
  const search = await searchTimes(SEARCHED_FILES);
  const rename = await renameTime(RENAMED_FILES);
  const overRipgrep = search.warm / search.yardstick;

  const byTask = table([["task", "package", "files changed", "calls", "requests", "answers", "tokens"], ...rows]);
  const summary = table([
    ["", "measured", ...GOAL_COLUMNS],
    [`calls for the ${TASKS.length} tasks`, total.calls, ...atMost(total.calls, undefined, 14, figure)],
    ["their tokens", figure(total.tokens), ...atMost(total.tokens, undefined, 6000, figure)],
    [`literal search of ${figure(SEARCHED_FILES)} files, first call`, milliseconds(search.first)],
    ["the same, warm", milliseconds(search.warm)],
    ["the same by ripgrep", milliseconds(search.yardstick)],
    ["warm, over ripgrep's time", times(overRipgrep), ...atMost(overRipgrep, 2, undefined, times)],
    [
      `rename across ${figure(RENAMED_FILES)} files in one call`,
      milliseconds(rename),
      ...atMost(rename, 2000, undefined, milliseconds),
    ],
  ]);
  return { text: `${byTask}\n\n${summary}` };
}
