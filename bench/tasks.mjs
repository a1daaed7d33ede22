// Whole jobs, done once with deftedit and once with an agent's usual tools, and counted in calls and tokens. A job has:
//   project    its `name` and `files()`
//   expect     the files that must change, made from the originals by plain string operations; `undefined` is gone
//   isSame     what counts as that text, if not just the same bytes
//   deftedit   our calls, the later ones built from the answers to the earlier
//   look       the baseline's calls up to its edits, which are worked out from `expect`
import assert from "node:assert/strict";
import { figure, table } from "./report/table.mjs";
import { sources } from "./support/packages.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { startDeftedit } from "./support/server.mjs";
import { Meter } from "./support/tokens.mjs";
import { EVERYDAY } from "./tasks/everyday.mjs";
import { REFACTORS } from "./tasks/refactors.mjs";
import { replacements } from "./tasks/replacements.mjs";
import { toolbox, typeErrors } from "./tasks/toolbox.mjs";

const SIDES = {
  ours: { start: startDeftedit, work: (job, call, sandbox) => job.deftedit(call, sandbox) },
  baseline: {
    start: toolbox,
    async work(job, call, sandbox, expected) {
      await job.look(call);
      const found = sources(sandbox.root);
      for (const [file_path, content] of expected) {
        if (content === found.get(file_path)) continue;
        if (!found.has(file_path)) await call("write", { file_path, content });
        else for (const edit of replacements(file_path, found.get(file_path), content)) await call("edit", edit);
      }
      if (found.has("tsconfig.json")) assert.equal(await call("compile", {}), "ok");
    },
  },
};

async function perform(job, { start, work }, verbose) {
  const files = new Map(job.project.files());
  const expected = new Map([...files, ...job.expect(files)]);
  const sandbox = new Sandbox(files);
  const knownErrors = new Set(typeErrors(sandbox));
  const side = { sandbox, server: await start(sandbox) };
  const meter = new Meter();
  const call = async (name, input) => {
    const answer = await meter.call(side, name, input);
    if (verbose) console.log(`> ${name} ${JSON.stringify(input)}\n${answer}`);
    return answer;
  };
  await work(job, call, sandbox, expected);
  await side.server.close();

  const found = sources(sandbox.root);
  for (const name of new Set([...expected.keys(), ...found.keys()])) {
    const texts = [found.get(name), expected.get(name)];
    if (texts.includes(undefined) || !job.isSame?.(...texts)) assert.equal(...texts, `${job.label}: ${name} is wrong`);
  }
  assert.deepEqual(
    typeErrors(sandbox).filter((error) => !knownErrors.has(error)),
    [],
  );
  return meter;
}

const COUNTS = ["calls", "requests", "answers", "total"];

/** Several results as one. */
function summed(results) {
  const sum = (side) =>
    Object.fromEntries(COUNTS.map((count) => [count, results.reduce((total, one) => total + one[side][count], 0)]));
  return { jobs: results.length, ours: sum("ours"), baseline: sum("baseline") };
}

/** With `only`, just the jobs whose label holds that text. `verbose` prints every call and answer. */
export async function measure({ only = "", verbose }) {
  const groups = { refactors: [], everyday: [] };
  for (const [group, jobs] of Object.entries({ refactors: REFACTORS, everyday: EVERYDAY })) {
    for (const job of jobs.filter(({ label }) => label.includes(only))) {
      const [ours, baseline] = [await perform(job, SIDES.ours, verbose), await perform(job, SIDES.baseline, verbose)];
      groups[group].push({ label: job.label, project: job.project.name, ours, baseline });
    }
  }
  const jobs = Object.values(groups).flat();
  const totals = { refactors: summed(groups.refactors), everyday: summed(groups.everyday), all: summed(jobs) };
  const { ours, baseline } = totals.all;
  const pairs = (one) => COUNTS.map((count) => `${figure(one.ours[count])} / ${figure(one.baseline[count])}`);
  const text = table([
    ["deftedit / the baseline", "package", "calls", "request tokens", "answer tokens", "all tokens"],
    ...jobs.map((job) => [job.label, job.project, ...pairs(job)]),
    [`**all ${jobs.length}**`, "", ...pairs(totals.all)],
    ["**as a share**", "", ...COUNTS.map((count) => (ours[count] / baseline[count]).toFixed(2))],
  ]);
  return { text, jobs, totals };
}
