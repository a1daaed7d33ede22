// A key's path, from the top: `a.b.0`, `a.b[0]`, `a["b.c"]`, `a."b.c"` or `a.b\.c`. A key that exists needs no quotes.
import { groupBy } from "../../collections.js";
import { isItem, lineage, type Member } from "./tree.js";

/** TOML may write one table in several pieces; anything else is one. */
export type Pieces = readonly [Member, ...Member[]];

/** How far a path led. */
export interface PathEnd {
  readonly pieces: Pieces;
  /** The part of the path that names nothing yet. */
  readonly rest: string;
}

export interface PathStep {
  readonly name: string;
  readonly isQuoted: boolean;
  readonly rest: string;
}

const QUOTED = /^(?:\[(\d+)\]|\[(["'])((?:\\.|[^\\])*?)\2\]|(["'])((?:\\.|[^\\])*?)\4)(?=[.[]|$)/s;
const BOUNDARY = /(?<!\\)\.(?!$)|(?<!\.)(?=\[[\d"'\]])|$/g;

/** Each way to read the first key of a path: as it is quoted, and then up to each dot in turn. */
export function firstSteps(path: string): PathStep[] {
  const restAfter = (end: number) => path.slice(end).replace(/^\.(?!$)/, "");
  const steps = [...path.matchAll(BOUNDARY)]
    .filter(({ index }) => index > 0)
    .map(({ index }) => ({
      name: path.slice(0, index).replaceAll("\\.", "."),
      isQuoted: false,
      rest: restAfter(index),
    }));
  const [written, index, , bracketed, , quoted] = QUOTED.exec(path) ?? [];
  if (written === undefined) return steps;
  const name = index ?? (bracketed ?? quoted ?? "").replace(/\\(["'\\])/g, "$1");
  return [{ name, isQuoted: index === undefined, rest: restAfter(written.length) }, ...steps];
}

const indexes = new WeakMap<Member, { byName: Map<string, Member[]>; dotted: Set<string> }>();

function indexOf(member: Member) {
  let index = indexes.get(member);
  if (index) return index;
  index = { byName: groupBy(member.children, ({ name }) => name), dotted: new Set() };
  for (const name of index.byName.keys()) if (name.includes(".")) index.dotted.add(name.slice(0, name.indexOf(".")));
  indexes.set(member, index);
  return index;
}

export const childrenNamed = (member: Member, name: string): readonly Member[] =>
  indexOf(member).byName.get(name) ?? [];

/** What stands before the first dot in those of its keys that have one. */
export const dottedPrefixesIn = (member: Member): ReadonlySet<string> => indexOf(member).dotted;

/** Every piece of the table that this is one piece of. */
export function piecesOf(member: Member): Pieces {
  if (member.tree.format !== "toml" || !member.parent) return [member];
  return piecesOf(member.parent).flatMap((piece) => childrenNamed(piece, member.name)) as [Member];
}

function walk(from: PathEnd): PathEnd[] {
  const further = firstSteps(from.rest).flatMap(({ name, rest }) => {
    const [first, ...others] = from.pieces.flatMap((piece) => childrenNamed(piece, name));
    if (!first) return [];
    if (first.tree.format === "toml") return walk({ pieces: [first, ...others], rest });
    return [first, ...others].flatMap((member) => walk({ pieces: [member], rest }));
  });
  return further.length > 0 ? further : [from];
}

/** The places that take in the most of the path. There are several if it is ambiguous. */
export function followPath(starts: readonly Member[], path: string): PathEnd[] {
  const from = (rest: string) => starts.flatMap((start) => walk({ pieces: piecesOf(start), rest }));
  // jq and JSONPath put a sign before the first key.
  const signed = /^\$?\.(.+)/s.exec(path)?.[1];
  const all = [...from(path), ...(signed ? from(signed).filter(({ rest }) => rest.length < signed.length) : [])];
  const least = all.reduce((shortest, { rest }) => Math.min(shortest, rest.length), Infinity);
  return all.filter(({ rest }) => rest.length === least);
}

export const quotedStep = (name: string): string => `["${name.replace(/["\\]/g, "\\$&")}"]`;

/** The path of a member, quoted where a key could be misread, or throughout. */
export function pathOf(member: Member, quotesAll = false): string {
  const step = (one: Member) =>
    isItem(one) || (!quotesAll && /^[^.["']+$/.test(one.name)) ? `.${one.name}` : quotedStep(one.name);
  return lineage(member).slice(1).map(step).join("").replace(/^\./, "");
}
