import { ruleAliases } from "../../outline/selectors.js";
import type { Describe, Grammar } from "../grammar.js";

/** A rule is named by what stands before its block. */
const rule: Describe = (node) => {
  const block = node.lastChild;
  if (!block?.type.includes("block")) return undefined;
  const parts = node.children.filter((child) => child.id !== block.id && !child.isExtra);
  const head = node.text.slice(0, (parts.at(-1)?.endIndex ?? 0) - node.startIndex);
  const name = head.replace(/\s+/g, " ");
  return { kind: "rule", name, aliases: ruleAliases(name) };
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
  // Empty declarations, and the hacks that old browsers were told apart by.
  gaps: {
    omit: /(?<=(?:[;{]|\*\/)\s{0,80})(?:(?<!\/\s{0,80});|[*+#$](?=[a-z-]+ ?:[^{};]*[;}]))/g,
    lines: /[@&[\\]|--[\w-]+ ?:|!ie\b|url\(|\d%\s*[,{]|U\+|progid:|expression\(/m,
    countless: true,
  },
};
