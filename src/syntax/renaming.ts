import type { Splice } from "../text/splice.js";
import type { Text } from "../text/text.js";

/** What makes a word more than a name in one language. */
export interface Words {
  /** Reserved and contextual keywords, separated by spaces. */
  readonly keywords: string;
  /** Matches the text just before a word that is special there, such as a tag name. */
  readonly specialAfter?: RegExp;
  /** Heredocs and raw strings end at a word that the file itself chooses; this finds those words. */
  readonly terminators?: RegExp;
  /** A capital first letter changes how a name parses. */
  readonly caseMatters?: boolean;
}

const LONGEST_SPLICE = 4096;
const CONTEXT = 48;
const WORD = /([\w$\u0080-\uffff]+)/;
const NAME = /^[A-Za-z_]\w*$/;
const INTEGER = /^(?:0|[1-9]\d{0,8})$/;
/** An escape, a directive, regex flags, or the exponent of a number. */
const SPECIAL_AFTER = /(?:\\[A-Za-z]?\{?|#[ \t]*|[/%?!]|\b\d[\d_]*\.)$/;
/** The longest string prefix; a character literal is shorter still. */
const LONGEST_PREFIX = 3;

const keywordSets = new WeakMap<Words, ReadonlySet<string>>();

function isKeyword(words: Words, word: string): boolean {
  const keywords = keywordSets.get(words) ?? new Set(words.keywords.toLowerCase().split(/\s+/));
  keywordSets.set(words, keywords);
  return keywords.has(word.toLowerCase());
}

function areAlike(words: Words, [old, next]: readonly [string, string], head: string, tail: string): boolean {
  if (SPECIAL_AFTER.test(head) || words.specialAfter?.test(head)) return false;
  const touchesQuote = head.endsWith("'") || /^#*["'`]/.test(tail);
  if (touchesQuote && Math.min(old.length, next.length) <= LONGEST_PREFIX) return false;
  if (INTEGER.test(old) && INTEGER.test(next)) return true;
  if (words.caseMatters && /^[A-Z]/.test(old) !== /^[A-Z]/.test(next)) return false;
  return [old, next].every((word) => NAME.test(word) && !isKeyword(words, word));
}

/**
 * Whether an edit only swaps plain names for plain names, or integers for integers. Such an edit leaves every token
 * the kind it was, in code, strings and comments alike, so it needs no parse. Neither text is decoded as a whole.
 */
export function onlyRenames(words: Words, before: Text, splices: readonly Splice[]): boolean {
  const swapped = new Set<string>();
  for (const [index, { from, to, insert }] of splices.entries()) {
    if (Math.max(to - from, insert.length) > LONGEST_SPLICE) return false;
    const punctuation = (bytes: Buffer) => bytes.toString("latin1").replace(/[\w$\u0080-\uffff]+/g, "");
    if (punctuation(before.bytes.subarray(from, to)) !== punctuation(insert)) return false;
    const head = before.bytes.toString("latin1", Math.max(0, from - 2 * CONTEXT), from);
    const tail = before.bytes.toString("latin1", to, to + CONTEXT);
    // Each splice is judged alone, which holds only while no two share a word.
    const gap = (splices[index + 1]?.from ?? Infinity) - to;
    if (gap < CONTEXT && !/[^\w$\u0080-\uffff]/.test(tail.slice(0, gap))) return false;
    const old = (head + before.bytes.toString("latin1", from, to) + tail).split(WORD);
    const next = (head + insert.toString("latin1") + tail).split(WORD);
    if (old.length !== next.length) return false;
    for (const [at, part] of old.entries()) {
      const other = next[at] as string;
      if (part === other) continue;
      if (at % 2 === 0 || Math.max(part.length, other.length) >= CONTEXT) return false;
      const leading = old.slice(Math.max(0, at - CONTEXT), at).join("");
      if (!areAlike(words, [part, other], leading.slice(-CONTEXT), old[at + 1] ?? "")) return false;
      swapped.add(part).add(other);
    }
  }
  if (!words.terminators) return true;
  return ![...before.bytes.toString("latin1").matchAll(words.terminators)].some(([, word]) => swapped.has(word ?? ""));
}
