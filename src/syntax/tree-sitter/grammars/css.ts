import type { Describe, Grammar } from "../grammar.js";

/** A rule is named by what stands before its block. Each selector of a list, and an at-rule's last word, also finds it. */
const rule: Describe = (node) => {
  const block = node.lastChild;
  if (!block?.type.includes("block")) return undefined;
  const parts = node.children.filter((child) => child.id !== block.id && !child.isExtra);
  const head = node.text.slice(0, (parts.at(-1)?.endIndex ?? 0) - node.startIndex);
  const name = head.replace(/\s+/g, " ");
  const selectors = name.startsWith("@") ? [name.replace(/^\S+ /, ""), name.replace(/ .*/, "")] : name.split(/ ?, ?/);
  return { kind: "rule", name, aliases: selectors.flatMap((selector) => [selector, selector.replace(/^[#.]/, "")]) };
};

export const CSS: Grammar = {
  wasm: "css",
  definitions: {
    rule_set: rule,
    media_statement: rule,
    supports_statement: rule,
    keyframes_statement: rule,
    scope_statement: rule,
    at_rule: rule,
  },
  gaps: { lines: /[@&[\\]|^\s*--|url\(|\d%\s*[,{]|U\+/m, countless: true },
};
