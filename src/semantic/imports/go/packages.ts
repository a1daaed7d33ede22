// The Go packages of a project on one side of the call: a folder each, named by its module's path.
import { basename, dirname, join, relative } from "node:path";
import { cached, groupBy } from "../../../collections.js";
import { withSlashes } from "../../../files/paths.js";
import type { Parses } from "../parsed.js";
import { folderWith, type ProjectView } from "../view.js";
import type { GoFile, GoImport, GoUnit } from "./file.js";

export interface GoDeclaration {
  readonly file: GoFile;
  readonly unit: GoUnit;
}

export class Packages {
  readonly #view: ProjectView;
  readonly #parses: Parses<GoFile>;
  readonly #paths: Map<string, string[]>;
  readonly #folders = new Map<string | undefined, string>();

  constructor(view: ProjectView, paths: readonly string[], parses: Parses<GoFile>) {
    this.#view = view;
    this.#parses = parses;
    this.#paths = groupBy(paths, dirname);
    for (const folder of this.#paths.keys()) this.#folders.set(this.importPath(folder), folder);
  }

  read(path: string): GoFile | undefined {
    return this.#parses.read(this.#view, path);
  }

  pathsIn(folder: string): readonly string[] {
    return this.#paths.get(folder) ?? [];
  }

  /** Without the external tests, and without what is never built. */
  filesIn(folder: string): GoFile[] {
    return this.pathsIn(folder)
      .flatMap((path) => this.read(path) ?? [])
      .filter((file) => !file.isExternalTest && !file.constraint.startsWith("//go:build ignore"));
  }

  declarationsIn(folder: string): GoDeclaration[] {
    return this.filesIn(folder).flatMap((file) => file.units.map((unit) => ({ file, unit })));
  }

  /** Undefined outside a module. */
  importPath(folder: string): string | undefined {
    const top = folderWith(this.#view, folder, "go.mod");
    const module = top && /^module\s+"?([^\s"]+)/m.exec(this.#view.text(join(top, "go.mod")) ?? "")?.[1];
    return module && [module, withSlashes(relative(top, folder))].filter(Boolean).join("/");
  }

  folderOf(importPath: string): string | undefined {
    return this.#folders.get(importPath);
  }

  readonly nameOf = cached((folder) => {
    const clause = (path: string) => {
      const text = this.#view.text(path) ?? "";
      return text.includes("//go:build ignore") ? undefined : /^package\s+(\w+)/m.exec(text)?.[1];
    };
    return this.pathsIn(folder)
      .filter((path) => !path.endsWith("_test.go"))
      .map(clause)
      .find(Boolean);
  });

  /** A library's package is taken to be named as its path ends. */
  localOf({ path, alias }: Pick<GoImport, "path" | "alias">): string {
    const folder = this.folderOf(path);
    return (
      alias ?? (folder && this.nameOf(folder)) ?? basename(path.replace(/[./]v\d+$/, "")).replace(/^go-|[-.]go$/, "")
    );
  }

  readonly declaredIn = cached((folder) => {
    const all = this.declarationsIn(folder).flatMap((one) => one.unit.declares.map((name) => ({ ...one, name })));
    return groupBy(all, ({ name }) => name);
  });

  readonly membersIn = cached((folder) => new Set(this.declarationsIn(folder).flatMap(({ unit }) => unit.members)));
}
