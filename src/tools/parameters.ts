// The tools' parameters: their kinds and their other names.
import type { GainQuery } from "../history/gain.js";
import type { UndoOptions } from "../history/undo.js";
import type { Operation } from "../plan/operation.js";
import type { BatchOptions } from "../workspace/pipeline.js";
import type { SearchQuery } from "../workspace/search.js";

/** Every parameter of every tool, under its one inner name. */
export interface Arguments extends Partial<Operation>, BatchOptions, SearchQuery, UndoOptions, GainQuery {
  operations?: unknown[];
  patch?: string;
  retry?: string;
  index?: number;
  skip?: boolean;
  action?: "status" | "rollback" | "redo" | "commit";
  verbose?: boolean;
  from?: string;
  to?: string;
}

export type Key = keyof Arguments;

/** `text` is written to files, so it must be a string. An empty `name` and an `integer` of 0 count as absent; an `ordinal` starts at 0. */
export type Kind =
  | "text"
  | "name"
  | "integer"
  | "ordinal"
  | "boolean"
  | "names"
  | "pair"
  | "list"
  | "end"
  | "target"
  | "value"
  | readonly string[];

export const KINDS: Record<Key, Kind> = {
  file_path: "name",
  start: "integer",
  end: "end",
  after_line: "ordinal",
  target: "target",
  viewed_code_id: "name",
  encoding: "name",
  old_string: "text",
  new_string: "text",
  use_regex: "boolean",
  structural: "boolean",
  word: "boolean",
  ignore_case: "boolean",
  replace_all: "boolean",
  count: "integer",
  exclude: "names",
  old: "text",
  content: "text",
  extract: "boolean",
  literal: "boolean",
  set: "value",
  wrap: "pair",
  move_to: "name",
  rename_to: "name",
  keep_imports: "boolean",
  delete: "boolean",
  force: "boolean",
  offset: "integer",
  limit: "integer",
  outline: "boolean",
  preview: "boolean",
  brief: "boolean",
  format: ["plain", "diff"],
  strict: "boolean",
  types: "boolean",
  references: "name",
  include_content: "boolean",
  include_original: "boolean",
  operations: "list",
  patch: "text",
  retry: "name",
  index: "ordinal",
  skip: "boolean",
  pattern: "name",
  path: "name",
  include: "name",
  context: "integer",
  action: ["status", "rollback", "redo", "commit"],
  step: "integer",
  id: "name",
  verbose: "boolean",
  from: "name",
  to: "name",
  breakdown: ["summary", "daily", "recent", "all"],
};

/** Other names that tools and models use, in snake case. Each stands for the first of its keys that the tool takes. */
export const ALIASES: Record<string, readonly Key[]> = {
  file: ["file_path", "path"],
  path: ["file_path"],
  file_path: ["path"],
  filepath: ["file_path"],
  filename: ["file_path"],
  file_name: ["file_path"],
  address: ["file_path"],
  glob: ["file_path", "include"],
  files: ["operations"],
  paths: ["operations"],
  file_paths: ["operations"],
  edits: ["operations"],
  ops: ["operations"],
  start_line: ["start", "after_line"],
  start: ["after_line"],
  line: ["start", "after_line"],
  insert_line: ["after_line"],
  after: ["after_line"],
  end_line: ["end"],
  old_text: ["old_string", "old"],
  old_str: ["old_string", "old"],
  old_string: ["old"],
  old_content: ["old"],
  new_text: ["new_string", "content"],
  new_str: ["new_string", "content"],
  new_string: ["content"],
  new: ["new_string", "content"],
  new_content: ["content"],
  replacement: ["new_string", "content"],
  text: ["content", "pattern"],
  contents: ["content"],
  file_text: ["content"],
  regex: ["use_regex"],
  is_regex: ["use_regex"],
  whole_word: ["word"],
  case_insensitive: ["ignore_case"],
  expected_replacements: ["count"],
  exclude_patterns: ["exclude"],
  diff: ["patch"],
  input: ["patch"],
  patch_text: ["patch"],
  dry_run: ["preview"],
  query: ["pattern"],
  max_results: ["limit"],
  context_lines: ["context"],
  steps: ["step"],
};

/** Keys that clients add to every call. */
export const IGNORED_KEYS: ReadonlySet<string> = new Set(["wait_for_previous", "_meta"]);

const PROTOCOL_KEYS = ["jsonrpc", "method", "params", "name", "arguments", "kind", "value"];

export const snakeCase = (key: string): string => key.replace(/(?<=[a-z])(?=[A-Z])|-/g, "_").toLowerCase();

export function isKnownKey(key: string): boolean {
  const name = snakeCase(key);
  return (
    Object.hasOwn(KINDS, name) || Object.hasOwn(ALIASES, name) || IGNORED_KEYS.has(name) || PROTOCOL_KEYS.includes(name)
  );
}

export const ADDRESS_KEYS = ["file_path", "start", "end", "target", "viewed_code_id", "encoding"] as const;
export const MATCH_KEYS = [
  "old_string",
  "new_string",
  "use_regex",
  "structural",
  "replace_all",
  "word",
  "ignore_case",
  "count",
] as const;
export const READ_KEYS = [...ADDRESS_KEYS, "offset", "limit", "outline", "exclude"] as const;
export const OPERATION_KEYS = [
  ...READ_KEYS,
  ...MATCH_KEYS,
  "after_line",
  "old",
  "content",
  "extract",
  "literal",
  "set",
  "wrap",
  "move_to",
  "rename_to",
  "keep_imports",
  "delete",
  "force",
] as const;
export const WRITING_KEYS = ["preview", "brief", "format", "strict", "types", "force", "encoding", "literal"] as const;
