// Plays the loading of modules that import each other, from each of them as the entry, to find a name that a
// move would have read before it has a value.
import { cached } from "../../collections.js";
import { refuseParting } from "./obstacles.js";
import type { Parsed, Unit, Use } from "./parsed.js";
import type { MovedProject } from "./project.js";
import type { Shipment } from "./shipments.js";

/** A read of a top-level name of some module. */
export interface Need {
  readonly path: string;
  readonly name: string;
  readonly isCalled?: boolean;
}

export type LoadStep = { readonly load: string } | { readonly define: string } | { readonly need: Need };

export interface Loading {
  /** What a module does as it loads, in order. */
  readonly steps: readonly LoadStep[];
  /** What calling a top-level name reads. */
  needsOfCall(name: string): readonly Need[];
}

/** What a file that can't be read does. */
export const NO_LOADING: Loading = { steps: [], needsOfCall: () => [] };

type UnitUsing<Own extends Use> = Pick<Unit, "declares"> & { readonly uses: readonly Own[] };

/** What a statement reads as it is loaded. */
export const readSteps = <Own extends Use>(
  { uses, declares }: UnitUsing<Own>,
  needsOf: (use: Own) => Need[],
): LoadStep[] =>
  uses
    .filter(({ name, isDeferred }) => !isDeferred && !declares.includes(name))
    .flatMap(needsOf)
    .map((need) => ({ need }));

/** What a statement reads once what it declares is called. */
export const deferredNeeds = <Own extends Use>({ uses }: UnitUsing<Own>, needsOf: (use: Own) => Need[]): Need[] =>
  uses.filter(({ isDeferred }) => isDeferred).flatMap(needsOf);

export interface Loader {
  /** The modules that this one may load as it loads. Too many do no harm. */
  imports(path: string): readonly string[];
  loading(path: string): Loading;
  /** What loads, in order, when a program starts by importing this module. */
  entry(path: string): readonly string[];
}

/** The seeds, and the modules that lie on a cycle with one. */
async function cyclesThrough(seeds: readonly string[], loader: Loader, project: MovedProject): Promise<Set<string>> {
  const importers = cached(() => [] as string[]);
  const reached = new Set(seeds);
  for (const path of reached) {
    await project.pause();
    for (const imported of loader.imports(path)) {
      importers(imported).push(path);
      reached.add(imported);
    }
  }
  const members = new Set(seeds);
  for (const path of members) for (const importer of importers(path)) members.add(importer);
  return members;
}

type EarlyRead = Need & { readonly reader: string };

/** For an entry, each early read with the module that was loading. Modules other than `members` are whole once imported. */
function earlyReads(members: ReadonlySet<string>, loader: Loader): (entry: string) => EarlyRead[] {
  const namesOf = cached(
    (path) => new Set(loader.loading(path).steps.flatMap((step) => ("define" in step ? step.define : []))),
  );
  const play = (paths: readonly string[]) => {
    const [defined, ran] = [cached(() => new Set<string>()), cached(() => new Set<string>())];
    const [started, early] = [new Set<string>(), [] as EarlyRead[]];
    const read = (need: Need, reader: string) => {
      const { path, name, isCalled } = need;
      if (!members.has(path) || ran(path).has(name)) return;
      if (!defined(path).has(name) && namesOf(path).has(name)) early.push({ ...need, reader });
      else if (isCalled) {
        ran(path).add(name);
        for (const inner of loader.loading(path).needsOfCall(name)) read(inner, reader);
      }
    };
    const load = (path: string) => {
      if (!members.has(path) || started.has(path)) return;
      started.add(path);
      for (const step of loader.loading(path).steps) {
        if ("load" in step) load(step.load);
        else if ("define" in step) defined(path).add(step.define);
        else read(step.need, path);
      }
    };
    for (const path of paths) load(path);
    return { started, early };
  };
  // A package that loads its modules does so in the same way, whichever of them is asked for.
  const fromPackage = cached((path) => play([path]));
  return cached((entry) => {
    const paths = loader.entry(entry);
    const shared = paths.length > 1 ? fromPackage(paths[0] as string) : undefined;
    return (shared?.started.has(entry) ? shared : play(paths)).early;
  });
}

/** A language's modules on both sides of the call. */
export interface Loaders {
  readonly before: Loader;
  readonly after: Loader;
  /** Where a file, as it was before the call, reads a name. */
  offsetOf(path: string, name: string): number | undefined;
}

/** A read that comes too early from some entry, and did not before the call. `originOf` gives what stood for a module then. */
export async function newEarlyRead(
  project: MovedProject,
  seeds: readonly string[],
  loaders: Loaders,
  originOf: (path: string) => string,
): Promise<(EarlyRead & { at: string }) | undefined> {
  const remembering = (loader: Loader) => ({ ...loader, loading: cached(loader.loading) });
  const [before, after] = [remembering(loaders.before), remembering(loaders.after)];
  const members = await cyclesThrough(seeds, after, project);
  for (const path of members) {
    await project.pause();
    after.loading(path);
  }
  const readsAfter = earlyReads(members, after);
  let readsBefore: typeof readsAfter | undefined;
  for (const entry of members) {
    await project.pause();
    const early = readsAfter(entry);
    if (early.length === 0) continue;
    readsBefore ??= earlyReads(await cyclesThrough([...members].map(originOf), before, project), before);
    const wasEarly = (from: string, name: string) => readsBefore?.(originOf(from)).some((one) => one.name === name);
    // What a module reads of its own does not depend on the entry, which may not have reached it before.
    const fresh = early.find(
      ({ path, name, reader }) => !wasEarly(entry, name) && !(path === reader && wasEarly(path, name)),
    );
    const reader = fresh && originOf(fresh.reader);
    if (fresh && reader) return { ...fresh, at: project.at(reader, loaders.offsetOf(reader, fresh.name) ?? 0) };
  }
  return undefined;
}

/** Refuses shipments that would fail at load. Notes a destination whose effects none of the `edited` files sets off. */
export async function checkLoading(
  project: MovedProject,
  shipments: readonly Shipment<Parsed>[],
  edited: readonly string[],
  loaders: Loaders,
): Promise<void> {
  for (const { destination, arrived } of shipments) {
    const loads = (path: string) => path !== destination.path && loaders.after.imports(path).includes(destination.path);
    if (arrived.some(({ hasEffect }) => hasEffect) && !edited.some(loads)) project.unloaded.add(destination.path);
  }
  const originOf = (path: string) =>
    project.followedFrom(path) ?? shipments.find(({ destination }) => destination.path === path)?.old.path ?? path;
  const seeds = shipments.flatMap(({ source, destination }) => [source.path, destination.path]);
  const early = await newEarlyRead(project, seeds, loaders, originOf);
  if (!early) return;
  const { path, name, reader, at } = early;
  const shipment =
    shipments.find(({ destination }) => [path, reader].includes(destination.path)) ??
    (shipments[0] as Shipment<Parsed>);
  const isOrder = path === reader && path === shipment.destination.path;
  refuseParting(project, shipment, { reason: isOrder ? "order" : "cycle", name, at });
}
