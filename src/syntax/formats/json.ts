// JSON, with or without comments and trailing commas.

import { createScanner, type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { isJson } from "../../text/json.js";
import type { StringSpan } from "../../text/positions.js";
import { faultsOf, type Matching } from "../brackets/delimiters.js";
import { addMember, definitionsOf, type KeyTree, type Member } from "../keys/tree.js";
import { type Fault, OutOfTime, once, type Reader } from "../reader.js";
import { lex } from "../scanner/lexer.js";
import { JSON_WITH_COMMENTS } from "../scanner/lexicons.js";
import { scan } from "../scanner/reader.js";

const DIALECT = { lexicon: JSON_WITH_COMMENTS, heads: [] };
const HOLDS: Readonly<Record<string, Member["holds"]>> = { "{": "map", "[": "list", '"': "string", n: "null" };

const commentsIn = (source: string) => (/\/[/*]/.test(source) ? lex(source, JSON_WITH_COMMENTS).comments : []);

/** Goes token by token, so neither an error nor depth stops it. */
function keyTree(source: string, delimiters: () => Matching): KeyTree {
  const isStrict = isJson(source);
  const { pairs, unmatched } = isStrict ? { pairs: [], unmatched: [] } : delimiters();
  const strays = new Set(unmatched.map(({ from }) => from));
  const likelyEnds = new Map(pairs.filter(({ close }) => !close).map(({ open, to }) => [open.from, to]));
  const comments: StringSpan[] = [];
  const errorAt = once(() => (isStrict ? undefined : parseFaults(source, true)[0]?.from));
  const tree: KeyTree = { format: "json", source, roots: [], aliases: [], comments, commentsIn, errorAt };
  const open: Member[] = [];
  /** A key whose value is yet to come. */
  let keyed: Member | undefined;
  const close = (to: number) => {
    const container = open.pop();
    if (container) Object.assign(container, { to, value: { from: container.value.from, to } });
    keyed = undefined;
  };

  const scanner = createScanner(source, false);
  let end = 0;
  for (scanner.scan(); scanner.getTokenOffset() < source.length; scanner.scan()) {
    const [from, to] = [scanner.getTokenOffset(), scanner.getPosition()];
    const first = source[from] as string;
    if (first === "/") comments.push({ from, to });
    if (first === ":" && keyed) keyed.head = to;
    if (" \t\r\n:/".includes(first)) continue;
    while (from >= (likelyEnds.get(open.at(-1)?.value.from ?? -1) ?? Infinity)) close(end);
    const container = open.at(-1);
    end = to;
    if (first === "}" || first === "]") strays.has(from) || close(to);
    else if (first === ",") keyed = undefined;
    else if (container?.holds === "map" && !keyed && first !== "{" && first !== "[") {
      keyed = Object.assign(addMember(container, scanner.getTokenValue(), from), { to, value: { from: to, to } });
    } else {
      const member = keyed ?? addMember(container ?? tree, String(container?.children.length ?? ""), from);
      Object.assign(member, { to, value: { from, to }, holds: HOLDS[first] ?? "other" });
      if (first === "{" || first === "[") open.push(Object.assign(member, { form: "brackets" }));
      keyed = undefined;
    }
  }
  while (open.length > 0) close(end);
  if (tree.roots.length === 0) addMember(tree, "", source.length);
  return tree;
}

const EXPECTED: Readonly<Record<string, string>> = {
  CommaExpected: ",",
  ColonExpected: ":",
  CloseBraceExpected: "}",
  CloseBracketExpected: "]",
};

export function parseFaults(source: string, lenient: boolean): Fault[] {
  const faults: Fault[] = [];
  const onError = (code: ParseErrorCode, from: number, length: number) => {
    const missing = EXPECTED[printParseErrorCode(code)];
    const token = missing ?? source.slice(from, from + length);
    faults.push({ from, to: from + length, token, problem: missing ? "missing" : token ? "unexpected" : "invalid" });
  };
  try {
    visit(source, { onError }, { allowEmptyContent: true, allowTrailingComma: lenient, disallowComments: !lenient });
  } catch (error) {
    throw error instanceof RangeError ? new OutOfTime() : error;
  }
  return faults;
}

/** Files whose readers take comments and trailing commas. */
const WITH_COMMENTS =
  /(?:\.jsonc|\.code-\w+|rc|(?:[tj]sconfig[^\\/]*|\.(?:vscode|zed)[\\/][^\\/]*|devcontainer|eslintrc|settings|keybindings|deno|turbo)\.json)$/i;

export const reader: Reader = {
  async read({ text: { string: source } }) {
    const scanned = scan(source, DIALECT);
    const keys = once(() => keyTree(source, scanned.delimiters));
    return { ...scanned, keys, definitions: () => definitionsOf(keys()) };
  },

  async faults({ path, text }, edit) {
    if (isJson(text.string)) return [];
    const unmatched = faultsOf(scan(text.string, DIALECT).delimiters());
    if (unmatched.length > 0) return unmatched;
    const wasStrict = edit !== undefined && (!edit.before || isJson(edit.before.string));
    return parseFaults(text.string, WITH_COMMENTS.test(path) || !wasStrict);
  },
};
