// The commands `install` and `uninstall`.
import { rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { ancestry } from "../files/paths.js";
import { CLIENTS } from "../install/clients.js";
import { thisHost } from "../install/host.js";
import { type InstallOptions, InstallRefusal, planInstall } from "../install/plan.js";
import { findClients } from "../install/survey.js";
import { openWorkspace } from "../library.js";
import type { Language } from "../render/messages/define.js";
import { installMessages } from "../render/messages/install.js";

async function listClients(action: string, language: Language): Promise<string> {
  const say = installMessages[language];
  const lines = (await findClients(thisHost())).map(({ name, configs }) => {
    const files = configs.flatMap(({ path, entry }) => (entry ? path : []));
    return `  ${name.padEnd(16)}${files.length > 0 ? say.setUpIn(files) : ""}`.trimEnd();
  });
  return [lines.length > 0 ? say.foundClients : say.noClients, ...lines, say.choose(action, Object.keys(CLIENTS))].join(
    "\n",
  );
}

/** Removes the folders that held nothing but a deleted file. */
function removeEmptyFolders(file: string): void {
  try {
    for (const folder of ancestry(dirname(file))) {
      if (folder === process.cwd() || folder === thisHost().home) return;
      rmdirSync(folder);
    }
  } catch {
    // This one holds something else.
  }
}

/** Adds deftedit to a client's config, or removes it. The config and the rules file change in one transaction. */
export async function runInstall(
  action: "install" | "uninstall",
  name: string | undefined,
  options: InstallOptions,
  language: Language,
): Promise<{ ok: boolean; usage?: boolean; text: string }> {
  if (name === undefined) return { ok: true, text: await listClients(action, language) };
  const client = Object.hasOwn(CLIENTS, name) ? CLIENTS[name] : undefined;
  if (!client)
    return { ok: false, usage: true, text: installMessages[language].unknownClient(name, Object.keys(CLIENTS)) };

  const plan = await planInstall(action, name, client, options, language).catch((error) => {
    if (error instanceof InstallRefusal) return error;
    throw error;
  });
  if (plan instanceof InstallRefusal) return { ok: false, text: plan.message };

  if (plan.operations.length > 0) {
    const workspace = openWorkspace({ confined: false });
    try {
      const result = await workspace.edit(plan.operations, { force: true });
      if (!result.ok) return { ok: false, text: workspace.describe(result) };
    } finally {
      await workspace.close();
    }
  }
  for (const operation of plan.operations) if ("delete" in operation) removeEmptyFolders(operation.file_path);
  return { ok: true, text: plan.lines.join("\n") };
}
