import { existsSync } from "node:fs";
import path from "node:path";
import { type Entry, type Format, SERVER_NAME } from "./format.js";
import { jsonFormat } from "./json.js";
import { tomlFormat } from "./toml.js";
import { yamlFormat } from "./yaml.js";

export interface Host {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export interface Client {
  format(): Promise<Format>;
  projectConfig?: string;
  userConfig(host: Host): string;
  /**
   * How the server learns its root. `found`: the client names it or starts the server there. `variable`: a project's
   * config can say `${workspaceFolder}`, and the client's roots serve for the user's. `pinned`: only by an absolute path.
   */
  root: "found" | "variable" | "pinned";
  /** Under the size at which the client cuts an answer or moves it to a file. */
  maxChars?: number;
  fields?: Entry;
  /** Where the client reads a project's instructions, if not in AGENTS.md. */
  rulesFile?: string;
  /** The client ignores a project's config until the user approves it. */
  asksForTrust?: boolean;
}

const join = ({ platform }: Host, ...parts: string[]) =>
  (platform === "win32" ? path.win32 : path.posix).join(...parts);
const inHome = (host: Host, relative: string) => join(host, host.home, relative);

/** XDG's config folder, on macOS too; `%APPDATA%` on Windows. */
function inConfig(host: Host, relative: string): string {
  const { platform, env } = host;
  const [folder, fallback] = platform === "win32" ? [env.APPDATA, "AppData/Roaming"] : [env.XDG_CONFIG_HOME, ".config"];
  return join(host, folder || inHome(host, fallback), relative);
}

const inAppData = (host: Host, relative: string) =>
  host.platform === "darwin" ? inHome(host, `Library/Application Support/${relative}`) : inConfig(host, relative);

const mcpServers = () => jsonFormat("mcpServers");
const STDIO = { type: "stdio" };
const CONTINUE_BLOCK = `mcpServers/${SERVER_NAME}.yaml`;

export const CLIENTS: Readonly<Record<string, Client>> = {
  "claude-code": {
    format: mcpServers,
    projectConfig: ".mcp.json",
    userConfig: (host) => join(host, host.env.CLAUDE_CONFIG_DIR || host.home, ".claude.json"),
    root: "found",
    fields: STDIO,
    rulesFile: "CLAUDE.md",
    asksForTrust: true,
  },
  "claude-desktop": {
    format: mcpServers,
    userConfig: (host) => inAppData(host, "Claude/claude_desktop_config.json"),
    root: "pinned",
    rulesFile: "CLAUDE.md",
  },
  cursor: {
    format: mcpServers,
    projectConfig: ".cursor/mcp.json",
    userConfig: (host) => inHome(host, ".cursor/mcp.json"),
    root: "variable",
    fields: STDIO,
    asksForTrust: true,
  },
  windsurf: {
    format: mcpServers,
    userConfig(host) {
      // Windsurf's newer releases are named Devin Desktop and keep the file elsewhere.
      const renamed = inConfig(host, "devin/mcp_config.json");
      return existsSync(renamed) ? renamed : inHome(host, ".codeium/windsurf/mcp_config.json");
    },
    root: "pinned",
  },
  cline: {
    format: mcpServers,
    userConfig(host) {
      const data = host.env.CLINE_DATA_DIR || join(host, host.env.CLINE_DIR || inHome(host, ".cline"), "data");
      return host.env.CLINE_MCP_SETTINGS_PATH || join(host, data, "settings/cline_mcp_settings.json");
    },
    root: "pinned",
    maxChars: 7500,
  },
  continue: {
    format: () => yamlFormat("mcpServers"),
    projectConfig: `.continue/${CONTINUE_BLOCK}`,
    userConfig: (host) => join(host, host.env.CONTINUE_GLOBAL_DIR || inHome(host, ".continue"), CONTINUE_BLOCK),
    root: "pinned",
    fields: { name: SERVER_NAME },
  },
  zed: {
    format: () => jsonFormat("context_servers"),
    projectConfig: ".zed/settings.json",
    userConfig: (host) =>
      host.platform === "darwin" ? inHome(host, ".config/zed/settings.json") : inConfig(host, "zed/settings.json"),
    root: "pinned",
  },
  vscode: {
    format: () => jsonFormat("servers"),
    projectConfig: ".vscode/mcp.json",
    userConfig: (host) => inAppData(host, "Code/User/mcp.json"),
    root: "variable",
    maxChars: 8000,
    fields: STDIO,
    asksForTrust: true,
  },
  codex: {
    format: () => tomlFormat("mcp_servers"),
    projectConfig: ".codex/config.toml",
    userConfig: (host) => join(host, host.env.CODEX_HOME || inHome(host, ".codex"), "config.toml"),
    root: "found",
    asksForTrust: true,
  },
  gemini: {
    format: mcpServers,
    projectConfig: ".gemini/settings.json",
    userConfig: (host) => join(host, host.env.GEMINI_CLI_HOME || host.home, ".gemini/settings.json"),
    root: "found",
    rulesFile: "GEMINI.md",
    asksForTrust: true,
  },
};
