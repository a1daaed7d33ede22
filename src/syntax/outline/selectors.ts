// The selectors of a style rule, each of which is a name for it.

import type { StringSpan } from "../../text/positions.js";
import type { Definition } from "../reader.js";
import type { SharedName } from "../types.js";

const TOKEN = /\/\*.*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|#\{[^}]*\}|[()[\],{]/gs;

/** Commas inside `:is(a, b)`, attribute values and comments separate nothing. */
function selectorsIn(source: string, { from, to }: StringSpan): (StringSpan & { text: string })[] {
  const rule = source.slice(from, to);
  const selectors = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of rule.matchAll(TOKEN)) {
    if ("([".includes(token)) depth++;
    else if (")]".includes(token)) depth--;
    else if (depth === 0 && ",{".includes(token)) {
      const written = rule
        .slice(start, index)
        .replace(/\/\*.*?\*\/|(?<!\S)\/\/[^\n]*/gs, (note) => " ".repeat(note.length));
      const [first, text] = [from + start + written.search(/\S|$/), written.trim()];
      selectors.push({ from: first, to: first + text.length, text: text.replace(/\s+/g, " ") });
      start = index + 1;
      if (token === "{") break;
    }
  }
  return selectors;
}

/** Each selector finds its rule, also without its sign, and so do an at-rule's keyword and what follows it. */
export function ruleAliases(name: string): string[] {
  const names = name.startsWith("@")
    ? [name.replace(/^\S+ /, ""), name.replace(/ .*/, "")]
    : selectorsIn(`${name}{`, { from: 0, to: name.length + 1 }).map(({ text }) => text);
  return names.flatMap((one) => [one, one.replace(/^[#.]/, "")]);
}

/** The place of one selector among several, for a rule that was asked for by that one. */
export function sharedSelector(source: string, rule: Definition, alias: string): SharedName | undefined {
  const parts = rule.name?.startsWith("@") ? [] : selectorsIn(source, rule);
  const own = parts.find(({ text }) => text === alias) ?? parts.find(({ text }) => text.slice(1) === alias);
  return parts.length > 1 ? { statement: rule, parts, own: own ?? rule, form: own ? "names" : "tangle" } : undefined;
}
