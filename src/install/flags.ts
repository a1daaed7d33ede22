// The server's flags in an entry.
import path from "node:path";
import type { ToolName } from "../render/messages/tools.js";
import { offered, toolsNamed } from "../tools/table.js";
import { type Client, shapeOf } from "./client.js";
import { type Entry, SERVER_NAME } from "./format.js";

/** Each server flag, with its values: one for each time it is given, or none for a switch. */
export type Flags = Map<string, string[]>;

export const ROOT = "--root";
// biome-ignore lint/suspicious/noTemplateCurlyInString: the client expands it
const WORKSPACE_FOLDER = "${workspaceFolder}";

function parseFlags(args: readonly string[]): Flags {
  const flags: Flags = new Map();
  let values: string[] = [];
  for (const arg of args) {
    const [, name, value] = /^(--[^=]+)(?:=(.*))?$/s.exec(arg) ?? [undefined, undefined, arg];
    if (name) {
      values = flags.get(name) ?? [];
      flags.set(name, values);
    }
    if (value !== undefined) values.push(value);
  }
  return flags;
}

export const flagsToArgs = (flags: Flags): string[] =>
  [...flags].flatMap(([name, values]) => (values.length > 0 ? values.flatMap((value) => [name, value]) : [name]));

/** The flags in a command line: those after the script or package, if a launcher runs it. */
export function flagsIn([program = "", ...args]: readonly string[]): Flags {
  const isOurs = path.win32.basename(program).startsWith(SERVER_NAME);
  return parseFlags(isOurs ? args : args.slice(args.findIndex((arg) => !arg.startsWith("-")) + 1));
}

export function listedTools(flags: Flags): readonly ToolName[] {
  const names = flags.get("--tools")?.at(-1)?.split(",") ?? ["all"];
  return offered(names.flatMap(toolsNamed), flags.has("--read-only"));
}

interface Installation {
  client: Client;
  inProject: boolean;
  cwd: string;
  /** False in the home folder and `/`, which are too wide to be a root unasked. */
  cwdIsProject: boolean;
  serverArgs: readonly string[];
}

/** The user's flags win over those already in the entry, and those over the client's defaults. */
export function serverFlags(installation: Installation, old: Entry | undefined): Flags {
  const { client, cwd } = installation;
  const flags = flagsIn(old ? shapeOf(client).read(old) : []);
  if (client.root === "pinned" && installation.cwdIsProject && !flags.get(ROOT)?.includes(cwd)) flags.set(ROOT, [cwd]);
  if (client.root === "variable" && installation.inProject && !flags.has(ROOT)) flags.set(ROOT, [WORKSPACE_FOLDER]);
  if (client.maxChars && !flags.has("--max-chars")) flags.set("--max-chars", [String(client.maxChars)]);

  // The client starts the server in a folder of its own choosing.
  const absolute = (root: string) => (/^(\$\{|~)/.test(root) ? root : path.resolve(cwd, root));
  for (const [name, values] of parseFlags(installation.serverArgs)) {
    flags.set(name, name === ROOT ? values.map(absolute) : values);
  }
  return flags;
}
