// TypeScript 7 dropped `baseUrl` and the old module resolution, and changed defaults. A config that was written for
// an earlier release is shown to it, in memory only, in words that mean the same.
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { ancestry, withSlashes } from "../../files/paths.js";
import { readJson } from "../disk.js";
import { type Package, workspacePaths } from "./workspaces.js";

interface Options {
  baseUrl?: string | null;
  paths?: Record<string, string[]>;
  pathsFolder?: string;
  module?: string;
  moduleResolution?: string;
  target?: string;
  [other: string]: unknown;
}

interface Config {
  extends?: string | string[];
  compilerOptions?: Options;
  [other: string]: unknown;
}

const inPackages = (folder: string, name: string) => ancestry(folder).map((one) => join(one, "node_modules", name));

function parentPath(name: string, folder: string): string | undefined {
  const stems = name.startsWith(".") || isAbsolute(name) ? [resolve(folder, name)] : inPackages(folder, name);
  const candidates = stems.flatMap((stem) => [stem, `${stem}.json`, join(stem, "tsconfig.json")]);
  return candidates.find((path) => path.endsWith(".json") && existsSync(path));
}

/** A config's options with those that it inherits. `baseUrl` is absolute, and `pathsFolder` is where `paths` was set. */
function optionsOf(path: string, children: readonly string[] = []): Options {
  if (children.includes(path)) return {};
  const folder = dirname(path);
  const { extends: parents = [], compilerOptions: own = {} }: Config = readJson(path);
  const inherited = [parents].flat().map((name) => {
    const parent = parentPath(String(name), folder);
    return parent && optionsOf(parent, [...children, path]);
  });
  const baseUrl = typeof own?.baseUrl === "string" && { baseUrl: resolve(folder, own.baseUrl) };
  return Object.assign({}, ...inherited, own, baseUrl, own?.paths && { pathsFolder: folder });
}

/** The major release that the project has installed or asks for. */
function releaseAt(folder: string): number | undefined {
  for (const one of ancestry(folder)) {
    const { devDependencies, dependencies } = readJson(join(one, "package.json"));
    const { version = (Object.assign({}, dependencies, devDependencies) as Config).typescript } = readJson(
      join(one, "node_modules/typescript/package.json"),
    );
    const major = /\d+/.exec(String(version));
    if (major) return Number(major[0]);
  }
  return undefined;
}

function allPaths({ baseUrl, pathsFolder, paths }: Options, linked: Options["paths"] = {}): Options {
  if (!baseUrl && Object.keys(linked).length === 0) return {};
  const absolute = (target: unknown) => withSlashes(resolve(baseUrl ?? pathsFolder ?? "", String(target)));
  const mapped = Object.entries(paths ?? {}).map(([name, targets]) => [name, [targets].flat().map(absolute)]);
  return {
    baseUrl: null,
    paths: { ...(baseUrl && { "*": [absolute("*")] }), ...linked, ...Object.fromEntries(mapped) },
  };
}

function oldDefaults(options: Options): Options {
  const resolution = String(options.moduleResolution ?? options.module).toLowerCase();
  const ignoresExports = !/^(bundler|preserve|node(next|1[68]|20))$/.test(resolution);
  const defaults = {
    strict: false,
    types: ["*"],
    noUncheckedSideEffectImports: false,
    ...(ignoresExports && { resolvePackageJsonExports: false }),
  };
  return Object.fromEntries(Object.entries(defaults).filter(([name]) => options[name] === undefined));
}

/** Undefined if the config needs no change. */
export function upgradedConfig(path: string, packages: readonly Package[]): string | undefined {
  const options = optionsOf(path);
  // Only a config that can be a project gets defaults: in a base, they would override those of another base.
  const isOld = (releaseAt(dirname(path)) ?? 5) < 6 && !/base/.test(basename(path));
  const changes = { ...(isOld && oldDefaults(options)), ...allPaths(options, workspacePaths(dirname(path), packages)) };
  if (Object.keys(changes).length === 0) return undefined;
  const config: Config = readJson(path);
  return JSON.stringify({ ...config, compilerOptions: { ...config.compilerOptions, ...changes } });
}
