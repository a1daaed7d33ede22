import { changedFiles, RELEASES } from "./replay/changes.mjs";
import * as deftedit from "./replay/deftedit.mjs";
import * as reference from "./replay/reference.mjs";
import { atMost, figure, GOAL_COLUMNS, table, times } from "./report/table.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { startDeftedit, startReference } from "./support/server.mjs";
import { Meter, tokens } from "./support/tokens.mjs";

const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);

async function replay(start, { read, edit }, files) {
  const sandbox = new Sandbox(files.map(({ path, before }) => [path, before.join("")]));
  const side = { sandbox, server: await start(sandbox) };
  const [reads, edits] = [new Meter(), new Meter()];
  await read(side, files, reads);
  await edit(side, files, edits);
  await side.server.close();
  return { reads, edits, wrong: files.filter(({ path, after }) => !sandbox.holds(path, after.join(""))).length };
}

async function listing(start, ...flags) {
  const server = await start(new Sandbox(), ...flags);
  await server.close();
  const described = server.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return { count: described.length, cost: tokens(described) };
}

export async function measure() {
  const runs = [];
  for (const pair of RELEASES) {
    const files = changedFiles(pair);
    const ours = await replay(startDeftedit, deftedit, files);
    const theirs = await replay(startReference, reference, files);
    runs.push({ name: `${pair[0]} ${pair[1]} to ${pair[2]}`, files, ours, theirs });
  }
  const files = runs.flatMap((run) => run.files);
  const hunks = (some) => sum(some, (file) => file.hunks.length);
  const bare = sum(files, ({ before, windows }) =>
    sum(windows, ({ first, last }) => tokens(before.slice(first - 1, last).join(""))),
  );
  const both = (count) => ["ours", "theirs"].map((side) => sum(runs, (run) => count(run[side])));
  const edits = both((side) => side.edits.total);
  const reads = both((side) => side.reads.total);
  const calls = both((side) => side.reads.calls + side.edits.calls);
  const wrong = both((side) => side.wrong);
  if (wrong[0] > 0) process.exitCode = 1;
  const all = await listing(startDeftedit);
  const core = await listing(startDeftedit, "--tools", "core");
  const theirList = await listing(startReference);
  const overBare = (counts) => counts.map((count) => times(count / bare));

  const summary = table([
    [`${files.length} files, ${hunks(files)} hunks`, "deftedit", "reference", ...GOAL_COLUMNS],
    ["edit requests and answers, tokens", ...edits.map(figure)],
    [
      "as a share of the reference's",
      figure(edits[0] / edits[1]),
      1,
      ...atMost(edits[0] / edits[1], 0.29, 0.25, figure),
    ],
    ["read requests and answers, tokens", ...reads.map(figure)],
    ["over the bare text", ...overBare(reads), ...atMost(reads[0] / bare, 1.4, 1.25, times)],
    ["the answers alone, over the bare text", ...overBare(both((side) => side.reads.answers))],
    ["calls", ...calls],
    ["files that end up wrong", ...wrong, ...atMost(wrong[0], 0, 0, figure)],
    [`tools/list, all ${all.count}`, figure(all.cost), figure(theirList.cost), ...atMost(all.cost, 2400, 1800, figure)],
    [`tools/list, the core ${core.count}`, figure(core.cost), "", ...atMost(core.cost, 1100, 800, figure)],
  ]);
  const byPackage = table([
    ["release", "files", "hunks", "our calls", "our edit tokens", "the reference's", "share"],
    ...runs.map(({ name, files, ours, theirs }) => [
      name,
      files.length,
      hunks(files),
      ours.reads.calls + ours.edits.calls,
      ...[ours.edits.total, theirs.edits.total, ours.edits.total / theirs.edits.total].map(figure),
    ]),
  ]);
  const comparisons = Object.entries({ editTokens: edits, readTokens: reads, calls }).map(
    ([id, [ours, reference]]) => ({ id, ours, reference }),
  );
  return { text: `${summary}\n\n${byPackage}`, comparisons };
}
