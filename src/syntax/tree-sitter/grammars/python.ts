import type { Node } from "web-tree-sitter";
import { indentOf } from "../../../text/indent.js";
import type { StringSpan } from "../../../text/positions.js";
import { layoutFaults } from "../../check/python-layout.js";
import type { Fault } from "../../reader.js";
import { shifted } from "../../spans.js";
import { assignments, childrenOfType, field, type Grammar, nodesTouching } from "../grammar.js";

/** The lines from the statement before the span to the start of the one after it, if both are alike in indentation. */
function betweenNeighbours(block: Node, source: string, { from, to }: StringSpan): StringSpan | undefined {
  let before = block.firstChildForIndex(from)?.previousNamedSibling;
  while (before?.isExtra) before = before.previousNamedSibling;
  let after = block.firstChildForIndex(to)?.nextNamedSibling;
  while (after?.isExtra) after = after.nextNamedSibling;
  if (!before || !after) return undefined;
  const textBefore = ({ startIndex, startPosition }: Node) =>
    source.slice(startIndex - startPosition.column, startIndex);
  const indent = textBefore(before);
  if (indent.trim() !== "" || indent !== textBefore(after)) return undefined;
  return { from: before.startIndex - indent.length, to: after.startIndex + 1 };
}

/** Reads only the innermost run of statements around the span. */
function misindented(root: Node, source: string, span: StringSpan): Fault[] {
  let part: StringSpan = { from: 0, to: source.length };
  for (let node: Node | null = root; node && node.startIndex <= span.from && node.endIndex >= span.to; ) {
    if (node.type === "module" || node.type === "block") part = betweenNeighbours(node, source, span) ?? part;
    node = node.type === "expression_statement" ? null : node.firstChildForIndex(span.from);
  }
  const lines = source.slice(part.from, part.to);
  const margin = part.from === 0 ? "" : indentOf(lines);
  return layoutFaults(lines, margin).map((fault) => shifted(fault, part.from));
}

/** The grammar lets `try` stand without a handler. */
function unhandled(root: Node, source: string, span: StringSpan): Fault[] {
  if (root.hasError) return [];

  return nodesTouching(root, "try_statement", source, span)
    .filter((node) => !node.namedChildren.some(({ type }) => /^(?:except|finally)/.test(type)))
    .map(({ startIndex }) => ({ from: startIndex, to: startIndex, problem: "missing", token: "except" }));
}

export const PYTHON: Grammar = {
  wasm: "python",
  definitions: {
    function_definition: "function",
    decorated_definition(node) {
      const value = field(node, "definition");
      const isOverload = childrenOfType(node, "decorator").some(({ text }) => /^@(?:\w+\.)?_?overload\b/.test(text));
      return isOverload ? { kind: "function", name: field(value, "name")?.text, role: "overload", value } : undefined;
    },
    class_definition: "class",
    type_alias_statement: (node) => ({ kind: "type", name: field(node, "left")?.text.replace(/\[.*/s, "") ?? "" }),
    assignment: assignments("identifier"),
  },
  wrappers: ["decorated_definition"],
  gaps: {
    joinsBrackets: true,
    omit: / ?= ?(?<=(?:def|class|type) \w+\[[^\]\n]{1,200})[\w.]+|(?<=\{\w{1,40}):=[<>^+][^{}\n]*(?=\})/g,
  },
  overlooked: (root, source, span) => [misindented, unhandled].flatMap((find) => find(root, source, span)),
};
