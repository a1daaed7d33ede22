// Which top-level statements a call moves between files, and whether they can be parted from those that stay.

import type { MoveObstacle } from "../../problem.js";
import { refuse } from "../../problem.js";
import { Positions, type StringSpan } from "../../text/positions.js";
import { Text } from "../../text/text.js";
import { holds } from "./edits.js";
import type { LineMove } from "./job.js";
import type { Project } from "./project.js";
import type { View } from "./view.js";

/** A name that no inner scope binds, so that it means something at the top of its file, or a global. */
export interface Use extends StringSpan {
  readonly name: string;
  /** The `.b.c` that follow it. */
  readonly members: readonly { readonly name: string; readonly to: number }[];
  /** Never evaluated. */
  readonly isType: boolean;
  /** Inside a function, so not evaluated while the file loads. */
  readonly isDeferred: boolean;
  /** It, or its last member, is called or assigned to. */
  readonly isCalled: boolean;
  readonly isAssigned: boolean;
}

/** A top-level statement. */
export interface Unit extends StringSpan {
  /** Imports declare nothing. */
  readonly declares: readonly string[];
  readonly uses: readonly Use[];
  /** The name whose value it fills in, as `a.b = 1` does for `a`. */
  readonly completes?: string;
  /** Loading it does more than declare a name, as a call or a registering decorator does. */
  readonly hasEffect?: boolean;
}

export interface Parsed {
  readonly path: string;
  readonly source: string;
  readonly units: readonly Unit[];
}

/** All that goes from one file to another. */
export interface Shipment<Module extends Parsed> {
  /** The source before the call, and the statements that leave it. */
  readonly old: Module;
  readonly left: readonly Unit[];
  /** Both files as the operations left them, and those statements in the destination. */
  readonly source: Module;
  readonly destination: Module;
  readonly arrived: readonly Unit[];
  readonly names: ReadonlySet<string>;
}

const wordsOf = ({ source }: Parsed, { from, to }: Unit) => source.slice(from, to).replace(/\s+/g, "");

/** Pairs the statements that left with those that arrived. Moves of anything but whole statements are `loose`. */
export function shipmentsOf<Module extends Parsed>(
  project: Project,
  moves: readonly LineMove[],
  read: (view: View, path: string) => Module | undefined,
): { shipments: Shipment<Module>[]; loose: LineMove[] } {
  const [byRoute, loose] = [new Map<string, Shipment<Module>>(), [] as LineMove[]];
  for (const move of moves) {
    const [old, destination] = [read(project.before, move.origin), read(project.after, move.destination)];
    const source = read(project.after, move.source);
    if (!old || !source || !destination) {
      loose.push(move);
      continue;
    }
    const text = Text.of(old.source);
    const { from, to } = text.positions.stringSpan(text.span(move.lines));
    const left = old.units.filter((unit) => unit.from < to && from < unit.to);
    const twins = left.map((unit) =>
      destination.units.filter((other) =>
        unit.declares.length > 0
          ? other.declares.includes(unit.declares[0] as string)
          : wordsOf(destination, other) === wordsOf(old, unit),
      ),
    );
    if (left.some((unit, index) => !holds({ from, to }, unit) || twins[index]?.length === 0)) {
      loose.push(move);
      continue;
    }
    const route = `${move.source}\0${move.destination}`;
    const earlier = byRoute.get(route);
    byRoute.set(route, {
      old,
      left: [...(earlier?.left ?? []), ...left],
      source,
      destination,
      arrived: [...new Set([...(earlier?.arrived ?? []), ...twins.flat()])].sort((a, b) => a.from - b.from),
      names: new Set([...(earlier?.names ?? []), ...left.flatMap(({ declares }) => declares)]),
    });
  }
  return { shipments: [...byRoute.values()].filter(({ left }) => left.length > 0), loose };
}

const assigns = (unit: Unit, name: string) =>
  unit.uses.some((use) => use.name === name && use.isAssigned && use.members.length === 0);

/** The statements that must be in the file where a name is declared. */
const boundTo = (units: readonly Unit[], name: string) =>
  units.filter((unit) => unit.declares.includes(name) || unit.completes === name || assigns(unit, name));

/** These statements with those that must go along, if there are any; `withUsed` adds all that they use of their file. */
function companions({ units }: Parsed, left: readonly Unit[], withUsed: boolean): Unit[] {
  const declared = new Set(units.flatMap(({ declares }) => declares));
  const [all, seen] = [new Set(left), new Set<string>()];
  for (const unit of all) {
    const used = unit.uses.filter((use) => (withUsed ? !use.isType : assigns(unit, use.name)));
    for (const name of [...unit.declares, ...used.map((use) => use.name)]) {
      if (declared.has(name) && !seen.has(name)) for (const other of boundTo(units, name)) all.add(other);
      seen.add(name);
    }
  }
  return all.size > left.length ? units.filter((unit) => all.has(unit)) : [];
}

/** Blocks, CommonJS exports and destructuring: the outline has no name for the whole statement. */
const NAMELESS = /^(?:(?:if|try|for|with|while|exports|module)\b|(?:export\s+)?(?:const|let|var)\s*[{[]|[([]|\w+\s*,)/;

/** An address for each of these statements: a name where that means just the statement, else its lines. */
export function addressesOf(project: Project, { path, source, units }: Parsed, some: readonly Unit[]): string[] {
  const positions = new Positions(source);
  return some.map((unit) => {
    const [name, ...others] = unit.declares;
    const isAlone =
      name &&
      others.length === 0 &&
      !units.some(
        (other) =>
          other !== unit &&
          (other.declares.includes(name) ||
            other.uses.some((use) => use.name === name && use.isAssigned && !use.isDeferred)),
      );
    const head = source.slice(unit.from, unit.to);
    if (isAlone && name !== "default" && !NAMELESS.test(head)) return `${project.name(path)}#${name}`;
    const { start, end } = positions.linesOf(unit);
    return `${project.name(path)}:${start}${end > start ? `-${end}` : ""}`;
  });
}

export function refuseParting(
  project: Project,
  { old, left }: Shipment<Parsed>,
  obstacle: { reason: MoveObstacle; name: string; at: string },
): never {
  const along = addressesOf(project, old, companions(old, left, obstacle.reason === "cycle"));
  return refuse({ code: "move_blocked", file: project.name(old.path), ...obstacle, along });
}

/** Refuses to part a name from its other declarations, from what fills it in, or from what assigns to it. */
export function checkWhole(project: Project, shipment: Shipment<Parsed>): void {
  const { old, left, source } = shipment;
  for (const name of new Set(old.units.flatMap(({ declares }) => declares))) {
    const concerns = (unit: Unit) => unit.declares.includes(name) || assigns(unit, name);
    if (!left.some(concerns)) continue;
    const parts = boundTo(old.units, name);
    const other = parts.find((unit) => !left.includes(unit));
    // The call may have dealt with the rest itself.
    if (!other || (left.some(({ declares }) => declares.includes(name)) && boundTo(source.units, name).length === 0))
      continue;
    const writer = parts.find((unit) => assigns(unit, name) && left.includes(unit) !== shipment.names.has(name));
    const offset = writer?.uses.find((use) => use.name === name && use.isAssigned)?.from ?? other.from;
    refuseParting(project, shipment, { reason: writer ? "assigned" : "split", name, at: project.at(old.path, offset) });
  }
}

/** Refuses a name that means something else in a file, given by its new path. */
export function refuseTaken(project: Project, { path, source }: Parsed, name: string, offset: number): never {
  const origin = project.origin(path) ?? path;
  const line = new Positions(source).lineAt(offset);
  const old = project.before.text(origin) ?? "";
  const at = `\n${old}\n`.indexOf(`\n${source.split("\n")[line - 1]}\n`);
  const place = at < 0 ? `${project.name(path)}:${line}` : project.at(origin, at);
  return refuse({ code: "move_name_taken", file: project.name(path), name, at: place });
}

/** Refuses a moved name that the destination declares too, or uses for a global. */
export function checkFree(project: Project, shipment: Shipment<Parsed>, isImported: (name: string) => boolean): void {
  const { old, left, destination, arrived, names } = shipment;
  const origin = project.origin(destination.path);
  const had = (origin !== undefined && project.before.text(origin)) || "";
  const wasThere = (unit: Unit) => had.includes(destination.source.slice(unit.from, unit.to));
  for (const name of names) {
    const declaring = (units: readonly Unit[]) => units.filter(({ declares }) => declares.includes(name));
    const found = declaring(arrived);
    if (found.length > declaring(left).length) {
      const moved = declaring(left).map((unit) => wordsOf(old, unit));
      const other = found.find((unit) => !moved.includes(wordsOf(destination, unit))) ?? found[0];
      refuseTaken(project, destination, name, (other as Unit).from);
    }
    if (isImported(name)) continue;
    const user = destination.units.find(
      (unit) => !arrived.includes(unit) && unit.uses.some((use) => use.name === name) && wasThere(unit),
    );
    if (user) refuseTaken(project, destination, name, user.uses.find((use) => use.name === name)?.from ?? user.from);
  }
}
