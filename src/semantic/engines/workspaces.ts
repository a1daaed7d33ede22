// The packages of a monorepo import each other's builds, which are missing or out of date and can't be renamed in.
// So the engine is given `paths` that lead from a package's name to its sources.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringsIn } from "../../collections.js";
import { ancestry, withSlashes } from "../../files/paths.js";
import { realPathIfOpen } from "../../files/real-path.js";
import { readJson } from "../disk.js";

export interface Package {
  readonly name: string;
  readonly folder: string;
  readonly paths: Record<string, string[]>;
}

const BUILT = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|types|src)\/)?(.*?)(?:\.d)?\.[cm]?[jt]s$/;

function sourceOf(target: unknown, folder: string): string | undefined {
  const stems = stringsIn(target).flatMap((built) => BUILT.exec(built)?.[1] ?? []);
  const sources = stems.flatMap((stem) => [".ts", ".tsx"].map((extension) => join(folder, "src", stem + extension)));
  return sources.find((path) => existsSync(path));
}

export function packageAt(manifest: string): Package {
  const folder = dirname(manifest);
  const { name, types, main, exports } = readJson(manifest);
  const subpaths = Object.entries(Object(exports)).filter(([key]) => key.startsWith("./"));
  const entries = [
    [".", [types, main, Object(exports)["."] ?? (subpaths.length > 0 ? [] : exports)]],
    ...subpaths,
  ] as const;
  const paths = entries.flatMap(([key, target]) => {
    const source = sourceOf(target, folder);
    return source ? [[name + key.slice(1), [withSlashes(source)]]] : [];
  });
  return { name: String(name), folder, paths: Object.fromEntries(paths) };
}

/** For the packages that are linked into reach of a folder, or that it depends on and nobody has installed. */
export function workspacePaths(folder: string, packages: readonly Package[]): Record<string, string[]> {
  const folders = ancestry(folder);
  const wanted = folders.flatMap((one) => {
    const { dependencies, devDependencies, peerDependencies } = readJson(join(one, "package.json"));
    return Object.keys(Object.assign({}, dependencies, devDependencies, peerDependencies));
  });
  const isUsed = ({ name, folder: home }: Package) => {
    const installed = folders.map((one) => join(one, "node_modules", name)).find((path) => existsSync(path));
    return installed ? realPathIfOpen(installed) === home : wanted.includes(name);
  };
  return Object.assign({}, ...packages.filter(isUsed).map(({ paths }) => paths));
}
