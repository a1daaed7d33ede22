// Spells each name in a Go file as it is reached from where its declaration is now.
import { dirname } from "node:path";
import { type Edit, replacement } from "../edits.js";
import { importEdits } from "./editor.js";
import type { GoFile, GoUse } from "./file.js";
import { Imports } from "./imports.js";
import { type GoRelocation, isExported } from "./relocation.js";

interface Site {
  readonly relocation: GoRelocation;
  readonly file: GoFile;
  readonly imports: Imports;
  /** The file that the use stood in before the call, and whether that was another. */
  readonly old: GoFile;
  readonly hasArrived: boolean;
}

/** Only the tree above a folder named `internal` may import what is in it. */
function mayImport(importer: string, imported: string): boolean {
  const parent = /^(.*)\/internal(?:\/|$)/.exec(imported)?.[1];
  return parent === undefined || `${importer}/`.startsWith(`${parent}/`);
}

/** What must stand before a name of the project's package that was in `folder`. */
function qualifierFor(site: Site, use: GoUse, folder: string, name: string): string {
  const { relocation, file, imports, old } = site;
  const { project, before, after } = relocation;
  const [home, here] = [relocation.homeOfName(folder, name), dirname(file.path)];
  if (home === here && !file.isExternalTest) {
    if (name !== use.name && file.inner.has(name)) project.flag(file.path, use.from);
    return "";
  }
  const path = after.importPath(home);
  const isAsBefore = home === folder && here === dirname(old.path);
  const isOpen =
    isExported(name) && relocation.nameOf(home) !== "main" && mayImport(after.importPath(here) ?? "", path ?? "");
  if (!path || !(isAsBefore || isOpen)) {
    const isTwin = (one: GoUse) => one.name === use.name && (one.name === name || one.members[0]?.name === name);
    const offset = old.units.flatMap(({ uses }) => uses).find(isTwin)?.from ?? 0;
    return relocation.refuse("private", name, old.path, offset, isExported(name) ? undefined : folder);
  }
  const item = old.imports.find((one) => before.localOf(one) === use.name && relocation.movedPath(one.path) === path);
  return `${imports.need({ path, alias: item?.alias }, item && use.name)}.`;
}

function respell(site: Site, use: GoUse): Edit[] {
  const { relocation, file, imports, old, hasArrived } = site;
  const { project, before, after } = relocation;
  const [member] = use.members;
  const item = member && old.imports.find((one) => before.localOf(one) === use.name);
  if (item) {
    const folder = before.folderOf(item.path);
    const qualifier = folder ? qualifierFor(site, use, folder, member.name) : `${imports.need(item, use.name)}.`;
    return qualifier === `${use.name}.`
      ? []
      : [replacement({ from: use.from, to: member.to - member.name.length }, qualifier)];
  }
  const folder = dirname(old.path);
  const isField = () => use.isKey && before.membersIn(folder).has(use.name);
  if (relocation.split.has(folder) && !old.isExternalTest && before.declaredIn(folder).has(use.name) && !isField())
    return [replacement({ from: use.from, to: use.from }, qualifierFor(site, use, folder, use.name))];
  // A library whose name is not the end of its path.
  if (member && hasArrived && !after.declaredIn(dirname(file.path)).has(use.name) && !imports.has(use.name))
    project.flag(file.path, use.from);
  return [];
}

export function qualify(relocation: GoRelocation, file: GoFile): void {
  const { project, before } = relocation;
  const folder = dirname(file.path);
  const own = before.read(project.followedFrom(file.path) ?? "");
  const arrivals = relocation.shipmentsTo(file);
  const imports = new Imports(relocation, file, own);
  const edits = file.units.flatMap((unit) => {
    const old = arrivals.find(({ arrived }) => arrived.includes(unit))?.old ?? own;
    return old
      ? unit.uses.flatMap((use) => respell({ relocation, file, imports, old, hasArrived: old !== own }, use))
      : [];
  });

  const first = arrivals[0]?.old;
  const tag = file.name ? undefined : first?.buildLine;
  for (const { old, names } of arrivals) {
    const constraint = (tag ?? "") + file.constraint;
    if (
      constraint.replace("_test.go", ".go") !== old.constraint.replace("_test.go", ".go") &&
      !/^(?:_test)?\.go$/.test(constraint)
    )
      relocation.refuse("build", [...names][0] ?? project.name(old.path), own?.path ?? file.path, 0);
    const embed = old.imports.find(({ path, alias }) => path === "embed" && alias === "_");
    if (embed && file.source.includes("//go:embed")) imports.need(embed);
    // Names that come unqualified can't be traced, and code that leaves a build constraint or joins the tests may clash or be missed.
    const isOpaque = old.imports.some(({ path, alias }) => path === "C" || alias === ".");
    if (isOpaque || old.constraint !== constraint) project.flag(file.path, 0);
  }
  const name = relocation.nameOf(folder) + ((file.name ? file : first)?.isExternalTest ? "_test" : "");
  if (file.name && own && project.followed(dirname(own.path)) !== folder) edits.push(replacement(file.name, name));
  const { dropped, added } = imports.changes;
  const head = `${tag ? `${tag}\n\n` : ""}package ${name}`;
  project.edit(file.path, [...importEdits(file, dropped, added, head), ...edits]);
}
