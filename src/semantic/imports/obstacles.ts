// Refuses to part statements that belong together, or to give a name a second meaning.
import { type MoveObstacle, refuse } from "../../problem.js";
import { Positions } from "../../text/positions.js";
import { declaring, isWithin, type Parsed, type Unit, unitsBy, wordsOf } from "./parsed.js";
import type { MovedProject } from "./project.js";
import type { Shipment } from "./shipments.js";

const assignedIn = ({ uses }: Unit) =>
  uses.filter(({ isAssigned, members }) => isAssigned && members.length === 0).map(({ name }) => name);

const assigns = (unit: Unit, name: string) => assignedIn(unit).includes(name);

const using = unitsBy(({ uses }) => uses.map(({ name }) => name));

/** The statements that must be in the file where a name is declared. */
const boundTo = unitsBy((unit) => [...unit.declares, unit.completes, ...assignedIn(unit)]);

/** These statements with those that must go along, if there are any; `withUsed` adds all that they use of their file. */
function companions({ units }: Parsed, left: readonly Unit[], withUsed: boolean): Unit[] {
  const declared = new Set(units.flatMap(({ declares }) => declares));
  const [all, seen] = [new Set(left), new Set<string>()];
  for (const unit of all) {
    const used = withUsed ? unit.uses.filter(({ isType }) => !isType).map(({ name }) => name) : assignedIn(unit);
    for (const name of [...unit.declares, ...used]) {
      if (declared.has(name) && !seen.has(name)) for (const other of boundTo(units, name)) all.add(other);
      seen.add(name);
    }
  }
  return all.size > left.length ? units.filter((unit) => all.has(unit)) : [];
}

/** Blocks, CommonJS exports and destructuring: the outline has no name for the whole statement. */
const NAMELESS = /^(?:(?:if|try|for|with|while|exports|module)\b|(?:export\s+)?(?:const|let|var)\s*[{[]|[([]|\w+\s*,)/;

/** An address for each of these statements: a name where that means just the statement, else its lines. */
export function addressesOf(project: MovedProject, { path, source, units }: Parsed, some: readonly Unit[]): string[] {
  const positions = new Positions(source);
  return some.map((unit) => {
    const [name, ...others] = unit.declares;
    const isAlone =
      name &&
      others.length === 0 &&
      declaring(units, name).length === 1 &&
      !using(units, name).some(
        (other) => other !== unit && other.uses.some((use) => use.name === name && use.isAssigned && !use.isDeferred),
      );
    const head = source.slice(unit.from, unit.to);
    if (isAlone && name !== "default" && !NAMELESS.test(head)) return `${project.name(path)}#${name}`;
    const { start, end } = positions.linesOf(unit);
    return `${project.name(path)}:${start}${end > start ? `-${end}` : ""}`;
  });
}

export function refuseParting(
  project: MovedProject,
  { old, left }: Shipment<Parsed>,
  obstacle: { reason: MoveObstacle; name: string; at: string },
): never {
  const along = addressesOf(project, old, companions(old, left, obstacle.reason === "cycle"));
  return refuse({ code: "move_blocked", file: project.name(old.path), ...obstacle, along });
}

/** Refuses to part a name from its other declarations, from what fills it in, or from what assigns to it. */
export function checkWhole(project: MovedProject, shipment: Shipment<Parsed>): void {
  const { old, left, source, names } = shipment;
  for (const name of new Set(left.flatMap((unit) => [...unit.declares, ...assignedIn(unit)]))) {
    const parts = declaring(old.units, name).length > 0 ? boundTo(old.units, name) : [];
    const other = parts.find((unit) => !isWithin(left, unit));
    // The call may have dealt with the rest itself.
    if (!other || (names.has(name) && boundTo(source.units, name).length === 0)) continue;
    const writer = parts.find((unit) => assigns(unit, name) && isWithin(left, unit) !== names.has(name));
    const offset = writer?.uses.find((use) => use.name === name && use.isAssigned)?.from ?? other.from;
    refuseParting(project, shipment, { reason: writer ? "assigned" : "split", name, at: project.at(old.path, offset) });
  }
}

/** Refuses a name that means something else in a file, given by its new path. */
export function refuseTaken(project: MovedProject, { path, source }: Parsed, name: string, offset: number): never {
  const origin = project.origin(path) ?? path;
  const line = new Positions(source).lineAt(offset);
  const old = project.before.text(origin) ?? "";
  const at = `\n${old}\n`.indexOf(`\n${source.split("\n")[line - 1]}\n`);
  const place = at < 0 ? `${project.name(path)}:${line}` : project.at(origin, at);
  return refuse({ code: "move_name_taken", file: project.name(path), name, at: place });
}

/** Refuses a moved name that the destination declares too, or uses for a global. */
export function checkFree(
  project: MovedProject,
  shipment: Shipment<Parsed>,
  isImported: (name: string) => boolean,
): void {
  const { old, left, destination, arrived, names } = shipment;
  const origin = project.origin(destination.path);
  const had = (origin !== undefined && project.before.text(origin)) || "";
  const wasThere = (unit: Unit) => had.includes(destination.source.slice(unit.from, unit.to));
  for (const name of names) {
    const found = declaring(arrived, name);
    if (found.length > declaring(left, name).length) {
      const moved = declaring(left, name).map((unit) => wordsOf(old, unit));
      const other = found.find((unit) => !moved.includes(wordsOf(destination, unit))) ?? found[0];
      refuseTaken(project, destination, name, (other as Unit).from);
    }
    if (isImported(name)) continue;
    const user = using(destination.units, name).find((unit) => !isWithin(arrived, unit) && wasThere(unit));
    if (user) refuseTaken(project, destination, name, user.uses.find((use) => use.name === name)?.from ?? user.from);
  }
}
