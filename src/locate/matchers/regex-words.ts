// The plain text that every match of a regular expression holds. Whatever is not surely plain ends a word.
import type { Words } from "./matcher.js";

type Choices = readonly string[];

const TOKEN =
  /\\(?:[pPu]\{[\w=]*\}|k<[^>]*>|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|\d+|.)|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<?[=!]|<[^>]*>|[a-z-]*:))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gsu;
const PLAIN = /^(?:\\[!-/:-@[-`{-~]|[^\\^$.[(\r\n\ufffd\u{10000}-\u{10ffff}])$/u;
const QUANTIFIER = /^[*+?]|^\{\d/;

const shortest = (choices: Choices) => Math.min(...choices.map(({ length }) => length));

/** Reads up to the `)` that closes a group. Of several branches, each gives its most telling words as choices. */
function readGroup(tokens: string[]): Choices[] {
  const branches: Choices[][] = [[]];
  let word = "";
  const endWord = () => {
    if (word) branches.at(-1)?.push([word]);
    word = "";
  };
  for (let token = tokens.pop(); token !== undefined && token !== ")"; token = tokens.pop()) {
    const inner = token[0] === "(" ? readGroup(tokens) : [];
    const quantifier = QUANTIFIER.test(tokens.at(-1) ?? "") ? tokens.pop() : undefined;
    const isPlain = token !== "|" && PLAIN.test(token);
    if (isPlain && !quantifier) word += token.at(-1);
    else endWord();
    if (token === "|") branches.push([]);
    else if (!/^\(\?(<?[=!]|[a-z-]+:)/.test(token) && !/^[*?]|^\{0/.test(quantifier ?? ""))
      branches.at(-1)?.push(...inner);
  }
  endWord();
  if (branches.length === 1) return branches[0] as Choices[];
  const best = branches.map((needs) => needs.toSorted((a, b) => shortest(b) - shortest(a))[0]);
  return best.includes(undefined) ? [] : [(best as Choices[]).flat()];
}

export function wordsOfRegex({ source, unicode }: RegExp): Words {
  // Outside Unicode mode, these escapes may be plain letters with other syntax after them.
  if (!unicode && /\\[kpPu][<{]/.test(source)) return [];
  return readGroup((source.match(TOKEN) ?? []).reverse());
}
