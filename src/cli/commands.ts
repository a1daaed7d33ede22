import { refuse } from "../problem.js";
import type { CliMessages } from "../render/messages/cli.js";
import type { ToolName } from "../render/messages/tools.js";
import { isRecord, unstring } from "../tools/arguments.js";
import { movesOf } from "../tools/moving.js";
import { readInput, readPipe } from "./input.js";

/** Commander's spelling of a flag, and its help. Its long name is the tool's parameter, or an alias of that. */
export type Flag = readonly [spelling: string, help: keyof CliMessages["options"]];

export type Values = Record<string, unknown>;

/** A command that is one call of a tool. */
export interface ToolCommand {
  readonly tool: ToolName;
  readonly operands: string;
  readonly flags: readonly Flag[];
  /** The tool's arguments, from the flags' values and the operands. */
  input(values: Values, operands: string[]): Values | Promise<Values>;
}

const FILE: Flag[] = [
  ["-f, --file <address>", "file"],
  ["--encoding <name>", "encoding"],
];
const TARGET: Flag = ["--target <kind:value>", "target"];
const LINES: Flag[] = [["-s, --start <line>", "start"], ["-e, --end <line>", "end"], TARGET];
const LINE: Flag[] = [...FILE, ["-s, --start <line>", "line"], ["-l, --line <line>", "line"]];
const VERSION: Flag = ["--viewed-code-id <id>", "version_id"];
const OLD: Flag[] = [
  ["--old <text>", "old"],
  ["--old-file <path>", "oldFile"],
];
const REPORT: Flag[] = [
  ["--preview", "preview"],
  ["--brief", "brief"],
  ["--format <format>", "format"],
];
const WRITING: Flag[] = [...REPORT, ["--force", "force"]];
const CONTENT: Flag[] = [
  ["-c, --content <text>", "content"],
  ["--content-file <path>", "contentFile"],
  ["--extract", "extract"],
  ["--literal", "literal"],
];

async function addressed({ target, oldFile, ...values }: Values, [address]: string[]): Promise<Values> {
  if (oldFile !== undefined && values.old !== undefined)
    refuse({ code: "conflicting_arguments", keys: ["--old", "--old-file"] });
  if (oldFile !== undefined) values.old = await readInput(String(oldFile), values.encoding as string | undefined);
  const [, kind, value] = /^(\w+):(.*)$/s.exec(String(target)) ?? [];
  return { ...values, address, target: kind ? { kind, value } : target };
}

async function withContent({ contentFile, ...values }: Values, operands: string[]): Promise<Values> {
  if (contentFile !== undefined && values.content !== undefined)
    refuse({ code: "conflicting_arguments", keys: ["--content", "--content-file"] });
  if (values.file === undefined && operands.length === 0) refuse({ code: "missing_argument", key: "--file" });
  if (values.oldFile === "-" && values.content === undefined && (contentFile ?? "-") === "-")
    refuse({ code: "conflicting_arguments", keys: ["--old-file -", "--content-file -"] });
  const encoding = values.encoding as string | undefined;
  const content =
    values.content ??
    (await (contentFile === undefined ? readPipe(encoding) : readInput(String(contentFile), encoding)));
  return { ...(await addressed(values, operands)), content };
}

/** Broken JSON goes to the tool as it is, which saves its text as a chip. */
async function batchInput(values: Values, [path = "-"]: string[]): Promise<Values> {
  const source = await readInput(path);
  let batch: unknown;
  try {
    batch = unstring("operations", source);
  } catch {
    return { ...values, operations: source };
  }
  if (Array.isArray(batch)) return { operations: batch, ...values };
  return isRecord(batch) ? { ...batch, ...values } : refuse({ code: "broken_json", key: path, at: 0 });
}

export const TOOL_COMMANDS = {
  read: {
    tool: "be-read",
    operands: "[address...]",
    flags: [...FILE, ...LINES, VERSION, ["--outline", "outline"], ["--literal", "notebookJson"], ["--brief", "brief"]],
    input: async (values, files) => ({ ...(await addressed(values, [])), files: files.length > 0 ? files : undefined }),
  },
  search: {
    tool: "be-search",
    operands: "[pattern] [path]",
    flags: [
      ["--pattern <text>", "pattern"],
      ["-f, --path <path>", "path"],
      ["--exclude <glob>", "exclude"],
      ["-E, --regex", "regex"],
      ["--structural", "structural"],
      ["--literal", "notebookJson"],
      ["-w, --word", "word"],
      ["-i, --ignore-case", "ignoreCase"],
      ["-C, --context <lines>", "context"],
      ["--limit <hits>", "limit"],
    ],
    input: (values, operands) => {
      const [query, file] = values.pattern === undefined ? operands : [undefined, ...operands];
      return { ...values, query, file };
    },
  },
  replace: {
    tool: "be-replace",
    operands: "[address]",
    flags: [...FILE, ...LINES, ...CONTENT, ...OLD, VERSION, ...WRITING],
    input: withContent,
  },
  insert: {
    tool: "be-insert",
    operands: "[address]",
    flags: [
      ...FILE,
      ["-s, --start <line>", "after"],
      ["--after-line <line>", "after"],
      ["-l, --line <line>", "after"],
      TARGET,
      ...CONTENT,
      VERSION,
      ...WRITING,
    ],
    input: withContent,
  },
  delete: {
    tool: "be-delete",
    operands: "[address]",
    flags: [...FILE, ...LINES, ...OLD, VERSION, ...REPORT],
    input: addressed,
  },
  write: {
    tool: "be-write",
    operands: "[file]",
    flags: [...FILE, ...CONTENT, VERSION, ...WRITING],
    input: withContent,
  },
  set: {
    tool: "multi_read_edit",
    operands: "<address> <value>",
    flags: [VERSION, ...WRITING],
    // Here an empty value is no blank field, but the empty string.
    input: (values, [file_path, value]) => ({ ...values, operations: [{ file_path, set: value || '""' }] }),
  },
  edit: { tool: "multi_read_edit", operands: "<batch>", flags: WRITING, input: batchInput },
  move: {
    tool: "multi_read_edit",
    operands: "<from> <to...>",
    flags: [["--keep-imports", "keepImports"], ...REPORT],
    input: ({ keepImports, ...values }, operands) => ({
      ...values,
      operations: movesOf(operands.slice(0, -1), operands.at(-1) as string, keepImports === true),
    }),
  },
  rename: {
    tool: "multi_read_edit",
    operands: "<address> <name>",
    flags: [VERSION, ...WRITING],
    input: (values, [file_path, rename_to]) => ({ ...values, file_path, rename_to }),
  },
  references: {
    tool: "be-search",
    operands: "<address> [path]",
    flags: [
      ["--exclude <glob>", "exclude"],
      ["-C, --context <lines>", "context"],
      ["--limit <hits>", "limit"],
    ],
    input: (values, [references, path]) => ({ ...values, references, path }),
  },
  patch: {
    tool: "be-patch",
    operands: "[patch]",
    flags: [["--retry <chip>", "retry"], ["--skip", "skip"], ["--encoding <name>", "encoding"], ...WRITING],
    input: async (values, [path]) => {
      const encoding = values.encoding as string | undefined;
      const patch = path ? await readInput(path, encoding) : values.retry ? undefined : await readPipe(encoding);
      return { ...values, patch };
    },
  },
  "func-range": { tool: "be-func-range", operands: "[address]", flags: LINE, input: addressed },
  "tag-range": { tool: "be-tag-range", operands: "[address]", flags: LINE, input: addressed },
  balance: { tool: "be-balance", operands: "[file]", flags: [...FILE, ["-v, --verbose", "verbose"]], input: addressed },
  "insert-chip": {
    tool: "be-insert-chip",
    operands: "[from] [to]",
    flags: [
      ["--from <source>", "from"],
      ["--to <address>", "to"],
      ["--encoding <name>", "encoding"],
      VERSION,
      ...WRITING,
    ],
    input: (values, [from, to]) => ({ from, to, ...values }),
  },
  trx: {
    tool: "be-trx",
    operands: "[action] [id]",
    flags: [["--step <count>", "step"], ["--id <id>", "id"], ...REPORT],
    input: (values, [action, id]) => ({ action, id, ...values }),
  },
} satisfies Record<string, ToolCommand>;
