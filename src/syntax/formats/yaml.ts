// YAML 1.2, with any number of documents.
import { Composer, CST, type Document, isAlias, isMap, isNode, isScalar, isSeq, Lexer, Parser, visit } from "yaml";
import type { StringSpan } from "../../text/positions.js";
import { bracket, faultsOf, type Mark } from "../brackets/delimiters.js";
import { matchMarks } from "../brackets/matching.js";
import { addMember, definitionsOf, type KeyTree, type Member } from "../keys/tree.js";
import { type Fault, OutOfTime, once, type Reader } from "../reader.js";
import { endOfCodeBefore } from "../spans.js";

/** The parser cannot be interrupted, and takes about a second for this many bytes. */
const LARGEST_CHECKED = 512 * 1024;
/** A Helm or Jinja template is not YAML until it is rendered. */
const TEMPLATE = /^[ \t]*(?:- )?(?:[\w.-]+: +)?\{[{%]/m;

/** The library recurses, and running out of stack inside a regex ends the process. */
const DEEPEST = 200;

/** Gives nothing for a source nested too deep. */
export function parseYaml(source: string): Document[] | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(source)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > DEEPEST) return undefined;
  }
  // The library's own check for repeated keys is quadratic.
  const composer = new Composer({ uniqueKeys: false, keepSourceTokens: true });
  return [...composer.compose([...tokens, ...parser.end()], true, source.length)];
}

/** Brackets count only in flow collections, and quotes only at the start of a scalar. */
function tokenize(source: string) {
  const marks: Mark[] = [];
  const broken: Mark[] = [];
  const comments: StringSpan[] = [];
  const strings: StringSpan[] = [];
  let to = 0;
  let isScalarNext = false;
  for (const token of new Lexer().lex(source)) {
    const type: string | null = isScalarNext ? "text" : CST.tokenType(token);
    isScalarNext = type === "scalar";
    if (isScalarNext || type === "doc-mode" || type === "flow-error-end") continue;
    const from = to;
    to += token.length;
    if (type === "comment") comments.push({ from, to });
    else if (type?.startsWith("flow-")) marks.push(bracket(token, from));
    else if (type?.endsWith("quoted-scalar")) {
      const quote = token[0] as string;
      strings.push({ from, to });
      if (token.length < 2 || !token.endsWith(quote)) broken.push(bracket(quote, from));
    }
  }
  return { comments, strings, delimiters: matchMarks(source, marks, { broken }) };
}

const isProperty = ({ type }: CST.SourceToken) => type === "anchor" || type === "tag";
const endOf = ({ offset, source }: CST.SourceToken) => offset + source.length;

/** The entries of a collection: each one's name and value, with the tokens that lead to its key and to its value. */
function entriesOf(node: unknown, source: string) {
  if (isMap(node)) {
    return node.items.flatMap(({ key, value, srcToken }) => {
      if (!isNode(key) || !key.range || !srcToken) return [];
      const [from, to] = key.range;
      const name = isScalar(key) ? (key.source ?? String(key.value)) : source.slice(from, to);
      const lead = srcToken.start.find((token) => isProperty(token) || token.type === "explicit-key-ind");
      return { name, from: lead?.offset ?? from, keyEnd: to, tokens: srcToken.sep ?? [], value };
    });
  }
  if (!isSeq(node) || !CST.isCollection(node.srcToken)) return [];
  const isLead = (token: CST.SourceToken) => isProperty(token) || token.type === "seq-item-ind";
  const items: CST.CollectionItem[] = node.srcToken.items;
  return items
    .filter(({ start, key, value }) => key || value || start.some(isLead))
    .map(({ start }, index) => {
      const value = node.items[index];
      const from = start.find(isLead)?.offset ?? ((isNode(value) && value.range?.[0]) || 0);
      return { name: String(index), from, keyEnd: from, tokens: start, value };
    });
}

function holdsOf(node: unknown): Member["holds"] {
  if (isAlias(node)) return "alias";
  // `[a: 1]` holds a map that has no brackets to add keys between.
  if (isMap(node)) return node.srcToken ? "map" : "other";
  if (isSeq(node)) return "list";
  if (!isScalar(node) || node.value === null) return "null";
  return typeof node.value === "string" && (!node.tag || node.tag.endsWith(":str")) ? "string" : "other";
}

/** Gives a member its value, and all that is in it. */
function fill(member: Member, node: unknown, tokens: readonly CST.SourceToken[], anchors: Map<string, Member>): void {
  const { source, aliases } = member.tree;
  const properties = tokens.filter(isProperty);
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  const to = end > start ? endOfCodeBefore(source, end) : Math.max(member.head, ...properties.map(endOf));
  member.value = { from: properties[0]?.offset ?? (end > start ? start : to), to };
  // The blank lines that end a `|+` scalar are part of it.
  member.to = isScalar(node) && /^[|>]\d?\+/.test(source.slice(start, start + 3)) ? end : to;
  member.holds = holdsOf(node);
  if (isAlias(node)) aliases.push(Object.assign(member, { target: anchors.get(node.source) }));
  else if (isNode(node) && node.anchor) anchors.set(node.anchor, Object.assign(member, { anchor: node.anchor }));
  if ((!isMap(node) && !isSeq(node)) || member.holds === "other") return;
  member.form = node.flow ? "brackets" : "lines";
  for (const entry of entriesOf(node, source)) {
    const child = addMember(member, entry.name, entry.from);
    const sign = entry.tokens.find(({ type }) => type === "map-value-ind" || type === "seq-item-ind");
    child.head = sign ? endOf(sign) : entry.keyEnd;
    fill(child, entry.value, entry.tokens, anchors);
    if (!node.flow) Object.assign(member, { to: child.to, value: { from: member.value.from, to: child.value.to } });
  }
}

const commentsIn = (source: string) => tokenize(source).comments;

function keyTree(source: string, comments: readonly StringSpan[]): KeyTree {
  const documents = parseYaml(source);
  const errorAt = () => (documents ? documents.flatMap(({ errors }) => errors)[0]?.pos[0] : 0);
  const tree: KeyTree = { format: "yaml", source, roots: [], aliases: [], comments, commentsIn, errorAt };
  for (const { contents } of documents ?? []) {
    fill(addMember(tree, "", contents?.range?.[0] ?? source.length), contents, [], new Map());
  }
  return tree;
}

/** What the parser leaves to whoever reads the values: a repeated key, and an alias with no anchor before it. */
function unreadable(document: Document): Fault[] {
  const faults: Fault[] = [];
  const anchors = new Set<string | undefined>();
  const report = (token: string, [from = 0, to = 0]: readonly number[]) =>
    faults.push({ from, to, problem: "unexpected", token });
  visit(document, (_, node) => {
    if (isAlias(node) && !anchors.has(node.source)) report(`*${node.source}`, node.range ?? []);
    else if (isNode(node)) anchors.add(node.anchor);
    const seen = new Set<string>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (!isScalar(key) || key.source === "<<") continue;
      const identity = `${typeof key.value} ${key.source}`;
      if (seen.has(identity)) report(key.source ?? "", key.range ?? []);
      seen.add(identity);
    }
  });
  return faults;
}

export const reader: Reader = {
  async read({ text: { string: source } }) {
    const tokens = once(() => tokenize(source));
    const keys = once(() => keyTree(source, tokens().comments));
    return {
      keys,
      definitions: () => definitionsOf(keys()),
      delimiters: () => tokens().delimiters,
      strings: () => tokens().strings,
    };
  },

  async faults({ text }) {
    if (text.length > LARGEST_CHECKED) throw new OutOfTime();
    const source = text.string;
    if (TEMPLATE.test(source)) return [];
    const documents = parseYaml(source);
    if (!documents) throw new OutOfTime();
    const errors = documents.flatMap((document) => document.errors);
    if (errors.length === 0) return documents.flatMap(unreadable);
    return [
      ...faultsOf(tokenize(source).delimiters),
      ...errors.map(
        ({ code, pos: [from, to] }): Fault => ({
          from,
          to,
          problem: code.includes("INDENT") ? "indentation" : "invalid",
          vague: true,
        }),
      ),
    ];
  },
};
