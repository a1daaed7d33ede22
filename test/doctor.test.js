import fs from "node:fs";
import { expect, test } from "vitest";
import { project } from "./support/project.js";

function doctor({ cli }, args = [], env = {}) {
  const { status, stdout } = cli(["doctor", "-o", "json", ...args], { env: { PATH: "", ...env } });
  const { ok, ...sections } = JSON.parse(stdout);
  expect(status).toBe(ok ? 0 : 1);
  return Object.values(sections).flatMap((findings) => findings.map(({ status, text }) => `${status} ${text}`));
}

const faults = (lines) => lines.filter((line) => line.startsWith("fault"));

test("a healthy project shows its root, store, clients, rules and engines", () => {
  const folder = project({ ".cursorignore": "private/\n" });
  folder.cli(["install", "codex"]);
  const lines = doctor(folder, ["--deny", "*.sql"]);
  expect(faults(lines)).toEqual([]);
  for (const part of [
    folder.root,
    folder.stateFolder,
    "ok codex",
    ".cursorignore: private/",
    "--deny: *.sql",
    "ok TypeScript",
    "no gopls",
  ])
    expect(lines.join("\n")).toContain(part);
  expect(folder.cli(["doctor", "--lang", "zh"]).stdout).toMatch(/^根目录\n {2}ok /);
});

test("each fault is named with its fix, and the fix works", () => {
  const folder = project({
    ".mcp.json": JSON.stringify({ mcpServers: { deftedit: { command: "/gone/node", args: [] } } }),
    ".codex/config.toml": '[mcp_servers.deftedit]\ncommand = "deftedit"\n',
    ".gemini/settings.json": "{",
    ".claude/settings.json": "{,}",
    blocker: "",
  });
  expect(faults(doctor(folder, [], { DEFTEDIT_STATE_DIR: folder.at("blocker/state") }))).toEqual(
    [
      /DEFTEDIT_STATE_DIR/,
      /gone.*install claude-code/,
      /lacks.*install codex/,
      /gemini.*not valid/,
      /settings\.json.*rules may be missed/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  for (const client of ["claude-code", "codex"]) folder.cli(["install", client]);
  for (const name of [".gemini", ".claude"]) fs.rmSync(folder.at(name), { recursive: true });
  expect(faults(doctor(folder))).toEqual([]);
});
