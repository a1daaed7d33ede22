// Repoints the imports and re-exports of declarations that moved.
import { replacement } from "../edits.js";
import { isWithin } from "../parsed.js";
import { stemOf } from "../view.js";
import type { Forward, ScriptRelocation } from "./relocation.js";
import type { Resolved } from "./resolver.js";
import type { Link, Script } from "./script.js";
import type { Specifier } from "./specifiers.js";
import { hasMarkup, type TS, ts } from "./typescript.js";

interface User {
  readonly relocation: ScriptRelocation;
  readonly script: Script;
  /** How it names the source. */
  readonly specifier: Specifier;
  readonly model: Resolved;
  readonly forwards: ReadonlyMap<string, Forward>;
}

const specifierFor = ({ relocation, script, model }: User, { shipment }: Forward) =>
  relocation.after.resolver.spell(script.path, shipment.destination.path, model);

const isHome = ({ script }: User, { shipment }: Forward) => shipment.destination.path === script.path;

const localOf = ({ old }: Forward) => old.local ?? old.name;

function keep(
  { relocation: { project }, script, model, specifier, forwards }: User,
  names: readonly string[] | undefined,
): void {
  if (project.isDeleted(model.path)) project.flag(script.path, specifier.from);
  for (const [name, forward] of forwards) forward.isKept ||= !names || names.includes(name);
}

function namesOfPattern(pattern: TS.Node | undefined): string[] | undefined {
  if (!pattern || !ts.isObjectBindingPattern(pattern) || pattern.elements.some((item) => item.dotDotDotToken))
    return undefined;
  return pattern.elements.map((item) => (item.propertyName ?? item.name).getText().replace(/["']/g, ""));
}

/** The names taken from an expression that is a module, or a promise of one. Undefined if it could be any. */
function takenFrom(node: TS.Node): string[] | undefined {
  if (ts.isImportTypeNode(node)) return node.qualifier?.getText().split(".", 1);
  if (ts.isJSDocImportTag(node)) return node.importClause?.getText().match(/[\w$]+/g) ?? undefined;
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return [];
  const { parent } = node;
  if (ts.isExpressionStatement(parent)) return [];
  if (ts.isAwaitExpression(parent) || ts.isParenthesizedExpression(parent)) return takenFrom(parent);
  if (ts.isVariableDeclaration(parent)) return namesOfPattern(parent.name);
  if (!ts.isPropertyAccessExpression(parent)) return undefined;
  if (parent.name.text !== "then") return [parent.name.text];
  const [callback] = ts.isCallExpression(parent.parent) ? parent.parent.arguments : [];
  return callback && ts.isFunctionLike(callback) ? namesOfPattern(callback.parameters[0]?.name) : undefined;
}

function repointName(user: User, link: Link, forward: Forward): void {
  const { relocation, script } = user;
  const editor = relocation.editor(script);
  editor.drop(link);
  if (!isHome(user, forward)) {
    const { form, local, isType, statement: near } = link;
    editor.take({ form, local, isType, near, imported: forward.name, specifier: specifierFor(user, forward) });
  } else if (link.form === "export") editor.export(link.local, localOf(forward));
  else
    relocation.rename(
      script,
      script.uses.filter(({ name }) => name === link.local),
      localOf(forward),
    );
}

/** `export * from` the source must go on giving the names that left it. */
function repointStar(user: User, link: Link): void {
  const { relocation, script, forwards } = user;
  if (relocation.project.isDeleted(user.model.path)) relocation.editor(script).drop(link);
  const starred = script.links
    .filter(({ local }) => local === "*")
    .map((star) => relocation.after.target(script, star)?.path);
  for (const [name, forward] of forwards) {
    if (name === "default" || (name === forward.name && starred.includes(forward.shipment.destination.path))) continue;
    const editor = relocation.editor(script);
    if (isHome(user, forward)) editor.export(name, localOf(forward));
    else if (!editor.isExported(name)) {
      const isType = link.isType || forward.isType;
      editor.take({
        form: "export",
        local: name,
        imported: forward.name,
        isType,
        near: link.statement,
        specifier: specifierFor(user, forward),
      });
    }
  }
}

/** The name of the script's import of a whole destination, which is added if need be. */
function namespaceFor(user: User, link: Link, forward: Forward): string {
  const { relocation, script } = user;
  const { path } = forward.shipment.destination;
  const isWhole = (one: Link) => one.imported === "*" && one.form === link.form && (link.isType || !one.isType);
  const known = script.links.find((one) => isWhole(one) && relocation.after.target(script, one)?.path === path);
  if (known && !script.shadows(known.local)) return known.local;
  const [editor, specifier] = [relocation.editor(script), specifierFor(user, forward)];
  const words = stemOf(path).replace(/[^\w$]+(.?)/g, (_, letter: string) => letter.toUpperCase());
  const isFree = (name: string) =>
    ts.createScanner(ts.ScriptTarget.Latest, true, undefined, name).scan() === ts.SyntaxKind.Identifier &&
    !script.binds(name) &&
    !script.shadows(name) &&
    !script.uses.some((use) => use.name === name) &&
    (editor.wanted(name)?.specifier ?? specifier) === specifier;
  let local = isFree(words) ? words : `${words.replace(/^\d/, "_$&")}Module`;
  while (!isFree(local)) local = `_${local}`;
  editor.take({ form: link.form, imported: "*", local, isType: link.isType, near: link.statement, specifier });
  return local;
}

function repointNamespace(user: User, link: Link): void {
  const { relocation, script, forwards } = user;
  if (link.form === "export" || hasMarkup(script.path)) {
    keep(user, undefined);
    return;
  }
  const uses = script.uses.filter(({ name }) => name === link.local);
  let left = uses.length;
  for (const use of uses) {
    const [member] = use.members;
    const forward = member && forwards.get(member.name);
    if (!member) keep(user, use.node && takenFrom(use.node));
    // A default import of CommonJS is its whole `module.exports`.
    else if (forward && (link.imported === "default" || (isHome(user, forward) && script.shadows(localOf(forward)))))
      keep(user, [member.name]);
    else if (forward) {
      const text = isHome(user, forward) ? localOf(forward) : `${namespaceFor(user, link, forward)}.${forward.name}`;
      relocation.editor(script).edits.push(replacement({ from: use.from, to: member.to }, text));
      left--;
    }
  }
  if (left === 0 && uses.length > 0) relocation.editor(script).drop(link);
  for (const { source, left: gone } of relocation.shipments)
    for (const use of source.path === script.path ? gone.flatMap((unit) => unit.uses) : [])
      if (use.name === link.local) keep(user, use.members[0] && [use.members[0].name]);
}

/** A dynamic import, a `require` inside a function, an import type or a mock. */
function repointInline(user: User): void {
  const { relocation, script, specifier, forwards } = user;
  if (specifier.kind === "mock" || !specifier.holder) {
    const isNamed = (name: string) => new RegExp(`\\b${name.replaceAll("$", "\\$")}\\b`).test(script.source);
    if ([...forwards.keys()].some(isNamed)) relocation.project.flag(script.path, specifier.from);
    return;
  }
  const names = takenFrom(specifier.holder);
  const first = forwards.get(names?.[0] ?? "");
  const goesAlong = (name: string) =>
    forwards.get(name)?.name === name && forwards.get(name)?.shipment === first?.shipment;
  if (first && names?.every(goesAlong))
    relocation.editor(script).edits.push(replacement(specifier, specifierFor(user, first)));
  else keep(user, names);
}

export function repointUser(relocation: ScriptRelocation, script: Script): void {
  const arrivals = relocation.shipmentsTo(script);
  for (const specifier of script.specifiers) {
    const model = relocation.after.target(script, { specifier });
    const shipment = relocation.shipments.find(({ source }) => source.path === model?.path);
    if (!model || !shipment || arrivals.some(({ arrived }) => isWithin(arrived, specifier))) continue;
    if (!model.route) relocation.sample ??= model;
    const user = { relocation, script, specifier, model, forwards: relocation.forwards(model.path) };
    const links = script.links.filter((link) => link.specifier === specifier);
    if (links.length === 0) repointInline(user);
    for (const link of links) {
      const forward = user.forwards.get(link.imported);
      if (forward) repointName(user, link, forward);
      else if (link.local === "*") repointStar(user, link);
      else if (link.imported === "*" || (link.imported === "default" && shipment.old.isCommonJs))
        repointNamespace(user, link);
    }
  }
}

/** A name that an end of a move newly exports may meet its namesake in a file that stars both. That file keeps the old one. */
export function untangleStars(relocation: ScriptRelocation, script: Script): void {
  const { project, before, after } = relocation;
  const stars = script.links.filter(({ local }) => local === "*");
  const origin = project.origin(script.path) ?? "";
  for (const star of stars) {
    const path = after.target(script, star)?.path ?? "";
    const isEnd = relocation.shipments.some(
      ({ source, destination }) => source.path === path || destination.path === path,
    );
    for (const name of isEnd ? relocation.editor(after.read(path) as Script).exports.keys() : []) {
      const gave = (other: Link) =>
        before.exported(project.origin(after.target(script, other)?.path ?? "") ?? "", name);
      const rival = gave(star) ? undefined : stars.find(gave);
      const referent = before.exported(origin, name);
      const editor = relocation.editor(script);
      if (
        !rival ||
        !referent ||
        editor.isExported(name) ||
        relocation.shipmentOf({ ...referent, path: project.moved(referent.path) })
      )
        continue;
      const isType =
        before
          .read(referent.path)
          ?.declaring(referent.name)
          .every((unit) => unit.isType) ?? false;
      editor.take({
        form: "export",
        imported: name,
        local: name,
        isType,
        near: rival.statement,
        specifier: rival.specifier.text,
      });
    }
  }
}
