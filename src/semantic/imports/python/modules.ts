// The Python modules of a project on one side of the call. A module is known by its base: its path without
// `.py` or `/__init__.py`.
import { basename, dirname, join, relative, sep } from "node:path";
import { cached } from "../../../collections.js";
import { ancestry, isInside } from "../../../files/paths.js";
import { escapeRegExp } from "../../../text/words.js";
import { isPython } from "../families.js";
import type { Parses } from "../parsed.js";
import type { Sides } from "../shipments.js";
import type { ProjectView } from "../view.js";
import type { Import, PythonModule } from "./module.js";
import { isWhole } from "./module.js";
import type { PythonUse } from "./scopes.js";

export interface ModulePath {
  readonly base: string;
  /** The folder that an absolute name starts from; undefined for a relative one. */
  readonly root: string | undefined;
}

/** A top-level name of a module, or with `name` undefined the module. `base` is a dotted name outside the project. */
export interface PythonReferent {
  readonly base: string;
  readonly name: string | undefined;
}

export const isSame = (a: PythonReferent, b: PythonReferent): boolean => a.base === b.base && a.name === b.name;

export const baseOf = (path: string): string => path.replace(/(?:[\\/]__init__)?\.py[iwx]?$/, "");

export const isDotted = (name: string): boolean => /^\.*(?:[\p{ID_Start}_]\p{ID_Continue}*(?:\.|$))*$/u.test(name);

const MARKERS = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py"];

export type PythonSides = Sides<Modules>;

export class Modules {
  readonly #view: ProjectView;
  readonly #tops: readonly string[];
  readonly #parses: Parses<PythonModule>;
  readonly #shared: readonly string[];

  /** The roots of `involved` files are open to all, as the installed packages of a monorepo are. */
  constructor(view: ProjectView, tops: readonly string[], involved: readonly string[], parses: Parses<PythonModule>) {
    this.#view = view;
    this.#tops = tops;
    this.#parses = parses;
    this.#shared = [...new Set([...new Set(involved.map(dirname))].map(this.#rootOf))];
  }

  read(path: string): PythonModule | undefined {
    return isPython(path, this.#view) ? this.#parses.read(this.#view, path) : undefined;
  }

  forget(path: string): void {
    this.#parses.forget(path);
  }

  readonly fileOf = cached((base) =>
    [`${sep}__init__.py`, ".py", `${sep}__init__.pyi`, ".pyi", ".pyx"]
      .map((ending) => base + ending)
      .find((path) => this.#view.kind(path) === "file"),
  );

  at(base: string | undefined): PythonModule | undefined {
    const path = base === undefined ? undefined : this.fileOf(base);
    return path === undefined ? undefined : this.read(path);
  }

  exists(base: string): boolean {
    return this.fileOf(base) !== undefined || this.#view.kind(base) === "folder";
  }

  /** The folder from which a module's full name counts. */
  rootOf(base: string): string {
    return this.#rootOf(dirname(base));
  }

  resolve(importer: string, dotted: string): ModulePath | undefined {
    const [, dots = "", rest = ""] = /^(\.*)(.*)/.exec(dotted) ?? [];
    const parts = rest.split(".");
    if (dots) return { base: join(importer, ...[...dots].map(() => ".."), ...parts), root: undefined };
    // A plain folder may be a namespace package, or just be named like some library.
    const fits = (root: string) => parts.some((_, index) => this.fileOf(join(root, ...parts.slice(0, index + 1))));
    const root = this.#rootsFor(importer).find(fits);
    return root === undefined ? undefined : { base: join(root, ...parts), root };
  }

  /** The module that an item imports, if it is one and not a name inside one. */
  submodule(importer: string, { module, name }: Pick<Import, "module" | "name">): ModulePath | undefined {
    if (module === undefined) return this.resolve(importer, name);
    const found = name === "*" ? undefined : this.resolve(importer, module + (module.endsWith(".") ? "" : ".") + name);
    return found && this.#isSubmodule(found.base, importer) ? found : undefined;
  }

  /** The deepest module that a dotted use reaches, and how many of its members lead there. */
  reached(importer: string, item: Import, { members }: PythonUse): (ModulePath & { depth: number }) | undefined {
    const found = this.submodule(importer, item);
    if (!found) return undefined;

    let [base, depth] = [isWhole(item) ? join(found.root as string, item.local) : found.base, 0];
    for (const { name } of members) {
      if (!this.#isSubmodule(join(base, name), importer)) break;
      base = join(base, name);
      depth++;
    }
    return { base, root: found.root, depth };
  }

  /** A module's full name, from `root` if it is still below that. */
  dotted(base: string, root = this.rootOf(base)): string {
    const own = this.rootOf(base);
    const hasOwn = isInside(root, own) && this.#isProjectRoot(own) && !this.#isPackage(own);
    return relative(isInside(root, base) && !hasOwn ? root : own, base).replaceAll(sep, ".");
  }

  /** What to write after `from`: relative, if the model is and both files are in one top package. */
  spell(importer: string, base: string, model: ModulePath | undefined): string {
    const shared = ancestry(dirname(importer)).findIndex((folder) => isInside(folder, base));
    const folder = ancestry(dirname(importer))[shared] as string;
    const root = this.#rootOf(dirname(importer));
    if (!model || model.root !== undefined || folder === root || !isInside(root, folder))
      return this.dotted(base, model?.root);
    return ".".repeat(shared + 1) + relative(folder, base).replaceAll(sep, ".");
  }

  /** What an import means, through the modules that only pass it on. */
  referentOf(importer: string, item: Import, seen = new Set<string>()): PythonReferent {
    if (isWhole(item)) return { base: item.local, name: undefined };
    const inner = this.submodule(importer, item);
    if (inner || item.module === undefined) return { base: inner?.base ?? item.name, name: undefined };
    const base = this.resolve(importer, item.module)?.base;
    return (base && this.lookUp(base, item.name, seen)) || { base: base ?? item.module, name: item.name };
  }

  lookUp(base: string, name: string, seen = new Set<string>()): PythonReferent | undefined {
    const module = this.at(base);
    if (!module || seen.has(`${base}\0${name}`)) return undefined;
    seen.add(`${base}\0${name}`);
    if (module.declaring(name).length > 0) return { base, name };
    const item = module.importsOf(name).at(-1);
    if (item) return this.referentOf(module.path, item, seen);
    const star = this.starGiving(module, name, seen);
    return star && this.referentOf(module.path, { ...star, name });
  }

  /** The `import *` of a project's module that gives this name. */
  starGiving({ path, imports }: PythonModule, name: string, seen = new Set<string>()): Import | undefined {
    return imports.findLast((item) => {
      const base = item.name === "*" ? this.resolve(path, item.module as string)?.base : undefined;
      const module = this.at(base);
      return module && isPublic(module, name) && this.lookUp(base as string, name, seen);
    });
  }

  /** A package's own name for something else hides its submodule, as after `from .a import a`. */
  #isSubmodule(base: string, importer: string): boolean {
    if (!this.exists(base)) return false;
    const [parent, name] = [this.at(dirname(base)), basename(base)];
    if (!parent || parent.path === importer) return true;
    const isOwn = ({ module, name: imported }: Import) =>
      imported === name && this.resolve(parent.path, module ?? "")?.base === dirname(base);
    return (
      parent.declaring(name).length === 0 &&
      parent.importsOf(name).every((item) => item.module === undefined || isOwn(item))
    );
  }

  #isPackage(folder: string): boolean {
    return ["__init__.py", "__init__.pyi"].some((name) => this.#view.kind(join(folder, name)));
  }

  #isProjectRoot(folder: string): boolean {
    return basename(folder) === "src" || MARKERS.some((name) => this.#view.kind(join(folder, name)));
  }

  #above(folder: string): string[] {
    return ancestry(folder).filter((one) => one === folder || this.#tops.some((top) => isInside(top, one)));
  }

  readonly #rootOf = cached((folder): string => {
    const above = this.#above(folder);
    const project = above.findIndex((one) => this.#isProjectRoot(one) && !this.#isPackage(one));
    const outermost = above.slice(0, project < 0 ? undefined : project).findLast((one) => this.#isPackage(one));
    if (outermost === undefined) return above.at(project) as string;
    const source = above[project];
    return source && basename(source) === "src" ? source : dirname(outermost);
  });

  #rootsFor(importer: string): string[] {
    const folder = dirname(importer);
    const isRun = !this.#isPackage(folder) && this.#view.text(importer)?.includes("__main__");
    return [...(isRun ? [folder] : []), ...this.#rootsOf(folder)];
  }

  readonly #rootsOf = cached((folder) => {
    const above = this.#above(folder);
    const open = above.slice(above.findLastIndex((one) => this.#isPackage(one)) + 1);
    const sources = open.map((one) => join(one, "src")).filter((one) => this.#view.kind(one));
    return [...new Set([...open.slice(0, 1), this.#rootOf(folder), ...open, ...sources, ...this.#shared])];
  });
}

/** Whether `import *` takes this name. */
export const isPublic = (module: PythonModule, name: string): boolean =>
  module.all ? module.listed(name) !== undefined : !name.startsWith("_");

const IMPORTS = /\b(?:from[ \t]+[\w.]+[ \t]*)?import\b(?:[ \t]*\([^)]*\)|(?:.*\\\r?\n)*.*)/g;

/** A look at the text that spares most parses: a module is named in an import, in a string, or after its package. */
export function mayName(text: string, base: string): boolean {
  const [name, parent] = [basename(base), basename(dirname(base))].map(escapeRegExp);
  const imports = text.match(IMPORTS)?.join("\n") ?? "";
  if (new RegExp(`(?<!\\w)${name}(?!\\w)`).test(imports)) return true;
  const aliases = [...imports.matchAll(new RegExp(`${parent} +as +(\\w+)`, "g"))].map(([, alias]) => alias);
  return new RegExp(`(?:["']|(?:${[parent, ...aliases].join("|")})\\.)${name}(?!\\w)`).test(text);
}
