// How keys, values and tables are written in TOML.
import type { AST } from "toml-eslint-parser";
import { refuse } from "../../problem.js";
import { namesOf, parseToml } from "../../syntax/formats/toml.js";
import type { Reached } from "../../syntax/keys/path.js";
import { hasHeader, isItem, lineage, type Member } from "../../syntax/keys/tree.js";
import { matchAt } from "../../syntax/spans.js";
import { type BracketStyle, bracketed, paddingNear } from "./brackets.js";
import {
  type Declare,
  doubleQuoted,
  hang,
  type Insertion,
  indentBefore,
  type Notation,
  type Value,
} from "./notation.js";

type Entry = [name: string, value: Value];

const keyOf = (name: string) => (/^[\w-]+$/.test(name) ? name : doubleQuoted(name));
const isTable = (value: Value): value is Map<string, Value> => value instanceof Map && value.size > 0;
const dottedPath = (members: readonly Member[]) =>
  members.flatMap((one) => (one.parent && !isItem(one) ? keyOf(one.name) : []));

function statementsOf(text: string) {
  const program = parseToml(text);
  return typeof program === "number" ? undefined : program.body[0].body;
}

function firstKeyIn(text: string): string | undefined {
  const [pair] = statementsOf(text) ?? [];
  return pair?.type === "TOMLKeyValue" ? namesOf(pair)[0] : undefined;
}

/** The one value that the text is, if it is one. Its indexes are two more than the text's. */
function valueIn(text: string): AST.TOMLContentNode | undefined {
  const [pair] = statementsOf(`k=${text}`) ?? [];
  return pair?.type === "TOMLKeyValue" && pair.range[1] === text.length + 2 ? pair.value : undefined;
}

/** Spaces around `=` are as in the pair that this member is or ends with. */
function styleAt(member: Member): BracketStyle & { sign: string } {
  let pair = member;
  while (pair.form !== "brackets" && pair.children.length > 0) pair = pair.children.at(-1) as Member;
  const sign = pair.value.from === pair.head + 1 ? "=" : " = ";
  return { key: (name) => keyOf(name) + sign, leaf: (text) => text, padding: paddingNear(member), sign };
}

/** The keys that lead to a table that is written as dotted keys, from the nearest one that is not. */
function prefixOf(table: Member): string[] {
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
  const pairs = pairLines(
    [],
    entries.filter(([, value]) => !isTable(value)),
    near,
    false,
  );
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
function addEntries(pieces: Reached["pieces"], entries: Entry[], declare: Declare): Insertion[] {
  const last = pieces.at(-1) as Member;
  const path = dottedPath(lineage(last));
  const atEnd = (text: string) => ({
    line: lineAfter(last, declare),
    text,
    rank: lineage(last).length,
  });
  const home = pieces.find(({ form }) => form === "table") ?? pieces.findLast(({ form }) => form === "dotted");
  if (!home) return [atEnd(sections(path, entries, last))];
  const siblings = pieces.flatMap(({ children }) => children);
  const asDotted = home.form === "dotted" || siblings.some(({ form }) => form === "dotted");
  const asInline = siblings.some(({ form, holds }) => form === "brackets" && holds === "map");
  const asHeaders = home.form === "table" && (siblings.some(hasHeader) || !(asDotted || asInline));
  const tables = asHeaders ? entries.filter(([, value]) => isTable(value)) : [];
  const pairs = entries.filter(([, value]) => !(asHeaders && isTable(value)));
  return [
    ...(pairs.length > 0 ? [pairsIn(home, pairs, asDotted, declare)] : []),
    ...(tables.length > 0 ? [atEnd(sections(path, tables, last))] : []),
  ];
}

export const notation: Notation = {
  isValue: (text) => valueIn(text) !== undefined,
  isMarked: (value) => /^["'[{]/.test(value),

  holdsString: ({ holds }) => holds === "string",

  /** Pairs that replace a table keep its header, and one that replaces a dotted key keeps the keys before its own. */
  complete(text, member, isBeside) {
    const key = firstKeyIn(text);
    if (key === undefined || isBeside) return text;
    const { source } = member.tree;
    if (member.form === "table") return `${matchAt(/.*/y, source, member.from)?.[0]}\n${text}`;
    const prefix = member.parent ? prefixOf(member.parent) : [];
    return key === member.name && prefix.length > 0 && prefix[0] !== key && !text.startsWith("#")
      ? `${prefix.join(".")}.${text}`
      : text;
  },

  /** A pair belongs to the last header above it, wherever it was meant to go. */
  checkFits(text, member, side) {
    const statements = statementsOf(text) ?? [];
    const home = lineage(member).findLast((one) => one !== member && hasHeader(one));
    const pairsEnd = home?.children.findLast((child) => !hasHeader(child))?.to ?? 0;
    const splitsPairs =
      !hasHeader(member) &&
      statements.some(({ type }) => type === "TOMLTable") &&
      (side === "before" || member.to < pairsEnd);
    const endsWithOwnPairs = side === "after" && member.form === "table" && !member.children.some(hasHeader);
    const strays =
      hasHeader(member) && side !== undefined && statements[0]?.type === "TOMLKeyValue" && !endsWithOwnPairs;
    if (splitsPairs || strays) refuse({ code: "changes_table" });
  },

  isBare(text, member) {
    const key = firstKeyIn(text);
    if (hasHeader(member)) return key === undefined ? text.startsWith("{") : undefined;
    if (valueIn(text)) return true;
    if (member.form === "dotted" && key !== member.name && member.children.some(({ name }) => name === key))
      return undefined;
    return !(isItem(member) ? valueIn(`[${text}\n]`) : /^\s*(?:#|\[|(?:[\w. -]|".*"|'.*')+=)/.test(text));
  },

  quote(string, old) {
    const quotes = old && matchAt(/"""|'''|'/y, old.tree.source, old.value.from)?.[0];
    if (quotes === "'" && !/['\p{C}]/u.test(string)) return `'${string}'`;
    const basic = doubleQuoted(string);
    if (quotes?.length !== 3 || !string.includes("\n") || old?.tree.source.includes("\r")) return basic;
    return `"""\n${basic.slice(1, -1).replace(/\\./g, (sign) => (sign === "\\n" ? "\n" : sign))}"""`;
  },

  entry(name, value, container) {
    const style = styleAt(container);
    return (name === undefined ? "" : [...prefixOf(container), style.key(name)].join(".")) + bracketed(value, style);
  },

  rewrite(member, value) {
    const { source } = member.tree;
    const [first] = member.children;
    const indent = first && Array.isArray(value) && value.length > 0 ? indentBefore(source, first.from) : undefined;
    if (indent === undefined || !Array.isArray(value))
      return { ...member.value, text: bracketed(value, styleAt(member)) };
    const items = value.map((item) => `\n${bracketed(item, styleAt(member))},`).join("");
    return { ...member.value, text: `[${hang(items, indent)}\n${indentBefore(source, member.value.to - 1) ?? ""}]` };
  },

  insert(pieces, entries, declare) {
    if (!Array.isArray(entries)) return addEntries(pieces, [...entries], declare);
    const last = pieces.at(-1) as Member;
    const text = entries.map((item) => {
      const table = typeof item === "string" ? notation.entriesOf?.(item) : item;
      return table instanceof Map
        ? sections(dottedPath(lineage(last)), [...table], last, true)
        : refuse({ code: "needs_table" });
    });
    return [{ line: lineAfter(last, declare), text: text.join(""), rank: lineage(last).length }];
  },

  entriesOf(text) {
    const table = valueIn(text);
    if (table?.type !== "TOMLInlineTable") return undefined;
    const entries = new Map<string, Value>();
    for (const pair of table.body) {
      const [names, { value }] = [namesOf(pair), pair];
      const inner = (outer: Map<string, Value>, name: string) =>
        outer.set(name, outer.get(name) ?? new Map()).get(name) as Map<string, Value>;
      names
        .slice(0, -1)
        .reduce(inner, entries)
        .set(names.at(-1) ?? "", text.slice(value.range[0] - 2, value.range[1] - 2));
    }
    return entries;
  },
};
