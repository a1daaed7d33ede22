// Moves files, folders and declarations drawn at random in real packages, and has each language's own tools judge the
// result. docs/moves.md gives the method.
//   node bench/moves.mjs [--count 60] [--seed 1] [--only Python] [--kind files|declarations] [--verbose]
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { SUBJECTS } from "./moves/subjects.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { DIST } from "./support/server.mjs";

const text = (fallback) => ({ type: "string", default: fallback });
const { values: flags } = parseArgs({
  options: { count: text("60"), seed: text("1"), only: text(""), kind: text(""), verbose: { type: "boolean" } },
});
const { openWorkspace } = await import(pathToFileURL(path.join(DIST, "index.js")));
const { posix } = path;

/** Each trial draws from its own stream, so one can be repeated alone. */
function picker(...key) {
  let draws = 0;
  return (items) =>
    items[
      createHash("sha256")
        .update([flags.seed, ...key, draws++].join())
        .digest()
        .readUInt32BE() % items.length
    ];
}

function drawPath(pick, { code, subject }) {
  const file = pick(code);
  const [folder, extension] = [posix.dirname(file), posix.extname(file)];
  const others = [...new Set(code.map(posix.dirname))].filter((one) => !`${one}/`.startsWith(`${folder}/`));
  const way = pick(["rename", "other folder", "new folder", "folder"]);
  if (way === "folder" && folder !== ".") {
    const parent = pick([posix.dirname(folder), pick(others) ?? "."]);
    return [{ file_path: folder, rename_to: posix.join(parent, "moved") }];
  }
  const to =
    way === "other folder"
      ? (pick(others) ?? folder)
      : way === "new folder" && subject.language !== "Go"
        ? `${folder}/fresh`
        : folder;
  return [{ file_path: file, rename_to: posix.join(to, `moved${extension}`) }];
}

async function drawDeclaration(pick, { code, workspace, subject }) {
  for (;;) {
    const file = pick(code);
    const { outline = [] } = (await workspace.read(file, { outline: true })).views[0];
    const lines = (await workspace.read(file)).views[0].lines;
    const isDeclaration = ({ depth, name, start }) =>
      depth === 0 && /^\w+$/.test(name) && !/^(?:__|init$|main$|_$)/.test(name) && !/require\(/.test(lines[start - 1]);
    const declaration = pick(outline.filter(isDeclaration));
    if (!declaration) continue;
    const siblings = code.filter((other) => other !== file && posix.dirname(other) === posix.dirname(file));
    const fresh = posix.join(posix.dirname(file), `moved${posix.extname(file)}`);
    const move_to =
      pick([
        fresh,
        fresh,
        pick(siblings),
        pick(code.filter((other) => other !== file && (subject.language !== "Go" || !other.includes("cmd/")))),
      ]) ?? fresh;
    return [{ file_path: `${file}#${declaration.name}`, move_to }];
  }
}

function judge({ subject, box }, operations = [], changed = []) {
  const renamed = (name) =>
    operations.reduce(
      (now, { file_path, rename_to }) =>
        rename_to && `${now}/`.startsWith(`${file_path}/`) ? rename_to + now.slice(file_path.length) : now,
      name,
    );
  const files = fs
    .readdirSync(box.root, { recursive: true })
    .filter((name) => subject.code.test(name) && !name.startsWith("."));
  const first = changed.filter((name) => subject.code.test(name)).slice(0, 1);
  return subject.judge(box.root, subject.entry && renamed(subject.entry), files.sort(), first);
}

/** The faults of a kind that there are more of than before, and the exports that are gone. */
function newFaults(before, after) {
  const kindOf = (line) => line.split("\t")[0];
  const countIn = (lines, kind) => lines.filter((line) => kindOf(line) === kind).length;
  const more = after.filter(
    (line) => line[0] !== "+" && countIn(after, kindOf(line)) > countIn(before, kindOf(line)) && !before.includes(line),
  );
  return [...more, ...before.filter((line) => line[0] === "+" && !after.includes(line))];
}

/** The addresses that a refusal offers: what must move along (the answer shows up to 40), or the parts of one name. */
function remedyOf({ problems: [problem] }) {
  const addresses = problem?.along ?? problem?.candidates?.map(({ address }) => address) ?? [];
  return addresses.length <= 40 ? addresses : [];
}

async function attempt(trial, drawn) {
  const { workspace } = trial;
  let operations = drawn;
  const start = performance.now();
  let result = await workspace.edit(operations);
  const milliseconds = performance.now() - start;
  // As a caller would, take along what a refusal names.
  for (let tries = 0; tries < 2 && remedyOf(result).length > 0 && drawn[0].move_to; tries++) {
    operations = remedyOf(result).map((file_path) => ({ file_path, move_to: drawn[0].move_to }));
    result = await workspace.edit(operations);
  }
  const answer = workspace.describe(result);
  if (!result.ok) return { outcome: "refused", milliseconds, answer };
  const faults = newFaults(
    trial.baseline,
    judge(
      trial,
      operations,
      drawn.map((one) => one.move_to ?? one.rename_to),
    ),
  );
  const isTold = result.imports?.left.length > 0 || result.imports?.untouched.length > 0;
  const diff =
    faults.length > 0 && flags.verbose
      ? workspace.describe(await workspace.history(result.transaction)).slice(0, 1200)
      : "";
  if (!(await workspace.rollback()).ok) throw new Error(`no undo of ${JSON.stringify(operations)}`);
  const outcome = faults.length > 0 ? (isTold ? "told" : "silent") : operations === drawn ? "works" : "along";
  return {
    outcome,
    milliseconds,
    answer: [answer.split("\n").slice(-3).join("\n"), ...faults.slice(0, 4), diff].join("\n"),
  };
}

const KINDS = { files: drawPath, declarations: drawDeclaration };
const subjects = SUBJECTS.filter(({ language, name }) => new RegExp(flags.only).test(`${language} ${name}`));
const results = [];
for (const [index, subject] of subjects.entries()) {
  const files = [...subject.files()];
  const box = new Sandbox(files);
  const workspace = openWorkspace({ roots: [box.root], stateFolder: box.state });
  const baseline = judge({ subject, box });
  // A module that fails to load already, such as one for Windows, can't be judged.
  const loads = (name) => !baseline.some((line) => line.includes(` at load	${name}:`));
  const code = files.map(([name]) => name).filter((name) => subject.code.test(name) && loads(name));
  const trial = { subject, box, workspace, code, baseline };
  if (flags.verbose)
    console.error(
      `## ${subject.name}: ${code.length} files, ${trial.baseline.filter((line) => line[0] !== "+").length} faults at the start, ${trial.baseline.filter((line) => / at load/.test(line)).length} of them at load`,
    );
  for (const [kind, draw] of Object.entries(KINDS).filter(([name]) => name.startsWith(flags.kind))) {
    for (let number = index; number < Number(flags.count); number += subjects.length) {
      const operations = await draw(picker(subject.name, kind, Math.floor(number / subjects.length)), trial);
      const { outcome, milliseconds, answer } = await attempt(trial, operations);
      results.push({ kind, language: subject.language, outcome, milliseconds });
      if (flags.verbose && (outcome !== "works" || /still stands|not touched/.test(answer)))
        console.error(`${outcome}: ${JSON.stringify(operations)}\n${outcome === "along" ? "" : answer}`.trim());
    }
  }
  await workspace.close();
}

const COLUMNS = {
  works: "Work",
  along: "Work with what the refusal named",
  refused: "Refused",
  told: "Broken, and told",
  silent: "Broken in silence",
};
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
row("Moves of", "Language", "Tried", ...Object.values(COLUMNS), "Median ms");
row(...Array(9).fill("---"));
for (const kind of Object.keys(KINDS)) {
  for (const language of [...new Set(subjects.map((one) => one.language)), "all"]) {
    const some = results.filter((one) => one.kind === kind && [one.language, "all"].includes(language));
    const times = some.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
    const counts = Object.keys(COLUMNS).map((outcome) => some.filter((one) => one.outcome === outcome).length);
    if (some.length > 0) row(kind, language, some.length, ...counts, Math.round(times[times.length >> 1]));
  }
}
