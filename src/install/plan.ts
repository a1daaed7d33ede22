// Works out what `install` and `uninstall` change for one client, and what they say.
import { realpathSync } from "node:fs";
import path from "node:path";
import { isTooWide } from "../files/roots.js";
import type { Language } from "../render/messages/define.js";
import { installMessages } from "../render/messages/install.js";
import { withoutPrefix } from "../tools/table.js";
import { type Client, shapeOf } from "./client.js";
import { installed, joined, receiptIn, type Texts, uninstalled } from "./config.js";
import { type FileOperation, operationsFor, readConfig } from "./file.js";
import { flagsToArgs, listedTools, ROOT, serverFlags } from "./flags.js";
import type { Entry } from "./format.js";
import { thisHost } from "./host.js";
import { valueAt } from "./json-editor.js";
import { forListedTools, rulesSection, withoutRules, withRules } from "./rules.js";
import { configPath } from "./survey.js";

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

function refusing<T>(step: () => T, explain: (detail: string) => string): T {
  try {
    return step();
  } catch (error) {
    throw new InstallRefusal(explain((error as Error).message.split("\n")[0] as string));
  }
}

/** Works out every change for one client without writing any. Throws an `InstallRefusal`. */
export async function planInstall(
  action: "install" | "uninstall",
  name: string,
  client: Client,
  options: InstallOptions,
  language: Language,
): Promise<InstallPlan> {
  const say = installMessages[language];
  const format = await client.format();
  const [cwd, host] = [process.cwd(), thisHost()];
  const inProject = !options.global && client.projectConfigs !== undefined;
  const file = configPath(client, inProject, host);
  const isPrimary = Boolean(options.primary) && action === "install";
  const apartFile = client.primary?.file && path.resolve(client.primary.file(host, inProject));

  function setUp(texts: Texts, old?: Entry) {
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
    return { edited: editing(() => installed(texts, entry, client, format, isPrimary)), roots, rules };
  }

  const editing = <T>(step: () => T) =>
    refusing(step, () => say.uneditable(isPrimary && apartFile ? [file, apartFile] : [file]));
  const reading = <T>(one: string, step: (one: string) => T) =>
    refusing(
      () => step(one),
      (detail) => say.unreadable(one, detail),
    );

  if (options.print) {
    const { edited, rules } = setUp({ config: "", apart: apartFile && "" });
    const parts = [edited.config, edited.apart && `${apartFile}:\n${edited.apart}`, options.rules && rules];
    return { operations: [], lines: [parts.flatMap((part) => (part ? part.trimEnd() : [])).join("\n\n")] };
  }

  const config = reading(file, readConfig);
  const old = reading(file, () => format.read(config.text));
  const wasPrimary = action === "uninstall" && reading(file, () => receiptIn(client, old).primary);
  const apart = apartFile && (isPrimary || wasPrimary) ? reading(apartFile, readConfig) : undefined;
  if (apart) reading(apart.path, () => valueAt(apart.text, []));
  const texts = { config: config.text, apart: apart?.text };
  const rulesFile = options.rules ? reading(path.resolve(client.rulesFile ?? "AGENTS.md"), readConfig) : undefined;
  const plan: InstallPlan = { operations: [], lines: [] };
  const include = (operations: FileOperation[], ifChanged: string, ifNot: string) => {
    plan.operations.push(...operations);
    plan.lines.push(operations.length > 0 ? ifChanged : ifNot);
  };

  if (action === "uninstall") {
    const edited = editing(() => uninstalled(texts, client, format));
    const husk = format.remove(format.add("", { ...client.fields, command: "" }));
    include(operationsFor(config, edited.config, husk), say.removed(file), say.absent(file));
    if (apart)
      include(operationsFor(apart, edited.apart ?? "", "{}\n"), say.removed(apart.path), say.absent(apart.path));
    if (rulesFile)
      include(
        operationsFor(rulesFile, withoutRules(rulesFile.text)),
        say.removed(rulesFile.path),
        say.absent(rulesFile.path),
      );
    return plan;
  }

  const { edited, roots, rules } = setUp(texts, old);
  include(operationsFor(config, edited.config), say.installed(file), say.upToDate(file));
  if (apart) include(operationsFor(apart, edited.apart ?? ""), say.installed(apart.path), say.upToDate(apart.path));
  const needsRestart = plan.operations.length > 0;
  if (rulesFile)
    include(
      operationsFor(rulesFile, withRules(rulesFile.text, rules)),
      say.rulesAdded(rulesFile.path),
      say.upToDate(rulesFile.path),
    );
  if (isPrimary)
    plan.lines.push(client.primary ? say.primary(name, Boolean(client.primary.turnsEditorOff)) : say.noPrimary(name));
  if (roots && !inProject) plan.lines.push(say.confined(roots));
  if (needsRestart) plan.lines.push((inProject && client.asksForTrust ? say.restartAndTrust : say.restart)(name));
  return plan;
}
