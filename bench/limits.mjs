// Usage: node bench/limits.mjs. Linux only. DEFTEDIT_DIST names the build to measure, if not dist/.
// Times each refusal and a large edit in a fresh server under a memory cap, and exits with 1 if one misses its bound.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { rawServer, textOf, toolCall } from "../test/safety/support/wire.js";

const MEGABYTE = 1024 * 1024;
const CAP_MEGABYTES = 512;
const PEAK_MEGABYTES = 400;
const RUNS = 5;
const EXECUTABLE = path.resolve(process.env.DEFTEDIT_DIST ?? "dist", "deftedit.cjs");

const edits = (count, edit) => ["multi_edit", { edits: Array(count).fill({ file_path: "f.txt", ...edit }) }];
const holding = (text) => (file) => fs.writeFileSync(file, text);

function hundredMegabytes(file) {
  const block = Buffer.alloc(MEGABYTE, `${"filler ".repeat(9)}\n`);
  for (let at = 0; at < 100; at++) fs.appendFileSync(file, at === 50 ? Buffer.from(block).fill("needle", 0, 6) : block);
}

const CASES = [
  {
    name: "a request of 65 MB",
    call: () => ["be-write", { file: "f.txt", content: "x".repeat(65 * MEGABYTE) }],
    answer: /64 MB/,
    seconds: 1,
  },
  {
    name: "5,001 operations",
    call: () => edits(5001, { old_string: "a", new_string: "b" }),
    answer: /limit of 5000/,
    seconds: 1,
  },
  {
    name: "a file of 257 MB",
    prepare(file) {
      fs.writeFileSync(file, "");
      fs.truncateSync(file, 257 * MEGABYTE);
    },
    call: () => edits(1, { old_string: "a", new_string: "b" }),
    answer: /256 MB/,
    seconds: 1,
  },
  {
    name: "2 million matches in a file",
    prepare: holding("a\n".repeat(2_000_000)),
    call: () => edits(1, { old_string: "a", new_string: "b", replace_all: true }),
    answer: /matches in one file/,
    seconds: 1,
  },
  {
    name: "a runaway regex",
    prepare: holding(`${"a".repeat(50)}!\n`),
    call: () => edits(1, { old_string: "(a+)+$", new_string: "b", use_regex: true }),
    answer: /timed out/,
    seconds: 2.5,
  },
  {
    name: "ten runaway regexes in one call",
    prepare: holding(`${"a".repeat(50)}!\n`),
    call: () => edits(10, { old_string: "(a+)+$", new_string: "b", use_regex: true }),
    answer: /timed out/,
    seconds: 2.5,
  },
  {
    name: "one line of a 100 MB file, by number",
    prepare: hundredMegabytes,
    call: () => ["be-replace", { file: "f.txt:800000", content: "edited" }],
    answer: /^ok/,
  },
  {
    name: "one line of a 100 MB file, by text",
    prepare: hundredMegabytes,
    call: () => edits(1, { old_string: "needle", new_string: "edited" }),
    answer: /^ok/,
  },
];

async function runOnce({ prepare, call, answer }) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "deftedit-limits-"));
  const command = ["prlimit", `--data=${CAP_MEGABYTES * MEGABYTE}`, process.execPath, EXECUTABLE];
  try {
    prepare?.(path.join(root, "f.txt"));
    const line = toolCall(1, ...call());
    const env = { PATH: process.env.PATH, DEFTEDIT_STATE_DIR: path.join(root, "state") };
    const { ask, child, ended } = await rawServer(command, { root, env });
    const started = performance.now();
    const text = textOf(await ask(1, line));
    const milliseconds = performance.now() - started;
    const next = await ask(2, toolCall(2, "be-read", { file: "." }));
    const peak = Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024;
    child.stdin.end();
    await ended;
    if (!answer.test(text) || next.result.isError) throw new Error(`Unexpected answers: ${text}\n${textOf(next)}`);
    return { milliseconds, peak };
  } finally {
    fs.rmSync(root, { recursive: true });
  }
}

console.log(
  `${os.cpus()[0].model}, ${os.availableParallelism()} cores, Node ${process.version}; worst of ${RUNS} runs\n`,
);
console.log("| Case | Answered in | Peak memory |\n|---|--:|--:|");
for (const one of CASES) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await runOnce(one));
  const worst = (key) => Math.ceil(Math.max(...runs.map((run) => run[key])));
  const missed = worst("milliseconds") > (one.seconds ?? Infinity) * 1000 || worst("peak") >= PEAK_MEGABYTES;
  console.log(`| ${one.name} | ${worst("milliseconds")} ms | ${worst("peak")} MB |${missed ? " MISSED" : ""}`);
  if (missed) process.exitCode = 1;
}
