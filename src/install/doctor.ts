// Looks over what a server started here would depend on. It changes no config, and runs nothing that one names.
import { accessSync, constants, existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { ancestry } from "../files/paths.js";
import { AGENT_FILES, SECRET_NAMES } from "../files/protection/built-in.js";
import type { Roots } from "../files/roots.js";
import { workspaceKey } from "../history/scope.js";
import { causeOf, problemsOf } from "../problem.js";
import type { Language } from "../render/messages/define.js";
import { doctorMessages } from "../render/messages/doctor.js";
import { describeProblem } from "../render/problems.js";
import { type Style, someNames } from "../render/style.js";
import { engineStatus } from "../semantic/engines/programs.js";
import { inStore } from "../store/record.js";
import type { Runtime } from "../workspace/runtime.js";
import { shapeOf } from "./client.js";
import { readConfig } from "./file.js";
import { flagsIn, ROOT } from "./flags.js";
import { thisHost } from "./host.js";
import { valueAt } from "./json-editor.js";
import { type FoundClient, type FoundConfig, findClients } from "./survey.js";

type Words = (typeof doctorMessages)[Language];

/** A note is something that could be set up and need not be. */
export interface Diagnosis {
  readonly status: "ok" | "note" | "fault";
  readonly text: string;
}

export type Checkup = Record<keyof Words["sections"], Diagnosis[]>;

const MOST_PATTERNS = 8;

const ok = (text: string): Diagnosis => ({ status: "ok", text });
const note = (text: string): Diagnosis => ({ status: "note", text });
const fault = (text: string): Diagnosis => ({ status: "fault", text });

function checkRoot(root: string, { roots, settings }: Runtime, isChosen: boolean, say: Words): Diagnosis {
  if (!isChosen && roots.isTooWide(root)) return note(say.tooWide(root));
  try {
    if (!settings.readOnly) accessSync(root, constants.W_OK);
    return ok(root);
  } catch {
    return fault(say.readOnlyRoot(root));
  }
}

function checkStore(runtime: Runtime, say: Words): Diagnosis[] {
  const { store } = runtime;
  const nearest = ancestry(resolve(store.folder)).find((folder) => existsSync(folder));
  inStore(store.folder, () => accessSync(`${nearest}/.`, constants.W_OK));
  if (!store.exists) return [ok(say.noStoreYet(store.folder))];
  const entries = store.history.list(workspaceKey(runtime)).length;
  store.gain.summary();
  const pending = store.pending().length;
  return [ok(say.store(store.folder, entries)), ...(pending > 0 ? [note(say.pending(pending))] : [])];
}

function checkConfig(
  { name, client }: FoundClient,
  { path, inProject, entry, fault: detail }: FoundConfig,
  say: Words,
): Diagnosis {
  if (!entry) return fault(say.badConfig(name, path, detail ?? ""));
  const commandLine = shapeOf(client).read(entry);
  const flags = flagsIn(commandLine);
  const gone = [...commandLine.slice(0, 2), ...(flags.get(ROOT) ?? [])].find(
    (one) => isAbsolute(one) && !existsSync(one),
  );
  const isOutdated =
    Object.keys(client.fields ?? {}).some((field) => field !== "type" && !(field in entry)) ||
    (client.maxChars && !flags.has("--max-chars"));
  if (!gone && !isOutdated) return ok(`${name}: ${path}`);
  const scope = inProject || !client.projectConfigs ? "" : " --global";
  const root = gone && flags.get(ROOT)?.includes(gone) ? ` ${ROOT} DIR` : "";
  return fault(
    say.reinstall(name, path, gone ? say.missing(gone) : say.outdated, `deftedit install ${name}${scope}${root}`),
  );
}

async function checkClients(say: Words): Promise<Diagnosis[]> {
  const findings = (await findClients(thisHost())).flatMap((found) =>
    found.configs.length > 0
      ? found.configs.map((config) => checkConfig(found, config, say))
      : note(say.notSetUp(found.name)),
  );
  return findings.length > 0 ? findings : [note(say.noClient)];
}

function checkProtection(roots: Roots, allow: readonly string[], style: Style, say: Words): Diagnosis[] {
  const bySource = new Map<string, Set<string>>(allow.length > 0 ? [["--allow", new Set(allow)]] : []);
  for (const { source, pattern } of roots.protection.general.flatMap(({ rules }) => rules))
    if (source) bySource.set(source, (bySource.get(source) ?? new Set<string>()).add(pattern));
  const settings = [thisHost().home, ...roots.roots].flatMap((folder) =>
    ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)),
  );
  const broken = [...new Set(settings)].flatMap((path) => {
    try {
      valueAt(readConfig(path).text, []);
      return [];
    } catch (error) {
      return fault(say.brokenRules(path, causeOf(error)));
    }
  });
  return [
    ok(say.builtIn(SECRET_NAMES.rules.length, AGENT_FILES.rules.length)),
    ...[...bySource].map(([source, patterns]) => ok(say.rules(source, someNames([...patterns], style, MOST_PATTERNS)))),
    ...broken,
    note(say.lift),
  ];
}

const checkEngines = async (say: Words) =>
  (await engineStatus()).map(({ language, program, path, install }) =>
    path ? ok(`${language}: ${path}`) : note(say.noEngine(language, program, install)),
  );

export async function checkUp(
  runtime: Runtime,
  style: Style,
  flags: { readonly root?: readonly string[]; readonly allow?: readonly string[] },
): Promise<Checkup> {
  const say = doctorMessages[style.language];
  const attempt = async (check: () => Diagnosis[] | Promise<Diagnosis[]>) => {
    try {
      return await check();
    } catch (error) {
      return problemsOf(error).map((problem) => fault(describeProblem(problem, style)));
    }
  };
  return {
    roots: await attempt(() =>
      runtime.roots.roots.map((root) => checkRoot(root, runtime, Boolean(flags.root?.length), say)),
    ),
    store: await attempt(() => checkStore(runtime, say)),
    clients: await attempt(() => checkClients(say)),
    protection: await attempt(() => checkProtection(runtime.roots, flags.allow ?? [], style, say)),
    engines: await attempt(() => checkEngines(say)),
  };
}
