import type { Node } from "web-tree-sitter";
import type { Fault } from "../../engine.js";
import { indentationFaults } from "../../scanner/indentation.js";
import { shifted } from "../../spans.js";
import type { StringSpan } from "../../types.js";
import { field, type Grammar } from "../grammar.js";

/** Checks from the last statement at the margin before the span to the first one after it. */
function misindented(root: Node, source: string, span: StringSpan): Fault[] {
  const isAtMargin = (node: Node) => node.startPosition.column === 0 && !node.isExtra;
  let first = (root.firstChildForIndex(span.from) ?? root.lastChild)?.previousSibling;
  while (first && !isAtMargin(first)) first = first.previousSibling;
  let next = root.firstChildForIndex(span.to)?.nextSibling;
  while (next && !isAtMargin(next)) next = next.nextSibling;
  const from = first?.startIndex ?? 0;
  return indentationFaults(source.slice(from, next?.startIndex)).map((fault) => shifted(fault, from));
}

export const PYTHON: Grammar = {
  wasm: "python",
  definitions: {
    function_definition: "function",
    class_definition: "class",
    type_alias_statement: (node) => ({ kind: "type", name: field(node, "left")?.text.replace(/\[.*/s, "") ?? "" }),
    assignment(node) {
      const [name, value] = [field(node, "left"), field(node, "right")];
      if (name?.type !== "identifier") return undefined;
      return { kind: value?.type === "lambda" ? "function" : "variable", name: name.text };
    },
  },
  wrappers: ["decorated_definition"],
  gaps: { omit: / ?= ?(?<=(?:def|class|type) \w+\[[^\]\n]{1,200})[\w.]+|(?<=\{\w{1,40}):=[<>^+][^{}\n]*(?=\})/g },
  overlooked: misindented,
};
