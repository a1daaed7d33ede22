// The lexer's rule for `#if`, `#define` and other directives.
import type { Mark } from "../brackets/delimiters.js";
import { matchAt } from "../spans.js";
import type { Lexer, LexRule } from "./lexer.js";

const IN_DIRECTIVE = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\\\r?\n|\/\*|'\\?.'|[()\n]/g;
const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)/gm;

interface Conditional {
  /** Where the current branch's marks start. */
  start: number;
  /** What the first branch left unmatched, once it has ended. */
  first?: string;
}

const conditionals = new WeakMap<Lexer, Conditional[]>();

function leftOver(marks: readonly Mark[]): Mark[] {
  const left: Mark[] = [];
  for (const mark of marks) {
    const last = left.at(-1);
    if (mark.side === "close" && last?.side === "open" && last.key === mark.key) left.pop();
    else left.push(mark);
  }
  return left;
}

/** Branches are alternatives: brackets that each of them opens or closes count once. */
function endBranch(lexer: Lexer, conditional: Conditional): void {
  const marks = lexer.marks.slice(conditional.start);
  const left = new Set(leftOver(marks));
  const shape = [...left].map(({ token }) => token).join("");
  if (shape && shape === conditional.first) {
    lexer.marks.length = conditional.start;
    for (const mark of marks) if (!left.has(mark)) lexer.marks.push(mark);
  }
  conditional.first ||= shape;
  conditional.start = lexer.marks.length;
}

/** Moves past the directive, and gives the parentheses that it leaves open. A macro may well leave a brace open. */
function readDirective(lexer: Lexer): number[] {
  const { source } = lexer;
  const open: number[] = [];
  let stop = matchAt(IN_DIRECTIVE, source, lexer.at);
  for (; stop && stop[0] !== "\n"; stop = IN_DIRECTIVE.exec(source)) {
    if (stop[0] === "(") open.push(stop.index);
    else if (stop[0] === ")") open.pop();
    else if (stop[0] === "/*") IN_DIRECTIVE.lastIndex = source.indexOf("*/", stop.index + 2) + 1 || source.length;
  }
  lexer.at = stop?.index ?? source.length;
  return open;
}

/** Where the branch under `#if 0` ends. It need not be code at all. */
function endOfDeadBranch(source: string, from: number): number {
  let depth = 0;
  for (let line = matchAt(CONDITIONAL, source, from); line; line = CONDITIONAL.exec(source)) {
    if (line[1] === "if") depth++;
    else if (depth === 0) return line.index;
    else if (line[1] === "endif") depth--;
  }
  return source.length;
}

const DEEPEST = 32;

export const directive: LexRule = {
  start: /^[ \t]*#[ \t]*\w*/,
  read(lexer, from, opener) {
    const { source } = lexer;
    const name = opener.replace(/\W/g, "");
    const isDead = name === "if" && matchAt(/[ \t]+0\b(?![ \t]*\|)/y, source, lexer.at);
    const parentheses = readDirective(lexer);
    if (/^(?:if|elif|define)$/.test(name)) for (const offset of parentheses) lexer.addUnclosed(offset, "(");
    if (isDead) lexer.at = endOfDeadBranch(source, lexer.at);
    lexer.inert.push({ from, to: lexer.at });

    const open = conditionals.get(lexer) ?? [];
    conditionals.set(lexer, open);
    const current = open.length > DEEPEST ? undefined : open.at(-1);
    if (name.startsWith("if")) open.push({ start: lexer.marks.length });
    else if (current && (name.startsWith("el") || (name === "endif" && current.first))) endBranch(lexer, current);
    if (name === "endif") open.pop();
  },
};
