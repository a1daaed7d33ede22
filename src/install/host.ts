// Where a system keeps its users' configs.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export interface Host {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export const thisHost = (): Host => ({ platform: process.platform, home: homedir(), env: process.env });

export const inHome = ({ home }: Host, relative: string): string => join(home, relative);

/** XDG's config folder, on every system. */
export const inXdgConfig = (host: Host, relative: string): string =>
  join(host.env.XDG_CONFIG_HOME || inHome(host, ".config"), relative);

/** The same, but `%APPDATA%` on Windows. */
export const inConfig = (host: Host, relative: string): string =>
  host.platform === "win32"
    ? join(host.env.APPDATA || inHome(host, "AppData/Roaming"), relative)
    : inXdgConfig(host, relative);

export const inAppData = (host: Host, relative: string): string =>
  host.platform === "darwin" ? inHome(host, `Library/Application Support/${relative}`) : inConfig(host, relative);

/** The private copies of `%APPDATA%` that Windows gives an app which came as an MSIX package. */
export function inPackages(host: Host, app: string, relative: string): string[] {
  const packages = join(host.env.LOCALAPPDATA || inHome(host, "AppData/Local"), "Packages");
  const names = host.platform === "win32" && existsSync(packages) ? readdirSync(packages) : [];
  return names
    .filter((name) => name.startsWith(`${app}_`))
    .map((name) => join(packages, name, "LocalCache/Roaming", relative));
}

/** The first of these that exists, else the last. */
export const firstExisting = (...paths: string[]): string =>
  paths.find((one) => existsSync(one)) ?? (paths.at(-1) as string);
