// Where a grammar is more lenient than its language, so that a clean parse of a rewrite proves too little.
import type { Node } from "./node.js";

const operatorOf = (node: Node | undefined) => (node?.type === "binary_expression" ? (node.code[1]?.text ?? "") : "");
const isFirst = (node: Node) => node.parent?.code[0] === node;

/** Operators of one of these levels do not chain. */
export const nonAssociative =
  (...levels: RegExp[]) =>
  (node: Node): boolean =>
    levels.some((level) => level.test(operatorOf(node)) && level.test(operatorOf(node.parent)));

/** The outermost node that starts with this one, short of a statement. */
function headed(node: Node): Node {
  let outer = node;
  while (outer.parent && isFirst(outer) && !/statement$/.test(outer.parent.type) && !outer.parent.isBody) {
    outer = outer.parent;
  }
  return outer;
}

function leftmost(node: Node, types: RegExp): Node | undefined {
  let inner: Node | undefined = node;
  while (inner && !types.test(inner.type)) inner = inner.code[0];
  return inner;
}

const CHAIN = /^(?:member|call|subscript|non_null)_expression$/;

function hasOptionalLink(node: Node | undefined): boolean {
  if (!node || !CHAIN.test(node.type)) return false;
  return node.code[1]?.is("?.") || hasOptionalLink(node.code[0]);
}

const isChained = (node: Node) => isFirst(node) && CHAIN.test(node.parent?.type ?? "");

/** In `a?.b.has(x)` the `?.` skips the call too, which a rewrite keeps only if it is still one chain. */
export function losesShortCircuit(capture: Node, match: Node, result: Node): boolean {
  let top = capture;
  while (top !== match && isChained(top)) top = top.parent as Node;
  return top === match && hasOptionalLink(capture) && !hasOptionalLink(result);
}

export function misreadInScript(node: Node, origin: Node): boolean {
  const [{ type, parent }, was] = [node, origin.type];
  if (!parent) return false;
  if (isChained(node) && /^(?:arrow_function|(?:yield|as|satisfies|update)_expression)$/.test(type)) return true;
  if (isChained(node) && !isChained(origin) && hasOptionalLink(node)) return true;
  if (type === "statement_block") return was !== type && (was === "object" || parent.type === "arrow_function");
  // A bracket or a backtick that opens a line has joined the line before.
  if (parent.type === "call_expression" && !isFirst(node)) return was !== type || type !== "arguments";
  const operators = [operatorOf(node), operatorOf(parent)];
  if (operators.includes("??") && operators.some((operator) => operator === "||" || operator === "&&")) return true;
  if (operators[1] === "**" && isFirst(node) && /^(?:unary|await)_expression$/.test(type)) return true;
  if (parent.type === "new_expression" && parent.code[1] === node) {
    // The first call in it would be taken for the constructor's.
    if (
      hasOptionalLink(node) ||
      /^(?:arrow_function|await_expression)$/.test(type) ||
      leftmost(node, /^call_expression$/)
    )
      return true;
  }
  if (/^(?:arrow_function|yield_expression)$/.test(type) && /^(?:binary|unary|await)_/.test(parent.type)) return true;
  if (/^(?:augmented_)?assignment_/.test(type) && /^(?:binary|unary|await|update)_/.test(parent.type)) return true;
  if (type === "arrow_function" && isFirst(node) && /^(?:ternary|as|satisfies)_/.test(parent.type)) return true;
  const head = leftmost(node, /^(?:object|function_expression|class)$/);
  const outer = head && headed(node);
  if (outer?.parent?.type === "expression_statement") return true;
  return head?.type === "object" && outer?.parent?.type === "arrow_function" && !isFirst(outer);
}

/** A declaration or a keyword where it may not stand. */
export function rejectedInScript(node: Node): boolean {
  const { type, parent } = node;
  if (!type.includes("property") && (node.is("import") || node.is("super")))
    return !CHAIN.test(parent?.type ?? "") || (type === "import" && parent?.parent?.type === "new_expression");
  if (type === "import_statement" || type === "export_statement") {
    return parent?.type !== "program" && !/module$|^ambient/.test(parent?.parent?.type ?? "");
  }
  if (!/^(?:lexical|class|variable)_declaration$/.test(type) || !parent) return false;
  if (parent.type === "export_statement") return type !== "class_declaration" && Boolean(parent.code[1]?.is("default"));
  return type !== "variable_declaration" && /^(?:if|while|do)_statement$|^else_clause$/.test(parent.type);
}

const isOpener = (token: Node) => !token.isNamed && /^[([{]$/.test(token.text);

/** Whether a line ends in the node outside all brackets and strings. */
function breaksLine(node: Node): boolean {
  if (node.isQuoted || !node.text.includes("\n")) return false;
  const { code, source } = node;
  const opener = code.findIndex(isOpener);
  return code.slice(0, opener < 0 ? undefined : opener + 1).some((child, index) => {
    const gap = source.text.slice(code[index - 1]?.to ?? child.from, child.from);
    return /(?<!\\\r?)\n/.test(gap) || breaksLine(child);
  });
}

/** Tightest last. The grammar lets some of these hold a looser one. */
const PYTHON_LEVELS = [
  "yield named_expression expression_list",
  "lambda",
  "conditional_expression",
  "boolean_operator",
  "not_operator",
  "comparison_operator",
  "binary_operator unary_operator",
  "await",
  "attribute call subscript",
].map((level) => level.split(" "));
const levelOf = ({ type }: Node) => PYTHON_LEVELS.findIndex((level) => level.includes(type));

export function misreadInPython(node: Node, { type: was }: Node): boolean {
  const { type, parent } = node;
  if (!parent || node.isBody || /_(?:statement|definition|clause)$|^decorator$/.test(type)) return false;
  if ((type === "keyword_argument") !== (was === "keyword_argument") && /assignment/.test(type + was)) return true;
  if (/^(?:list|dictionary)_splat$/.test(type))
    return !/^(?:(?:argument_|expression_)?list|set|tuple|dictionary|subscript)$/.test(parent.type);
  if (type === "integer" && parent.type === "attribute") return /^[\d_]+$/.test(node.text);
  if (type === "yield")
    return !/^(?:expression_statement|(?:augmented_)?assignment|parenthesized_expression)$/.test(parent.type);
  if (type === "named_expression")
    return !/^(?:argument_list|parenthesized_expression|list|set|tuple|subscript|(?:if|while)_statement|elif_clause)$/.test(
      parent.type,
    );
  const [level, around] = [levelOf(node), levelOf(parent)];
  const isOperand =
    parent.type === "conditional_expression" ? parent.code.at(-1) !== node : around < 8 || isFirst(node);
  if (level >= 0 && isOperand && level < around + Number(parent.type === "conditional_expression")) return true;
  if (level >= 0 && level < 3 && /^(?:for_in|if)_clause$/.test(parent.type)) return true;
  if (level >= 0 && level < 6 && /_splat$/.test(parent.type) && parent.parent?.type !== "argument_list") return true;
  if (type === "await" && parent.type === "await") return true;
  for (let outer: Node | undefined = node; outer.parent && !outer.isBody; outer = outer.parent) {
    if (outer.parent.code.some(isOpener) && !(isFirst(outer) && outer.parent.type === "subscript")) return false;
  }
  return breaksLine(node);
}

/** A positional argument after a keyword, or a keyword twice, in this node or in the call around it. */
export function rejectedByPython(node: Node): boolean {
  const lists = [node.parent, ...node.find(({ type }) => type === "argument_list")];
  return lists.some((list) => {
    if (list?.type !== "argument_list") return false;
    const keywords = new Set<string>();
    return list.parts.slice(1, -1).some(({ type, code }) => {
      if (type !== "keyword_argument" && type !== "dictionary_splat") {
        return type === "list_splat" ? keywords.has("**") : keywords.size > 0;
      }
      const name = code[0]?.text ?? "";
      return keywords.size === keywords.add(name).size && name !== "**";
    });
  });
}

const rustComparison = nonAssociative(/^(?:[=!]=|[<>]=?)$/);

export function misreadInRust(node: Node): boolean {
  const { type, parent } = node;
  if (!parent || rustComparison(node)) return Boolean(parent);
  if (type === "type_cast_expression" && isFirst(node)) {
    return /^<<?$/.test(operatorOf(parent)) || /^(?:field|call|index|try|await)_expression$/.test(parent.type);
  }
  if (type !== "struct_expression") return false;
  let outer = parent;
  while (/^(?:binary|unary|reference|field|call)_expression$|^let_/.test(outer.type) && outer.parent)
    outer = outer.parent;
  return /^(?:if|while|match|for)_expression$/.test(outer.type);
}
