// Installs the package outside the checkout, as users would, and tries its server, command line and library.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** The oldest that `engines` allows of each line, and the newest. */
const NODE_VERSIONS = ["20.19.0", "22.13.0", "24"];

const CONSUMER = `import { openWorkspace, replaceLines } from "deftedit";
const workspace = openWorkspace();
const result = await workspace.edit([{ file_path: "a.yml#key", new_string: replaceLines("old\\n", 1, 1, "key: library") }]);
const added: number = result.ok ? (result.files[0]?.added ?? 0) : -1;
// @ts-expect-error An operation needs a file.
await workspace.edit([{}]);
await workspace.close();
console.log(added);
`;

/** A declaration and a user in another file, for each engine that comes with the package. */
const RENAMED = [
  { "b.ts": "export const one = 1;\n", "c.ts": 'import { one } from "./b.js";\nconsole.log(one);\n' },
  {
    "d.cjs": "exports.one = function () {};\n",
    "e.cjs": 'require("./d.cjs").one();\n',
  },
  { "f.py": "one = 1\n", "g.py": "from f import one\n\nprint(one)\n" },
];
const MOST_MEGABYTES = 190;

const scratch = mkdtempSync(join(tmpdir(), "deftedit-package-"));
const run = (command, args, options) => execFileSync(command, args, { encoding: "utf8", ...options });

function install(name, ...args) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{"type":"module","private":true}');
  run("npm", ["install", "--no-audit", "--no-fund", "--loglevel=error", ...args], { cwd });
  return cwd;
}

function compileConsumer(cwd) {
  writeFileSync(join(cwd, "consumer.ts"), CONSUMER);
  const types = ["--typeRoots", resolve("node_modules/@types"), "--types", "node"];
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022", ...types];
  run(process.execPath, [resolve("node_modules/typescript/bin/tsc"), ...flags, "consumer.ts"], {
    cwd,
    stdio: "inherit",
  });
}

async function tryOut(label, cwd, node) {
  const env = { PATH: process.env.PATH, HOME: join(scratch, "home") };
  const executable = join(cwd, "node_modules/.bin/deftedit");
  writeFileSync(join(cwd, "a.py"), "def f():\n    return 1\n");
  writeFileSync(join(cwd, "a.yml"), "key: old\n");

  const client = new Client({ name: "check", version: "1" });
  await client.connect(new StdioClientTransport({ command: node, args: [executable], cwd, env }));
  await client.callTool({ name: "be-insert", arguments: { file: "a.py#f", content: "server = 1" } });
  await client.close();
  assert.match(run(node, [executable, "insert", "a.py:0", "-c", "cli = ("], { cwd, env }), /new syntax error/);
  assert.equal(readFileSync(join(cwd, "a.py"), "utf8"), "cli = (\ndef f():\n    return 1\n\n\nserver = 1\n");
  assert.equal(run(node, ["consumer.js"], { cwd, env }), "1\n");
  assert.equal(readFileSync(join(cwd, "a.yml"), "utf8"), "key: library\n");
  for (const files of RENAMED.map(Object.entries)) {
    for (const [name, text] of files) writeFileSync(join(cwd, name), text);
    assert.match(run(node, [executable, "rename", `${files[0][0]}#one`, "two", "--types"], { cwd, env }), /types ok/);
    for (const [name, text] of files)
      assert.equal(readFileSync(join(cwd, name), "utf8"), text.replaceAll("one", "two"));
  }
  console.log(`works: ${label}, Node ${run(node, ["--version"]).trim()}`);
}

try {
  run("npx", ["publint", "--strict"], { stdio: "inherit" });
  const tarball = run("npm", ["pack", "--silent", "--pack-destination", scratch]).trim().split("\n").at(-1);
  const packed = install("tarball", "--ignore-scripts", join(scratch, tarball));
  const megabytes = Number.parseInt(run("du", ["-sm", "node_modules"], { cwd: packed }), 10);
  assert(megabytes < MOST_MEGABYTES, `the install takes ${megabytes} MB`);
  console.log(`installed: ${megabytes} MB`);
  compileConsumer(packed);
  for (const version of NODE_VERSIONS) {
    await tryOut("tarball", packed, join(install(`node-${version}`, `node@${version}`), "node_modules/.bin/node"));
  }
  const cloned = install("git", `git+${pathToFileURL(resolve("."))}`);
  compileConsumer(cloned);
  await tryOut("git URL", cloned, process.execPath);
} finally {
  rmSync(scratch, { recursive: true });
}
