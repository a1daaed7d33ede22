// Usage: node bench/search.mjs [FILES...] [--baseline DIST]. Times searches through a running server beside ripgrep.
// `--baseline` names another build's dist folder, whose first search is timed too.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { rgPath } from "@vscode/ripgrep";
import { figure, megabytes, milliseconds, table, times } from "./report/table.mjs";
import { release, sources } from "./support/packages.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { EXECUTABLE, startBuild } from "./support/server.mjs";
import { copies } from "./support/specimens.mjs";
import { race, timed } from "./support/timing.mjs";

const ROUNDS = 15;
const FIRST_ROUNDS = 5;
const USERS = 5;

const textsOf = (spec, wanted) => [...sources(release(spec), wanted).values()];
const planted = (round) => `resolve${["Pending", "Scheduler", "Value"][round % 3]}Handler${round}`;

/** A repository of real sources, in which each planted word is used by a few files. */
function repositoryOf(texts, count) {
  const files = copies(texts, count, "ts");
  for (let use = 0; use < (ROUNDS + 1) * USERS; use++)
    files[(use * 7919) % count][1] += `${planted(use % (ROUNDS + 1))}();\n`;
  const sandbox = new Sandbox([...files, [".gitignore", "node_modules/\ndist/\n*.log\n"]]);
  for (const args of ["init -q", "add -A"])
    execFileSync("git", args.split(" "), { cwd: sandbox.root, env: sandbox.env });
  spawnSync("sync");
  return { sandbox, bytes: files.reduce((sum, [, text]) => sum + text.length, 0) };
}

/** Names that one of the sources uses, and so every copy of it. */
function realWords(texts) {
  const users = new Map();
  for (const text of texts)
    for (const word of new Set(text.match(/\b[a-z]+[A-Z]\w{5,}/g))) users.set(word, (users.get(word) ?? 0) + 1);
  const rare = [...users].filter(([, count]) => count === 1).map(([word]) => word);
  return (round) => rare[Math.floor((round * rare.length) / (ROUNDS + 1))];
}

/** Ours and ripgrep's median, each word being searched once. Both must find the same number of matches. */
async function besideRipgrep(server, sandbox, wordOf, { flags = ["-F"], before, ...query } = {}) {
  const found = [[], []];
  const ours = async () => {
    before?.();
    const { value, ms } = await timed(() => server.call("be-search", { pattern: wordOf(found[0].length), ...query }));
    found[0].push(Number.parseInt(value, 10));
    return ms;
  };
  const ripgrep = async () => {
    const options = { cwd: sandbox.root, env: sandbox.env, encoding: "utf8", maxBuffer: 2 ** 28 };
    const { value, ms } = await timed(() =>
      spawnSync(rgPath, ["-no", ...flags, wordOf(found[1].length), "."], options),
    );
    found[1].push(value.stdout.split("\n").length - 1);
    return ms;
  };
  const [warm, yardstick] = await race([ours, ripgrep], { rounds: ROUNDS });
  assert.deepEqual(found[0], found[1]);
  return `${milliseconds(warm)}, ripgrep ${figure(yardstick)}: ${times(yardstick / warm)}`;
}

async function measure(texts, count, baseline) {
  const { sandbox, bytes } = repositoryOf(texts, count);
  await sleep(100);
  const search = async (server, pattern) => (await timed(() => server.call("be-search", { pattern }))).ms;
  const firstOf = (executable) => async () => {
    const server = await startBuild(executable, sandbox);
    return search(server, planted(0)).finally(() => server.close());
  };
  const builds = [EXECUTABLE, ...(baseline ? [path.resolve(baseline, "deftedit.cjs")] : [])];
  const [first, firstBefore] = await race(builds.map(firstOf), { rounds: FIRST_ROUNDS });
  const server = await startBuild(EXECUTABLE, sandbox);
  await search(server, "nowhereAtFirst");
  let change = 0;
  const before = () => fs.appendFileSync(path.join(sandbox.root, `src/0/${change++}.ts`), "\n");
  const column = {
    text: megabytes(bytes / 2 ** 20),
    "first search": milliseconds(first),
    ...(baseline && { "the same by the baseline": milliseconds(firstBefore) }),
    "second, which builds the index": milliseconds(await search(server, "nowhereNext")),
    [`a new word, in ${USERS} files`]: await besideRipgrep(server, sandbox, planted),
    "a new word, in none, just after a change": await besideRipgrep(server, sandbox, (n) => `missingHandler${n}`, {
      before,
    }),
    [`a new word, in 1 file of ${texts.length}`]: await besideRipgrep(server, sandbox, realWords(texts)),
    "a regex, in any case": await besideRipgrep(server, sandbox, (n) => `resolve\\w+handler${n}\\(`, {
      flags: ["-i"],
      use_regex: true,
      ignore_case: true,
    }),
    "memory, at the end": megabytes(server.megabytes("VmRSS")),
    "memory, at its peak": megabytes(server.megabytes("VmHWM")),
  };
  await server.close();
  fs.rmSync(sandbox.root, { recursive: true });
  return column;
}

const { values, positionals } = parseArgs({ options: { baseline: { type: "string" } }, allowPositionals: true });
const counts = positionals.length > 0 ? positionals.map(Number) : [10_000, 100_000];
const texts = [...textsOf("rxjs@7.8.1", /^src\/.*\.ts$/), ...textsOf("eslint@9.17.0", /^lib\/.*\.js$/)];
const columns = [];
for (const count of counts) columns.push(await measure(texts, count, values.baseline));
const rows = Object.keys(columns[0]).map((name) => [name, ...columns.map((column) => column[name])]);
console.log(table([["", ...counts.map((count) => `${figure(count)} files`)], ...rows]));
