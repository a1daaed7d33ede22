// Spells each name in a Go file as it is reached from where its declaration is now, and gives the file just the imports for that.
import { dirname } from "node:path";
import { type Edit, replacement } from "../edits.js";
import { importEdits, type Wanted } from "./editor.js";
import type { GoFile, GoUse } from "./file.js";
import { isExported, type Relocation } from "./relocation.js";

/** Only the tree above a folder named `internal` may import what is in it. */
function mayImport(importer: string, imported: string): boolean {
  const parent = /^(.*)\/internal(?:\/|$)/.exec(imported)?.[1];
  return parent === undefined || `${importer}/`.startsWith(`${parent}/`);
}

export function qualify(relocation: Relocation, file: GoFile): void {
  const { project, before, after, shipments } = relocation;
  const folder = dirname(file.path);
  const own = before.read(project.followedFrom(file.path) ?? "");
  const arrivals = shipments.filter(({ destination }) => destination.path === file.path);
  const edits: Edit[] = [];
  /** By import path. */
  const wanted = new Map<string, Wanted>();
  const localOf = ({ path, alias }: Wanted) => {
    const home = after.folderOf(path);
    return alias ?? (home ? relocation.nameOf(home) : before.localOf({ path, alias }));
  };
  const movedPath = (path: string) => {
    const old = before.folderOf(path);
    return (old && after.importPath(project.followed(old))) || path;
  };
  const imports = file.imports.map((one) => ({
    ...one,
    path: own?.imports.some(({ path }) => path === one.path) ? movedPath(one.path) : one.path,
  }));
  const qualifier = (path: string, alias: string | undefined, isOwn: boolean): string => {
    const same = imports.find(
      (one) => one.path === path && !/^[._]$/.test(one.alias ?? "") && (isOwn || !file.inner.has(localOf(one))),
    );
    let one = wanted.get(path) ?? same ?? { path, alias };
    const isTaken = (name: string) =>
      file.inner.has(name) ||
      after.declaredIn(folder).has(name) ||
      [...imports, ...wanted.values()].some((other) => localOf(other) === name && other.path !== path);
    if (
      !same &&
      !wanted.has(path) &&
      !(
        isOwn &&
        ![...imports, ...wanted.values()].some((other) => localOf(other) === localOf(one)) &&
        !after.declaredIn(folder).has(localOf(one))
      )
    )
      while (isTaken(localOf(one))) one = { path, alias: `${localOf(one)}pkg` };
    wanted.set(path, one);
    return localOf(one);
  };

  for (const unit of file.units) {
    const old = arrivals.find(({ arrived }) => arrived.includes(unit))?.old ?? own;
    if (!old) continue;
    const oldFolder = dirname(old.path);
    const isInvolved = !old.isExternalTest && (relocation.split.has(oldFolder) || arrivals.length > 0);
    const refuse = (use: GoUse, name: string, from?: string) => {
      const twin = old.units
        .flatMap(({ uses }) => uses)
        .find((one) => one.name === use.name && (one.name === name || one.members[0]?.name === name));
      return relocation.refuse("private", name, old.path, twin?.from ?? 0, from);
    };
    for (const use of unit.uses) {
      const [member] = use.members;
      const item = member && old.imports.find((one) => before.localOf(one) === use.name);
      const isBare =
        !item &&
        isInvolved &&
        before.declaredIn(oldFolder).has(use.name) &&
        !(use.isKey && before.membersIn(oldFolder).has(use.name));
      if (!item && !isBare) {
        if (
          member &&
          old !== own &&
          !after.declaredIn(folder).has(use.name) &&
          !imports.some((one) => localOf(one) === use.name)
        )
          project.flag(file.path, use.from);
        continue;
      }
      const [from, name] = item ? [before.folderOf(item.path), member.name] : [oldFolder, use.name];
      const home = from && relocation.homeOfName(from, name);
      const head = { from: use.from, to: item ? member.to - name.length : use.from };
      if (home === folder && !file.isExternalTest) {
        if (item && file.inner.has(name)) project.flag(file.path, use.from);
        edits.push(replacement(head, ""));
        continue;
      }
      const path = home ? after.importPath(home) : item?.path;
      const isNew = path !== item?.path || dirname(old.path) !== folder;
      if (
        !path ||
        (home &&
          isNew &&
          (!isExported(name) || relocation.nameOf(home) === "main" || !mayImport(after.importPath(folder) ?? "", path)))
      )
        refuse(use, name, isExported(name) ? undefined : from);
      const isSamePackage = item !== undefined && movedPath(item.path) === path;
      const local = qualifier(path as string, isSamePackage ? item.alias : undefined, isSamePackage);
      if (!item || local !== use.name) edits.push(replacement(head, `${local}.`));
    }
  }

  for (const { old } of arrivals) {
    for (const one of old.imports)
      if (/^[._]$/.test(one.alias ?? "") && one.path === "embed" && file.source.includes("//go:embed"))
        wanted.set(one.path, one);
    const isOpaque = old.imports.some(({ path, alias }) => path === "C" || alias === ".");
    if (
      isOpaque ||
      (file.name && old.constraint !== file.constraint) ||
      /_\w+\.go$/.test(old.constraint) !== /_\w+\.go$/.test(file.constraint)
    )
      project.flag(file.path, 0);
  }
  const used = new Set(
    file.units.flatMap(({ uses }) => uses.filter(({ members }) => members.length > 0).map(({ name }) => name)),
  );
  const wasUsed = new Set(own?.units.flatMap(({ uses }) => uses.map(({ name }) => name)));
  const isNeeded = (one: Wanted, index: number) => {
    const local = before.localOf(file.imports[index] as Wanted);
    const isHandWritten = !own?.imports.some(({ path }) => path === file.imports[index]?.path);
    return wanted.get(one.path) === one || !wasUsed.has(local) || (isHandWritten && used.has(local));
  };
  const needed = imports.filter(isNeeded);
  const dropped = file.imports.filter(
    (one, index) => !needed.includes(imports[index] as (typeof imports)[number]) || imports[index]?.path !== one.path,
  );
  const added = [...new Set([...needed, ...wanted.values()])].filter(
    (one) => !file.imports.some((old) => old.path === one.path && old.alias === one.alias && !dropped.includes(old)),
  );
  const name =
    relocation.nameOf(folder) + (file.isExternalTest || (!file.name && arrivals[0]?.old.isExternalTest) ? "_test" : "");
  const head = [/^\/\/go:build .*/m.exec(arrivals[0]?.old.source ?? "")?.[0].trim(), `package ${name}`]
    .filter(Boolean)
    .join("\n\n");
  if (file.name && own && project.followed(dirname(own.path)) !== folder) edits.push(replacement(file.name, name));
  project.edit(file.path, [...importEdits(file, dropped, added, head), ...edits]);
}
