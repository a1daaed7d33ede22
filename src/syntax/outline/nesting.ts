import { countWhile } from "../../text/sorted.js";
import type { Definition } from "../reading.js";
import { outerFirst } from "../spans.js";

/** One part of a qualified name, linked to the parts before it. */
export interface Name {
  readonly last: string;
  readonly before: Name | undefined;
  readonly whole: string;
}

/** A named definition in its place. */
export interface Entry {
  definition: Definition;
  readonly name: Name;
  readonly depth: number;
}

export interface Nesting {
  readonly entries: readonly Entry[];
  /** Anonymous ones too, and each overload apart, outer ones first. */
  readonly functions: readonly { readonly definition: Definition; readonly name?: string }[];
}

interface Scope {
  readonly to: number;
  readonly prefix: Name | undefined;
  /** The prefix without the holders at its end. */
  readonly declaredPrefix: Name | undefined;
  readonly entry: Entry | undefined;
  readonly depth: number;
  readonly isLocal: boolean;
}

const FILE: Scope = {
  to: Infinity,
  prefix: undefined,
  declaredPrefix: undefined,
  entry: undefined,
  depth: 0,
  isLocal: false,
};

export const qualified = (before: Name | undefined, last: string): Name => ({
  last,
  before,
  whole: before ? `${before.whole}.${last}` : last,
});

/** Qualifies each definition by those around it, joins overloads and drops plain local variables. */
export function nest(definitions: readonly Definition[]): Nesting {
  const sorted = definitions.toSorted(outerFirst);
  const starts = sorted.filter(({ kind, role }) => kind === "function" && role !== "prototype").map(({ from }) => from);
  const entries: Entry[] = [];
  const functions: Nesting["functions"][number][] = [];
  const scopes: Scope[] = [];
  for (let definition of sorted) {
    const { kind, from, to } = definition;
    while ((scopes.at(-1) ?? FILE).to <= from) scopes.pop();
    const around = scopes.at(-1) ?? FILE;
    // A script's declarations are not named after the elements around it.
    const scope = around.entry?.definition.kind === "tag" && kind !== "tag" ? FILE : around;
    if (definition.name === undefined) {
      functions.push({ definition });
      scopes.push({ ...scope, to, prefix: scope.declaredPrefix, isLocal: true });
      continue;
    }
    // Inside a function, C++'s `Type name(argument);` makes an object.
    if (definition.role === "prototype" && scope.isLocal) continue;
    const { owners = [] } = definition;
    const repeatsClass = scope.entry?.definition.kind === "class" && owners[0] === scope.prefix?.last;
    const owner = owners.slice(repeatsClass ? 1 : 0).reduce(qualified, scope.prefix);
    const name = qualified(owner, definition.name);
    const isHolder = definition.role === "holder" || (kind === "variable" && scope.isLocal);
    if (isHolder && (starts[countWhile(starts, (start) => start < from)] ?? Infinity) >= to) continue;
    if (isHolder) definition = { ...definition, role: "holder" };
    if (kind === "function") functions.push({ definition, name: name.whole });

    let entry = entries.at(-1);
    if (entry?.definition.role === "overload" && kind === "function" && entry.name.whole === name.whole) {
      entry.definition = { ...definition, from: entry.definition.from };
    } else {
      entry = { definition, name, depth: scope.depth };
      entries.push(entry);
    }
    const prefix = definition.scope === "" ? owner : qualified(owner, definition.scope ?? definition.name ?? "");
    scopes.push({
      to,
      prefix,
      declaredPrefix: isHolder ? scope.declaredPrefix : prefix,
      entry,
      depth: scope.depth + (isHolder ? 0 : 1),
      isLocal: kind === "function" || (scope.isLocal && kind !== "class" && kind !== "type"),
    });
  }
  return { entries, functions };
}
