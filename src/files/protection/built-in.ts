// The rules that hold in every project. A pattern is the end of a path, where `*` stays within a name and `/**` takes a folder.
import type { Restriction, Rule, RuleSet } from "./rule.js";

const words = (text: string) => text.trim().split(/\s+/);

/** Each has the syntax of `.gitignore`, and names files that some client keeps from its model. */
export const IGNORE_FILES = words(`
  .aiexclude .aiignore .claudeignore .clineignore .codeiumignore .continueignore .cursorignore .geminiignore
  .gooseignore .kilocodeignore .kiroignore .qwenignore .rooignore .windsurfignore`);

const SECRETS = words(`
  .env .env.* .env-* .env_* .env~ *.env .envrc .dev.vars
  id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore
  .ssh/** .gnupg/**
  .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .vault-token *.tfstate *.tfstate.backup
  credentials.json .credentials.json credentials.toml credentials.tfrc.json application_default_credentials.json
  client_secret*.json service-account*.json secrets.json secrets.yaml secrets.yml secrets.toml
  .aws/credentials .cargo/credentials .gem/credentials .docker/config.json .kube/config gh/hosts.yml
  .codex/auth.json opencode/auth.json oauth_creds.json`);

const NOT_SECRETS =
  /([/._-](examples?|samples?|templates?|tmpl|tpl|dist|schema|j2)(\.(env|json|ya?ml|toml|md|txt))?|\.pub|\/\.ssh\/(config|known_hosts)|\/templates\/secrets\.ya?ml)$/i;

const AGENT_SETTINGS = words(`
  .mcp.json .claude.json .claude/settings*.json .claude/hooks/** .claude/plugins/** managed-settings.json
  managed-settings.d/** claude_desktop_config.json
  .codex/*config.toml .codex/hooks.json .codex/hooks/** .codex/rules/**
  .gemini/settings.json .gemini/trustedFolders.json .gemini/.env .gemini/hooks/** .gemini/policies/** .gemini/extensions/**
  .qwen/settings.json .qwen/trustedFolders.json .qwen/.env .qwen/hooks/** .qwen/extensions/**
  opencode.json opencode.jsonc .opencode/package.json .opencode/plugin*/** .opencode/tool*/** .opencode/agent*/**
  .config/opencode/** .cursor/*.json .cursor/hooks/**
  .vscode/mcp.json .vscode/settings.json .vscode/tasks.json *.code-workspace Code/User/mcp.json Code/User/settings.json
  .copilot/*.json .copilot/hooks/** .github/mcp.json .github/hooks/** .github/copilot/settings*.json
  .zed/settings.json .zed/tasks.json zed/settings.json .windsurf/hooks.json windsurf/*.json devin/mcp_config.json
  cline_mcp_settings.json .clinerules/hooks/** .cline/hooks/**
  .continue/mcpServers/** .continue/config.* .continue/permissions.yaml
  .kiro/settings/** .kiro/hooks/** .kiro/agents/** .roo/mcp.json .roomodes .kilocode/mcp.json .kilocodemodes
  kilo.json kilo.jsonc .kilo/plugin*/** .kilo/tool*/** .kilo/agent*/** .config/kilo/** settings/mcp_settings.json
  .junie/mcp/** .amp/settings.json* amp/settings.json* goose/config.yaml goose/config/config.yaml
  goose/permission.yaml`);

function ruleSet(restriction: Restriction, patterns: readonly string[], exceptions?: RegExp): RuleSet {
  const rules: Rule[] = patterns.map((pattern) => ({ restriction, pattern }));
  const sources = patterns.map((pattern) =>
    pattern.replaceAll(".", "\\.").replace(/\/\*\*$|\*/g, (stars) => (stars === "*" ? "[^/]*" : "(?:/.*)?")),
  );
  const fitting = (source: string) => new RegExp(`/(?:${source})$`, "is");
  const any = fitting(sources.join("|"));
  return {
    restriction,
    rules,
    // No folder is protected by its name alone: `.env` is often a Python environment.
    match: (path, isFolder) =>
      !isFolder && any.test(path) && !exceptions?.test(path)
        ? rules[sources.findIndex((source) => fitting(source).test(path))]
        : undefined,
  };
}

export const SECRET_NAMES = ruleSet("secret", SECRETS, NOT_SECRETS);

export const AGENT_FILES = ruleSet("frozen", [...AGENT_SETTINGS, ...IGNORE_FILES]);

/** The folders that built-in patterns go through, in lower case. A link of such a name brings its target under them. */
export const GUARDED_FOLDERS: ReadonlySet<string> = new Set(
  [...SECRETS, ...AGENT_SETTINGS].flatMap((pattern) => pattern.toLowerCase().split("/").slice(0, -1)),
);
