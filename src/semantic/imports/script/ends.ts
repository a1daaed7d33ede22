// Mends the two ends of a move: the destination gets what the moved code uses, and the source what it lost.

import { dirname, join } from "node:path";
import { refuse } from "../../../problem.js";
import { escapeRegExp } from "../../../syntax/scanner/rules.js";
import { groupBy } from "../../collections.js";
import { holds, replacement } from "../edits.js";
import { checkFree, refuseTaken } from "../obstacles.js";
import { isDirective } from "./manner.js";
import { respell } from "./paths.js";
import type { ScriptRelocation, ScriptShipment } from "./relocation.js";
import { isRelative, relativeTo } from "./resolver.js";
import { packageOf, publicRoutes } from "./routes.js";
import type { ScriptUse } from "./scopes.js";
import type { Link, Script, ScriptUnit } from "./script.js";
import { isSame, type Referent } from "./scripts.js";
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

/** Frees the moved names in the destination, and has it export those that the source did. */
export function settle(relocation: ScriptRelocation, shipment: ScriptShipment): void {
  const { project, after } = relocation;
  const { old, left, source, destination, names } = shipment;
  checkFree(project, shipment, (name) => destination.importOf(name) !== undefined);
  // In another file, `exports` is another object.
  for (const unit of old.isCommonJs ? left : []) {
    const isExport = (use: ScriptUse) => use.from === unit.from && use.isAssigned;
    const use = old.uses.find((one) => /^(?:module|exports)$/.test(one.name) && holds(unit, one) && !isExport(one));
    if (use)
      refuse({
        code: "move_blocked",
        reason: "private",
        name: use.name,
        at: project.at(old.path, use.from),
        along: [],
      });
  }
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
  const entries = publicRoutes(after.view, packageOf(after.view, source.path) ?? dirname(source.path)).filter(
    ({ pattern }) => /^[^\0*]+$/.test(pattern),
  );
  const isEntry = entries.some(
    ({ target }) => after.resolver.resolve(source.path, relativeTo(source.path, target))?.path === source.path,
  );
  for (const one of old.exports) {
    const isCarried = left.some((unit) => holds(unit, spanOf(one.node)));
    if (!isCarried && !names.has(one.local ?? "")) continue;
    const rivals = [
      ...destination.exports.filter(({ name }) => name === one.name),
      ...destination.links.filter(({ form, local }) => form === "export" && local === one.name),
    ];
    const rival = rivals.find(
      (entry) => !editor.isDropped(entry) && !shipment.arrived.some((unit) => holds(unit, spanOf(entry.node))),
    );
    if (isCarried && rival) refuseTaken(project, destination, one.name, rival.node.getStart());
    const local = one.local as string;
    const name = isCarried
      ? one.name
      : relocation.exported(destination, local, one.name === "default" ? "default" : local);
    const isType = one.local !== undefined && old.declaring(local).every((unit) => unit.isType);
    const isOwnUse = (use: ScriptUse) =>
      /^(?:module|exports)$/.test(use.name) &&
      !use.isAssigned &&
      use.members.some((member) => member.name === one.name);
    relocation
      .forwards(source.path)
      .set(one.name, { shipment, old: one, name, isType, isKept: isEntry || source.uses.some(isOwnUse) });
  }
}

/** Whether the destination already has this meaning under this name. Refuses if the name has another there. */
function isAtHand(
  relocation: ScriptRelocation,
  { destination }: ScriptShipment,
  name: string,
  referent: Referent,
  uses: readonly ScriptUse[],
): boolean {
  const { project } = relocation;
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
  const {
    form,
    local,
    isType,
    statement,
    specifier: { text },
  } = link;
  const { resolver } = relocation.after;
  const model = relocation.after.target(source, link);
  const forward = model && relocation.forwards(model.path).get(link.imported);
  const path = forward?.shipment.destination.path ?? model?.path;
  const unknown = isRelative(text) ? relativeTo(destination.path, join(dirname(source.path), text)) : text;
  const isRight = !path || resolver.resolve(destination.path, unknown)?.path === path;
  const specifier =
    isRight && (!model || model.route)
      ? unknown
      : resolver.spell(destination.path, path as string, model as NonNullable<typeof model>) +
        (/\?.*/.exec(text)?.[0] ?? "");
  const attributes =
    ts.isImportDeclaration(statement) && statement.attributes ? ` ${statement.attributes.getText()}` : "";
  relocation
    .editor(destination)
    .take({ form, local, isType, specifier, attributes, imported: forward?.name ?? link.imported });
}

export function supplyDestination(relocation: ScriptRelocation, shipment: ScriptShipment): void {
  const { project } = relocation;
  const { old, source, destination, arrived, names } = shipment;
  const editor = relocation.editor(destination);
  const uses = byName(arrived.flatMap((unit) => unit.uses));
  if (!project.followedFrom(destination.path) && !destination.file.statements.some(isDirective))
    for (const node of old.file.statements.filter(isDirective)) editor.directives.add(node.getText());
  const order = (name: string) => source.importOf(name)?.node.pos ?? source.source.length;
  for (const [name, some] of [...uses].sort(([a], [b]) => order(a) - order(b))) {
    if (names.has(name) || arrived.some(({ node }) => destination.importOf(name)?.statement === node)) continue;
    const home = relocation.shipmentOf({ path: source.path, name })?.destination ?? source;
    const [link, declarations] = [source.importOf(name), home.declaring(name)];
    if (!link && declarations.length === 0) {
      // A global, unless the call took its import or declaration away itself.
      const rival = destination.declaring(name)[0]?.from ?? destination.importOf(name)?.node.getStart();
      const had = relocation.formerly(destination);
      const wasBound = (script: Script | undefined) =>
        script && (script.importOf(name) || script.declaring(name).length > 0);
      const isInComment = new RegExp(`@(?:typedef|callback|import)\\b[^@]*?\\b${escapeRegExp(name)}\\b`);
      const isLostType =
        some.some(({ isType }) => isType) && isInComment.test(source.source) && !isInComment.test(destination.source);
      if ((wasBound(old) || isLostType) && rival === undefined) project.flag(destination.path, some[0].from);
      if (!wasBound(old) && wasBound(had) && rival !== undefined && some.some(({ node }) => node))
        refuseTaken(project, destination, name, rival);
      continue;
    }
    if (
      !link &&
      declarations.every(
        ({ node }) =>
          hasModifier(node, ts.SyntaxKind.DeclareKeyword) && !hasModifier(node, ts.SyntaxKind.ExportKeyword),
      )
    ) {
      if (destination.declaring(name).length === 0) for (const unit of declarations) editor.head.add(home.textOf(unit));
      continue;
    }
    const referent = link ? relocation.referentOf(source, link) : { path: home.path, name };
    if (isAtHand(relocation, shipment, name, referent, some)) continue;
    const wasGlobal =
      !destination.importOf(name) &&
      relocation.formerly(destination)?.uses.some((use) => use.name === name && use.node);
    if (wasGlobal || !relocation.claim(destination, name, referent))
      refuseTaken(project, destination, name, (destination.uses.find((use) => use.name === name) as ScriptUse).from);

    if (link) copyImport(relocation, shipment, link);
    else {
      if (project.isDeleted(home.path)) project.flag(destination.path, some[0].from);
      const imported = relocation.exported(home, name);
      editor.take(
        relocation.link(destination, shipment, home.path, {
          imported,
          local: name,
          isType: isImportedAsType(declarations, some, destination),
        }),
      );
    }
  }
  for (const specifier of destination.specifiers.filter((one) => arrived.some((unit) => holds(unit, one)))) {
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
    const link = relocation.link(source, shipment, destination.path, {
      imported: forward.name,
      local: name,
      isType: forward.isType,
    });
    if (editor.isCommonJs)
      editor.tail.add(
        editor.manner.statement(
          `module.exports.${name} = require(${editor.manner.quoted(link.specifier)}).${forward.name}`,
        ),
      );
    else editor.take({ ...link, form: "export" });
  }
  const dropped = source.exports.filter((one) => editor.isDropped(one)).map(({ node }) => spanOf(node));
  const uses = byName(source.uses.filter((use) => !dropped.some((span) => holds(span, use))));
  for (const [name, some] of uses) {
    if (source.importOf(name) || source.declaring(name).length > 0) continue;
    const link = old.importOf(name);
    if (names.has(name)) {
      const isType = isImportedAsType(destination.declaring(name), some, source);
      editor.take(
        relocation.link(source, shipment, destination.path, {
          imported: relocation.exported(destination, name),
          local: name,
          isType,
        }),
      );
    } else if (link && left.some((unit) => holds(unit, link.specifier)))
      editor.take({ ...link, specifier: respell(relocation, old.path, source.path, link.specifier) });
  }
  for (const { name } of left.flatMap((unit) => unit.uses)) {
    const link = source.importOf(name);
    if (!link || uses.has(name)) continue;
    editor.drop(link);
    editor.forget(name);
  }
}
