// How to run each client once without a terminal. All that is set here points it at the model, or stands for the
// user's answer when it asks whether to trust the project. Whatever concerns deftedit comes from `install`.
const PROMPT = "Follow the script.";
const KEY = "dummy";
const native = (name) => `${name}-linux-${process.arch}`;

/** `program` is below `node_modules`, and the `files` go into the home folder. `editors` must be gone after `--primary`. */
export const LAUNCHERS = {
  "claude-code": {
    package: ["@anthropic-ai/claude-code", "2.1.358"],
    program: `${native("@anthropic-ai/claude-code")}/claude`,
    editors: ["Edit", "Write", "NotebookEdit"],
    launch: (url, project) => ({
      args: ["-p", PROMPT],
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
      files: { ".claude.json": JSON.stringify({ projects: { [project]: { hasTrustDialogAccepted: true } } }) },
    }),
  },
  codex: {
    package: ["@openai/codex", "0.177.4"],
    program: ".bin/codex",
    editors: [],
    launch: (url, project) => ({
      args: ["exec", PROMPT],
      env: { SCRIPTED_KEY: KEY },
      files: {
        ".codex/config.toml": [
          'model = "scripted"\nmodel_provider = "scripted"',
          `[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"\nenv_key = "SCRIPTED_KEY"`,
          `[projects."${project}"]\ntrust_level = "trusted"\n`,
        ].join("\n"),
      },
    }),
  },
  gemini: {
    package: ["@google/gemini-cli", "0.72.0"],
    program: ".bin/gemini",
    editors: ["replace", "write_file"],
    launch: (url, project) => ({
      args: ["-m", "gemini-2.5-pro", "-p", PROMPT],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY },
      files: {
        ".gemini/settings.json": JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          privacy: { usageStatisticsEnabled: false },
        }),
        ".gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }),
      },
    }),
  },
  opencode: {
    package: ["opencode-ai", "1.19.5"],
    program: `${native("opencode")}/bin/opencode`,
    editors: ["edit", "write", "apply_patch"],
    planning: ["--agent", "plan"],
    launch: (url) => ({
      args: ["run", "-m", "scripted/scripted", PROMPT],
      env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1", npm_config_offline: "true" },
      files: {
        ".config/opencode/opencode.json": JSON.stringify({
          provider: {
            scripted: {
              npm: "@ai-sdk/openai-compatible",
              options: { baseURL: `${url}/v1`, apiKey: KEY },
              models: { scripted: {} },
            },
          },
        }),
      },
    }),
  },
  qwen: {
    package: ["@qwen-code/qwen-code", "0.15.10"],
    program: ".bin/qwen",
    editors: ["edit", "write_file"],
    // It shows a server's tools only to a model that has asked for them.
    prelude: [["tool_search", { query: "select:mcp__deftedit__multi_read_edit,mcp__deftedit__be-read" }]],
    launch: (url) => ({
      args: ["--auth-type", "openai", "-p", PROMPT],
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: "scripted" },
      files: { ".qwen/settings.json": JSON.stringify({ privacy: { usageStatisticsEnabled: false } }) },
    }),
  },
  copilot: {
    package: ["@github/copilot", "1.0.102"],
    program: ".bin/copilot",
    editors: [],
    launch: (url) => ({
      // It has no setting that `--primary` could write.
      args: ["-p", PROMPT, "--allow-tool", "deftedit"],
      env: { COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: "scripted", COPILOT_OFFLINE: "true" },
    }),
  },
};
