import { createScanner, type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { isJson } from "../../text/json.js";
import { faultsOf, type Matching } from "../brackets/delimiters.js";
import { type Definition, type Definitions, type Fault, OutOfTime, type Reader } from "../reader.js";
import { JSON_WITH_COMMENTS } from "../scanner/lexicons.js";
import { scan } from "../scanner/reader.js";
import type { StringSpan } from "../types.js";
import { keyRole } from "./keys.js";

interface Member {
  name: string;
  from: number;
  to: number;
  valueFrom?: number;
  commaBefore?: number;
}

interface Container {
  readonly isArray: boolean;
  /** Known only if it is never closed. */
  readonly likelyEnd: number | undefined;
  count: number;
  comma?: number;
  member?: Member | undefined;
}

/** Goes token by token, so neither an error nor depth stops it. */
function members(source: string, { pairs, unmatched }: Matching): Definitions {
  const strays = new Set(unmatched.map(({ from }) => from));
  const likelyEnds = new Map(pairs.filter(({ close }) => !close).map(({ open, to }) => [open.from, to]));
  const definitions: Definition[] = [];
  const comments: StringSpan[] = [];
  const open: Container[] = [];
  const finish = (container: Container, commaAfter?: number) => {
    if (container.member) {
      const { name, from, to, valueFrom = to, commaBefore } = container.member;
      const member = { from, to, value: { from: valueFrom, to }, commaBefore, commaAfter };
      definitions.push({ kind: "key", name, from, to, member, role: keyRole(open.length - 1, container.isArray) });
    }
    container.member = undefined;
    container.comma = commaAfter;
  };
  const close = (to: number) => {
    const container = open.at(-1);
    if (container) finish(container);
    open.pop();
    const owner = open.at(-1)?.member;
    if (owner) owner.to = to;
  };

  const scanner = createScanner(source, false);
  let end = 0;
  for (scanner.scan(); scanner.getTokenOffset() < source.length; scanner.scan()) {
    const [from, to] = [scanner.getTokenOffset(), scanner.getPosition()];
    const first = source[from] as string;
    if (first === "/") comments.push({ from, to });
    if (" \t\r\n:/".includes(first)) continue;
    while (from >= (open.at(-1)?.likelyEnd ?? Infinity)) close(end);
    const container = open.at(-1);
    end = to;
    if (first === "}" || first === "]") strays.has(from) || close(to);
    else if (first === ",") container && finish(container, from);
    else {
      if (container) {
        if (container.member?.valueFrom !== undefined) finish(container);
        const isKey = !container.isArray && !container.member;
        const name = isKey ? scanner.getTokenValue() : String(container.count++);
        container.member ??= { name, from, to, commaBefore: container.comma };
        if (!isKey) Object.assign(container.member, { valueFrom: from, to });
      }
      if (first === "{" || first === "[")
        open.push({ isArray: first === "[", count: 0, likelyEnd: likelyEnds.get(from) });
    }
  }
  while (open.length > 0) close(end);
  return { definitions, comments };
}

const EXPECTED: Readonly<Record<string, string>> = {
  CommaExpected: ",",
  ColonExpected: ":",
  CloseBraceExpected: "}",
  CloseBracketExpected: "]",
};

function parseFaults(source: string, lenient: boolean): Fault[] {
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

const DIALECT = { lexicon: JSON_WITH_COMMENTS, heads: [] };
/** Files whose readers take comments and trailing commas. */
const WITH_COMMENTS =
  /(?:\.jsonc|\.code-\w+|rc|(?:[tj]sconfig[^\\/]*|\.(?:vscode|zed)[\\/][^\\/]*|devcontainer|eslintrc|settings|keybindings|deno|turbo)\.json)$/i;

export const reader: Reader = {
  async read({ text: { string: source } }) {
    const scanned = scan(source, DIALECT);
    return {
      ...scanned,
      definitions: () => members(source, isJson(source) ? { pairs: [], unmatched: [] } : scanned.delimiters()),
    };
  },

  async faults({ path, text }, edit) {
    if (isJson(text.string)) return [];
    const unmatched = faultsOf(scan(text.string, DIALECT).delimiters());
    if (unmatched.length > 0) return unmatched;
    const wasStrict = edit !== undefined && (!edit.before || isJson(edit.before.string));
    return parseFaults(text.string, WITH_COMMENTS.test(path) || !wasStrict);
  },
};
