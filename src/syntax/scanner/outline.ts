// Finds declarations without a grammar.

import type { StringSpan } from "../../text/positions.js";
import type { Matching } from "../brackets/delimiters.js";
import { depthOf } from "../lines.js";
import { ruleAliases } from "../outline/selectors.js";
import type { Definition } from "../reader.js";
import { blank, endOfCodeBefore, masked, matchAt, outerFirst, pastMatch } from "../spans.js";
import type { SharedName } from "../types.js";
import { type Dialect, GENERICS, type Head } from "./heads.js";
import type { Lexed } from "./lexer.js";

/** The source with comments blanked and each string, line breaks and all, turned into a run of quotes. */
export function codeOf(source: string, { strings, comments, inert }: Lexed): string {
  const quotes = new Set(strings);
  const spans = [...strings, ...comments, ...inert].sort(outerFirst);
  return masked(source, spans, (text, span) => (quotes.has(span) ? '"'.repeat(text.length) : blank(text)));
}

const STATEMENT = /(?:^|[\n{};])[ \t]*(?=\S)/g;
const ANNOTATION = /@(?!interface\b)[\w.:]+|#?(?=\[)|#\w[\w.]*(?=[(\r\n])|template[ \t]*<.*>(?=\r?\n)/y;
const SPACE = /\s*/y;
const STOP = /[()[\]{};,\n]|=>?/g;
const NEXT_LINE = /(?:[ \t\r]*\n)+([ \t]*)(?=\S)/y;
const CONTINUATION = /[{:=.]|->|(?:where|throws|extends|implements|with)\b/y;
const AFTER_BODY = /[ \t]*(?:(?:\w+[ \t]*)?;|derive\(.*\))/y;
const TYPE_PARAMETERS = new RegExp(GENERICS, "y");
const NEXT_VARIABLE = /,\s*(?:(?:va[lr]|const) )?[\w$]+(?=\s*[=:;,])/y;
const OPERATOR = /\s*(?:<<|[.?+])/y;
const CLAUSE = /(?:rescue|ensure|else|catch|after)\b/y;
/** Bounds the work on a statement that never ends, which many heads may share. */
const MOST_STEPS = 20_000;

interface Extent {
  readonly to: number;
  /** Where its braces or its expression start, if it has either. */
  readonly body: number | undefined;
}

class Outliner {
  readonly #source: string;
  readonly #code: string;
  readonly #dialect: Dialect;
  /** The end of each bracket pair, by its start. */
  readonly #ends: ReadonlyMap<number, number>;
  readonly #unmatched: ReadonlySet<number>;

  constructor(source: string, code: string, dialect: Dialect, { pairs, unmatched }: Matching) {
    this.#source = source;
    this.#code = code;
    this.#dialect = dialect;
    this.#ends = new Map(pairs.map(({ open, to }) => [open.from, to]));
    this.#unmatched = new Set(unmatched.map(({ from }) => from));
  }

  definitions(): Definition[] {
    const code = this.#code;
    const definitions: Definition[] = [];
    let indent = 0;
    for (let at = 0; ; ) {
      const statement = matchAt(STATEMENT, code, at);
      if (!statement) return definitions;
      const from = STATEMENT.lastIndex;
      if (!/^[{};]/.test(statement[0])) indent = depthOf(statement[0].replace("\n", ""));
      const start = this.#afterAnnotations(from);
      at = Math.max(start, statement.index + 1);
      for (const head of this.#dialect.heads) {
        const match = matchAt(head.pattern, code, start);
        if (!match) continue;
        const end = start + match[0].length;
        const extent = this.#extent(head, end, indent);
        if (head.needsBody && extent.body === undefined) continue;
        definitions.push(this.#define(head, match, from, extent));
        // Parameters and member initialisers look like declarations.
        at = head.kind === "function" && !this.#dialect.blocks ? (extent.body ?? extent.to) : end;
        break;
      }
    }
  }

  #afterAnnotations(from: number): number {
    const code = this.#code;
    let at = from;
    if (this.#dialect.heads[0]?.kind === "rule") return at;
    while (matchAt(ANNOTATION, code, at)) {
      let end = ANNOTATION.lastIndex;
      if (code[end] === "(" || code[end] === "[") end = this.#ends.get(end) ?? end;
      // Python allows any expression after the sign.
      while (this.#dialect.blocks === "indent" && code[at] === "@" && end < code.length && code[end] !== "\n") {
        end = this.#ends.get(end) ?? end + 1;
      }
      if (end === at || (code[at] === "[" && this.#dialect.blocks)) break;
      at = pastMatch(SPACE, code, end);
    }
    return at;
  }

  #define(head: Head, match: RegExpExecArray, from: number, { to, body }: Extent): Definition {
    const end = match.index + match[0].length;
    const hasBody = body !== undefined;
    const { owner, receiver = owner } = match.groups ?? {};
    const name = this.#source
      .slice(...(match.indices?.groups?.name ?? [end, end]))
      .replace(head.kind === "rule" ? /"/g : /^["`]|["`]$/g, "")
      .replace(/\s+/g, " ")
      .replace(/^operator (?!\w)/, "operator");
    const owners = receiver?.split(/\.|::/).filter((part) => part !== "self" && part !== "this");
    if (head.extends)
      return { kind: head.kind, name: `${head.extends} ${name}`, scope: name, aliases: [name], from, to };
    // A property with a body, such as Swift's `var body: some View {`, is computed.
    const isComputed = head.kind === "variable" && matchAt(/:[^=\n]{1,200}\{/y, this.#code, end) && hasBody;
    const isSignature = head.overloads ? !hasBody : /^@(?:\w+\.)?overload\b/.test(this.#code.slice(from, match.index));
    const role = isSignature ? "overload" : undefined;
    const shared =
      head.kind === "variable" ? this.#shared({ from: end - name.length, to: end }, { from, to }) : undefined;
    const aliases = head.kind === "rule" ? ruleAliases(name) : undefined;
    return { kind: isComputed ? "function" : head.kind, name, owners, aliases, role, shared, from, to, ...head.fixed };
  }

  /** A comma outside all brackets, and then a name, means that the statement declares more than its first variable. */
  #shared(own: StringSpan, statement: StringSpan): SharedName | undefined {
    for (let at = own.to; at < statement.to; ) {
      if (matchAt(NEXT_VARIABLE, this.#code, at) && NEXT_VARIABLE.lastIndex <= statement.to) {
        return { statement, own, parts: [own, { from: at, to: NEXT_VARIABLE.lastIndex }], form: "tangle" };
      }
      at = this.#ends.get(at) ?? (matchAt(TYPE_PARAMETERS, this.#code, at) ? TYPE_PARAMETERS.lastIndex : at + 1);
    }
    return undefined;
  }

  /** Follows a declaration from the end of its name to the end of its last token. */
  #extent(head: Head, start: number, indent: number): Extent {
    const code = this.#code;
    const { blocks } = this.#dialect;
    let body: number | undefined;
    let isExpression = false;
    const until = (offset: number): Extent => ({ to: Math.max(start, endOfCodeBefore(code, offset)), body });
    const signature = pastMatch(TYPE_PARAMETERS, code, start);
    for (let at = signature, steps = 0; blocks || steps < MOST_STEPS; steps++) {
      const stop = matchAt(STOP, code, at);
      if (!stop) break;
      const [token] = stop;
      at = stop.index + token.length;
      if (token === "\n") {
        const line = matchAt(NEXT_LINE, code, stop.index);
        if (!line) break;
        at = NEXT_LINE.lastIndex;
        const width = depthOf(line[1] ?? "");
        if (width > indent || code[stop.index - 1] === "\\") continue;
        if (blocks === "end" && width === indent && matchAt(/end\b/y, code, at)) return until(at + "end".length);
        if (blocks === "indent" || !matchAt(blocks ? CLAUSE : CONTINUATION, code, at)) return until(stop.index);
      } else if ("([{".includes(token)) {
        at = this.#ends.get(stop.index) ?? at;
        if (blocks) continue;
        if (head.needsBody && body === undefined && token === "(" && matchAt(OPERATOR, code, at)) return until(at);
        // An unclosed parameter list has swallowed the body.
        if (token === "(" && this.#unmatched.has(stop.index) && code[at - 1] === "}") body ??= stop.index;
        if (token !== "{" || isExpression || this.#isType(stop.index, at)) continue;
        body = stop.index;
        return until(pastMatch(AFTER_BODY, code, at));
      } else if (blocks) continue;
      else if (token === ";") return until(at);
      else if (token === "=>" || token === "=") {
        if (!isExpression && (token === "=>" || !head.needsBody)) body = at;
        isExpression = true;
      } else if (token === ",") {
        if (isExpression && head.kind === "function" && matchAt(/[ \t\r]*\n/y, code, at)) return until(stop.index);
      } else if (!this.#unmatched.has(stop.index)) return until(stop.index);
    }
    return until(code.length);
  }

  /** Whether these braces belong to the signature: an object type, `interface{}`, a member initialiser. */
  #isType(from: number, to: number): boolean {
    const code = this.#code;
    const before = code.slice(endOfCodeBefore(code, from) - 1, from);
    if (/^[:<|]|^,[ \t]*$/.test(before)) return true;
    return matchAt(/\w/.test(code[from - 1] ?? "") ? /\s*[{,>!]/y : /[ \t]*\{|>/y, code, to) !== null;
  }
}

/** Finds declarations by how their first line looks, and their ends by brackets and indentation. */
export const outline = (source: string, code: () => string, dialect: Dialect, matching: Matching): Definition[] =>
  dialect.heads.length === 0 ? [] : new Outliner(source, code(), dialect, matching).definitions();
