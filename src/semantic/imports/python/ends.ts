// Mends the two ends of a Python move: the destination gets what the moved code uses, and the source what it lost.
import { type Group, groupBy, groupsOf } from "../../../collections.js";
import { checkFree, refuseTaken } from "../obstacles.js";
import { named } from "./editor.js";
import type { Import, PythonModule } from "./module.js";
import { isIn } from "./module.js";
import { baseOf, isSame, type PythonReferent } from "./modules.js";
import { importOfModule, respell } from "./paths.js";
import type { PythonRelocation, PythonShipment } from "./relocation.js";
import type { PythonUse } from "./scopes.js";

/** What means something else in another file. */
const OF_THE_FILE = /^(?:__file__|__name__|__package__|__spec__|__doc__|__path__|globals)$/;

/** Frees the moved names in the destination. */
export function settle(relocation: PythonRelocation, shipment: PythonShipment): void {
  const { project, before } = relocation;
  const { old, destination, names } = shipment;
  const had = relocation.formerly(destination);
  const isStarred = (name: string) =>
    had && before.starGiving(had, name) && before.lookUp(baseOf(had.path), name)?.base === baseOf(old.path);
  checkFree(project, shipment, (name) => destination.importsOf(name).length > 0 || Boolean(isStarred(name)));
  for (const name of names)
    for (const item of destination.importsOf(name)) {
      if (!isSame(relocation.referentOf(destination, item), { base: baseOf(destination.path), name }))
        refuseTaken(project, destination, name, item.node.from);
      relocation.editor(destination).drop(item);
    }
}

/** Whether the destination already has this meaning under this name. Refuses if the name has another there. */
function isAtHand(
  relocation: PythonRelocation,
  { destination }: PythonShipment,
  referent: PythonReferent,
  uses: Group<PythonUse>,
  isType: boolean,
): boolean {
  const { project, after } = relocation;
  const [{ name }] = uses;
  if (referent.base === baseOf(destination.path) && referent.name && destination.declaring(referent.name).length > 0) {
    relocation.rename(destination, uses, referent.name);
    return true;
  }
  const [item, unit] = [destination.importsOf(name).at(-1), destination.declaring(name)[0]];
  const had = relocation.formerly(destination);
  const star = after.starGiving(destination, name);
  const isOther = (one: Import) => !isSame(relocation.referentOf(destination, one), referent);
  const nested = destination.imports.find((one) => one.local === name && one.scope === destination.names.top);
  if (unit && (!nested || isOther(nested))) refuseTaken(project, destination, name, unit.from);
  if (!item) {
    const rival = unit ? undefined : had?.uses.find((use) => use.name === name);
    if (rival && (!star || isOther({ ...star, name })))
      refuseTaken(project, destination, name, destination.uses.find((use) => use.name === name)?.from ?? 0);
    return unit !== undefined;
  }
  if (!had?.importsOf(name).length) return true;
  if (isOther(item)) refuseTaken(project, destination, name, item.node.from);
  if (item.context === "typing" && !isType) relocation.editor(destination).drop(item);
  // `import a.b` gives the name `a`, but not `a.c`.
  return (item.context === "top" || isType) && (item.module !== undefined || item.alias !== undefined);
}

function copyImport(
  relocation: PythonRelocation,
  { source, destination }: PythonShipment,
  item: Import,
  isType: boolean,
): void {
  const { after } = relocation;
  const editor = relocation.editor(destination);
  const found = item.module === undefined ? undefined : after.resolve(source.path, item.module);
  const inner = item.module === undefined ? undefined : after.submodule(source.path, item);
  if (inner) editor.take({ ...importOfModule(after, destination.path, inner.base, item.local, inner), isType });
  else if (!found) editor.take({ module: item.module, name: item.name, alias: item.alias, isType });
  else {
    const home = relocation.shipmentOf({ base: found.base, name: item.name })?.destination.path;
    editor.take({
      module: after.spell(destination.path, home ? baseOf(home) : found.base, found),
      name: item.name,
      alias: item.alias,
      isType,
    });
  }
}

/** Of the `import a.b` that give a name, those that these uses go through; all, if it can't be told. */
function importsFor(module: PythonModule, uses: Group<PythonUse>): Import[] {
  const items = module.importsOf(uses[0].name);
  const serves = ({ name }: Import, use: PythonUse) =>
    `${[use.name, ...use.members.map((member) => member.name)].join(".")}.`.startsWith(`${name}.`);
  if (items.some(({ module: from, alias }) => from !== undefined || alias)) return items.slice(-1);
  return uses.every((use) => items.some((item) => serves(item, use)))
    ? items.filter((item) => uses.some((use) => serves(item, use)))
    : items;
}

/** A name of the moved code that the source neither declares nor imports: a builtin, unless one of these cases. */
function supplyUnbound(relocation: PythonRelocation, shipment: PythonShipment, uses: Group<PythonUse>): void {
  const { project, after } = relocation;
  const { old, source, destination } = shipment;
  const [{ name, from }] = uses;
  const rival = destination.declaring(name)[0] ?? destination.importsOf(name)[0]?.node;
  const wasBound = old.names.top.bound.has(name);
  if (OF_THE_FILE.test(name)) {
    for (const use of uses)
      if (!use.node.parent?.parent?.text.includes("getLogger")) project.flag(destination.path, use.from);
  } else if (wasBound && !rival) project.flag(destination.path, from);
  else if (!wasBound && rival && relocation.formerly(destination)?.names.top.bound.has(name))
    refuseTaken(project, destination, name, rival.from);
  // It may be a package's submodule, or come from the `import *` of a library.
  else if (source.isPackage && after.exists(`${baseOf(source.path)}/${name}`))
    relocation.editor(destination).take(named(relocation.spell(destination, shipment, source), name, name));
  else
    for (const one of source.imports)
      if (one.name === "*" && !after.at(after.resolve(source.path, one.module as string)?.base))
        copyImport(relocation, shipment, one, false);
}

/** A name of the moved code that `home` declares. */
function supplyDeclared(
  relocation: PythonRelocation,
  shipment: PythonShipment,
  uses: Group<PythonUse>,
  home: PythonModule,
): void {
  const { project } = relocation;
  const { left, destination } = shipment;
  const [{ name, from }] = uses;
  // What the source's annotations were is what they will be, once its `__future__` import is here too.
  const wasType = left.every((unit) => unit.uses.every((use) => use.name !== name || use.isType));
  const isGuarded = home
    .declaring(name)
    .every(({ node }) => /^if (?:\w+\.)?TYPE_CHECKING:/.test(node.text) && !node.field("alternative"));
  const [referent, isType] = [{ base: baseOf(home.path), name }, wasType || isGuarded];
  if (isAtHand(relocation, shipment, referent, uses, isType)) return;
  if (!relocation.claim(destination, name, referent)) refuseTaken(project, destination, name, from);
  if (project.isDeleted(home.path)) project.flag(destination.path, from);
  relocation.editor(destination).take({ ...named(relocation.spell(destination, shipment, home), name, name), isType });
}

/** A name of the moved code that the source has from these imports. */
function supplyImported(
  relocation: PythonRelocation,
  shipment: PythonShipment,
  uses: Group<PythonUse>,
  items: Group<Import>,
): void {
  const { project, after } = relocation;
  const { source, destination } = shipment;
  const [[{ name, from }], [item]] = [uses, items];
  const [referent, isType] = [relocation.referentOf(source, item), item.context === "typing"];
  if (isAtHand(relocation, shipment, referent, uses, isType)) return;
  if (!relocation.claim(destination, name, referent)) refuseTaken(project, destination, name, from);
  for (const one of items) copyImport(relocation, shipment, one, isType);
  // `module.name` in the moved code, where that name moves too.
  for (const use of uses) {
    const reached = after.reached(source.path, item, use);
    if (reached && relocation.shipmentOf({ base: reached.base, name: use.members[reached.depth]?.name }))
      project.flag(destination.path, use.from);
  }
}

/** An import inside the moved code. */
function respellInner(relocation: PythonRelocation, shipment: PythonShipment, item: Import): void {
  const { old, source, destination } = shipment;
  const wanted = respell(relocation, old.path, destination.path, item);
  const base =
    wanted.module === undefined ? undefined : relocation.after.resolve(destination.path, wanted.module)?.base;
  const home = base === baseOf(source.path) ? relocation.shipmentOf({ base, name: item.name })?.destination : undefined;
  if (wanted === item && !home) return;
  const module = home ? relocation.spell(destination, shipment, home) : wanted.module;
  relocation.editor(destination).drop(item);
  relocation.editor(destination).take({ module, name: wanted.name, alias: wanted.alias, near: item });
}

export function supplyDestination(relocation: PythonRelocation, shipment: PythonShipment): void {
  const { old, source, destination, arrived, names } = shipment;
  const editor = relocation.editor(destination);
  for (const item of old.imports)
    if (item.module === "__future__") editor.take(named(item.module, item.name, item.name));
  const order = ([{ name }]: Group<PythonUse>) => source.importsOf(name)[0]?.node.from ?? source.source.length;
  const used = arrived.flatMap((unit) => unit.uses);
  for (const uses of groupsOf(used, ({ name }) => name).sort((a, b) => order(a) - order(b))) {
    const [{ name }] = uses;
    if (names.has(name) || destination.importsOf(name).some((item) => isIn(arrived, item))) continue;
    const home = relocation.shipmentOf({ base: baseOf(source.path), name })?.destination ?? source;
    if (home.declaring(name).length > 0) {
      supplyDeclared(relocation, shipment, uses, home);
      continue;
    }
    const star = source.importsOf(name).length > 0 ? undefined : relocation.after.starGiving(source, name);
    const [item, ...others] = star ? [{ ...star, name, local: name }] : importsFor(source, uses);
    if (item) supplyImported(relocation, shipment, uses, [item, ...others]);
    else supplyUnbound(relocation, shipment, uses);
  }
  for (const item of destination.imports) if (isIn(arrived, item)) respellInner(relocation, shipment, item);
}

/** Returns the names that the source no longer has. */
export function mendSource(relocation: PythonRelocation, shipment: PythonShipment): string[] {
  const { project } = relocation;
  const { old, left, source, destination, names } = shipment;
  const [editor, taken] = [relocation.editor(source), relocation.taken(source.path)];
  const uses = groupBy(source.uses, ({ name }) => name);
  const lost: string[] = [];
  for (const name of names) {
    // A package goes on offering what it did, and so does a module whose `__all__` others read.
    const isKept = source.isPackage
      ? !name.startsWith("_") || taken.has(name)
      : taken.has("__all__") && source.listed(name) !== undefined;
    if (source.listed(name) && destination.all) relocation.editor(destination).list(name, true);
    if (source.names.top.bound.has(name)) continue;
    if (!isKept) editor.list(name, false);
    const isType = !isKept && uses.get(name)?.every((use) => use.isType);
    if (isKept || uses.has(name))
      editor.take({ ...named(relocation.spell(source, shipment, destination), name, name), isType });
    else lost.push(name);
  }
  for (const item of old.imports.filter((one) => one.context !== "nested" && isIn(left, one)))
    if (uses.has(item.local) && !source.names.top.bound.has(item.local))
      editor.take({ ...respell(relocation, old.path, source.path, item), isType: item.context === "typing" });
  for (const use of uses.get("globals") ?? []) project.flag(source.path, use.from);
  for (const name of new Set(left.flatMap((unit) => unit.uses.map((use) => use.name)))) {
    const isOffered =
      source.isPackage || source.listed(name) || taken.has(name) || taken.has("*") || source.declaring(name).length > 0;
    if (isOffered || uses.has(name)) continue;
    for (const item of source.importsOf(name).filter((one) => one.alias !== one.name)) {
      editor.forget(item);
      lost.push(name);
    }
  }
  const guarded = source.imports.filter(({ context }) => context === "typing");
  const isBare =
    guarded.length > 0 &&
    guarded.every(
      (item) => editor.isDropped(item) && item.statement.parent?.children.every(({ type }) => type.includes("import")),
    );
  if (isBare && !editor.wantsTyping && uses.get("TYPE_CHECKING")?.length === 1)
    for (const item of source.importsOf("TYPE_CHECKING")) editor.drop(item);
  return lost;
}
