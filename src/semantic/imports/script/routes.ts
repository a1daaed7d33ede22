// The ways besides relative paths by which a script names a file: `paths`, `baseUrl`, and a package's name,
// `exports` and `imports`.
import { dirname, join, resolve } from "node:path";
import { cached, stringsIn } from "../../../collections.js";
import { ancestry } from "../../../files/paths.js";
import { folderWith, type ProjectView } from "../view.js";
import { ts } from "./typescript.js";

/** Both have one `*`, or neither. */
export interface Route {
  readonly pattern: string;
  readonly target: string;
  /** `package` is another package's public face, which an importer keeps to. A `guess` is a bundler's usual alias. */
  readonly kind: "alias" | "base" | "package" | "guess";
}

type Manifest = Record<string, unknown>;

export function jsonIn(view: ProjectView, path: string): Manifest {
  const { config } = ts.parseConfigFileTextToJson(path, view.text(path) ?? "{}");
  return config ?? {};
}

export const packageOf = (view: ProjectView, path: string): string | undefined =>
  folderWith(view, dirname(path), "package.json");

/** A package's entries name built files, whose sources are usually at the same place under `src`. */
const withSources = (target: string) => [
  ...new Set([
    target
      .replace(/^(?:\.\/)?(?:dist|lib|build|out)\/(?:(?:esm|cjs|types|src)\/)?/, "src/")
      .replace(/\.d\.([cm]?)ts$/, ".$1js"),
    target,
  ]),
];

const fixedLength = ({ pattern }: Route) => (pattern.includes("*") ? pattern.indexOf("*") : Number.MAX_SAFE_INTEGER);

/** The more exact pattern is tried first. */
const byExactness = (a: Route, b: Route) => fixedLength(b) - fixedLength(a);

function mapRoutes(map: unknown, folder: string, kind: Route["kind"], name = (key: string) => key): Route[] {
  return Object.entries(map ?? {})
    .flatMap(([key, value]) =>
      stringsIn(value)
        .flatMap(withSources)
        .map((target) => ({ pattern: name(key), target: resolve(folder, target), kind })),
    )
    .sort(byExactness);
}

/** How other packages reach the files of the package in this folder. */
export function publicRoutes(view: ProjectView, folder: string): Route[] {
  const { name = "\0", exports, main, module, types, source } = jsonIn(view, join(folder, "package.json"));
  const hasSubpaths = Object.keys(exports ?? {}).some((key) => key.startsWith("."));
  const entries = stringsIn([main, module, types, source]);
  const plain = { ".": entries.length > 0 ? entries : "index", "./*": "*" };
  return mapRoutes(
    hasSubpaths ? exports : exports ? { ".": exports } : plain,
    folder,
    "package",
    (key) => name + key.slice(1),
  );
}

/** A config's routes, then those of the configs that it refers to. */
function configRoutes(view: ProjectView, path: string, seen = new Set<string>()): Route[] {
  if (seen.has(path) || view.kind(path) !== "file") return [];
  seen.add(path);
  const host = {
    useCaseSensitiveFileNames: true,
    readDirectory: () => [],
    fileExists: (file: string) => view.kind(resolve(file)) === "file",
    readFile: (file: string) => view.text(resolve(file)),
  };
  const { options, projectReferences = [] } = ts.parseJsonConfigFileContent(jsonIn(view, path), host, dirname(path));
  const base = options.baseUrl ?? (options.pathsBasePath as string | undefined) ?? dirname(path);
  const aliases = Object.entries(options.paths ?? {}).flatMap(([pattern, targets]) =>
    stringsIn(targets).map((target): Route => ({ pattern, target: resolve(base, target), kind: "alias" })),
  );
  const siblings = projectReferences.map((one) => resolve(one.path)).filter((one) => dirname(one) === dirname(path));
  return [
    ...aliases.sort(byExactness),
    ...(options.baseUrl ? [{ pattern: "*", target: resolve(base, "*"), kind: "base" } as const] : []),
    ...siblings.flatMap((sibling) => configRoutes(view, sibling, seen)),
  ];
}

const CONFIGS = ["tsconfig.json", "jsconfig.json", "tsconfig.base.json"];
const USUAL_ALIASES = { "@/*": "src/*", "~/*": "src/*", "$lib/*": "src/lib/*", $lib: "src/lib" };

/** The routes open to the scripts of a folder, in the order in which they are tried. */
export function routesIn(view: ProjectView, packages: readonly string[]): (folder: string) => readonly Route[] {
  const ofConfig = cached((path) => configRoutes(view, path));
  const ofPackage = cached((folder) => mapRoutes(jsonIn(view, join(folder, "package.json")).imports, folder, "alias"));
  const shared = [...new Set(packages)].flatMap((folder) => publicRoutes(view, folder));
  return cached((folder) => {
    const own = folderWith(view, folder, "package.json");
    const [config] = ancestry(folder).flatMap((one) =>
      CONFIGS.map((name) => join(one, name)).filter((path) => view.kind(path)),
    );
    const guesses = own ? mapRoutes(USUAL_ALIASES, own, "guess") : [];
    return [...(config ? ofConfig(config) : []), ...(own ? ofPackage(own) : []), ...shared, ...guesses];
  });
}
