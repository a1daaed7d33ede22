import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { parse as parseToml } from "smol-toml";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { parse as parseYaml } from "yaml";
import { runInstall } from "../src/cli/install.js";

const OVERRIDES = /^(XDG_|CLINE_|CLAUDE_CONFIG_DIR|CODEX_HOME|CONTINUE_GLOBAL_DIR|GEMINI_CLI_HOME|APPDATA)/;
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
  if (file.endsWith(".yaml")) return parseYaml(read(file)).mcpServers[0];
  const config = file.endsWith(".toml") ? parseToml(read(file)) : JSON.parse(read(file));
  return Object.values(config)[0].deftedit;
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
  ["codex", false, ".codex/config.toml", []],
  ["codex", true, "../home/.codex/config.toml", []],
  ["gemini", false, ".gemini/settings.json", []],
  ["gemini", true, "../home/.gemini/settings.json", []],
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
