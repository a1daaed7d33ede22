// TOML 1.1. A table's pieces are kept as they are written, so that each member's span is one stretch of the file.

import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { faultsOf } from "../brackets/delimiters.js";
import { addMember, definitionsOf, type KeyTree, type Member } from "../keys/tree.js";
import { OutOfTime, once, type Reader } from "../reader.js";
import { lex } from "../scanner/lexer.js";
import { TOML } from "../scanner/lexicons.js";
import { scan } from "../scanner/reader.js";
import { endOfCodeBefore } from "../spans.js";

const DIALECT = { lexicon: TOML, heads: [] };

/** The syntax tree, or the offset of the first error. */
export function parseToml(source: string): AST.TOMLProgram | number {
  try {
    // The parser rejects a `0` that ends its input.
    return parseTOML(`${source}\n`, { tomlVersion: "1.1" });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    // What a line lacks is noticed only after its end.
    const end = endOfCodeBefore(source, Math.min(error.index, source.length));
    return error.index >= source.length || source[end - 1] === "=" ? Math.max(0, end - 1) : error.index;
  }
}

/** Grows a member and those around it to end here. */
function extend(member: Member, to: number): void {
  for (let at: Member | undefined = member; at && at.to < to; at = at.parent) {
    at.to = to;
    at.value = { from: at.value.from, to };
  }
}

/** The piece that the last line was in, if this line goes on with it; else a new one. */
function pieceIn(parent: Member, name: string, from: number, form: Member["form"], holds: Member["holds"]): Member {
  const last = parent.children.at(-1);
  const goesOn = last?.name === name && (last.form === "dotted") === (form === "dotted");
  return goesOn ? last : Object.assign(addMember(parent, name, from), { form, holds });
}

function fill(member: Member, node: AST.TOMLContentNode): void {
  member.value = { from: node.range[0], to: node.range[1] };
  extend(member, node.range[1]);
  if (node.type === "TOMLValue") {
    member.holds = node.kind === "string" ? "string" : "other";
    return;
  }
  member.form = "brackets";
  member.holds = node.type === "TOMLArray" ? "list" : "map";
  if (node.type === "TOMLInlineTable") for (const pair of node.body) addPair(member, pair);
  else for (const [index, item] of node.elements.entries()) fill(addMember(member, String(index), item.range[0]), item);
}

export const namesOf = ({ key }: AST.TOMLKeyValue): string[] =>
  key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value));

function addPair(table: Member, pair: AST.TOMLKeyValue): void {
  const [names, [from]] = [namesOf(pair), pair.range];
  const parent = names.slice(0, -1).reduce((outer, name) => pieceIn(outer, name, from, "dotted", "map"), table);
  const member = addMember(parent, names.at(-1) ?? "", from);
  member.head = pair.key.range[1];
  fill(member, pair.value);
}

function addTable(root: Member, { resolvedKey, body, range: [from], key, kind }: AST.TOMLTable): void {
  const holdsAt = (index: number) => (typeof resolvedKey[index + 1] === "number" ? "list" : "map");
  const parent = resolvedKey
    .slice(0, -1)
    .reduce((outer: Member, name, index) => pieceIn(outer, String(name), from, "headers", holdsAt(index)), root);
  const head = root.tree.source.indexOf("]", key.range[1]) + (kind === "array" ? 2 : 1);
  const table = addMember(parent, String(resolvedKey.at(-1)), from);
  extend(Object.assign(table, { form: "table", holds: "map", head }), head);
  for (const pair of body) addPair(table, pair);
}

const commentsIn = (source: string) => lex(source, TOML).comments;

/** A file that does not parse has no keys. */
function keyTree(source: string): KeyTree {
  const parsed = parseToml(source);
  const [errorAt, program] = typeof parsed === "number" ? [parsed] : [undefined, parsed];
  const comments = program?.comments.map(({ range: [from, to] }) => ({ from, to })) ?? [];
  const tree: KeyTree = {
    format: "toml",
    source,
    roots: [],
    aliases: [],
    comments,
    commentsIn,
    errorAt: () => errorAt,
  };
  const root = Object.assign(addMember(tree, "", 0), { form: "table", holds: "map" });
  for (const node of program?.body[0].body ?? [])
    node.type === "TOMLTable" ? addTable(root, node) : addPair(root, node);
  return tree;
}

/** The parser cannot be interrupted, and takes about a second for this many bytes. */
const LARGEST_CHECKED = 1024 * 1024;

export const reader: Reader = {
  async read({ text: { string: source } }) {
    const keys = once(() => keyTree(source));
    return { ...scan(source, DIALECT), keys, definitions: () => definitionsOf(keys()) };
  },

  async faults({ text: { string: source } }) {
    if (source.length > LARGEST_CHECKED) throw new OutOfTime();
    const from = parseToml(source);
    if (typeof from !== "number") return [];
    const unmatched = faultsOf(scan(source, DIALECT).delimiters());
    return [...unmatched, { from, to: from, problem: "invalid", vague: true }];
  },
};
