// Works out what `install` and `uninstall` change for one client, and what they say.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { isTooWide } from "../files/roots.js";
import type { Language } from "../render/messages/define.js";
import { installMessages } from "../render/messages/install.js";
import { withoutPrefix } from "../tools/table.js";
import { type Client, shapeOf } from "./client.js";
import { type ConfigTexts, huskOf, installed, joined, receiptIn, uninstalled } from "./config.js";
import { type ConfigFile, type FileOperation, operationsFor, readConfig } from "./file.js";
import { flagsToArgs, listedTools, ROOT, serverFlags } from "./flags.js";
import type { Entry, Format } from "./format.js";
import { thisHost } from "./host.js";
import { valueAt } from "./json-editor.js";
import { forListedTools, rulesSection, withoutRules, withRules } from "./rules.js";
import { configPathOf } from "./survey.js";

export interface InstallOptions {
  global?: boolean;
  print?: boolean;
  rules?: boolean;
  primary?: boolean;
  serverArgs: string[];
}

export interface InstallPlan {
  operations: FileOperation[];
  /** What to tell the user once the operations are done. */
  lines: string[];
}

/** Why nothing can be written, in the user's language. */
export class InstallRefusal extends Error {}

/** What the steps for one client share. */
interface Task {
  readonly name: string;
  readonly client: Client;
  readonly format: Format;
  readonly options: InstallOptions;
  readonly say: (typeof installMessages)[Language];
  readonly inProject: boolean;
  readonly isPrimary: boolean;
  readonly configPath: string;
  /** The file with the settings of `--primary`, if the config does not hold them. */
  readonly apartPath: string | undefined;
}

function reading<Value>({ say }: Task, file: string, read: (file: string) => Value): Value {
  try {
    return read(file);
  } catch (error) {
    throw new InstallRefusal(say.unreadable(file, (error as Error).message.split("\n")[0] as string));
  }
}

function editing({ say, isPrimary, configPath, apartPath }: Task, edit: () => ConfigTexts): ConfigTexts {
  try {
    return edit();
  } catch {
    throw new InstallRefusal(say.uneditable(isPrimary && apartPath ? [configPath, apartPath] : [configPath]));
  }
}

/** `needsApart` tells from our entry whether the settings kept apart are concerned. */
function readFiles(task: Task, needsApart: (old: Entry | undefined) => boolean) {
  const { client, format, options, configPath, apartPath } = task;
  const config = reading(task, configPath, readConfig);
  const old = reading(task, configPath, () => format.read(config.text));
  const apart =
    reading(task, configPath, () => needsApart(old)) && apartPath ? reading(task, apartPath, readConfig) : undefined;
  if (apart) reading(task, apart.path, () => valueAt(apart.text, []));
  const rulesFile = options.rules ? reading(task, resolve(client.rulesFile ?? "AGENTS.md"), readConfig) : undefined;
  return { config, apart, rulesFile, old, texts: { config: config.text, apart: apart?.text } };
}

/** The texts with our entry in them, the roots that it names, and the rules for its tools. */
function setUp(task: Task, texts: ConfigTexts, old?: Entry) {
  const { name, client, format, options, say, inProject, isPrimary } = task;
  const cwd = process.cwd();
  const flags = serverFlags(
    { client, inProject, cwd, cwdIsProject: !isTooWide(cwd), serverArgs: options.serverArgs },
    old,
  );
  const roots = flags.get(ROOT);
  if (client.root === "pinned" && !roots) throw new InstallRefusal(say.needsRoot(name));
  if (isPrimary && flags.has("--read-only")) throw new InstallRefusal(say.primaryCannotWrite);
  const isBare = flags.has("--no-prefix");
  const tools = listedTools(flags).map((tool) => (isBare ? withoutPrefix(tool) : tool));
  const entry = {
    ...joined(client.fields, old),
    ...shapeOf(client).write([process.execPath, realpathSync(process.argv[1] as string), ...flagsToArgs(flags)]),
    ...(isPrimary && joined(client.primary?.fields?.(tools), old)),
  };
  const rules = rulesSection(forListedTools(say.rules(isBare ? "" : "be-"), flags));
  return { edited: editing(task, () => installed(texts, entry, client, format, isPrimary)), roots, rules };
}

function printing(task: Task): InstallPlan {
  const { apartPath, options } = task;
  const { edited, rules } = setUp(task, { config: "", apart: apartPath && "" });
  const parts = [edited.config, edited.apart && `${apartPath}:\n${edited.apart}`, options.rules && rules];
  return { operations: [], lines: [parts.flatMap((part) => (part ? part.trimEnd() : [])).join("\n\n")] };
}

function installing(task: Task): InstallPlan {
  const { name, client, say, inProject, isPrimary } = task;
  const { config, apart, rulesFile, old, texts } = readFiles(task, () => isPrimary);
  const { edited, roots, rules } = setUp(task, texts, old);
  const plan: InstallPlan = { operations: [], lines: [] };
  const write = (file: ConfigFile, text: string, ifChanged = say.installed) => {
    plan.operations.push(...operationsFor(file, text));
    plan.lines.push((text === file.text ? say.upToDate : ifChanged)(file.path));
  };
  write(config, edited.config);
  if (apart) write(apart, edited.apart ?? "");
  const needsRestart = plan.operations.length > 0;
  if (rulesFile) write(rulesFile, withRules(rulesFile.text, rules), say.rulesAdded);
  if (isPrimary)
    plan.lines.push(client.primary ? say.primary(name, Boolean(client.primary.turnsEditorOff)) : say.noPrimary(name));
  if (roots && !inProject) plan.lines.push(say.confined(roots));
  if (needsRestart) plan.lines.push((inProject && client.asksForTrust ? say.restartAndTrust : say.restart)(name));
  return plan;
}

function uninstalling(task: Task): InstallPlan {
  const { client, format, say } = task;
  const { config, apart, rulesFile, texts } = readFiles(task, (old) => Boolean(receiptIn(client, old).primary));
  const edited = editing(task, () => uninstalled(texts, client, format));
  const plan: InstallPlan = { operations: [], lines: [] };
  const write = (file: ConfigFile, text: string, husk?: string) => {
    plan.operations.push(...operationsFor(file, text, husk));
    plan.lines.push((text === file.text ? say.absent : say.removed)(file.path));
  };
  write(config, edited.config, huskOf(client, format));
  if (apart) write(apart, edited.apart ?? "", "{}\n");
  if (rulesFile) write(rulesFile, withoutRules(rulesFile.text));
  return plan;
}

/** Works out every change for one client without writing any. Throws an `InstallRefusal`. */
export async function planInstall(
  action: "install" | "uninstall",
  name: string,
  client: Client,
  options: InstallOptions,
  language: Language,
): Promise<InstallPlan> {
  const host = thisHost();
  const inProject = !options.global && client.projectConfigs !== undefined;
  const task: Task = {
    name,
    client,
    options,
    inProject,
    format: await client.format(),
    say: installMessages[language],
    isPrimary: Boolean(options.primary) && action === "install",
    configPath: configPathOf(client, inProject, host),
    apartPath: client.primary?.file && resolve(client.primary.file(host, inProject)),
  };
  if (options.print) return printing(task);
  return action === "install" ? installing(task) : uninstalling(task);
}
