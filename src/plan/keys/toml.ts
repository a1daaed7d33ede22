// How keys and values are written in TOML.

import type { AST } from "toml-eslint-parser";
import { refuse } from "../../problem.js";
import { namesOf, parseToml } from "../../syntax/formats/toml.js";
import { hasHeader, isItem, lineage, type Member } from "../../syntax/keys/tree.js";
import { endOfLine, indentBefore } from "../../syntax/lines.js";
import { matchAt } from "../../syntax/spans.js";
import { bracketed, bracketsAround } from "./brackets.js";
import { doubleQuoted, hang, type Notation, type Value } from "./notation.js";
import { addEntries, prefixOf, styleAt, tablesAfter } from "./toml-tables.js";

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

export const notation: Notation = {
  isValue: (text) => valueIn(text) !== undefined,
  isMarked: (value) => /^["'[{]/.test(value),

  holdsString: ({ holds }) => holds === "string",

  /** Pairs that replace a table keep its header, and one that replaces a dotted key keeps the keys before its own. */
  complete(text, member, isBeside) {
    const key = firstKeyIn(text);
    if (key === undefined || isBeside) return text;
    const { source } = member.tree;
    if (member.form === "table") return `${source.slice(member.from, endOfLine(source, member.from))}\n${text}`;
    const prefix = member.parent ? prefixOf(member.parent) : [];
    return key === member.name && prefix.length > 0 && prefix[0] !== key && !text.startsWith("#")
      ? `${prefix.join(".")}.${text}`
      : text;
  },

  /** A pair belongs to the last header above it, wherever it was meant to go. */
  checkFits(text, member, side) {
    const statements = (!bracketsAround(member) && statementsOf(text)) || [];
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
    const tables = entries.map((item) => {
      const table = typeof item === "string" ? notation.entriesOf?.(item) : item;
      return table instanceof Map ? [...table] : refuse({ code: "needs_table" });
    });
    return [tablesAfter(pieces.at(-1) as Member, tables, declare)];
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
