// Which clients are on this machine, and where each has an entry of ours.
import { existsSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { causeOf } from "../problem.js";
import type { Client } from "./client.js";
import { CLIENTS } from "./clients.js";
import { readConfig } from "./file.js";
import type { Entry } from "./format.js";
import { firstExisting, type Host } from "./host.js";

export interface FoundConfig {
  readonly path: string;
  readonly inProject: boolean;
  readonly entry?: Entry;
  /** Why the file can't be read. */
  readonly fault?: string;
}

export interface FoundClient {
  readonly name: string;
  readonly client: Client;
  /** Those that hold our entry, or can't be read. */
  readonly configs: readonly FoundConfig[];
}

export const configPathOf = (client: Client, inProject: boolean, host: Host): string =>
  resolve(inProject && client.projectConfigs ? firstExisting(...client.projectConfigs) : client.userConfig(host));

const isOnPath = (program: string, { platform, env }: Host) =>
  (env.PATH ?? "")
    .split(delimiter)
    .some((folder) =>
      (platform === "win32" ? [".exe", ".cmd"] : [""]).some(
        (type) => folder && existsSync(resolve(folder, program + type)),
      ),
    );

async function configsOf(client: Client, host: Host): Promise<FoundConfig[]> {
  // In the home folder, the project's config may be the user's.
  const places = new Map([true, false].map((inProject) => [configPathOf(client, inProject, host), inProject]));
  const configs: FoundConfig[] = [];
  for (const [path, inProject] of places) {
    try {
      const entry = existsSync(path) ? (await client.format()).read(readConfig(path).text) : undefined;
      if (entry) configs.push({ path, inProject, entry });
    } catch (error) {
      configs.push({ path, inProject, fault: causeOf(error).split("\n")[0] });
    }
  }
  return configs;
}

/** It only looks: no client is started. */
export async function findClients(host: Host): Promise<FoundClient[]> {
  const found: FoundClient[] = [];
  for (const [name, client] of Object.entries(CLIENTS)) {
    const signs = [
      client.folder?.(host) ?? dirname(client.userConfig(host)),
      client.userConfig(host),
      ...(client.projectConfigs ?? []),
    ];
    if (signs.some((path) => existsSync(path)) || (client.program && isOnPath(client.program, host)))
      found.push({ name, client, configs: await configsOf(client, host) });
  }
  return found;
}
