// Which top-level statements a call moves between files.
import { isDeepStrictEqual } from "node:util";
import { Text } from "../../text/text.js";
import { holds } from "./edits.js";
import type { LineMove } from "./job.js";
import { type Parsed, wordsOf } from "./parsed.js";
import type { MovedProject } from "./project.js";

/** A language's files, before the call or after it. */
export interface Side<Module extends Parsed> {
  read(path: string): Module | undefined;
}

export interface Sides<Modules> {
  readonly project: MovedProject;
  readonly before: Modules;
  readonly after: Modules;
}

/** All that goes from one file to another. */
export interface Shipment<Module extends Parsed> {
  /** The source before the call, and the statements that leave it. */
  readonly old: Module;
  readonly left: readonly Module["units"][number][];
  /** Both files as the operations left them, and those statements in the destination. */
  readonly source: Module;
  readonly destination: Module;
  readonly arrived: readonly Module["units"][number][];
  readonly names: ReadonlySet<string>;
}

/** Pairs the statements that left with those that arrived. Moves of anything but whole statements are `loose`. */
export function shipmentsOf<Module extends Parsed>(
  { before, after }: Sides<Side<Module>>,
  moves: readonly LineMove[],
): { shipments: Shipment<Module>[]; loose: LineMove[] } {
  const [byRoute, loose] = [new Map<string, Shipment<Module>>(), [] as LineMove[]];
  for (const move of moves) {
    const old = before.read(move.origin);
    const [source, destination] = [after.read(move.source), after.read(move.destination)];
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

/** The state of one call's shipments in one language, which adds to it where each name is now. */
export class Relocation<Module extends Parsed, Modules extends Side<Module>> implements Sides<Modules> {
  readonly project: MovedProject;
  readonly before: Modules;
  readonly after: Modules;
  readonly shipments: readonly Shipment<Module>[];
  readonly #claims = new Map<string, object>();

  constructor({ project, before, after }: Sides<Modules>, shipments: readonly Shipment<Module>[]) {
    this.project = project;
    this.before = before;
    this.after = after;
    this.shipments = shipments;
  }

  /** A file as it was before the call, if it was there. */
  formerly({ path }: Module): Module | undefined {
    return this.before.read(this.project.origin(path) ?? "");
  }

  /** Notes that a destination will import a name. False if another shipment needs that name for something else. */
  claim({ path }: Module, name: string, referent: object): boolean {
    const key = `${path}\0${name}`;
    if (!this.#claims.has(key)) this.#claims.set(key, referent);
    return isDeepStrictEqual(this.#claims.get(key), referent);
  }

  shipmentsTo({ path }: Module): Shipment<Module>[] {
    return this.shipments.filter(({ destination }) => destination.path === path);
  }
}
