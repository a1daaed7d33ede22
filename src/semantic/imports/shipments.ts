// Which top-level statements a call moves between files.
import { isDeepStrictEqual } from "node:util";
import { cached, groupBy, groupByEach, groupsOf } from "../../collections.js";
import { countWhile } from "../../text/sorted.js";
import { Text } from "../../text/text.js";
import { holds } from "./edits.js";
import type { LineMove } from "./job.js";
import { declaring, type Parsed, wordsOf } from "./parsed.js";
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

/** All that goes from one file to another. Statements are in the order of their files. */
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
  const loose: LineMove[] = [];
  const textOf = cached(Text.of);
  const parts = moves.flatMap((move) => {
    const old = before.read(move.origin);
    const [source, destination] = [after.read(move.source), after.read(move.destination)];
    if (old && source && destination) {
      const text = textOf(old.source);
      const span = text.positions.stringSpan(text.span(move.lines));
      const left = old.units.slice(
        countWhile(old.units, ({ to }) => to <= span.from),
        countWhile(old.units, ({ from }) => from < span.to),
      );
      const twins = left.map((unit) =>
        unit.declares[0] === undefined
          ? destination.units.filter((other) => wordsOf(destination, other) === wordsOf(old, unit))
          : declaring(destination.units, unit.declares[0]),
      );
      if (left.every((unit, index) => holds(span, unit) && twins[index]?.length))
        return { old, left, source, destination, arrived: twins.flat() };
    }
    loose.push(move);
    return [];
  });
  const shipments = groupsOf(parts, ({ source, destination }) => `${source.path}\0${destination.path}`).map((route) => {
    const all = (side: "left" | "arrived") =>
      [...new Set(route.flatMap((part) => part[side]))].sort((a, b) => a.from - b.from);
    const names = new Set(route.flatMap(({ left }) => left.flatMap(({ declares }) => declares)));
    return { ...route[0], left: all("left"), arrived: all("arrived"), names };
  });
  return { shipments: shipments.filter(({ left }) => left.length > 0), loose };
}

/** The state of one call's shipments in one language, which adds to it where each name is now. */
export class Relocation<Module extends Parsed, Modules extends Side<Module>> implements Sides<Modules> {
  readonly project: MovedProject;
  readonly before: Modules;
  readonly after: Modules;
  readonly shipments: readonly Shipment<Module>[];
  readonly #byDestination: ReadonlyMap<string, readonly Shipment<Module>[]>;
  readonly #byName: ReadonlyMap<string, readonly Shipment<Module>[]>;
  readonly #claims = new Map<string, object>();

  constructor({ project, before, after }: Sides<Modules>, shipments: readonly Shipment<Module>[]) {
    this.project = project;
    this.before = before;
    this.after = after;
    this.shipments = shipments;
    this.#byDestination = groupBy(shipments, ({ destination }) => destination.path);
    this.#byName = groupByEach(shipments, ({ names }) => names);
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

  shipmentsTo({ path }: Module): readonly Shipment<Module>[] {
    return this.#byDestination.get(path) ?? [];
  }

  /** Those that take a declaration of this name out of some file. */
  shipmentsNaming(name: string): readonly Shipment<Module>[] {
    return this.#byName.get(name) ?? [];
  }
}
