import type { Spelling } from "../locate/address.js";
import { refuse } from "../problem.js";

/** One step of a batch. With nothing to change, it is a read. */
export interface Operation extends Spelling {
  /** An address. One that starts with `:` or `#` stays in the file of the operation before. */
  file_path: string;
  /** The version that the line numbers refer to. */
  viewed_code_id?: string;
  encoding?: string;

  old_string?: string;
  new_string?: string;
  use_regex?: boolean;
  word?: boolean;
  ignore_case?: boolean;
  replace_all?: boolean;
  /** The number of matches expected. A glob needs it. */
  count?: number;
  exclude?: string[];
  /** What the addressed lines must be. */
  old?: string;

  content?: string;
  /** Takes the body of the Markdown fence in `content`. */
  extract?: boolean;
  /** Writes the text exactly as sent, line endings too. */
  literal?: boolean;
  wrap?: [head: string, tail: string];
  move_to?: string;
  rename_to?: string;
  delete?: boolean;
  /** Passes the guards against omission comments, pasted line numbers, NUL and stale overwrites. */
  force?: boolean;

  /** The first line to show. */
  offset?: number;
  /** How many lines to show. */
  limit?: number;
  outline?: boolean;
}

/** An operation with what only the tools and saved batches can ask for. */
export interface Step extends Operation {
  /** `gap` takes any address as the place after it; `file` refuses an address that names a part. */
  as?: "gap" | "file";
  /** The version in which a failed batch found this operation's line numbers good. Later operations don't inherit it. */
  checked_in?: string;
}

export type Action = "read" | "match" | "lines" | "write" | "wrap" | "move" | "rename" | "delete";

const ACTION_KEYS = [
  ["old_string", "match"],
  ["content", "write"],
  ["wrap", "wrap"],
  ["move_to", "move"],
  ["rename_to", "rename"],
  ["delete", "delete"],
] as const;

const MATCH_OPTIONS = ["use_regex", "replace_all", "word", "count"] as const;

const has = (step: Step, key: keyof Step) => step[key] !== undefined && step[key] !== false;

export const isWriting = (step: Step): boolean =>
  has(step, "new_string") || has(step, "old") || ACTION_KEYS.some(([key]) => has(step, key));

/** What an operation asks for. Refuses one that asks for two things, or for half of one. */
export function actionOf(step: Step): Action {
  const asked = ACTION_KEYS.filter(([key]) => has(step, key));
  const keys: string[] = asked.map(([key]) => key);
  const action = asked[0]?.[1] ?? (has(step, "new_string") ? "lines" : "read");
  if (has(step, "new_string") && action !== "match" && action !== "lines") keys.push("new_string");
  if (keys.length > 1) refuse({ code: "conflicting_arguments", keys });
  if ((action === "match" && !has(step, "new_string")) || (action === "read" && has(step, "old"))) {
    refuse({ code: "missing_argument", key: "new_string" });
  }
  if (action !== "match" && action !== "read" && MATCH_OPTIONS.some((key) => step[key])) {
    refuse({ code: "missing_argument", key: "old_string" });
  }
  return action;
}
