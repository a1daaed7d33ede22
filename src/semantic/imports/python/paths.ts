// Mends the imports that lead to or from Python modules that moved, and the dotted names that use them.
import { basename, dirname, join } from "node:path";
import { escapeRegExp } from "../../../text/words.js";
import { replacement } from "../edits.js";
import type { MoveJob } from "../job.js";
import { named, PythonEditor, type WantedImport } from "./editor.js";
import type { Import, PythonModule } from "./module.js";
import { isWhole } from "./module.js";
import { baseOf, isDotted, type ModulePath, type Modules, mayName, type PythonSides } from "./modules.js";

function followed({ project, before }: PythonSides, base: string): string {
  const file = before.fileOf(base);
  return file ? baseOf(project.followed(file)) : project.followed(base);
}

/** An import of a module itself under a given name, in the model's style. */
export function importOfModule(
  modules: Modules,
  importer: string,
  base: string,
  local: string,
  model: ModulePath,
): WantedImport {
  const isTop = !modules.dotted(base, model.root).includes(".");
  return named(isTop ? undefined : modules.spell(importer, dirname(base), model), basename(base), local);
}

/** What an import that stood in the file `origin` before the call must be in the file `path` after it. */
export function respell(sides: PythonSides, origin: string, path: string, item: Import): WantedImport {
  const { before, after } = sides;
  const inner = before.submodule(origin, item);
  const old = inner ?? (item.module === undefined ? undefined : before.resolve(origin, item.module));
  if (!old) return item;
  const base = followed(sides, old.base);
  if ((inner ? after.submodule(path, item) : after.resolve(path, item.module as string))?.base === base) return item;
  if (!inner) return { module: after.spell(path, base, old), name: item.name, alias: item.alias };
  if (item.module === undefined) return { module: undefined, name: after.dotted(base, old.root), alias: item.alias };
  return importOfModule(after, path, base, item.local, old);
}

/** An import that the call wrote is the caller's own, unless it only repeats an old one that now leads nowhere. */
function isCallersOwn({ project, before, after }: PythonSides, origin: string, path: string, item: Import): boolean {
  if (!project.isWritten(path, item.statement)) return false;
  const isRepeated = (old: Import) =>
    old.module === item.module && (item.module ? !after.submodule(path, item) : old.name === item.name);
  if (!before.read(origin)?.imports.some(isRepeated)) return true;
  const found = after.resolve(path, item.module ?? item.name);
  return found !== undefined && after.exists(found.base) && !before.submodule(origin, item);
}

/** One file that may import what moved. */
interface Site {
  readonly sides: PythonSides;
  /** Its path before the call. */
  readonly origin: string;
  readonly module: PythonModule;
  readonly editor: PythonEditor;
  /** The offsets of the dotted uses that are done. */
  readonly rewritten: Set<number>;
  /** Whether another file takes this name from it. */
  isTaken(name: string): boolean;
}

/** The module goes by its new name in the file too, unless that is taken or others rely on the old one. */
function canDropAlias({ module, isTaken }: Site, item: Import, { name, alias }: WantedImport): boolean {
  const isPublic =
    module.isPackage || module.listed(item.local) || isTaken(item.local) || module.declaring(item.local).length > 0;
  const isSole = module.imports.every(
    (other) => other.local !== item.local || (other.module === item.module && other.name === item.name),
  );
  return !item.alias && Boolean(alias) && module.isFree(name) && isSole && !isPublic;
}

/** Whether `import a.b` can't become `import c.b`, since `c` means something else in the file. */
function isBlocked(module: PythonModule, item: Import, wanted: WantedImport): boolean {
  const head = wanted.name.split(".")[0] as string;
  const givesHead = (one: Import) => isWhole(one) && one.local === head;
  return isWhole(item) && head !== item.local && !module.isFree(head) && !module.imports.some(givesHead);
}

/** Respells the dotted names that go through an import of a module, which becomes `wanted`. */
function followUses({ sides, origin, module, editor, rewritten }: Site, item: Import, wanted: WantedImport): void {
  const { before, after } = sides;
  const own = before.submodule(origin, item);
  if (!own) return;
  for (const use of module.usesOf(item)) {
    const reached = before.reached(origin, item, use) as ModulePath & { depth: number };
    const base = followed(sides, reached.base);
    const span = { from: use.from, to: use.members[reached.depth - 1]?.to ?? use.to };
    const members = use.members.slice(0, reached.depth).map(({ name }) => name);
    const leadsThere = (start: string) => join(followed(sides, start), ...members) === base;
    const isOwn = reached.base === own.base;
    // Of several `import a.b`, the one that names the module speaks for the use.
    const speaksForIt = (other: Import) =>
      other.local === item.local &&
      other.scope === item.scope &&
      before.submodule(origin, other)?.base === reached.base;
    if (rewritten.has(use.from) || (isWhole(item) && !isOwn && module.imports.some(speaksForIt))) continue;
    rewritten.add(use.from);
    const dotted = after.dotted(base, reached.root);
    if (isWhole(item) && wanted.alias && isOwn) editor.edits.push(replacement(span, wanted.alias));
    else if (!isWhole(item) && leadsThere(own.base))
      editor.edits.push(replacement(span, [wanted.alias ?? wanted.name, ...members].join(".")));
    else if (!isWhole(item) || dotted !== [use.name, ...members].join(".")) {
      editor.edits.push(replacement(span, dotted));
      const isCarried = isWhole(item) && leadsThere(join(reached.root ?? "", use.name));
      if (!isOwn && !isCarried) editor.take({ module: undefined, name: dotted, alias: undefined, near: item });
    }
  }
}

function followImport(site: Site, item: Import): void {
  const { sides, origin, module, editor } = site;
  const { project, before, after } = sides;
  const { path } = module;
  let wanted = respell(sides, origin, path, item);
  if (wanted !== item) {
    if (canDropAlias(site, item, wanted)) wanted = { ...wanted, alias: undefined };
    if (isBlocked(module, item, wanted)) wanted = { ...wanted, alias: item.name.replaceAll(".", "_") };
    if (!isDotted(wanted.module ?? "") || !isDotted(wanted.name.replace("*", ""))) {
      project.flag(path, item.node.from);
      return;
    }
    editor.drop(item);
    editor.take({ ...wanted, near: item });
  }
  followUses(site, item, wanted);
  // A script finds its siblings only while it is beside them.
  const old = before.submodule(origin, item) ?? before.resolve(origin, item.module ?? "");
  const lostFolder = old?.root === dirname(origin) && wanted === item;
  const root = after.resolve(path, item.module ?? item.name)?.root;
  if (lostFolder && root !== dirname(path) && !after.fileOf(dirname(path))) project.flag(path, item.node.from);
}

/** Importing a submodule also binds its name in the package. */
function followBoundSubmodules({ sides, origin, module, editor }: Site): void {
  const { before, after } = sides;
  const { path } = module;
  for (const { name } of module.uses) {
    const old = join(dirname(origin), name);
    const base = followed(sides, old);
    const near = module.imports.find((item) => before.resolve(origin, item.module ?? item.name)?.base.startsWith(old));
    if (near && !module.names.top.bound.has(name) && before.exists(old) && base !== join(dirname(path), name))
      editor.take({ ...importOfModule(after, path, base, name, { base, root: undefined }), near });
  }
}

const LOADS_BY_NAME = /(?:^|\.)(?:import_module|__import__|patch|setattr|delattr|find_spec|importorskip)$/;

/** `import_module("a.b")` and `mock.patch("a.b.c")`. */
function followStrings({ sides, origin, module, editor }: Site): void {
  const { path, root } = module;
  for (const call of root.all("call")) {
    const content = call.field("arguments")?.children[0]?.children.find(({ type }) => type === "string_content");
    if (!content || !/^\w[\w.]*$/.test(content.text) || !LOADS_BY_NAME.test(call.field("function")?.text ?? ""))
      continue;
    const parts = content.text.split(".");
    const prefixes = parts.map((_, index) => parts.slice(0, index + 1).join("."));
    const dotted = prefixes.findLast((prefix) => sides.before.fileOf(sides.before.resolve(origin, prefix)?.base ?? ""));
    if (!dotted || sides.project.isWritten(path, content)) continue;
    const { name } = respell(sides, origin, path, { module: undefined, name: dotted } as Import);
    editor.edits.push(replacement({ from: content.from, to: content.from + dotted.length }, name));
  }
}

function followFile(sides: PythonSides, origin: string, module: PythonModule, isTaken: Site["isTaken"]): void {
  const site: Site = { sides, origin, module, editor: new PythonEditor(module), rewritten: new Set(), isTaken };
  for (const item of module.imports) if (!isCallersOwn(sides, origin, module.path, item)) followImport(site, item);
  if (module.isPackage) followBoundSubmodules(site);
  followStrings(site);
  sides.project.edit(module.path, site.editor.finish());
}

/** Flags the old names of modules where they still stand: in strings, configs and documents. */
function flagOldNames({ project, before, after }: PythonSides, { renames, suspects }: MoveJob): void {
  for (const { from, to } of renames) {
    const [base, now] = [baseOf(from), baseOf(to)];
    if (base === now || !before.fileOf(base)) continue;
    const [old, fresh] = [escapeRegExp(before.dotted(base)), escapeRegExp(after.dotted(now))];
    const stem = escapeRegExp(basename(base));
    if (old === fresh) continue;
    const full = old.includes(".")
      ? `${old}(?!\\w)`
      : `(?:(?<=["'\`]|-m |from |import )${old}(?![\\w/-])|${old}(?=:\\w))`;
    const pattern = `(?<![\\w./-])(?!${fresh}(?!\\w))${full}`;
    for (const path of suspects) {
      const isParent = path === project.moved(join(dirname(base), "__init__.py"));
      const near = dirname(project.origin(path) ?? path) === dirname(base) && stem !== escapeRegExp(basename(now));
      project.flagMatches(
        path,
        new RegExp(near ? `${pattern}|["']\\.${isParent ? "?" : ""}${stem}["']` : pattern, "g"),
      );
    }
  }
}

/** The names that a file takes from other modules, each as the module's base, NUL and the name. */
function takenBy(modules: Modules, origin: string, module: PythonModule): string[] {
  return module.imports.flatMap((item) => {
    if (!modules.submodule(origin, item)) return `${modules.resolve(origin, item.module ?? "")?.base}\0${item.name}`;
    return module.usesOf(item).map((use) => {
      const reached = modules.reached(origin, item, use);
      return `${reached?.base}\0${use.members[reached?.depth ?? 0]?.name}`;
    });
  });
}

export async function followPaths(sides: PythonSides, job: MoveJob): Promise<void> {
  const { project, before, after } = sides;
  const taken = new Set<string>();
  const follow = (origin: string, module: PythonModule) => {
    followFile(sides, origin, module, (name) => [name, "*"].some((one) => taken.has(`${baseOf(origin)}\0${one}`)));
    if (!module.isPackage) after.forget(module.path);
  };
  // A file in which a module's name changes must first know whether others take that name from it.
  const waiting: [string, PythonModule][] = [];
  for (const path of job.suspects) {
    await project.pause();
    const [origin, text = ""] = [project.followedFrom(path), project.after.text(path)];
    const module =
      origin !== path || job.renames.some(({ from }) => mayName(text, baseOf(from))) ? after.read(path) : undefined;
    if (!origin || !module) continue;
    for (const name of takenBy(before, origin, module)) taken.add(name);
    if (module.imports.some((item) => respell(sides, origin, path, item).alias !== item.alias))
      waiting.push([origin, module]);
    else follow(origin, module);
  }
  for (const [origin, module] of waiting) {
    await project.pause();
    follow(origin, module);
  }
  flagOldNames(sides, job);
}
