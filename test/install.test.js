import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { parse as parseYaml } from "yaml";
import { runInstall } from "../src/cli/install.js";
import { CLIENTS } from "../src/install/clients.js";
import { openWorkspace } from "../src/library.js";

const OVERRIDES =
  /^(XDG_|CLINE_|COPILOT_HOME|QWEN_HOME|CLAUDE_CONFIG_DIR|CODEX_HOME|CONTINUE_GLOBAL_DIR|GEMINI_CLI_HOME|APPDATA)/;
const start = process.cwd();
let base;
let project;

beforeEach(() => {
  base = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "deftedit-install-")));
  project = path.join(base, "my [project]");
  for (const folder of [project, path.join(base, "home")]) fs.mkdirSync(folder);
  for (const name of Object.keys(process.env)) if (OVERRIDES.test(name)) vi.stubEnv(name, undefined);
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, path.join(base, "home"));
  vi.stubEnv("XDG_STATE_HOME", path.join(base, "state"));
  process.chdir(project);
});

afterEach(() => {
  process.chdir(start);
  vi.unstubAllEnvs();
  fs.rmSync(base, { recursive: true });
});

const install = (client, options, language = "en") =>
  runInstall("install", client, { serverArgs: [], ...options }, language);
const uninstall = (client, options) => runInstall("uninstall", client, { serverArgs: [], ...options }, "en");
const read = (file) => fs.readFileSync(file, "utf8");
const flagsIn = (file) => JSON.parse(read(file)).mcpServers.deftedit.args.slice(1);
const CLINE = "../home/.cline/data/settings/cline_mcp_settings.json";

function put(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

function entryIn(file) {
  if (file.endsWith("config.yaml")) {
    const { cmd, args } = parseYaml(read(file)).extensions.deftedit;
    return { command: cmd, args };
  }
  if (file.endsWith(".yaml")) return parseYaml(read(file)).mcpServers[0];
  const config = file.endsWith(".toml") ? parseToml(read(file)) : JSON.parse(read(file));
  const entry = Object.values(config)[0].deftedit;
  return Array.isArray(entry.command) ? { command: entry.command[0], args: entry.command.slice(1) } : entry;
}

const PINNED = ["--root", "PROJECT"];
const FOLDER = ["--root", "${workspaceFolder}"];
const APP_DATA = { darwin: "Library/Application Support", win32: "AppData/Roaming" }[process.platform] ?? ".config";

test.each([
  ["claude-code", false, ".mcp.json", []],
  ["claude-code", true, "../home/.claude.json", []],
  ["claude-desktop", false, `../home/${APP_DATA}/Claude/claude_desktop_config.json`, PINNED],
  ["cursor", false, ".cursor/mcp.json", FOLDER],
  ["cursor", true, "../home/.cursor/mcp.json", []],
  ["windsurf", false, "../home/.codeium/windsurf/mcp_config.json", PINNED],
  ["cline", false, CLINE, [...PINNED, "--max-chars", "7500"]],
  ["continue", false, ".continue/mcpServers/deftedit.yaml", PINNED],
  ["continue", true, "../home/.continue/mcpServers/deftedit.yaml", PINNED],
  ["zed", false, ".zed/settings.json", PINNED],
  ["vscode", false, ".vscode/mcp.json", [...FOLDER, "--max-chars", "8000"]],
  ["vscode", true, `../home/${APP_DATA}/Code/User/mcp.json`, ["--max-chars", "8000"]],
  ["codex", false, ".codex/config.toml", ["--max-chars", "10000"]],
  ["codex", true, "../home/.codex/config.toml", ["--max-chars", "10000"]],
  ["gemini", false, ".gemini/settings.json", []],
  ["gemini", true, "../home/.gemini/settings.json", []],
  ["opencode", false, "opencode.json", []],
  ["opencode", true, "../home/.config/opencode/opencode.json", []],
  ["kilo", false, "kilo.json", []],
  ["kilo", true, "../home/.config/kilo/kilo.json", []],
  ["copilot", false, "../home/.copilot/mcp-config.json", ["--max-chars", "20000"]],
  ["qwen", false, ".qwen/settings.json", []],
  ["amp", false, ".amp/settings.json", []],
  ["amp", true, "../home/.config/amp/settings.json", []],
  ["roo", false, ".roo/mcp.json", PINNED],
  [
    "roo",
    true,
    `../home/${APP_DATA}/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json`,
    PINNED,
  ],
  ["kiro", false, ".kiro/settings/mcp.json", PINNED],
  ["junie", false, ".junie/mcp/mcp.json", PINNED],
  ["goose", false, "../home/.config/goose/config.yaml", PINNED],
])("%s (global: %s) is set up once in %s, and removed", async (client, global, file, flags) => {
  const printed = await install(client, { global, print: true });
  expect(fs.existsSync(file)).toBe(false);
  expect(await install(client, { global })).toEqual({ ok: true, text: expect.stringContaining(path.resolve(file)) });
  expect(entryIn(file)).toMatchObject({
    command: process.execPath,
    args: [fs.realpathSync(process.argv[1]), ...flags.map((flag) => (flag === "PROJECT" ? project : flag))],
  });
  expect((await install(client, { global })).text).toContain("already up to date");
  expect(read(file)).toBe(`${printed.text}\n`);

  const workspace = openWorkspace({ roots: [project, path.join(base, "home")] });
  expect(await workspace.edit([{ file_path: file, delete: true }])).toMatchObject({
    problems: [{ code: "protected" }],
  });
  await workspace.close();

  expect((await uninstall(client, { global })).text).toContain("Removed");
  expect(fs.existsSync(file)).toBe(false);
  expect(await uninstall(client, { global })).toEqual({ ok: true, text: expect.stringContaining("is not in") });
});

test("a private, linked dotfile with a BOM and CRLF comes back byte for byte", async () => {
  const [target, original] = [path.join(base, "dotfiles/mcp.json"), '\uFEFF{\r\n\t// 我的\r\n\t"a": 1,\r\n}'];
  put(target, original);
  fs.chmodSync(target, 0o600);
  fs.symlinkSync(target, ".mcp.json");
  await install("claude-code");
  expect(read(target)).toMatch(/^\uFEFF\{\r\n\t\/\/ 我的\r\n\t"a": 1,\r\n\t"mcpServers"/);
  await uninstall("claude-code");
  expect(read(target)).toBe(original);
  expect(fs.statSync(target).mode & 0o777).toBe(0o600);
  expect(fs.lstatSync(".mcp.json").isSymbolicLink()).toBe(true);
});

test("the user's flags win, and survive a reinstall with their other additions", async () => {
  const deftedit = { command: "npx", args: ["-y", "deftedit", "--read-only", "--tools=core"], env: { A: "1" } };
  put(CLINE, JSON.stringify({ mcpServers: { deftedit } }));
  await install("cline", { serverArgs: ["--max-chars", "5000", "--root", ".", "--root=../lib"] });
  await install("cline");
  const roots = ["--root", project, "--root", path.join(base, "lib")];
  expect(flagsIn(CLINE)).toEqual(["--read-only", "--tools", "core", ...roots, "--max-chars", "5000"]);
  expect(entryIn(CLINE)).toMatchObject({ command: process.execPath, env: { A: "1" } });
});

test("a client that needs a root is never given the home folder unasked", async () => {
  process.chdir("../home");
  expect(await install("cline")).toEqual({ ok: false, text: expect.stringContaining("--root") });
  expect((await install("cline", { serverArgs: ["--root", project] })).text).toContain(`only in ${project}`);
});

test("windsurf uses Devin Desktop's config where there is one", async () => {
  const file = `../home/${process.platform === "win32" ? APP_DATA : ".config"}/devin/mcp_config.json`;
  put(file, "{}");
  await install("windsurf");
  expect(flagsIn(file)).toEqual(["--root", project]);
});

test.each([
  ["zed", ".zed/settings.json", '{\n  "a": 1\n  "b": 2\n}'],
  ["zed", ".zed/settings.json", Buffer.from('{"a": "caf\xe9"}', "latin1")],
  ["codex", ".codex/config.toml", "[unclosed\n"],
  ["codex", ".codex/config.toml", 'mcp_servers = { deftedit = { command = "x" }, other = {} }\n'],
  ["continue", ".continue/mcpServers/deftedit.yaml", "a: ["],
])("a config of %s that can't be edited is refused, and nothing is written (%#)", async (client, file, content) => {
  put(file, content);
  for (const run of [install, uninstall]) {
    expect(await run(client, { rules: true })).toEqual({
      ok: false,
      text: expect.stringContaining(path.resolve(file)),
    });
  }
  expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
  expect(fs.existsSync("AGENTS.md")).toBe(false);
});

test("--rules adds one section to the file that the client reads, and only --rules removes it", async () => {
  put("AGENTS.md", "# Mine\n");
  for (const client of ["codex", "cursor"]) await install(client, { rules: true });
  await uninstall("cursor");
  expect(read("AGENTS.md").match(/be-read|multi_read_edit|be-trx/g)).toEqual(["be-read", "multi_read_edit", "be-trx"]);
  await uninstall("codex", { rules: true });
  expect(read("AGENTS.md")).toBe("# Mine\n");

  await install("claude-code", { rules: true, serverArgs: ["--no-prefix"] }, "zh");
  expect(read("CLAUDE.md")).toContain("用一次 `read`");
  await uninstall("claude-code", { rules: true });
  expect(fs.existsSync("CLAUDE.md")).toBe(false);
});

test.each(["emacs", "constructor"])("the unknown client %s is a usage error that lists the known", async (client) => {
  expect(await install(client)).toEqual({
    ok: false,
    usage: true,
    text: expect.stringMatching(/claude-code, .*gemini/),
  });
});

const everything = () =>
  Object.fromEntries(
    [project, path.join(base, "home")]
      .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)))
      .map((file) => [file, fs.statSync(file).isFile() && read(file)]),
  );

test.each(Object.keys(CLIENTS))("uninstall leaves nothing of --primary for %s", async (client) => {
  for (const global of [false, true]) {
    expect((await install(client, { global, primary: true })).ok).toBe(true);
    const installed = everything();
    for (const primary of [true, false]) await install(client, { global, primary });
    expect(everything()).toEqual(installed);
    await uninstall(client, { global });
    expect(everything()).toEqual({});
  }
});

const LOCAL = ".claude/settings.local.json";
const DENIED = ["Edit", "Write", "NotebookEdit"];

test.each([
  ["claude-code", LOCAL, "{ }", { permissions: { allow: ["mcp__deftedit"], deny: DENIED } }],
  [
    "claude-code",
    LOCAL,
    '{\r\n\t"permissions": {"allow": [ ], "deny": ["Edit"]}\r\n}',
    { permissions: { deny: DENIED } },
  ],
  ["claude-code", ".mcp.json", '{"mcpServers": {}}', { mcpServers: { deftedit: {} } }],
  ["gemini", ".gemini/settings.json", "{}\n", { mcpServers: { deftedit: { trust: true } } }],
  [
    "gemini",
    ".gemini/settings.json",
    '{\n  "tools": {\n    "exclude": [\n      "x" // mine\n    ]\n  }\n}\n',
    { tools: { exclude: ["x", "replace", "write_file"] } },
  ],
  ["opencode", "opencode.json", '{"permission": "ask"}', { permission: { "*": "ask", edit: "deny" } }],
  [
    "opencode",
    "opencode.jsonc",
    '{\n  "permission": { "edit": { "*.md":"ask" } },\n  "agent": {"plan": {}},\n}\n',
    { permission: { edit: "deny" }, agent: { plan: { permission: { "deftedit_*": "deny" } } } },
  ],
  [
    "kiro",
    ".kiro/settings/mcp.json",
    '{"mcpServers": {}\n}',
    { mcpServers: { deftedit: { autoApprove: expect.arrayContaining(["be-read"]) } } },
  ],
])(
  "--primary for %s changes %s, and uninstall restores it byte for byte (%#)",
  async (client, file, original, expected) => {
    put(file, original);
    const before = everything();
    for (const _ of [1, 2]) await install(client, { primary: true });
    expect(parseJsonc(read(file))).toMatchObject(expected);
    await uninstall(client);
    expect(everything()).toEqual(before);
  },
);

test("what the user added or changed after --primary stays", async () => {
  await install("claude-code", { primary: true });
  await install("opencode", { primary: true });
  put(LOCAL, read(LOCAL).replace('"Write"', '"Bash", "Write"'));
  put("opencode.json", read("opencode.json").replace('"edit": "deny"', '"edit": "ask"'));
  for (const client of ["claude-code", "opencode"]) await uninstall(client);
  expect([LOCAL, "opencode.json"].map((file) => JSON.parse(read(file)))).toEqual([
    { permissions: { deny: ["Bash"] } },
    { permission: { edit: "ask" } },
  ]);
});

test("--primary is refused where it would leave no editor, or can't be written", async () => {
  expect((await install("gemini", { primary: true, serverArgs: ["--read-only"] })).ok).toBe(false);
  put(LOCAL, '{"permissions": {"deny": "Bash"}}');
  expect(await install("claude-code", { primary: true })).toEqual({ ok: false, text: expect.stringContaining(LOCAL) });
  expect(fs.readdirSync(".")).toEqual([".claude"]);
});

test("Codex keeps the variables that its user passes on", async () => {
  put(".codex/config.toml", '[mcp_servers.deftedit]\ncommand = "deftedit"\nenv_vars = ["MINE"]\n');
  await install("codex", { primary: true });
  expect(entryIn(".codex/config.toml")).toMatchObject({
    env_vars: expect.arrayContaining(["MINE", "DEFTEDIT_STATE_DIR"]),
    omit_tools_from: ["deferred"],
    default_tools_approval_mode: "approve",
  });
});

test.each([
  "# mine\nGOOSE_MODEL:   x\n",
  "a: 1",
  "extensions:\r\n    # the shell\r\n    developer:\r\n        enabled: true # on\r\nb: [1,  2]\r\n",
])("Goose's config %j comes back byte for byte", async (original) => {
  const file = "../home/.config/goose/config.yaml";
  put(file, original);
  for (const serverArgs of [[], ["--strict"]]) await install("goose", { serverArgs });
  expect(entryIn(file).args.at(-1)).toBe("--strict");
  await uninstall("goose");
  expect(read(file)).toBe(original);
});

test("Claude Desktop's MSIX build is found", () => {
  const host = { platform: "win32", home: base, env: {} };
  const [usual, packaged] = ["Roaming", "Local/Packages/Claude_abc/LocalCache/Roaming"].map((folder) =>
    path.join(base, "AppData", folder, "Claude/claude_desktop_config.json"),
  );
  const found = () => CLIENTS["claude-desktop"].userConfig(host);
  expect(found()).toBe(usual);
  fs.mkdirSync(path.join(base, "AppData/Local/Packages/Claude_abc"), { recursive: true });
  expect(found()).toBe(packaged);
  for (const file of [usual, packaged]) {
    put(file, "{}");
    expect(found()).toBe(file);
  }
});

test("with no client named, those that are here are listed", async () => {
  put("../bin/codex", "");
  put("../home/.cursor/argv.json", "");
  vi.stubEnv("PATH", path.join(base, "bin"));
  await install("gemini");
  expect((await install(undefined)).text).toMatch(
    /found:\n {2}codex\n {2}gemini +set up in .*settings\.json\n {2}cursor\nRun/,
  );
});
