// A source file as a move sees it in any language: top-level statements, and the names that they declare and use.
import { groupByEach } from "../../collections.js";
import { MEGABYTE } from "../../limits.js";
import { spanAt } from "../../syntax/spans.js";
import type { StringSpan } from "../../text/positions.js";
import type { ProjectView } from "./view.js";

/** A name that no inner scope binds, so that it means something at the top of its file, or a global. */
export interface Use extends StringSpan {
  readonly name: string;
  /** The `.b.c` that follow it. */
  readonly members: readonly { readonly name: string; readonly to: number }[];
  /** Never evaluated. */
  readonly isType?: boolean;
  /** Inside a function, so not evaluated while the file loads. */
  readonly isDeferred?: boolean;
  /** It, or its last member, is called or assigned to. */
  readonly isCalled?: boolean;
  readonly isAssigned?: boolean;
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

/** Makes a look-up of the statements in a list that go by a name. Each list is indexed once, and must not change. */
export function unitsBy(namesOf: (unit: Unit) => readonly (string | undefined)[]) {
  const indexes = new WeakMap<readonly Unit[], Map<string | undefined, Unit[]>>();
  return <One extends Unit>(units: readonly One[], name: string): readonly One[] => {
    let index = indexes.get(units);
    if (!index) {
      index = groupByEach(units, (unit) => new Set(namesOf(unit)));
      indexes.set(units, index);
    }
    return (index.get(name) ?? []) as One[];
  };
}

export const declaring = unitsBy(({ declares }) => declares);

/** Whether a span lies within one of these statements, which are in order. */
export const isWithin = (units: readonly Unit[], { from, to }: StringSpan): boolean =>
  to <= (spanAt(units, from)?.to ?? -1);

/** A statement without its white space, by which it is known in another file. */
export const wordsOf = ({ source }: Parsed, { from, to }: Unit): string => source.slice(from, to).replace(/\s+/g, "");

/** A larger file is not parsed, so a stale import in it is listed like any other mention. */
const LARGEST_PARSED = 8 * MEGABYTE;

/** Parses a file once for each text that it has in some view, until it is told to forget the file. */
export class Parses<Module extends Parsed> {
  readonly #parse: (path: string, source: string) => Module;
  readonly #versions = new Map<string, Module[]>();

  constructor(parse: (path: string, source: string) => Module) {
    this.#parse = parse;
  }

  read(view: ProjectView, path: string): Module | undefined {
    const source = view.text(path);
    if (source === undefined || source.length > LARGEST_PARSED) return undefined;
    const versions = this.#versions.get(path) ?? [];
    const version = versions.find((one) => one.source === source) ?? this.#parse(path, source);
    if (!versions.includes(version)) this.#versions.set(path, [...versions, version]);
    return version;
  }

  forget(path: string): void {
    this.#versions.delete(path);
  }
}
