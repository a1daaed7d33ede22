// What a Python module does as it loads: its packages first, then each statement in turn.
import { dirname } from "node:path";
import { cached } from "../../../collections.js";
import { ancestry, isInside } from "../../../files/paths.js";
import { refuse } from "../../../problem.js";
import { holds } from "../edits.js";
import type { PathMove } from "../job.js";
import {
  deferredNeeds,
  type Loader,
  type Loaders,
  type Loading,
  type LoadStep,
  type Need,
  NO_LOADING,
  newEarlyRead,
  readSteps,
} from "../load-order.js";
import { type Import, isTypingGuard, type PythonModule } from "./module.js";
import { baseOf, type Modules, type PythonSides } from "./modules.js";
import type { PythonUse } from "./scopes.js";

/** The files that importing a module runs, outermost package first. */
function filesFor(modules: Modules, base: string | undefined): string[] {
  if (base === undefined) return [];
  const root = modules.rootOf(base);
  return ancestry(base)
    .filter((one) => one !== root && isInside(root, one))
    .flatMap((one) => modules.fileOf(one) ?? [])
    .reverse();
}

const isEager = ({ statement }: Import) =>
  !statement.closest(
    (node) =>
      node.type === "function_definition" ||
      (node.role === "consequence" && (isTypingGuard(node.parent) || /^if __name__/.test(node.parent?.text ?? ""))),
  );

const targetOf = (modules: Modules, { path }: PythonModule, item: Import) =>
  (modules.submodule(path, item) ?? modules.resolve(path, item.module ?? item.name))?.base;

function loadingOf(modules: Modules, module: PythonModule): Loading {
  const { path } = module;
  const called = (base: string, name: string | undefined): Need[] => {
    const referent = name === undefined ? undefined : modules.lookUp(base, name);
    const file = referent?.name === undefined ? undefined : modules.fileOf(referent.base);
    return file ? [{ path: file, name: referent?.name as string, isCalled: true }] : [];
  };
  const importOf = cached((name) => module.importsOf(name).at(-1));
  const needsOf = (use: PythonUse): Need[] => {
    if (use.isType) return [];
    const item = importOf(use.name);
    const reached = item && modules.reached(path, item, use);
    const [base, name] = reached ? [reached.base, use.members[reached.depth]?.name] : [baseOf(path), use.name];
    const file = modules.fileOf(base);
    return file && name ? [{ path: file, name }, ...(use.isCalled ? called(base, name) : [])] : [];
  };
  const importSteps = (item: Import): LoadStep[] => {
    const base = targetOf(modules, module, item);
    const target = item.module === undefined || modules.submodule(path, item) ? undefined : modules.at(base);
    const starred = () =>
      target?.all?.map(({ text }) => text.slice(1, -1)) ??
      [...new Set(module.uses.map(({ name }) => name))].filter((name) => !module.names.top.bound.has(name));
    const needs = target
      ? (item.name === "*" ? starred() : [item.name]).map((name) => ({ need: { path: target.path, name } }))
      : [];
    return [...filesFor(modules, base).map((load) => ({ load })), ...needs, { define: item.local }];
  };
  const eager = module.imports.filter(isEager);
  const steps = module.units.flatMap((unit): LoadStep[] => [
    ...eager.filter(({ node }) => holds(unit, node)).flatMap(importSteps),
    ...readSteps(unit, needsOf),
    ...unit.declares.map((define) => ({ define })),
  ]);
  const needsOfCall = cached((name) => module.declaring(name).flatMap((unit) => deferredNeeds(unit, needsOf)));
  return { steps, needsOfCall };
}

function loaderOf(modules: Modules): Loader {
  return {
    imports(path) {
      const module = modules.read(path);
      const bases = module?.imports.filter(isEager).map((item) => targetOf(modules, module, item)) ?? [];
      return [baseOf(path), ...bases].flatMap((base) => filesFor(modules, base));
    },
    loading(path) {
      const module = modules.read(path);
      return module ? loadingOf(modules, module) : NO_LOADING;
    },
    entry: (path) => [...filesFor(modules, baseOf(path)), path],
  };
}

export const pythonLoaders = ({ before, after }: PythonSides): Loaders => ({
  before: loaderOf(before),
  after: loaderOf(after),
  offsetOf(path, name) {
    const module = before.read(path);
    const uses = module?.uses.filter((use) => use.name === name) ?? [];
    return (
      module?.imports.find((item) => item.name === name)?.node.from ??
      (uses.find(({ isDeferred }) => !isDeferred) ?? uses[0])?.from
    );
  },
});

/** Importing a module runs its packages first, so one that leaves or joins a package may close a cycle. */
export async function checkPackages(sides: PythonSides, renames: readonly PathMove[]): Promise<void> {
  const { project, before, after } = sides;
  const packagesOf = (modules: Modules, path: string) => filesFor(modules, dirname(baseOf(path)));
  const changed = renames.flatMap(({ from, to }) => {
    const old = packagesOf(before, from).map((path) => project.moved(path));
    const fresh = after.exists(baseOf(to)) ? packagesOf(after, to) : [];
    return [...old, ...fresh].filter(
      (path) => old.includes(path) !== fresh.includes(path) && after.read(path)?.imports.length,
    );
  });
  const early =
    changed.length > 0 &&
    (await newEarlyRead(project, changed, pythonLoaders(sides), (path) => project.origin(path) ?? path));
  if (early) refuse({ code: "move_blocked", reason: "cycle", name: early.name, at: early.at, along: [] });
}
