// The lexer's rules for JSX elements.
import type { Mark } from "../brackets/delimiters.js";
import { isSpace, matchAt } from "../spans.js";
import type { Lexer, LexRule } from "./lexer.js";
import { regexLiteral } from "./rules.js";

const NAME = /[\w$.:\-\u0080-\uffff]*/y;
const TYPE_ARGUMENTS = /<(?:[^<>]|=>|<(?:[^<>]|<[^<>]*>)*>){0,500}?(?<!=)>/y;
/** `<T,>(`, `<T extends U>(` and `<T>(x: T) =>` declare type parameters. */
const TYPE_PARAMETERS =
  /<(?:const\s|\w+\s*(?:,|=|extends\s+[^=\s])|[A-Z]\w*>\s*\((?:\s*(?:\.\.\.)?\w+\??:|[^<]{0,200}?\)\s*(?:=>|:)))/y;
const IN_TAG = /"[^"]*"|'[^']*'|\/\/.*|\/\*[\s\S]*?\*\/|\/\s*>|[{<>]/g;
const IN_TEXT = /[<{}]|\n[ \t]*\)[;,]?(?=\r?\n)/g;
const END_TAG = /<\/\s*([\w$.:\-\u0080-\uffff]*)\s*>/y;

type OpenTag = { -readonly [Field in keyof Mark]: Mark[Field] };

export const tagMark = (side: Mark["side"], tag: string, from: number, to: number): OpenTag => ({
  key: `<${tag}`,
  token: side === "close" ? `</${tag}>` : `<${tag}>`,
  tag,
  side,
  from,
  to,
});

/** Reads one element and all inside it. Between its embedded expressions, nothing is code. */
function readElement(lexer: Lexer, start: number): void {
  const { source } = lexer;
  const names: string[] = [];
  let tag: OpenTag | undefined;

  function openTag(from: number): void {
    const name = matchAt(NAME, source, from + 1)?.[0] ?? "";
    lexer.at = from + 1 + name.length;
    if (name && matchAt(TYPE_ARGUMENTS, source, lexer.at)) lexer.at = TYPE_ARGUMENTS.lastIndex;
    tag = tagMark("open", name, from, lexer.at);
    lexer.marks.push(tag);
  }

  function closeTag(from: number, name: string): void {
    lexer.at = END_TAG.lastIndex;
    lexer.marks.push(tagMark("close", name, from, lexer.at));
    const index = names.slice(-64).reverse().indexOf(name);
    // A stray end tag closes nothing, unless it can only be the root's, misspelt.
    if (index >= 0) names.length -= index + 1;
    else if (names.length === 1 && matchAt(/\s*[);,]/y, source, lexer.at)) names.pop();
  }

  function resume(): void {
    while (tag || names.length > 0) {
      const from = lexer.at;
      const stop = matchAt(tag ? IN_TAG : IN_TEXT, source, from);
      const text = stop?.[0] ?? "";
      const at = stop?.index ?? source.length;
      if (at > from) lexer.inert.push({ from, to: at });
      lexer.at = at + text.length;
      if (text === "{") {
        lexer.enterCode(at, resume, true);
        return;
      }
      if (text === "<") {
        if (tag) names.push(tag.tag ?? "");
        tag = undefined;
        const end = matchAt(END_TAG, source, at);
        if (end) closeTag(at, end[1] ?? "");
        else openTag(at);
      } else if (tag && text.endsWith(">") && !text.startsWith("//")) {
        tag.to = lexer.at;
        if (text === ">") names.push(tag.tag ?? "");
        else tag.side = "whole";
        tag = undefined;
      } else if (tag && stop) lexer.inert.push({ from: at, to: lexer.at });
      else if (!stop || text === "}" || !matchAt(/\s*</y, source, lexer.at)) {
        // Code has resumed, so the root was never closed.
        lexer.at = at;
        return;
      }
    }
  }

  openTag(start);
  resume();
}

export const jsx: readonly LexRule[] = [
  {
    start: /(?<!<)<(?=[A-Za-z_$>])/,
    read(lexer, from) {
      if (lexer.expectsValue(from) && !matchAt(TYPE_PARAMETERS, lexer.source, from)) readElement(lexer, from);
    },
  },
  {
    // An end tag among code: the expression around it lacks its brace, or the tag lacks its start.
    start: /<\/[\w$.:-]*>/,
    read(lexer, from, text) {
      if (lexer.islands.at(-1)?.inMarkup) {
        lexer.at = from;
        lexer.islands.pop()?.resume();
      } else lexer.marks.push(tagMark("close", text.slice(2, -1), from, lexer.at));
    },
  },
  {
    // The end of a tag after a value: an attribute's expression lacks its brace.
    start: /\/>/,
    read(lexer, from) {
      const endsTag = lexer.islands.at(-1)?.inMarkup && (!lexer.expectsValue(from) || isSpace(lexer.source[lexer.at]));
      lexer.at = endsTag ? from : from + 1;
      if (endsTag) lexer.islands.pop()?.resume();
      else regexLiteral.read(lexer, from, "/");
    },
  },
];
