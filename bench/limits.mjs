// Usage: node bench/limits.mjs [TEXT], for the cases whose name holds that. Linux only.
// DEFTEDIT_DIST names the build to measure, if not dist/.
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

const filler = (bytes) => Buffer.alloc(bytes, `${"filler ".repeat(9)}\n`);

function writeLarge(file, megabytes) {
  for (let at = 0; at < megabytes; at++)
    fs.appendFileSync(file, at === 50 ? filler(MEGABYTE).fill("needle", 0, 6) : filler(MEGABYTE));
}

const hundredMegabytes = (file) => writeLarge(file, 100);

const LARGE = ["a", "b", "c", "d"];
const largeFiles = (file) => LARGE.map((name) => writeLarge(path.join(file, "..", name), 150));
const deleteLarge = () => ["multi_edit", { edits: LARGE.map((file_path) => ({ file_path, delete: true })) }];
const rollBack = () => ["be-trx", { action: "rollback" }];

function manyFiles(file) {
  for (let index = 0; index < 8000; index++) {
    const folder = path.join(file, "../src", `${index % 80}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, `${index}.dat`), filler(52_429).fill(`needle${index} `.padEnd(12), 0, 12));
  }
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
  {
    name: "a glob read of 400 MB in 8,000 files",
    prepare: manyFiles,
    call: () => ["be-read", { file: "src/**" }],
    answer: /needle/,
  },
  {
    name: "a regex search of those",
    prepare: manyFiles,
    call: () => ["be-search", { pattern: "[a-n]+\\d+", use_regex: true, path: "src" }],
    answer: /^8000 matches/,
  },
  {
    name: "a glob edit of them all",
    prepare: manyFiles,
    call: () => edits(1, { file_path: "src/**", old_string: "needle", new_string: "edited", replace_all: true }),
    answer: /^ok.* 8000 files/,
  },
  { name: "deleting four files of 150 MB", prepare: largeFiles, call: deleteLarge, answer: /^ok/ },
  {
    name: "rolling that back",
    prepare: largeFiles,
    earlier: [deleteLarge],
    call: rollBack,
    answer: /^ok/,
  },
  {
    name: "redoing it",
    prepare: largeFiles,
    earlier: [deleteLarge, rollBack],
    call: () => ["be-trx", { action: "redo" }],
    answer: /^ok/,
  },
  {
    name: "rolling back a line of a 100 MB file",
    prepare: hundredMegabytes,
    earlier: [() => edits(1, { old_string: "needle", new_string: "edited" })],
    call: rollBack,
    answer: /^ok/,
  },
];

async function runOnce({ prepare, earlier = [], call, answer }) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "deftedit-limits-"));
  const command = ["prlimit", `--data=${CAP_MEGABYTES * MEGABYTE}`, process.execPath, EXECUTABLE];
  try {
    prepare?.(path.join(root, "f.txt"));
    const line = toolCall(1, ...call());
    const env = { PATH: process.env.PATH, DEFTEDIT_STATE_DIR: path.join(root, "state") };
    const { ask, child, ended } = await rawServer(command, { root, env });
    for (const [id, make] of earlier.entries()) await ask(`e${id}`, toolCall(`e${id}`, ...make()));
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
for (const one of CASES.filter(({ name }) => name.includes(process.argv[2] ?? ""))) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await runOnce(one));
  const worst = (key) => Math.ceil(Math.max(...runs.map((run) => run[key])));
  const missed = worst("milliseconds") > (one.seconds ?? Infinity) * 1000 || worst("peak") >= PEAK_MEGABYTES;
  console.log(`| ${one.name} | ${worst("milliseconds")} ms | ${worst("peak")} MB |${missed ? " MISSED" : ""}`);
  if (missed) process.exitCode = 1;
}
