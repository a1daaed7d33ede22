import { changedFiles, RELEASES } from "./replay/changes.mjs";
import * as deftedit from "./replay/deftedit.mjs";
import * as reference from "./replay/reference.mjs";
import { figure, table, times } from "./report/table.mjs";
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
    const atOnce = await replay(startReference, { ...reference, read: reference.readAtOnce }, files);
    runs.push({ name: `${pair[0]} ${pair[1]} to ${pair[2]}`, files, ours, theirs, atOnce });
  }
  const files = runs.flatMap((run) => run.files);
  const hunks = (some) => sum(some, (file) => file.hunks.length);
  const bare = sum(files, ({ before, windows }) =>
    sum(windows, ({ first, last }) => tokens(before.slice(first - 1, last).join(""))),
  );
  const each = (count) => ["ours", "theirs", "atOnce"].map((side) => sum(runs, (run) => count(run[side])));
  const edits = each((side) => side.edits.total);
  const reads = each((side) => side.reads.total);
  const calls = each((side) => side.reads.calls + side.edits.calls);
  const wrong = each((side) => side.wrong);
  if (wrong[0] > 0) process.exitCode = 1;
  const all = await listing(startDeftedit);
  const core = await listing(startDeftedit, "--tools", "core");
  const theirList = await listing(startReference);

  const summary = table([
    [`${files.length} files, ${hunks(files)} hunks`, "deftedit", "reference, fewest tokens", "reference, fewest calls"],
    ["edit requests, tokens", ...each((side) => side.edits.requests).map(figure)],
    ["edit answers, tokens", ...each((side) => side.edits.answers).map(figure)],
    ["both, as a share of the reference's", ...edits.map((count) => figure(count / edits[1]))],
    ["read requests, tokens", ...each((side) => side.reads.requests).map(figure)],
    ["read answers, tokens", ...each((side) => side.reads.answers).map(figure)],
    ["both, over the bare text", ...reads.map((count) => times(count / bare))],
    ["calls", ...calls],
    ["files that end up wrong", ...wrong],
    [`tools/list, all ${all.count}, tokens`, ...[all, theirList, theirList].map(({ cost }) => figure(cost))],
    [`tools/list, the core ${core.count}, tokens`, figure(core.cost)],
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
  return { text: `${summary}\n\n${byPackage}` };
}
