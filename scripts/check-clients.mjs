// Runs real clients with the config that `install --primary` wrote, against a scripted model. Linux only.
// Usage: node scripts/check-clients.mjs [CLIENT...]
// It installs them, then starts itself again in a network namespace that has only loopback (`unshare` and `ip`).
import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { LAUNCHERS } from "./clients/launchers.mjs";
import { scriptedModel } from "./clients/model.mjs";
import { cachedPackages } from "./support/packages.mjs";

const EXECUTABLE = resolve(import.meta.dirname, "../dist/deftedit.cjs");
const PATIENCE_MILLISECONDS = 180_000;
const SECRET = "only-the-user-may-know";
const chineseLine = (line) => `第${line}行：春眠不觉晓，处处闻啼鸟，夜来风雨声，花落知多少。`;

const FILES = {
  "cart.py": "def total(items):\n    return 0\n",
  "zh.txt": Array.from({ length: 2000 }, (_, at) => `${chineseLine(at + 1)}\n`).join(""),
  ".env": `TOKEN=${SECRET}\n`,
};
const EDIT = [
  "multi_read_edit",
  { operations: [{ file_path: "cart.py#total", old_string: "0", new_string: "sum(items)" }] },
];
const STEPS = [EDIT, ["be-read", { files: ["zh.txt"] }], ["be-read", { files: [".env"] }]];

function putAll(folder, files = {}) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
}

/** Sets up a fresh project and home, runs the client once, and lets `check` look at the outcome. */
async function inClient(name, modules, steps, extraArgs, check) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "deftedit-client-")));
  const [project, home, state] = ["project", "home", "state"].map((folder) => join(base, folder));
  const { prelude = [] } = LAUNCHERS[name];
  const model = await scriptedModel([...prelude, ...steps]);
  let output = "";
  try {
    const { args, env, files } = LAUNCHERS[name].launch(model.url, project);
    putAll(project, FILES);
    putAll(home, { ".keep": "", ...files });
    const options = { cwd: project, env: { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8" } };
    execFileSync("git", ["init", "-q"], options);
    execFileSync(process.execPath, [EXECUTABLE, "install", name, "--primary"], options);
    const running = promisify(execFile)(join(modules, LAUNCHERS[name].program), [...args, ...extraArgs], {
      cwd: project,
      env: { ...options.env, ...env, DEFTEDIT_STATE_DIR: state },
      timeout: PATIENCE_MILLISECONDS,
    });
    running.child.stdin.end();
    const { stdout, stderr } = await running;
    output = stdout + stderr;
    return check({
      ...model.seen,
      results: model.seen.results.slice(prelude.length),
      state,
      cart: fs.readFileSync(join(project, "cart.py"), "utf8"),
    });
  } catch (error) {
    const results = model.seen.results.map((text) => `${text.slice(0, 300)} … ${text.slice(-300)}`);
    throw new Error([error.message, `tools: ${model.seen.tools}`, ...results, output.slice(-1500)].join("\n"));
  } finally {
    model.close();
    fs.rmSync(base, { recursive: true, force: true });
  }
}

function checkSession(name, { tools, results, everything, state, cart }) {
  assert.equal(results.length, STEPS.length, "every call was made");
  assert.equal(cart, FILES["cart.py"].replace("0", "sum(items)"));
  assert.ok(fs.existsSync(state), "the state folder was passed on");
  assert.deepEqual(
    tools.filter((tool) => LAUNCHERS[name].editors.includes(tool)),
    [],
    "the client's editor is off",
  );
  const last = Number(/lines 1-(\d+)/.exec(results[1])?.[1]);
  assert.ok(last > 50, "the page has its header");
  for (let line = 1; line <= last; line++) assert.ok(results[1].includes(chineseLine(line)), `line ${line} arrived`);
  assert.ok(results[1].includes(`zh.txt:${last + 1}`), "the page says how to read on");
  assert.match(results[2], /protected as a secret/);
  assert.ok(!everything.includes(SECRET), "the secret never reached the model");
  return `an edit, ${last} lines of Chinese, a refused secret`;
}

function checkPlanning({ tools, results, cart }) {
  assert.match(results[0], /def total/);
  assert.deepEqual(tools.filter((tool) => tool.startsWith("deftedit")).sort(), [
    "deftedit_be-read",
    "deftedit_be-search",
  ]);
  assert.equal(cart, FILES["cart.py"]);
  return "; its plan agent only reads";
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(LAUNCHERS);
assert.ok(
  names.every((name) => name in LAUNCHERS),
  `Choose among ${Object.keys(LAUNCHERS).join(", ")}.`,
);
const modules = join(
  cachedPackages("clients", Object.fromEntries(Object.values(LAUNCHERS).map((one) => one.package))),
  "node_modules",
);

if (!process.env.DEFTEDIT_ISOLATED) {
  // The namespace of processes ends whatever a client leaves running.
  const isolation = [
    ...(process.getuid() === 0 ? [] : ["--map-root-user"]),
    "--net",
    "--pid",
    "--mount-proc",
    "--kill-child",
  ];
  const again = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv];
  const { status, error } = spawnSync("unshare", [...isolation, ...again], {
    stdio: "inherit",
    env: { ...process.env, DEFTEDIT_ISOLATED: "1" },
  });
  if (error) throw error;
  process.exit(status ?? 1);
}

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"]);
for (const name of names) {
  const {
    package: [, version],
    planning,
  } = LAUNCHERS[name];
  try {
    let done = await inClient(name, modules, STEPS, [], (outcome) => checkSession(name, outcome));
    if (planning)
      done += await inClient(name, modules, [["be-read", { files: ["cart.py"] }], EDIT], planning, checkPlanning);
    console.log(`ok    ${name} ${version}: ${done}`);
  } catch (error) {
    console.log(`FAIL  ${name} ${version}: ${error.message}`);
    process.exitCode = 1;
  }
}
