// The rules that a project gives its clients: ignore files, and the deny rules and hooks in Claude Code's settings.
import { dirname } from "node:path";
import { parse } from "jsonc-parser";
import { toAbsolute, withSlashes } from "../paths.js";
import { realPathIfOpen } from "../real-path.js";
import { anchored, ignoreStyle, type Line } from "./patterns.js";
import { comparable, type Restriction, type RuleSet } from "./rule.js";

export function ignoreFileRules(source: string, text: string): RuleSet[] {
  const lines = text
    .split(/\r\n?|\n/)
    .filter((line) => !/^(#|\s*$)/.test(line))
    .map((pattern): Line => ({ pattern, rule: { restriction: "hidden", pattern, source } }));
  return [{ ...ignoreStyle("hidden", dirname(source), lines), sparesLinkTargets: true }];
}

export interface RuleBases {
  /** Where `/path` starts. */
  readonly project: string;
  /** Where `path` and `./path` start. */
  readonly working: readonly string[];
  readonly home: string;
}

const PATH_RULE = /^\s*(Read|Edit|Write|MultiEdit|NotebookEdit)\((!?)(.+)\)\s*$/s;

/** Where a rule's path starts, and the rest of it as a line of `.gitignore`. */
function placesOf(path: string, { project, working, home }: RuleBases): { folder: string; pattern: string }[] {
  const from = (base: string, relative: string) => {
    const { folder, rest } = anchored(withSlashes(toAbsolute(relative, base, home)));
    return { folder, pattern: `/${rest}` };
  };
  if (path.startsWith("//")) return [from(project, path.slice(1))];
  if (/^(~|\.\.|[a-z]:)\//i.test(path)) return working.map((folder) => from(folder, path));
  if (path.startsWith("/")) return [{ folder: project, pattern: path }];
  return working.map((folder) => ({ folder, pattern: path.replace(/^\.\//, "") }));
}

function denyRules(source: string, deny: unknown, anchors: RuleBases): RuleSet[] {
  const groups = new Map<string, { restriction: Restriction; folder: string; lines: Line[] }>();
  for (const written of Array.isArray(deny) ? deny : []) {
    const [, tool, negation, path] = PATH_RULE.exec(String(written)) ?? [];
    if (!path) continue;
    const restriction = tool === "Read" ? "hidden" : "frozen";
    for (const { folder, pattern } of placesOf(path, anchors)) {
      const group = groups.get(restriction + folder) ?? { restriction, folder, lines: [] };
      groups.set(restriction + folder, group);
      // Claude Code takes `name/**` for the folder itself, so a lone name applies at any depth.
      const line = negation + pattern.replace(/(?<=.)\/\*\*$/, "");
      group.lines.push({ pattern: line, rule: { restriction, pattern: written, source } });
    }
  }
  return [...groups.values()].map(({ restriction, folder, lines }) => ignoreStyle(restriction, folder, lines));
}

function commandsIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === "command" && typeof inner === "string" ? inner : commandsIn(inner),
  );
}

/** A path that starts a command, or follows the name of an interpreter. */
const SCRIPT =
  /(?:^|[;&|])\s*(?:(?:(?:ba|z)?sh|node|python[\d.]*|ruby|perl|pwsh|tsx|(?:uv|bun|deno)(?: run)?)\s+(?:-\S+\s+)*([^\s;&|]+)|([^\s;&|]*\/[^\s;&|]+))/g;

/** The scripts that hooks run, wherever they are kept. */
function hookRules(source: string, hooks: unknown, { working, home }: RuleBases): RuleSet {
  const scripts = commandsIn(hooks).flatMap((command) =>
    [...command.replace(/["']/g, "").matchAll(SCRIPT)].flatMap(([, argument, program]) => {
      const path = (argument ?? program ?? "")
        .replace(/^\$\{?CLAUDE_PROJECT_DIR\}?/, ".")
        .replace(/^\$\{?HOME\}?/, "~");
      const rule = { restriction: "frozen", pattern: command, source } as const;
      return working.map(
        (base) => [comparable(realPathIfOpen(toAbsolute(path, base, home))).toLowerCase(), rule] as const,
      );
    }),
  );
  const byPath = new Map(scripts);
  return { restriction: "frozen", rules: [...byPath.values()], match: (path) => byPath.get(path.toLowerCase()) };
}

/** Of settings that don't parse, the rules that can be made out still hold. */
export function claudeRules(source: string, text: string, anchors: RuleBases): RuleSet[] {
  const { permissions, hooks, statusLine } = parse(text) ?? {};
  return [...denyRules(source, permissions?.deny, anchors), hookRules(source, [hooks, statusLine], anchors)].filter(
    ({ rules }) => rules.length > 0,
  );
}
