// The template expressions in HTML, Vue and Svelte.

import type { StringSpan } from "../../text/positions.js";
import { bracket, type Mark } from "../brackets/delimiters.js";
import { Lexer } from "../scanner/lexer.js";
import { TYPESCRIPT } from "../scanner/lexicons.js";
import { masked, matchAt } from "../spans.js";
import type { Flavour } from "./tags.js";

const OPAQUE = String.raw`<!--|<(?:script|style)(?=[\s>])`;
const OPENERS = {
  html: new RegExp(String.raw`${OPAQUE}|\{[{%]|<%|<\?php|<\?=`, "gi"),
  vue: new RegExp(String.raw`${OPAQUE}|\{\{`, "g"),
  svelte: new RegExp(String.raw`${OPAQUE}|\{`, "g"),
};
const CLOSERS: Readonly<Record<string, string>> = {
  "<!--": "-->",
  "<script": "</script",
  "<style": "</style",
  "{{": "}}",
  "{%": "%}",
  "<%": "%>",
  "<?php": "?>",
  "<?=": "?>",
};
const SVELTE_BLOCK = /\{([#/])(\w+)/y;
const LONGEST_EXPRESSION = 4000;
const MOST_BROKEN = 20;

/** Where a Svelte expression's brace closes. */
function endOfExpression(source: string, from: number): number | undefined {
  if (source[from + 1] === "/" && matchAt(/\{\/\w+\s*\}/y, source, from)) return source.indexOf("}", from) + 1;
  const lexer = new Lexer(source, TYPESCRIPT);
  let end: number | undefined;
  lexer.enterCode(from, () => {
    end = lexer.at;
  });
  lexer.run(() => end !== undefined);
  return end;
}

/** Hides template expressions, whose `<`, `>` and quotes would pass for markup. Svelte's blocks become marks. */
export function hideExpressions(source: string, flavour: Flavour): { markup: string; marks: Mark[]; broken: Mark[] } {
  const marks: Mark[] = [];
  const broken: Mark[] = [];
  if (flavour === "xml") return { markup: source, marks, broken };
  const spans: StringSpan[] = [];
  const openers = OPENERS[flavour];
  for (let match = matchAt(openers, source, 0); match && broken.length < MOST_BROKEN; match = openers.exec(source)) {
    const from = match.index;
    const opener = match[0].toLowerCase();
    const closer = CLOSERS[opener];
    if (closer && /^<[!s]/.test(opener)) {
      const end = source.indexOf(closer, from);
      if (end < 0) break;
      openers.lastIndex = end;
      continue;
    }
    const length = closer ? source.slice(from, from + LONGEST_EXPRESSION).indexOf(closer) : -1;
    const to = closer ? (length < 0 ? undefined : from + length + closer.length) : endOfExpression(source, from);
    if (to === undefined) {
      if (flavour === "svelte") broken.push(bracket(opener, from));
      continue;
    }
    spans.push({ from, to });
    openers.lastIndex = to;
    const [, sign, name] = (flavour === "svelte" && matchAt(SVELTE_BLOCK, source, from)) || [];
    if (name)
      marks.push({ key: `#${name}`, token: `{${sign}${name}}`, side: sign === "#" ? "open" : "close", from, to });
  }
  return { markup: masked(source, spans, (text) => "_".repeat(text.length)), marks, broken };
}
