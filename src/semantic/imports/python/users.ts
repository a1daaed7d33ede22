// Repoints the imports and the `module.name` uses of Python declarations that moved.
import { basename } from "node:path";
import { replacement } from "../edits.js";
import type { Import, PythonModule } from "./module.js";
import { isIn, isWhole } from "./module.js";
import { baseOf, isPublic, type ModulePath } from "./modules.js";
import { importOfModule } from "./paths.js";
import type { PythonRelocation, PythonShipment } from "./relocation.js";

/** Imports a destination as `item` imports the source, and returns the name that it goes by. */
function nameFor(
  relocation: PythonRelocation,
  module: PythonModule,
  item: Import,
  found: ModulePath,
  { destination }: PythonShipment,
): string {
  const { after } = relocation;
  const [editor, base] = [relocation.editor(module), baseOf(destination.path)];
  const dotted = after.dotted(base, found.root);
  const head = dotted.split(".")[0] as string;
  if (isWhole(item) && (head === item.local || module.isFree(head))) {
    editor.take({ module: undefined, name: dotted, alias: undefined, near: item });
    return dotted;
  }
  const isIt = (one: Import) =>
    one.context === "top" && (one.module ?? one.alias) && after.submodule(module.path, one)?.base === base;
  const known = module.imports.find((one) => isIt(one) && !module.names.inner.has(one.local));
  if (known) return known.local;
  let local = module.isFree(basename(base)) ? basename(base) : `${basename(base)}_module`;
  while (!module.isFree(local)) local += "_";
  editor.take({ ...importOfModule(after, module.path, base, local, found), near: item });
  return local;
}

function repointDotted(relocation: PythonRelocation, module: PythonModule, item: Import, seen: Set<number>): void {
  const { project, after, shipments } = relocation;
  const editor = relocation.editor(module);
  const uses = module.usesOf(item);
  const own = after.submodule(module.path, item)?.base;
  let [left, repointed] = [0, 0];
  for (const use of uses) {
    const reached = after.reached(module.path, item, use);
    const source = shipments.find((one) => baseOf(one.source.path) === reached?.base)?.source;
    const member = use.members[reached?.depth ?? 0];
    const shipment =
      reached && member && !source?.isPackage
        ? relocation.shipmentOf({ base: reached.base, name: member.name })
        : undefined;
    const isOthers =
      reached?.base !== own &&
      module.imports.some(
        (one) => one.local === item.local && after.submodule(module.path, one)?.base === reached?.base,
      );
    if (source) relocation.taken(source.path).add(member?.name ?? "*");
    // A module that is handed around may be asked for any name.
    if (source && !member && !source.isPackage) project.flag(module.path, use.from);
    if (isOthers) continue;
    if (!reached || !member || !shipment) left++;
    else if (!seen.has(use.from)) {
      seen.add(use.from);
      repointed++;
      const isHome = shipment.destination.path === module.path;
      if (isHome && module.names.inner.has(member.name)) project.flag(module.path, use.from);
      const text = isHome ? member.name : `${nameFor(relocation, module, item, reached, shipment)}.${member.name}`;
      editor.edits.push(replacement({ from: use.from, to: member.to }, text));
    }
  }
  if (repointed > 0 && left === 0 && !module.isPackage && !module.listed(item.local)) editor.drop(item);
}

export function repointUser(relocation: PythonRelocation, module: PythonModule): void {
  const { after, shipments } = relocation;
  const hasArrived = (item: Import) => relocation.shipmentsTo(module).some(({ arrived }) => isIn(arrived, item));
  const seen = new Set<number>();
  for (const item of module.imports.filter((one) => !hasArrived(one))) {
    if (after.submodule(module.path, item)) {
      repointDotted(relocation, module, item, seen);
      continue;
    }
    const found = item.module === undefined ? undefined : after.resolve(module.path, item.module);
    for (const { old, source, destination, names } of shipments.filter(
      (one) => baseOf(one.source.path) === found?.base,
    )) {
      if (item.name !== "*" || !old.all) relocation.taken(source.path).add(item.name);
      const editor = relocation.editor(module);
      const spelled = after.spell(module.path, baseOf(destination.path), found);
      const isHome = destination.path === module.path;
      if (names.has(item.name)) {
        editor.drop(item);
        if (isHome) relocation.rename(module, module.usesOf(item), item.name);
        else editor.take({ module: spelled, name: item.name, alias: item.alias, near: item });
      } else if (item.name === "*" && !isHome && !source.isPackage) {
        const hasStar = module.imports.some(
          (one) =>
            one.name === "*" && after.resolve(module.path, one.module as string)?.base === baseOf(destination.path),
        );
        for (const name of names)
          if (isPublic(old, name) && !hasStar) editor.take({ module: spelled, name, alias: undefined, near: item });
      }
    }
  }
}
