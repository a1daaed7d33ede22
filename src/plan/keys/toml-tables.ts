// Where new TOML keys and tables go, and how they are written.
import type { Pieces } from "../../syntax/keys/path.js";
import { hasHeader, isItem, lineage, type Member } from "../../syntax/keys/tree.js";
import { indentBefore } from "../../syntax/lines.js";
import { matchAt } from "../../syntax/spans.js";
import { type BracketStyle, bracketed, paddingNear } from "./brackets.js";
import { type Declare, doubleQuoted, type Insertion, type Value } from "./notation.js";

type Entry = [name: string, value: Value];

const keyOf = (name: string) => (/^[\w-]+$/.test(name) ? name : doubleQuoted(name));
const isTable = (value: Value): value is Map<string, Value> => value instanceof Map && value.size > 0;
const dottedPath = (members: readonly Member[]) =>
  members.flatMap((one) => (one.parent && !isItem(one) ? keyOf(one.name) : []));

/** Spaces around `=` are as in the pair that this member is or ends with. */
export function styleAt(member: Member): BracketStyle & { sign: string } {
  let pair = member;
  while (pair.form !== "brackets" && pair.children.length > 0) pair = pair.children.at(-1) as Member;
  const sign = pair.value.from === pair.head + 1 ? "=" : " = ";
  return { key: (name) => keyOf(name) + sign, leaf: (text) => text, padding: paddingNear(member), sign };
}

/** The keys that lead to a table that is written as dotted keys, from the nearest one that is not. */
export function prefixOf(table: Member): string[] {
  const line = lineage(table);
  return dottedPath(line.slice(line.findLastIndex(({ form }) => form !== "dotted") + 1));
}

function pairLines(prefix: readonly string[], entries: readonly Entry[], near: Member, asDotted: boolean): string[] {
  const style = styleAt(near);
  return entries.flatMap(([name, value]) => {
    const path = [...prefix, keyOf(name)];
    return asDotted && isTable(value)
      ? pairLines(path, [...value], near, true)
      : `${path.join(".")}${style.sign}${bracketed(value, style)}\n`;
  });
}

/** A table with its header, and those inside it with theirs. One that holds only tables needs none. */
function sections(path: readonly string[], entries: readonly Entry[], near: Member, isListed = false): string {
  const own = entries.filter(([, value]) => !isTable(value));
  const pairs = pairLines([], own, near, false);
  const header = isListed ? `[[${path.join(".")}]]` : `[${path.join(".")}]`;
  const inner = entries.map(([name, value]) =>
    isTable(value) ? sections([...path, keyOf(name)], [...value], near) : "",
  );
  return (pairs.length > 0 || isListed ? `\n${header}\n${pairs.join("")}` : "") + inner.join("");
}

const CLOSING_COMMENTS = /.*\r?((?:\n[ \t]*#.*\r?)+)(?=\n\r?\n|\s*$)/y;

/** A new table goes after the comments that end the one before, and a new top-level one at the end of the file. */
function lineAfter(piece: Member, declare: Declare): number {
  const { source } = piece.tree;
  if (!piece.parent) return source.replace(/\n$/, "").split("\n").length;
  return declare(piece).end + (matchAt(CLOSING_COMMENTS, source, piece.to)?.[1]?.split("\n").length ?? 1) - 1;
}

/** Tables with headers, after the last piece of the table or list that they belong to. */
export function tablesAfter(last: Member, tables: readonly (readonly Entry[])[], declare: Declare): Insertion {
  const line = lineage(last);
  const text = tables.map((entries) => sections(dottedPath(line), entries, last, last.holds === "list")).join("");
  return { line: lineAfter(last, declare), text, rank: line.length };
}

/** New pairs follow the last of a table's own. */
function pairsIn(home: Member, entries: readonly Entry[], asDotted: boolean, declare: Declare): Insertion {
  const { source } = home.tree;
  const last = home.children.findLast((child) => !hasHeader(child));
  const indent = indentBefore(source, (last ?? home).from) ?? "";
  const text = pairLines(prefixOf(home), entries, last ?? home, asDotted)
    .map((line) => indent + line)
    .join("");
  const insertion = { text, rank: Number.MAX_SAFE_INTEGER, before: /^\s*\[/m };
  if (last) return { ...insertion, line: declare(last).end };
  if (home.parent) return { ...insertion, line: declare(home).start };
  const [table] = home.children;
  return table
    ? { ...insertion, text: `${text}\n`, line: declare(table).docStart - 1 }
    : { ...insertion, line: lineAfter(home, declare) };
}

/** A new table is written as its siblings are: with a header, as dotted keys or inline. */
export function addEntries(pieces: Pieces, entries: Entry[], declare: Declare): Insertion[] {
  const last = pieces.at(-1) as Member;
  const home = pieces.find(({ form }) => form === "table") ?? pieces.findLast(({ form }) => form === "dotted");
  if (!home) return [tablesAfter(last, [entries], declare)];
  const siblings = pieces.flatMap(({ children }) => children);
  const asDotted = home.form === "dotted" || siblings.some(({ form }) => form === "dotted");
  const asInline = siblings.some(({ form, holds }) => form === "brackets" && holds === "map");
  const asHeaders = home.form === "table" && (siblings.some(hasHeader) || !(asDotted || asInline));
  const tables = asHeaders ? entries.filter(([, value]) => isTable(value)) : [];
  const pairs = entries.filter(([, value]) => !(asHeaders && isTable(value)));
  return [
    ...(pairs.length > 0 ? [pairsIn(home, pairs, asDotted, declare)] : []),
    ...(tables.length > 0 ? [tablesAfter(last, [tables], declare)] : []),
  ];
}
