// What a script does as it loads. An ES module hoists its imports and functions; CommonJS goes line by line.
import { cached } from "../../../collections.js";
import { holds } from "../edits.js";
import type { Loader, Loaders, Loading, LoadStep, Need } from "../load-order.js";
import { deferredNeeds, NO_LOADING, readSteps } from "../load-order.js";
import type { ScriptUse } from "./scopes.js";
import type { Link, Script } from "./script.js";
import type { ScriptSides, Scripts } from "./scripts.js";
import type { Specifier } from "./specifiers.js";
import { type TS, ts } from "./typescript.js";

const WHOLE = "module.exports";

const isAtOnce = (node: TS.Node) => !ts.findAncestor(node, ts.isFunctionLike);

/** The specifiers that load a module before this one is done. TypeScript drops an import that only gives types. */
function eagerSpecifiers(script: Script, isNeeded: (link: Link) => boolean): Specifier[] {
  return script.specifiers.filter((specifier) => {
    const { holder, kind } = specifier;
    if (!holder || kind !== "module") return false;
    if (ts.isCallExpression(holder)) return holder.expression.getText() === "require" && isAtOnce(holder);
    const links = script.links.filter((link) => link.specifier === specifier);
    return links.length > 0 ? links.some((link) => !link.isType && isNeeded(link)) : ts.isImportDeclaration(holder);
  });
}

function loadingOf(scripts: Scripts, script: Script): Loading {
  const { path, units, links } = script;
  const values = new Set(script.uses.filter(({ isType }) => !isType).map(({ name }) => name));
  const isNeeded = ({ form, local }: Link) => form === "export" || values.has(local) || !/\.[cm]?tsx?$/.test(path);
  const referentOf = cached((name) => {
    const link = script.importOf(name);
    return link ? scripts.referentOf(script, link) : { path, name };
  });
  const needsOf = (use: ScriptUse): Need[] => {
    if (use.isType || (use.node && ts.isExportSpecifier(use.node.parent))) return [];
    const [referent, member] = [referentOf(use.name), use.members[0]?.name];
    if (referent.name !== "*") return [{ ...referent, isCalled: use.isCalled }];
    const inner = member === undefined ? undefined : scripts.exported(referent.path, member);
    if (!inner) return [];
    return [
      { path: referent.path, name: `exports.${member}` },
      { ...inner, isCalled: use.isCalled },
    ];
  };
  const eager = eagerSpecifiers(script, isNeeded);
  const loads = (specifier: Specifier): LoadStep[] => {
    const target = scripts.target(script, { specifier })?.path;
    if (!target) return [];
    const names = links
      .filter((link) => link.specifier === specifier && link.form === "require")
      .map(({ imported }) => (imported === "*" ? WHOLE : `exports.${imported}`));
    return [{ load: target }, ...names.map((name) => ({ need: { path: target, name } }))];
  };
  const isRequired = ({ holder }: Specifier) => holder && ts.isCallExpression(holder);
  const steps: LoadStep[] = [
    ...units.flatMap(({ node, declares }) =>
      ts.isFunctionDeclaration(node) ? declares.map((define) => ({ define })) : [],
    ),
    ...eager.filter((one) => !isRequired(one)).flatMap(loads),
  ];
  for (const unit of units.filter(({ isType }) => !isType)) {
    steps.push(...eager.filter((one) => isRequired(one) && holds(unit, one)).flatMap(loads));
    for (const step of readSteps(unit, needsOf)) steps.push(step);
    const exported = script.isCommonJs
      ? script.exports.filter(({ statement }) => statement === unit.node).map(({ name }) => `exports.${name}`)
      : [];
    const whole = /^module\.exports\s*=/.test(script.source.slice(unit.from, unit.from + 20)) ? [WHOLE] : [];
    steps.push(...[...unit.declares, ...exported, ...whole].map((define) => ({ define })));
  }
  const needsOfCall = cached((name) => script.declaring(name).flatMap((unit) => deferredNeeds(unit, needsOf)));
  return { steps, needsOfCall };
}

function loaderOf(scripts: Scripts): Loader {
  return {
    imports(path) {
      const script = scripts.read(path);
      return script
        ? eagerSpecifiers(script, () => true).flatMap((specifier) => scripts.target(script, { specifier })?.path ?? [])
        : [];
    },
    loading(path) {
      const script = scripts.read(path);
      return script ? loadingOf(scripts, script) : NO_LOADING;
    },
    entry: (path) => [path],
  };
}

export const scriptLoaders = ({ before, after }: ScriptSides): Loaders => ({
  before: loaderOf(before),
  after: loaderOf(after),
  offsetOf(path, name) {
    const script = before.read(path);
    const uses = script?.uses.filter((use) => use.name === name.replace(/^exports\./, "")) ?? [];
    return (uses.find(({ isDeferred, isType }) => !isDeferred && !isType) ?? uses[0])?.from;
  },
});
