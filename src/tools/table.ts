import { refuse } from "../problem.js";
import type { ToolName } from "../render/messages/tools.js";
import type { Result } from "../results.js";
import { checkBalance, findEnclosure } from "../workspace/inspect.js";
import { required } from "./arguments.js";
import type { Call } from "./call.js";
import * as editing from "./editing.js";
import {
  ADDRESS_KEYS,
  type Arguments,
  type Key,
  MATCH_KEYS,
  OPERATION_KEYS,
  READ_KEYS,
  WRITING_KEYS,
} from "./parameters.js";

export interface Tool {
  /** The parameters that it takes, by inner name. Their aliases work too. */
  readonly accepts: readonly Key[];
  /** The names that its schema advertises; `!` marks a required one. */
  readonly advertises: string;
  /** The same for the objects in its list. Without it, the list holds strings. */
  readonly items?: string;
  readonly effect: "reads" | "changes";
  readonly core?: boolean;
  run(values: Arguments, call: Call): Promise<Result> | Result;
}

const addressed = (values: Arguments) => ({ ...values, file_path: required(values.file_path, "file") });

const enclosure = (kind: "function" | "tag"): Tool => ({
  accepts: ADDRESS_KEYS,
  advertises: "file! line!",
  effect: "reads",
  run: (values, { runtime }) => findEnclosure(kind, addressed(values), runtime),
});

async function transact(values: Arguments, call: Call): Promise<Result> {
  const { runtime, turn } = call;
  const { action = "status" } = values;
  const undo = await import("../history/undo.js");
  call.writes = action !== "status";
  call.brief = Boolean(values.brief);
  const unused = [action !== "rollback" && (values.step ?? 1) > 1 && "step", action === "commit" && values.id && "id"];
  const keys = unused.filter((key) => typeof key === "string");
  if (keys.length > 0 && call.writes) refuse({ code: "unused_arguments", keys, action, user: "rollback" });
  if (action === "status") return undo.historyStatus(runtime, values.id);
  await runtime.startWriting(turn);
  return action === "commit" ? undo.clearHistory(values, runtime) : undo.undo(action, values, runtime, turn);
}

const BATCH_KEYS = [
  ...OPERATION_KEYS,
  ...WRITING_KEYS,
  "operations",
  "retry",
  "include_content",
  "include_original",
] as const;

/** Every tool, for the server, the command line and the library alike. Descriptions are in `render/messages/tools.ts`. */
export const TOOLS: Record<ToolName, Tool> = {
  "be-read": {
    accepts: [...READ_KEYS, "operations", "brief", "literal"],
    advertises: "files file start end outline",
    effect: "reads",
    core: true,
    run: editing.read,
  },
  "be-search": {
    accepts: [
      "pattern",
      "references",
      "path",
      "include",
      "exclude",
      "use_regex",
      "structural",
      "word",
      "ignore_case",
      "literal",
      "context",
      "limit",
    ],
    advertises: "pattern references path exclude use_regex structural word ignore_case context limit",
    effect: "reads",
    core: true,
    run: async (values, { runtime, turn }) => (await import("../workspace/search.js")).search(values, runtime, turn),
  },
  multi_read_edit: {
    accepts: BATCH_KEYS,
    advertises: "operations! preview types strict format include_content retry",
    items:
      "file_path new_string old_string replace_all count word use_regex structural exclude content set wrap move_to rename_to keep_imports delete viewed_code_id index skip",
    effect: "changes",
    core: true,
    run: editing.runList("operations", false),
  },
  "be-patch": {
    accepts: [
      "patch",
      "file_path",
      "retry",
      "skip",
      "viewed_code_id",
      "include_content",
      "include_original",
      ...WRITING_KEYS,
    ],
    advertises: "patch file preview retry",
    effect: "changes",
    core: true,
    run: editing.patch,
  },
  "be-trx": {
    accepts: ["action", "step", "id", ...WRITING_KEYS],
    advertises: "action! step id",
    effect: "changes",
    core: true,
    run: transact,
  },
  multi_edit: {
    accepts: BATCH_KEYS,
    advertises: "edits! preview",
    items: "file_path! old_string new_string! replace_all use_regex",
    effect: "changes",
    run: editing.runList("edits", true),
  },
  read_edit: {
    accepts: [...READ_KEYS, ...MATCH_KEYS, ...WRITING_KEYS, "include_content", "include_original"],
    advertises: "file_path! old_string new_string use_regex replace_all offset limit",
    effect: "changes",
    run: editing.readOrEdit,
  },
  "be-replace": {
    accepts: [...ADDRESS_KEYS, ...WRITING_KEYS, "content", "old", "extract"],
    advertises: "file! start end content! old viewed_code_id preview",
    effect: "changes",
    run: editing.replace,
  },
  "be-insert": {
    accepts: ["file_path", "after_line", "target", "viewed_code_id", "content", "extract", ...WRITING_KEYS],
    advertises: "file! after_line content! viewed_code_id",
    effect: "changes",
    run: editing.insert,
  },
  "be-delete": {
    accepts: [...ADDRESS_KEYS, ...WRITING_KEYS, "old"],
    advertises: "file! start end viewed_code_id",
    effect: "changes",
    run: editing.remove,
  },
  "be-write": {
    accepts: ["file_path", "content", "operations", "extract", "viewed_code_id", ...WRITING_KEYS],
    advertises: "file content files extract",
    items: "file! content!",
    effect: "changes",
    run: editing.write,
  },
  "be-func-range": enclosure("function"),
  "be-tag-range": enclosure("tag"),
  "be-balance": {
    accepts: ["file_path", "verbose", "encoding"],
    advertises: "file! verbose",
    effect: "reads",
    run: (values, { runtime }) => checkBalance(addressed(values), Boolean(values.verbose), runtime),
  },
  "be-insert-chip": {
    accepts: ["from", "to", "after_line", "viewed_code_id", ...WRITING_KEYS],
    advertises: "from to",
    effect: "changes",
    run: editing.insertChip,
  },
  get_gain: {
    accepts: ["breakdown", "limit"],
    advertises: "breakdown",
    effect: "reads",
    run: (values, { runtime }) => runtime.ledger.report(values),
  },
};

export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];

/** The tools that a name in `--tools` stands for; none if it is unknown. */
export function toolsNamed(name: string): ToolName[] {
  if (name === "all" || name === "core") return TOOL_NAMES.filter((tool) => name === "all" || TOOLS[tool].core);
  const tool = findTool(name);
  return tool ? [tool] : [];
}

export const offered = (tools: readonly ToolName[], readOnly: boolean | undefined): ToolName[] =>
  tools.filter((tool) => !readOnly || TOOLS[tool].effect === "reads");

export const withoutPrefix = (name: string): string => name.replace(/^be[-_]/, "");

/** Finds a tool with or without its prefix, and with `-` and `_` alike. */
export function findTool(name: string): ToolName | undefined {
  if (Object.hasOwn(TOOLS, name)) return name as ToolName;
  const plain = (one: string) => withoutPrefix(one).replaceAll("_", "-");
  return TOOL_NAMES.find((one) => plain(one) === plain(name));
}
