// Lays a value out as YAML. Text is kept as it was typed wherever it reads back the same in its place.

import { isAlias, isCollection, isMap, isNode, isPair, isSeq, stringify } from "yaml";
import { parseYaml } from "../../syntax/formats/yaml.js";
import type { KeyTree, Member } from "../../syntax/keys/tree.js";
import { columnAt } from "../../syntax/lines.js";
import { matchAt } from "../../syntax/spans.js";
import { indentOf } from "../../text/indent.js";
import { type BracketStyle, paddingNear } from "./brackets.js";
import { doubleQuoted, entriesIn, hang, type Value } from "./notation.js";

/** The one value that the text is, if it is one. */
export function nodeOf(text: string) {
  const [document, second] = parseYaml(`${text}\n`) ?? [];
  const isOne = document && !second && document.errors.length === 0 && !/^(?:---|\.\.\.|%)/m.test(text);
  return (isOne && document.contents) || undefined;
}

/** Readers of YAML 1.1 are still common, and take `no`, `1:30` and `2001-02-03` for other things than strings. */
export const isPlain = (string: string) =>
  stringify(string, { compat: "yaml-1.1", lineWidth: 0 }) === `${string}\n` &&
  !/^[=<]+$|\p{C}|[\u2028\u2029]/u.test(string);
export const keyOf = (name: string) => (isPlain(name) ? name : doubleQuoted(name));

/** A key with its colon, or an item's dash. */
export const signOf = (name: string | undefined) => (name === undefined ? "-" : `${keyOf(name)}:`);

/** A node on one line, as it can stand anywhere. */
function oneLine(node: unknown): string {
  if (isAlias(node)) return `*${node.source}`;
  if (isPair(node)) return `${oneLine(node.key)}: ${oneLine(node.value)}`;
  if (!isNode(node)) return "null";
  const tag = node.tag?.replace("tag:yaml.org,2002:", "!!");
  const properties = (node.anchor ? `&${node.anchor} ` : "") + (tag ? `${tag} ` : "");
  if (isSeq(node)) return `${properties}[${node.items.map(oneLine).join(", ")}]`;
  if (isMap(node)) return `${properties}{${node.items.map(oneLine).join(", ")}}`;
  const { source = "", type } = node as { source?: string; type?: string };
  return properties + (type === "PLAIN" && !/[,[\]{}\n]|^[?:]/.test(source) ? source || "null" : doubleQuoted(source));
}

export function flowStyle(member: Member): BracketStyle {
  const leaf = (text: string) => {
    const [node, inPlace] = [nodeOf(text), nodeOf(`[${text}]`)];
    const canonical = oneLine(node);
    const fits =
      !text.includes("\n") && !(isCollection(node) && !node.flow) && inPlace && oneLine(inPlace) === `[${canonical}]`;
    return fits ? text : canonical;
  };
  return { key: (name) => `${leaf(keyOf(name))}: `, leaf, padding: paddingNear(member) };
}

interface Units {
  readonly map: string;
  readonly list: string;
}

const knownUnits = new WeakMap<KeyTree, Units>();

/** How far the file indents a map, and a list, under its key. */
export function unitsOf(tree: KeyTree): Units {
  const known = knownUnits.get(tree);
  if (known) return known;
  const widths: Partial<Record<Member["holds"], number>> = {};
  const pending = [...tree.roots];
  for (const member of pending) {
    const [first] = member.children;
    if (!first || member.form !== "lines") continue;
    if (member.parent?.holds === "map")
      widths[member.holds] ??= columnAt(tree.source, first.from) - columnAt(tree.source, member.from);
    for (const child of member.children) pending.push(child);
  }
  const map = widths.map || widths.list || 2;
  const units = { map: " ".repeat(map), list: " ".repeat(widths.list ?? map) };
  knownUnits.set(tree, units);
  return units;
}

export function inLines(value: Value, units: Units): string {
  if (typeof value === "string") return value;
  const lines = entriesIn(value).map(([name, one]) => signOf(name) + afterSign(one, name === undefined, units));
  return lines.join("\n") || (Array.isArray(value) ? "[]" : "{}");
}

/** What follows the colon or the dash of a member in column 0. */
export function afterSign(value: Value, isDash: boolean, units: Units, anchor = ""): string {
  const text = inLines(value, units);
  const node = /[:-]/.test(text) ? nodeOf(text) : undefined;
  if (isCollection(node) && !node.flow && !node.anchor && !node.tag) {
    if (isDash) return anchor ? anchor + hang(`\n${text}`, "  ") : ` ${hang(text, "  ")}`;
    return anchor + hang(`\n${text}`, isSeq(node) ? units.list : units.map);
  }
  const margin = indentOf(/\n(.*\S)/.exec(text)?.[1] ?? "");
  return `${anchor} ${hang(text.replaceAll(`\n${margin}`, "\n"), units.map)}`;
}

const TRAILING_LINES = /.*\r?(?:\n[ \t]*(?:#.*)?\r?(?=\n|$))*/y;

/** A value that is to follow its sign in a column, and to have the source from `end` after it. */
export function placed(
  value: Value,
  isDash: boolean,
  column: number,
  { tree, to }: Pick<Member, "tree" | "to">,
  anchor = "",
  comment = "",
): string {
  const [units, indent] = [unitsOf(tree), " ".repeat(column)];
  const text = hang(afterSign(value, isDash, units, anchor), indent).replace(/$/m, () => comment);
  if (!text.includes("\n")) return text;
  // A block scalar takes in the blank lines and comments below it, and loses its last line ending with the file's.
  const below = matchAt(TRAILING_LINES, tree.source, to)?.[0].replace(/^.*/, "") ?? "";
  const canonical = `${anchor} ${oneLine(nodeOf(inLines(value, units)))}`;
  const isSame =
    oneLine(nodeOf(`${indent}${isDash ? "-" : "k:"}${text}${below}`)) ===
    (isDash ? `[${canonical.trim()}]` : `{k:${canonical}}`);
  const endsFile = !tree.source.includes("\n", to) && canonical.includes('\\n"');
  return isSame && !endsFile ? text : canonical + comment;
}
