import { Composer, CST, type Document, isMap, isNode, isScalar, isSeq, Lexer, Parser } from "yaml";
import { bracket, faultsOf, type Mark } from "../brackets/delimiters.js";
import { matchMarks } from "../brackets/matching.js";
import { type Definition, type Fault, OutOfTime, once, type Reader } from "../reader.js";
import { endOfCodeBefore } from "../spans.js";
import type { StringSpan } from "../types.js";
import { keyRole } from "./keys.js";

/** The parser cannot be interrupted, and takes about a second for this many bytes. */
const LARGEST_CHECKED = 512 * 1024;
/** A Helm or Jinja template is not YAML until it is rendered. */
const TEMPLATE = /^[ \t]*(?:- )?(?:[\w.-]+: +)?\{[{%]/m;

/** The library recurses, and running out of stack inside a regex ends the process. */
const DEEPEST = 200;

/** Gives nothing for a source nested too deep. */
function parse(source: string): Document[] | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(source)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > DEEPEST) return undefined;
  }
  // The library's own check for repeated keys is quadratic.
  return [...new Composer({ uniqueKeys: false }).compose([...tokens, ...parser.end()], true, source.length)];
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
      if (token.length < 2 || !token.endsWith(quote)) broken.push({ ...bracket(quote, from), side: "open" });
    }
  }
  return { comments, strings, delimiters: matchMarks(source, marks, { broken }) };
}

function keysOf(source: string, documents: readonly Document[], comments: readonly StringSpan[]) {
  const definitions: Definition[] = [];
  const repeated: Fault[] = [];
  const pending = documents.map(({ contents }) => ({ node: contents as unknown, depth: 0 }));
  for (const { node, depth } of pending) {
    const add = (name: string, from: number, last: unknown, end: number) => {
      const to = endOfCodeBefore(source, Math.max(end, (isNode(last) && last.range?.[1]) || 0), comments);
      definitions.push({ kind: "key", name, from, to, role: keyRole(depth, isSeq(node)) });
      pending.push({ node: last, depth: depth + 1 });
    };
    if (isMap(node)) {
      const seen = new Set<string>();
      for (const { key, value } of node.items) {
        if (!isScalar(key) || !key.range) continue;
        const [from, to] = key.range;
        const name = key.source ?? String(key.value);
        const identity = `${typeof key.value} ${name}`;
        if (seen.has(identity) && name !== "<<") repeated.push({ from, to, problem: "unexpected", token: name });
        seen.add(identity);
        add(name, from, value, to);
      }
    } else if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) {
        if (!isNode(item) || !item.range) continue;
        add(String(index), node.flow ? item.range[0] : dashBefore(source, item.range[0], comments), item, 0);
      }
    }
  }
  return { definitions, repeated };
}

/** An item starts at its dash, which an anchor or a tag may follow. */
function dashBefore(source: string, offset: number, comments: readonly StringSpan[]): number {
  const end = endOfCodeBefore(source, offset, comments);
  const lead = /-(?:\s+[&!]\S*){0,2}$/.exec(source.slice(Math.max(0, end - 200), end));
  return lead ? end - lead[0].length : offset;
}

export const reader: Reader = {
  async read({ text: { string: source } }) {
    const tokens = once(() => tokenize(source));
    const documents = once(() => parse(source) ?? []);
    return {
      definitions: () => ({ ...keysOf(source, documents(), tokens().comments), comments: tokens().comments }),
      delimiters: () => tokens().delimiters,
      strings: () => tokens().strings,
    };
  },

  async faults({ text }) {
    if (text.length > LARGEST_CHECKED) throw new OutOfTime();
    const source = text.string;
    if (TEMPLATE.test(source)) return [];
    const documents = parse(source);
    if (!documents) throw new OutOfTime();
    const errors = documents.flatMap((document) => document.errors);
    if (errors.length === 0) return keysOf(source, documents, []).repeated;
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
