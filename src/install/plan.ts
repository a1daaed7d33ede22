import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { Language } from "../render/messages/define.js";
import { installMessages } from "../render/messages/install.js";
import type { Client } from "./clients.js";
import { type FileOperation, operationsFor, readConfig } from "./file.js";
import { flagsToArgs, ROOT, serverFlags } from "./flags.js";
import { type Entry, withEntry, withoutEntry } from "./format.js";
import { forListedTools, rulesSection, withoutRules, withRules } from "./rules.js";

export interface InstallOptions {
  global?: boolean;
  print?: boolean;
  rules?: boolean;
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
  const [cwd, home] = [process.cwd(), homedir()];
  const projectConfig = options.global ? undefined : client.projectConfig;
  const inProject = projectConfig !== undefined;
  const configPath = path.resolve(
    projectConfig ?? client.userConfig({ platform: process.platform, home, env: process.env }),
  );
  const rulesPath = path.resolve(client.rulesFile ?? "AGENTS.md");

  function setUp(old?: Entry) {
    const cwdIsProject = cwd !== path.dirname(cwd) && !isSameFolder(cwd, home);
    const flags = serverFlags({ client, inProject, cwd, cwdIsProject, serverArgs: options.serverArgs }, old);
    const roots = flags.get(ROOT);
    if (client.root === "pinned" && !roots) throw new InstallRefusal(say.needsRoot(name));
    const args = [realpathSync(process.argv[1] as string), ...flagsToArgs(flags)];
    const rules = rulesSection(forListedTools(say.rules(flags.has("--no-prefix") ? "" : "be-"), flags));
    return { entry: { ...client.fields, command: process.execPath, args }, roots, rules };
  }

  if (options.print) {
    const { entry, rules } = setUp();
    return { operations: [], lines: [format.add("", entry).trimEnd(), ...(options.rules ? ["", rules] : [])] };
  }

  const reading = <T>(file: string, step: (file: string) => T) =>
    refusing(
      () => step(file),
      (detail) => say.unreadable(file, detail),
    );
  const editing = (step: () => string) => refusing(step, () => say.uneditable(configPath));
  const config = reading(configPath, readConfig);
  const old = reading(configPath, () => format.read(config.text));
  const rulesFile = options.rules ? reading(rulesPath, readConfig) : undefined;
  const plan: InstallPlan = { operations: [], lines: [] };
  const include = (operations: FileOperation[], ifChanged: string, ifNot: string) => {
    plan.operations.push(...operations);
    plan.lines.push(operations.length > 0 ? ifChanged : ifNot);
  };

  if (action === "uninstall") {
    const edited = editing(() => withoutEntry(format, config.text));
    const husk = format.remove(format.add("", { ...client.fields, command: process.execPath }));
    include(operationsFor(config, edited, husk), say.removed(configPath), say.absent(configPath));
    if (rulesFile) {
      include(
        operationsFor(rulesFile, withoutRules(rulesFile.text), ""),
        say.removed(rulesPath),
        say.absent(rulesPath),
      );
    }
    return plan;
  }

  const { entry, roots, rules } = setUp(old);
  const edited = editing(() => withEntry(format, config.text, entry));
  include(operationsFor(config, edited), say.installed(configPath), say.upToDate(configPath));
  if (rulesFile) {
    include(
      operationsFor(rulesFile, withRules(rulesFile.text, rules)),
      say.rulesAdded(rulesPath),
      say.upToDate(rulesPath),
    );
  }
  if (roots && !inProject) plan.lines.push(say.confined(roots));
  if (edited !== config.text)
    plan.lines.push((inProject && client.asksForTrust ? say.restartAndTrust : say.restart)(name));
  return plan;
}

const isSameFolder = (real: string, other: string) => existsSync(other) && real === realpathSync(other);
