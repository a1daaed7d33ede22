// Usage: node bench/patterns.mjs [rewrites] [search] [harder]. Structural rewrites of real packages, judged by each
// language's own parser, and a structural search beside the ast-grep CLI, which is fetched on first use.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { judge, shapeOf } from "./patterns/judge.mjs";
import { PYTHON, SCRIPT } from "./patterns/parsers.mjs";
import { figure, megabytes, milliseconds, table, times } from "./report/table.mjs";
import { release, sources } from "./support/packages.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { startDeftedit } from "./support/server.mjs";
import { median, timed } from "./support/timing.mjs";

const AST_GREP = "0.51.3";
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const THINKING_MILLISECONDS = Number(process.env.THINKING_MILLISECONDS ?? 1000);

const filesOf = (specs, wanted) =>
  specs.flatMap((spec) =>
    [...sources(release(spec), wanted)].map(([name, text]) => [`${spec.replace("/", "+")}/${name}`, text]),
  );
const scripts = () =>
  filesOf(
    ["eslint@9.17.0", "webpack@5.97.1", "rxjs@7.8.1", "@tanstack/query-core@5.62.0"],
    /^(?:lib\/.*\.js|src\/.*\.ts)$/,
  );
function pythons() {
  const library = execFileSync("python3", ["-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"], {
    encoding: "utf8",
  });
  const standard = ["", "asyncio", "email", "http", "logging", "unittest"].flatMap((folder) =>
    fs
      .readdirSync(path.join(library.trim(), folder))
      .filter((name) => name.endsWith(".py"))
      .map((name) => [path.join(folder, name), fs.readFileSync(path.join(library.trim(), folder, name), "utf8")]),
  );
  return [...filesOf(["node-gyp@11.0.0"], /\.py$/), ...standard.map(([name, text]) => [`python/${name}`, text])];
}

const REWRITES = [
  [SCRIPT, "$A.includes($B)", "$A.indexOf($B) !== -1"],
  [SCRIPT, "Array.isArray($A)", "$A instanceof Array"],
  [SCRIPT, "$A.push($$$B)", "append($A, $$$B)"],
  [PYTHON, "len($A)", "$A.__len__()"],
  [PYTHON, "isinstance($A, $B)", "type($A) is $B"],
];

/** These match nearly everywhere, and put every kind of expression under a tighter operator. */
const HARDER = [
  [SCRIPT, "$A ? $B : $C", "$A && $B || $C"],
  [SCRIPT, "$A || $B", "$B.or ?? -$A"],
  [SCRIPT, "$F($A)", "$A.pipe * new $F()"],
  [SCRIPT, "return $A", "throw $A.x"],
  [PYTHON, "$F($A)", "$A.pipe ** $F"],
  [PYTHON, "$A if $B else $C", "not $B and $A or $C"],
  [PYTHON, "$A % $B", "$B < $A if x else y"],
  // The judge counts an `elif` as a match that was left.
  [PYTHON, "if $C:\n    $$$B", "while $C:\n    with lock:\n        $$$B"],
];

async function measureRewrites(rewrites, every = 1) {
  const corpora = new Map([
    [SCRIPT, scripts()],
    [PYTHON, pythons()],
  ]);
  const rows = [];
  for (const [language, pattern, replacement] of rewrites) {
    const files = corpora.get(language).filter((_, index) => index % every === 0);
    const trees = language.parse(files);
    const sandbox = new Sandbox(files);
    const server = await startDeftedit(sandbox, "--no-types");
    const operation = {
      file_path: "**/*",
      old_string: pattern,
      new_string: replacement,
      structural: true,
      replace_all: true,
    };
    const { ms } = await timed(() => server.call("multi_read_edit", { operations: [operation] }));
    await server.close();
    const results = files.map(([name]) => [name, sandbox.read(name)]);
    const shapes = [pattern, replacement].map((each) => shapeOf(each, language));
    const total = { done: 0, left: 0, wrong: 0 };
    for (const [index, tree] of language.parse(results).entries()) {
      const [[name, before], [, after]] = [files[index], results[index]];
      if (!trees[index]) continue;
      const verdict = judge(trees[index], tree, ...shapes);
      const keepsComments =
        (after.match(language.comments) ?? []).length >= (before.match(language.comments) ?? []).length;
      if (!verdict || !keepsComments) console.error(`wrong: ${name} after ${pattern}`);
      total.done += verdict?.done ?? 0;
      total.left += verdict?.left ?? 0;
      total.wrong += Number(!verdict || !keepsComments);
    }
    const shown = (code) => `\`${code.replace(/\n */g, " ").replaceAll("|", "\\|")}\``;
    const matches = total.done + total.left;
    rows.push([
      `${shown(pattern)} to ${shown(replacement)}`,
      files.length,
      matches,
      `${figure((100 * total.done) / matches)}%`,
      total.wrong,
      milliseconds(ms),
    ]);
  }
  return table([["rewrite", "files", "matches", "done (99%)", "wrong files (0)", "time"], ...rows]);
}

const SEARCHES = [
  "$A.includes($B)",
  "$A.push($B)",
  "$A === undefined",
  "new Map()",
  "Object.keys($A)",
  "throw new $E($$$A)",
  "$A.length > 0",
];

async function measureSearch() {
  const suffix = { linux: "-gnu", win32: "-msvc" }[process.platform] ?? "";
  const astGrep = path.join(
    release(`@ast-grep/cli-${process.platform}-${process.arch}${suffix}@${AST_GREP}`),
    "ast-grep",
  );
  fs.chmodSync(astGrep, 0o755);
  const files = filesOf(["eslint@9.17.0", "webpack@5.97.1", "fastify@5.2.0", "axios@1.7.8"], /^lib\/.*\.js$/).slice(
    0,
    1000,
  );
  const sandbox = new Sandbox(files);
  const samples = SEARCHES.map(() => ({ ours: [], theirs: [] }));
  let peak = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const server = await startDeftedit(sandbox);
    for (const [index, pattern] of SEARCHES.entries()) {
      const ours = await timed(() => server.call("be-search", { pattern, structural: true }));
      // A model thinks between calls, and the server parses ahead meanwhile. Neither program is timed against that.
      await pause(THINKING_MILLISECONDS);
      const theirs = await timed(() =>
        execFileSync(astGrep, ["run", "-p", pattern, "-l", "js", "--json=stream", "."], {
          cwd: sandbox.root,
          maxBuffer: 1 << 28,
        }),
      );
      samples[index].ours.push(ours.ms);
      samples[index].theirs.push(theirs.ms);
      samples[index].hits = [Number.parseInt(ours.value, 10), theirs.value.toString().split("\n").length - 1];
    }
    peak = Math.max(peak, server.megabytes("VmHWM"));
    await server.close();
  }
  const rows = samples.map(({ ours, theirs, hits }, index) => [
    `${index === 0 ? "first" : "then"} \`${SEARCHES[index]}\``,
    hits.join(" / "),
    milliseconds(median(ours)),
    milliseconds(median(theirs)),
    times(median(ours) / median(theirs)),
  ]);
  const size = files.reduce((sum, [, text]) => sum + Buffer.byteLength(text), 0) / 2 ** 20;
  return `${table([["search", "matches, ours / theirs", "deftedit", `ast-grep ${AST_GREP}`, "ratio"], ...rows])}

${files.length} files, ${megabytes(size)}; medians of ${ROUNDS} servers, with ${THINKING_MILLISECONDS} ms between calls. The server's peak memory: ${megabytes(peak)}.`;
}

const SECTIONS = {
  search: measureSearch,
  rewrites: () => measureRewrites(REWRITES),
  harder: () => measureRewrites(HARDER, 5),
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["search", "rewrites"])
  console.log(`${await SECTIONS[name]()}\n`);
