// Tells code from strings and comments, by the rules of a lexicon.

import type { StringSpan } from "../../text/positions.js";
import { bracket, type Mark } from "../brackets/delimiters.js";
import { matchAt, outerFirst, spanAt } from "../spans.js";

/** Recognises one thing that hides brackets. */
export interface LexRule {
  /** Has no capturing groups. `^` and `$` match at every line. */
  readonly start: RegExp;
  /** Called with the lexer just past `opener`; moves it past the whole thing. */
  read(lexer: Lexer, from: number, opener: string): void;
}

export interface Lexed {
  readonly marks: readonly Mark[];
  /** Quotes and comments that never close. */
  readonly broken: readonly Mark[];
  /** Outermost ones only, with their interpolations. */
  readonly strings: readonly StringSpan[];
  /** What lies within those: the code of each interpolation, and the strings in that. */
  readonly nested: readonly (StringSpan & { readonly isCode?: boolean })[];
  readonly comments: readonly StringSpan[];
  /** Neither code nor a comment: directives, JSX text, the HTML around PHP. */
  readonly inert: readonly StringSpan[];
}

/** Code inside a string or a JSX element. Kept on a list, so nesting costs no stack. */
interface Island {
  readonly open: Mark;
  readonly resume: () => void;
  readonly inMarkup: boolean;
  depth: number;
}

const patterns = new WeakMap<readonly LexRule[], RegExp>();

function patternOf(rules: readonly LexRule[]): RegExp {
  const pattern =
    patterns.get(rules) ??
    new RegExp(["[()[\\]{}]", ...rules.map(({ start }) => `(${start.source})`)].reverse().join("|"), "gm");
  patterns.set(rules, pattern);
  return pattern;
}

/** Finds the brackets, strings and comments of a source. Of two rules that match at one place, the later wins. */
export class Lexer implements Lexed {
  readonly source: string;
  at = 0;
  marks: Mark[] = [];
  strings: StringSpan[] = [];
  readonly nested: (StringSpan & { isCode?: boolean })[] = [];
  readonly broken: Mark[] = [];
  readonly comments: StringSpan[] = [];
  readonly inert: StringSpan[] = [];
  readonly islands: Island[] = [];
  /** Heredoc bodies still ahead. Each starts at the line feed before it, and `read` moves past it. */
  readonly bodies: (StringSpan & { read(): void })[] = [];
  /** Interpolations that an earlier pass found unclosed. */
  readonly #unclosedIslands: ReadonlySet<number>;
  readonly #rules: readonly LexRule[];

  constructor(source: string, rules: readonly LexRule[], unclosedIslands: ReadonlySet<number> = new Set()) {
    this.source = source;
    this.#rules = rules;
    this.#unclosedIslands = unclosedIslands;
  }

  /** Reads to the end, or until `isDone`. */
  run(isDone?: () => boolean): this {
    const pattern = patternOf(this.#rules);
    while (!isDone?.()) {
      const match = matchAt(pattern, this.source, this.at);
      const body = this.bodies[0];
      if (body && (match?.index ?? Infinity) >= body.from) {
        this.bodies.shift();
        this.at = Math.max(this.at, body.from);
        body.read();
        continue;
      }
      if (!match) break;
      const [text] = match;
      this.at = match.index + text.length;
      const group = match.indexOf(text, 1);
      if (group < 0) this.#bracket(bracket(text, match.index));
      else this.#rules[this.#rules.length - group]?.read(this, match.index, text);
    }
    return this;
  }

  /** Reads code from the bracket at this offset, then calls `resume` just past its closer. */
  enterCode(offset: number, resume: () => void, inMarkup = false): void {
    const open = bracket(this.source[offset] as string, offset);
    this.marks.push(open);
    this.islands.push({ open, resume, inMarkup, depth: 0 });
    this.at = offset + 1;
  }

  /** Starts an interpolation at this bracket, unless it is known never to close. */
  interpolate(offset: number, resume: () => void): boolean {
    const closes = !this.#unclosedIslands.has(offset);
    if (closes) this.enterCode(offset, resume);
    else this.addUnclosed(offset, this.source[offset] as string);
    return closes;
  }

  addString(from: number, to: number): void {
    this.strings.push({ from, to });
    this.at = to;
  }

  addUnclosed(from: number, token: string): void {
    this.broken.push({ key: token, token, side: "open", from, to: from + token.length });
  }

  /** Whether a value can start here, which tells a regex or an element from an operator. */
  expectsValue(offset: number): boolean {
    let end = offset;
    for (;;) {
      while (end > 0 && this.source.charCodeAt(end - 1) <= 32) end--;
      const comment = spanAt(this.comments, end - 1);
      if (!comment) break;
      end = comment.from;
    }
    if (this.strings.at(-1)?.to === end) return false;
    return !VALUE_END.test(this.source.slice(Math.max(0, end - 12), end));
  }

  #bracket(mark: Mark): void {
    this.marks.push(mark);
    const island = this.islands.at(-1);
    if (island?.open.key !== mark.key) return;
    island.depth += mark.side === "open" ? 1 : -1;
    if (island.depth >= 0) return;
    if (!island.inMarkup) this.nested.push({ from: island.open.from, to: mark.to, isCode: true });
    this.islands.pop()?.resume();
  }
}

const VALUE_END =
  /(?:[)\]]|\+\+|--|[\w)\]]!|[\w$\u0080-\uffff](?<!(?:^|[^\w$.])(?:return|typeof|case|in|of|void|delete|throw|yield|await|else|do|default|if|elsif|unless|when|while|until|and|or|not|then)))$/;

const MOST_PASSES = 4;

export function lex(source: string, rules: readonly LexRule[]): Lexed {
  const unclosed = new Set<number>();
  for (;;) {
    const lexer = new Lexer(source, rules, unclosed).run();
    // An unclosed interpolation turns the rest of the file inside out, so it is read again as plain text.
    const island = lexer.islands.find(({ inMarkup }) => !inMarkup);
    if (island && unclosed.size + 1 < MOST_PASSES) {
      unclosed.add(island.open.from);
      continue;
    }
    let reach = 0;
    lexer.strings = lexer.strings.sort(outerFirst).filter(({ from, to }) => {
      const isOutermost = from >= reach;
      if (isOutermost) reach = to;
      else lexer.nested.push({ from, to });
      return isOutermost;
    });
    return lexer;
  }
}
