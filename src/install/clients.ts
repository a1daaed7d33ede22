// The clients that `install` knows, one row each.
import { join } from "node:path";
import { type Client, ONE_LIST, programAndArgs } from "./client.js";
import { SERVER_NAME } from "./format.js";
import { firstExisting, type Host, inAppData, inConfig, inHome, inPackages, inXdgConfig } from "./host.js";
import { jsonFormat } from "./json.js";
import type { Setting } from "./settings.js";
import { tomlFormat } from "./toml.js";
import { yamlListFormat } from "./yaml-list.js";
import { yamlMapFormat } from "./yaml-map.js";

const mcpServers = () => jsonFormat("mcpServers");
const STDIO = { type: "stdio" };
const CONTINUE_BLOCK = `mcpServers/${SERVER_NAME}.yaml`;

const listing = (path: string, ...items: string[]): Setting[] => items.map((item) => ({ path: path.split("."), item }));
const approving = (field: string) => ({ fields: (tools: readonly string[]) => ({ [field]: tools }) });
const claudeFolder = (host: Host) => host.env.CLAUDE_CONFIG_DIR || inHome(host, ".claude");

/** opencode, and Kilo, which is built on it. Both allow a server's tools unasked, also to the agent that only plans. */
const likeOpencode = (name: string, folder: string): Client => ({
  format: () => jsonFormat("mcp"),
  shape: ONE_LIST,
  projectConfigs: [`${folder}/${name}.jsonc`, `${folder}/${name}.json`, `${name}.jsonc`, `${name}.json`],
  userConfig: (host) => firstExisting(...["jsonc", "json"].map((type) => inXdgConfig(host, `${name}/${name}.${type}`))),
  program: name,
  root: "found",
  fields: { type: "local" },
  // The last rule that fits a tool decides.
  settings: Object.entries({ "*": "deny", "*read": "allow", "*search": "allow" }).map(([tools, value]) => ({
    path: ["agent", "plan", "permission", `${SERVER_NAME}_${tools}`],
    value,
  })),
  primary: { settings: [{ path: ["permission", "edit"], value: "deny" }], turnsEditorOff: true },
});

export const CLIENTS: Readonly<Record<string, Client>> = {
  "claude-code": {
    format: mcpServers,
    projectConfigs: [".mcp.json"],
    userConfig: (host) => join(host.env.CLAUDE_CONFIG_DIR || host.home, ".claude.json"),
    program: "claude",
    folder: claudeFolder,
    root: "found",
    fields: STDIO,
    primary: {
      // The shared settings would also take the editor from those who have no deftedit.
      file: (host, inProject) =>
        inProject ? ".claude/settings.local.json" : join(claudeFolder(host), "settings.json"),
      settings: [
        ...listing("permissions.allow", `mcp__${SERVER_NAME}`),
        ...listing("permissions.deny", "Edit", "Write", "NotebookEdit"),
      ],
      turnsEditorOff: true,
    },
    rulesFile: "CLAUDE.md",
    asksForTrust: true,
  },
  "claude-desktop": {
    format: mcpServers,
    userConfig(host) {
      // The MSIX build sees the usual file only until it has a copy of its own.
      const file = "Claude/claude_desktop_config.json";
      const packaged = inPackages(host, "Claude", file);
      return firstExisting(...packaged, inAppData(host, file), ...packaged);
    },
    root: "pinned",
    rulesFile: "CLAUDE.md",
  },
  codex: {
    format: () => tomlFormat("mcp_servers"),
    projectConfigs: [".codex/config.toml"],
    userConfig: (host) => join(host.env.CODEX_HOME || inHome(host, ".codex"), "config.toml"),
    program: "codex",
    root: "found",
    maxChars: 10_000,
    // Codex would hide the tools behind a search, and passes on only the variables that are listed.
    fields: {
      omit_tools_from: ["deferred"],
      env_vars: ["DEFTEDIT_STATE_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"],
    },
    primary: { fields: () => ({ default_tools_approval_mode: "approve" }) },
    asksForTrust: true,
  },
  gemini: {
    format: mcpServers,
    projectConfigs: [".gemini/settings.json"],
    userConfig: (host) => join(host.env.GEMINI_CLI_HOME || host.home, ".gemini/settings.json"),
    program: "gemini",
    root: "found",
    primary: {
      fields: () => ({ trust: true }),
      settings: listing("tools.exclude", "replace", "write_file"),
      turnsEditorOff: true,
    },
    rulesFile: "GEMINI.md",
    asksForTrust: true,
  },
  opencode: likeOpencode("opencode", ".opencode"),
  cursor: {
    format: mcpServers,
    projectConfigs: [".cursor/mcp.json"],
    userConfig: (host) => inHome(host, ".cursor/mcp.json"),
    program: "cursor",
    root: "variable",
    fields: STDIO,
    asksForTrust: true,
  },
  vscode: {
    format: () => jsonFormat("servers"),
    projectConfigs: [".vscode/mcp.json"],
    userConfig: (host) => inAppData(host, "Code/User/mcp.json"),
    program: "code",
    root: "variable",
    maxChars: 8000,
    fields: STDIO,
    asksForTrust: true,
  },
  copilot: {
    format: mcpServers,
    userConfig: (host) => join(host.env.COPILOT_HOME || inHome(host, ".copilot"), "mcp-config.json"),
    program: "copilot",
    root: "found",
    maxChars: 20_000,
    fields: { type: "local", tools: ["*"] },
  },
  qwen: {
    format: mcpServers,
    projectConfigs: [".qwen/settings.json"],
    userConfig: (host) => join(host.env.QWEN_HOME || inHome(host, ".qwen"), "settings.json"),
    program: "qwen",
    root: "found",
    primary: { fields: () => ({ trust: true }), settings: listing("permissions.deny", "Edit"), turnsEditorOff: true },
    rulesFile: "QWEN.md",
  },
  amp: {
    format: () => jsonFormat("amp.mcpServers"),
    projectConfigs: [".amp/settings.jsonc", ".amp/settings.json"],
    userConfig: (host) =>
      firstExisting(inXdgConfig(host, "amp/settings.jsonc"), inXdgConfig(host, "amp/settings.json")),
    program: "amp",
    root: "found",
    asksForTrust: true,
  },
  kilo: likeOpencode("kilo", ".kilo"),
  windsurf: {
    format: mcpServers,
    // Windsurf's newer releases are named Devin Desktop and keep the file elsewhere.
    userConfig: (host) =>
      firstExisting(inConfig(host, "devin/mcp_config.json"), inHome(host, ".codeium/windsurf/mcp_config.json")),
    program: "windsurf",
    root: "pinned",
  },
  cline: {
    format: mcpServers,
    userConfig(host) {
      const data = host.env.CLINE_DATA_DIR || join(host.env.CLINE_DIR || inHome(host, ".cline"), "data");
      return host.env.CLINE_MCP_SETTINGS_PATH || join(data, "settings/cline_mcp_settings.json");
    },
    program: "cline",
    root: "pinned",
    maxChars: 7500,
    primary: approving("autoApprove"),
  },
  roo: {
    format: mcpServers,
    projectConfigs: [".roo/mcp.json"],
    userConfig: (host) =>
      inAppData(host, "Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"),
    root: "pinned",
    primary: approving("alwaysAllow"),
  },
  kiro: {
    format: mcpServers,
    projectConfigs: [".kiro/settings/mcp.json"],
    userConfig: (host) => inHome(host, ".kiro/settings/mcp.json"),
    program: "kiro",
    folder: (host) => inHome(host, ".kiro"),
    root: "pinned",
    primary: approving("autoApprove"),
  },
  junie: {
    format: mcpServers,
    projectConfigs: [".junie/mcp/mcp.json"],
    userConfig: (host) => inHome(host, ".junie/mcp/mcp.json"),
    program: "junie",
    folder: (host) => inHome(host, ".junie"),
    root: "pinned",
  },
  goose: {
    format: () => yamlMapFormat("extensions"),
    shape: programAndArgs("cmd", "envs"),
    userConfig: (host) =>
      inConfig(host, host.platform === "win32" ? "Block/goose/config/config.yaml" : "goose/config.yaml"),
    root: "pinned",
    fields: { name: SERVER_NAME, ...STDIO, enabled: true },
  },
  continue: {
    format: () => yamlListFormat("mcpServers"),
    projectConfigs: [`.continue/${CONTINUE_BLOCK}`],
    userConfig: (host) => join(host.env.CONTINUE_GLOBAL_DIR || inHome(host, ".continue"), CONTINUE_BLOCK),
    folder: (host) => host.env.CONTINUE_GLOBAL_DIR || inHome(host, ".continue"),
    root: "pinned",
    fields: { name: SERVER_NAME },
  },
  zed: {
    format: () => jsonFormat("context_servers"),
    projectConfigs: [".zed/settings.json"],
    userConfig: (host) =>
      host.platform === "darwin" ? inHome(host, ".config/zed/settings.json") : inConfig(host, "zed/settings.json"),
    program: "zed",
    root: "pinned",
  },
};
