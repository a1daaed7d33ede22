// Times a first rename and a warm type check beside TypeScript 5's `tsc`, and measures the server with its engine.
import assert from "node:assert/strict";
import fs from "node:fs";
import { compile } from "../moves/subjects.mjs";
import { Sandbox } from "../support/sandbox.mjs";
import { startDeftedit } from "../support/server.mjs";
import { median, timed } from "../support/timing.mjs";
import { named } from "./subjects.mjs";
import { picker, printTable } from "./trial.mjs";

const ROUNDS = 3;
const EDITS = 15;
const OPTIONS = { strict: true, target: "es2022", module: "esnext", moduleResolution: "bundler", skipLibCheck: true };
const PROJECTS = { small: ["rxjs", "zod", "@tanstack"], large: Array(17).fill("rxjs") };

/** Packages side by side under one config. */
const combined = (prefixes) => [
  ...prefixes.flatMap((prefix, at) =>
    named(prefix)
      .files()
      .flatMap(([name, text]) => (name.endsWith(".ts") ? [[`p${at}/${name}`, text]] : [])),
  ),
  ["tsconfig.json", JSON.stringify({ compilerOptions: OPTIONS })],
];

/** The sum of the peaks of a process and all below it. */
function peakMegabytes(pid) {
  const read = (name) => fs.readFileSync(`/proc/${pid}/${name}`, "utf8");
  const children = fs
    .readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => read(`task/${task}/children`).match(/\d+/g) ?? []);
  return children.reduce((sum, child) => sum + peakMegabytes(child), /VmHWM:\s*(\d+)/.exec(read("status"))[1] / 1024);
}

async function measure(files) {
  const sandbox = new Sandbox(files);
  sandbox.env.DEFTEDIT_ENGINE_TIMEOUT = "300";
  const names = files.map(([name]) => name).filter((name) => /(?<!\.d)\.ts$/.test(name));
  const [compiles, renames, checks, peaks] = [[], [], [], []];
  const pick = picker(1, "speed");
  for (let round = 0; round < ROUNDS; round++) {
    // One run of a large project's compiler is long enough to be steady.
    if (round === 0 || names.length < 1000)
      compiles.push((await timed(() => compile(sandbox.root, "typescript5", "--noEmit"))).ms);
    const server = await startDeftedit(sandbox);
    const edit = async (operation) => {
      const { value, ms } = await timed(() => server.call("multi_read_edit", { operations: [operation], types: true }));
      assert.match(value, /types ok/);
      return ms;
    };
    const [from, to] = round % 2 ? ["release", "unsubscribe"] : ["unsubscribe", "release"];
    renames.push(await edit({ file_path: `p0/src/internal/Subscription.ts#Subscription.${from}`, rename_to: to }));
    for (let at = 0; at < EDITS; at++)
      checks.push(await edit({ file_path: `${pick(names)}+`, new_string: `export const added${round}x${at} = 1;` }));
    peaks.push(peakMegabytes(server.pid));
    await server.close();
  }
  const beside = (ms) => `${Math.round(ms)} ms (${(median(compiles) / ms).toFixed(1)}×)`;
  const times = [median(renames), median(checks), Math.max(...checks)].map(beside);
  return [names.length, `${Math.round(median(compiles))} ms`, ...times, `${Math.round(Math.max(...peaks))} MB`];
}

export async function measureSpeed(only) {
  const rows = [];
  for (const [name, prefixes] of Object.entries(PROJECTS))
    if (only.test(name)) rows.push(await measure(combined(prefixes)));
  printTable(
    [
      "Files",
      "`tsc` 5",
      "First rename, with its check",
      "Warm edit and check, median",
      "The same, slowest",
      "Peak memory",
    ],
    rows,
  );
}
