// Turns a flat list of definitions into qualified names with their depths.
import { countWhile } from "../../text/sorted.js";
import { columnAt } from "../lines.js";
import type { Definition, Definitions } from "../reader.js";
import { endOfCodeBefore, outerFirst } from "../spans.js";

/** One part of a qualified name, linked to the parts before it. */
export interface Name {
  readonly last: string;
  readonly before: Name | undefined;
  readonly whole: string;
}

/** A named definition in its place. */
export interface Named {
  definition: Definition;
  readonly name: Name;
  readonly depth: number;
}

export interface Nesting {
  readonly named: readonly Named[];
  /** Anonymous ones too, and each overload apart, outer ones first. */
  readonly functions: readonly { readonly definition: Definition; readonly name?: string }[];
}

interface Scope {
  readonly to: number;
  readonly prefix: Name | undefined;
  /** The prefix without the holders at its end. */
  readonly declaredPrefix: Name | undefined;
  readonly own: Named | undefined;
  readonly depth: number;
  readonly isLocal: boolean;
}

const FILE: Scope = {
  to: Infinity,
  prefix: undefined,
  declaredPrefix: undefined,
  own: undefined,
  depth: 0,
  isLocal: false,
};

export const qualified = (before: Name | undefined, last: string): Name => ({
  last,
  before,
  whole: before ? `${before.whole}.${last}` : last,
});

/** Qualifies each definition by those around it, joins overloads and drops plain local variables. */
export function nest(source: string, { definitions, comments }: Definitions): Nesting {
  const sorted = definitions.toSorted(outerFirst);
  const starts = sorted.filter(({ kind, role }) => kind === "function" && role !== "prototype").map(({ from }) => from);
  const named: Named[] = [];
  const functions: Nesting["functions"][number][] = [];
  const scopes: Scope[] = [];
  /** Overload signatures that wait for the next declaration, by where they end. */
  const overloads = new Map<number, Named>();

  for (let definition of sorted) {
    const { kind, from, to } = definition;
    while ((scopes.at(-1) ?? FILE).to <= from) scopes.pop();
    // Names that share a statement stand side by side, and what is in it belongs to the first.
    const first = scopes.at(-1)?.own?.definition;
    const isTwin = definition.shared !== undefined && first?.shared !== undefined && first.from === from;
    const around = scopes.at(isTwin ? -2 : -1) ?? FILE;
    // A script's declarations are not named after the elements around it.
    const scope = around.own?.definition.kind === "tag" && kind !== "tag" ? FILE : around;
    if (definition.name === undefined) {
      functions.push({ definition });
      scopes.push({ ...scope, to, prefix: scope.declaredPrefix, isLocal: true });
      continue;
    }
    // Inside a function, C++'s `Type name(argument);` makes an object.
    if (definition.role === "prototype" && scope.isLocal) continue;
    const { owners = [] } = definition;
    const repeatsClass = scope.own?.definition.kind === "class" && owners[0] === scope.prefix?.last;
    const owner = owners.slice(repeatsClass ? 1 : 0).reduce(qualified, scope.prefix);
    const name = qualified(owner, definition.name);
    const isHolder = definition.role === "holder" || (kind === "variable" && scope.isLocal);
    if (isHolder && (starts[countWhile(starts, (start) => start < from)] ?? Infinity) >= to) continue;
    if (isHolder) definition = { ...definition, role: "holder" };
    if (kind === "function") functions.push({ definition, name: name.whole });

    let own = overloads.size > 0 ? overloads.get(endOfCodeBefore(source, from, comments)) : undefined;
    const leavesBlock =
      own &&
      columnAt(source, from) < columnAt(source, own.definition.from) &&
      source.slice(own.definition.to, from).includes("\n");
    if (own && kind === "function" && own.name.whole === name.whole && !leavesBlock) {
      own.definition = { ...definition, from: own.definition.from };
    } else {
      own = { definition, name, depth: scope.depth };
      named.push(own);
    }
    if (definition.role === "overload") overloads.set(to, own);
    if (isTwin) continue;
    const prefix = definition.scope === "" ? owner : qualified(owner, definition.scope ?? definition.name ?? "");
    scopes.push({
      to,
      prefix,
      declaredPrefix: isHolder ? scope.declaredPrefix : prefix,
      own,
      depth: scope.depth + (isHolder ? 0 : 1),
      isLocal: kind === "function" || (scope.isLocal && kind !== "class" && kind !== "type"),
    });
  }
  return { named, functions };
}
