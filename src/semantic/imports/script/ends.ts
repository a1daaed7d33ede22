// Mends the two ends of a move: the destination gets what the moved code uses, and the source what it lost.
import { dirname, join } from "node:path";
import { type Group, groupBy } from "../../../collections.js";
import { refuse } from "../../../problem.js";
import { spanAt } from "../../../syntax/spans.js";
import { escapeRegExp } from "../../../text/words.js";
import { holds, replacement } from "../edits.js";
import { checkFree, refuseTaken } from "../obstacles.js";
import { isWithin } from "../parsed.js";
import type { MovedProject } from "../project.js";
import { isDirective } from "./manner.js";
import { respell } from "./paths.js";
import type { ScriptRelocation, ScriptShipment } from "./relocation.js";
import { isRelative, queryOf, relativeTo } from "./resolver.js";
import { packageOf, publicRoutes } from "./routes.js";
import type { ScriptUse } from "./scopes.js";
import { isExportsObject } from "./scopes.js";
import type { Link, Script, ScriptUnit } from "./script.js";
import { isSame, type Referent, type Scripts } from "./scripts.js";
import { hasModifier, spanOf, ts } from "./typescript.js";

/** What means something else in another file. */
const OF_THE_FILE = /\b(?:__filename|require\.main)\b|(?<!, *)import\.meta\.(?:url|filename)\b/g;
const OF_THE_FOLDER = /\b__dirname\b|import\.meta\.dirname\b/g;

const byName = (uses: readonly ScriptUse[]) => groupBy(uses, ({ name }) => name);

/** A decorator may read a parameter's type at run time, so a class that one sees is imported as a value. */
function isImportedAsType(
  declarations: readonly ScriptUnit[],
  uses: readonly ScriptUse[],
  { source }: Script,
): boolean {
  return declarations.every(({ isType }) => isType) || (uses.every(({ isType }) => isType) && !/^\s*@\w/m.test(source));
}

/** In another CommonJS file, `exports` is another object. */
function checkOwnExports(project: MovedProject, { old, left }: ScriptShipment): void {
  const isExport = ({ from, isAssigned }: ScriptUse) => isAssigned && spanAt(left, from)?.from === from;
  const use = old.uses.find((one) => isExportsObject(one) && isWithin(left, one) && !isExport(one));
  if (use)
    refuse({ code: "move_blocked", reason: "private", name: use.name, at: project.at(old.path, use.from), along: [] });
}

/** Frees the moved names in the destination, and has it export those that the source did. */
export function settle(relocation: ScriptRelocation, shipment: ScriptShipment): void {
  const { project } = relocation;
  const { old, destination, names } = shipment;
  checkFree(project, shipment, (name) => destination.importOf(name) !== undefined);
  if (old.isCommonJs) checkOwnExports(project, shipment);
  const editor = relocation.editor(destination);
  for (const link of destination.links) {
    const referent = relocation.referentOf(destination, link);
    const isMoved = referent.path === destination.path && names.has(referent.name);
    if (link.form === "export" && isMoved) {
      editor.drop(link);
      editor.export(link.local, referent.name);
    } else if (link.form !== "export" && names.has(link.local)) {
      if (!isMoved || referent.name !== link.local) refuseTaken(project, destination, link.local, link.node.getStart());
      editor.drop(link);
    }
  }
  forwardExports(relocation, shipment);
}

/** Whether other packages import this file by its package's name. */
function isPackageEntry({ view, resolver }: Scripts, path: string): boolean {
  return publicRoutes(view, packageOf(view, path) ?? dirname(path)).some(
    ({ pattern, target }) =>
      /^[^\0*]+$/.test(pattern) && resolver.resolve(path, relativeTo(path, target))?.path === path,
  );
}

function forwardExports(relocation: ScriptRelocation, shipment: ScriptShipment): void {
  const { project, after } = relocation;
  const { old, left, source, destination, names } = shipment;
  const editor = relocation.editor(destination);
  const isEntry = isPackageEntry(after, source.path);
  const exported = groupBy(destination.exports, ({ name }) => name);
  const passedOn = groupBy(destination.links, ({ form, local }) => form === "export" && local);
  const usedOfOwn = new Set(
    source.uses.flatMap((use) => (isExportsObject(use) && !use.isAssigned ? use.members.map(({ name }) => name) : [])),
  );
  for (const one of old.exports) {
    const isCarried = isWithin(left, spanOf(one.node));
    if (!isCarried && !names.has(one.local ?? "")) continue;
    const rivals = [...(exported.get(one.name) ?? []), ...(passedOn.get(one.name) ?? [])];
    const rival = rivals.find((entry) => !editor.isDropped(entry) && !isWithin(shipment.arrived, spanOf(entry.node)));
    if (isCarried && rival) refuseTaken(project, destination, one.name, rival.node.getStart());
    const local = one.local as string;
    const name = isCarried
      ? one.name
      : relocation.exported(destination, local, one.name === "default" ? "default" : local);
    const isType = one.local !== undefined && old.declaring(local).every((unit) => unit.isType);
    relocation
      .forwards(source.path)
      .set(one.name, { shipment, old: one, name, isType, isKept: isEntry || usedOfOwn.has(one.name) });
  }
}

/** Whether the destination already has this meaning under this name. Refuses if the name has another there. */
function isAtHand(
  relocation: ScriptRelocation,
  { destination }: ScriptShipment,
  referent: Referent,
  uses: Group<ScriptUse>,
): boolean {
  const { project } = relocation;
  const [{ name }] = uses;
  if (referent.path === destination.path && destination.declaring(referent.name).length > 0) {
    relocation.rename(destination, uses, referent.name);
    return true;
  }
  const [link, [unit]] = [destination.importOf(name), destination.declaring(name)];
  if (!link) return unit ? refuseTaken(project, destination, name, unit.from) : false;
  const wasThere = relocation.formerly(destination)?.importOf(name) !== undefined;
  if (!wasThere) return true;
  if (!isSame(relocation.referentOf(destination, link), referent))
    refuseTaken(project, destination, name, link.node.getStart());
  if (!link.isType || uses.every(({ isType }) => isType)) return true;
  relocation.editor(destination).drop(link);
  return false;
}

function copyImport(relocation: ScriptRelocation, { source, destination }: ScriptShipment, link: Link): void {
  const { form, local, isType, statement } = link;
  const { text } = link.specifier;
  const { resolver } = relocation.after;
  const model = relocation.after.target(source, link);
  const forward = model && relocation.forwards(model.path).get(link.imported);
  let specifier = isRelative(text) ? relativeTo(destination.path, join(dirname(source.path), text)) : text;
  if (model) {
    const path = forward?.shipment.destination.path ?? model.path;
    const staysRight = model.route && resolver.resolve(destination.path, specifier)?.path === path;
    if (!staysRight) specifier = resolver.spell(destination.path, path, model) + queryOf(text);
  }
  const attributes =
    ts.isImportDeclaration(statement) && statement.attributes ? ` ${statement.attributes.getText()}` : "";
  const imported = forward?.name ?? link.imported;
  relocation.editor(destination).take({ form, local, isType, specifier, attributes, imported });
}

/** A name that the source neither declares nor imports is a global, unless the call took its binding away itself. */
function checkUnbound(relocation: ScriptRelocation, shipment: ScriptShipment, uses: Group<ScriptUse>): void {
  const { project } = relocation;
  const { old, source, destination } = shipment;
  const [{ name, from }] = uses;
  const rival = destination.declaring(name)[0]?.from ?? destination.importOf(name)?.node.getStart();
  if (rival === undefined) {
    const inComment = new RegExp(`@(?:typedef|callback|import)\\b[^@]*?\\b${escapeRegExp(name)}\\b`);
    const isLostType =
      uses.some(({ isType }) => isType) && inComment.test(source.source) && !inComment.test(destination.source);
    if (old.binds(name) || isLostType) project.flag(destination.path, from);
  } else if (!old.binds(name) && relocation.formerly(destination)?.binds(name) && uses.some(({ node }) => node))
    refuseTaken(project, destination, name, rival);
}

/** A `declare` that is not exported is copied, not imported. */
const isAmbient = ({ node }: ScriptUnit) =>
  hasModifier(node, ts.SyntaxKind.DeclareKeyword) && !hasModifier(node, ts.SyntaxKind.ExportKeyword);

/** Gives the destination one name that the moved code uses. */
function supplyName(relocation: ScriptRelocation, shipment: ScriptShipment, uses: Group<ScriptUse>): void {
  const { project } = relocation;
  const { source, destination } = shipment;
  const [{ name, from }] = uses;
  const editor = relocation.editor(destination);
  const home = relocation.shipmentOf({ path: source.path, name })?.destination ?? source;
  const [link, declarations] = [source.importOf(name), home.declaring(name)];
  if (!link && declarations.every(isAmbient)) {
    if (declarations.length === 0) checkUnbound(relocation, shipment, uses);
    else if (destination.declaring(name).length === 0)
      for (const unit of declarations) editor.head.add(home.textOf(unit));
    return;
  }
  const referent = link ? relocation.referentOf(source, link) : { path: home.path, name };
  if (isAtHand(relocation, shipment, referent, uses)) return;
  const wasGlobal =
    !destination.importOf(name) && relocation.formerly(destination)?.uses.some((use) => use.name === name && use.node);
  if (wasGlobal || !relocation.claim(destination, name, referent))
    refuseTaken(project, destination, name, (destination.uses.find((use) => use.name === name) as ScriptUse).from);
  if (link) copyImport(relocation, shipment, link);
  else {
    if (project.isDeleted(home.path)) project.flag(destination.path, from);
    const [imported, isType] = [relocation.exported(home, name), isImportedAsType(declarations, uses, destination)];
    editor.take(relocation.link(destination, shipment, home.path, { imported, local: name, isType }));
  }
}

export function supplyDestination(relocation: ScriptRelocation, shipment: ScriptShipment): void {
  const { project } = relocation;
  const { old, source, destination, arrived, names } = shipment;
  const editor = relocation.editor(destination);
  if (!project.followedFrom(destination.path) && !destination.file.statements.some(isDirective))
    for (const node of old.file.statements.filter(isDirective)) editor.directives.add(node.getText());
  const order = (name: string) => source.importOf(name)?.node.pos ?? source.source.length;
  for (const [name, uses] of [...byName(arrived.flatMap((unit) => unit.uses))].sort(
    ([a], [b]) => order(a) - order(b),
  )) {
    const cameAlong = names.has(name) || arrived.some(({ node }) => destination.importOf(name)?.statement === node);
    if (!cameAlong) supplyName(relocation, shipment, uses);
  }
  for (const specifier of destination.specifiers.filter((one) => isWithin(arrived, one))) {
    const wasThere = old.specifiers.some(({ text }) => text === specifier.text);
    if (wasThere) editor.edits.push(replacement(specifier, respell(relocation, old.path, destination.path, specifier)));
  }
  for (const unit of arrived) {
    const patterns = dirname(old.path) === dirname(destination.path) ? [OF_THE_FILE] : [OF_THE_FILE, OF_THE_FOLDER];
    for (const { index } of patterns.flatMap((pattern) => [...destination.textOf(unit).matchAll(pattern)]))
      project.flag(destination.path, unit.from + index);
  }
}

export function mendSource(relocation: ScriptRelocation, shipment: ScriptShipment): void {
  const { old, left, source, destination, names } = shipment;
  const editor = relocation.editor(source);
  for (const [name, forward] of relocation.forwards(source.path)) {
    if (forward.shipment !== shipment) continue;
    const entry = source.exports.find((one) => one.name === name);
    if (entry && !forward.isKept && entry.local === forward.old.local) editor.drop(entry);
    if (!forward.isKept || editor.isExported(name)) continue;
    const { name: imported, isType } = forward;
    const link = relocation.link(source, shipment, destination.path, { imported, local: name, isType });
    const { manner } = editor;
    if (editor.isCommonJs)
      editor.tail.add(
        manner.statement(`module.exports.${name} = require(${manner.quoted(link.specifier)}).${imported}`),
      );
    else editor.take({ ...link, form: "export" });
  }
  const dropped = source.exports.filter((one) => editor.isDropped(one)).map(({ node }) => spanOf(node));
  const uses = byName(source.uses.filter((use) => !dropped.some((span) => holds(span, use))));
  for (const [name, some] of uses) {
    if (source.binds(name)) continue;
    const link = old.importOf(name);
    if (names.has(name)) {
      const isType = isImportedAsType(destination.declaring(name), some, source);
      const imported = relocation.exported(destination, name);
      editor.take(relocation.link(source, shipment, destination.path, { imported, local: name, isType }));
    } else if (link && isWithin(left, link.specifier))
      editor.take({ ...link, specifier: respell(relocation, old.path, source.path, link.specifier) });
  }
  for (const { name } of left.flatMap((unit) => unit.uses)) {
    const link = source.importOf(name);
    if (!link || uses.has(name)) continue;
    editor.drop(link);
    editor.forget(name);
  }
}
