import { CLIENTS } from "../install/clients.js";
import { type InstallOptions, InstallRefusal, planInstall } from "../install/plan.js";
import { openWorkspace } from "../library.js";
import type { Language } from "../render/messages/define.js";
import { installMessages } from "../render/messages/install.js";

/** Adds deftedit to a client's config, or removes it. The config and the rules file change in one transaction. */
export async function runInstall(
  action: "install" | "uninstall",
  name: string,
  options: InstallOptions,
  language: Language,
): Promise<{ ok: boolean; usage?: boolean; text: string }> {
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
  return { ok: true, text: plan.lines.join("\n") };
}
