import type { Node } from "web-tree-sitter";
import type { StringSpan } from "../../../text/positions.js";
import type { Fault } from "../../reader.js";
import {
  anyOf,
  childrenOfType,
  type Describe,
  declarators,
  field,
  type Grammar,
  type NodeDefinition,
  nodesTouching,
  qualifiedAs,
  spanOf,
  splitName,
} from "../grammar.js";

const FUNCTIONS = ["arrow_function", "function_expression", "generator_function"];
const TRANSPARENT = ["parenthesized_expression", "as_expression", "satisfies_expression"];

const nameOf = (node: Node | undefined) => node?.text.replace(/^(["'])(.*)\1$/, "$2");

/** A name bound to a value is what that value is. */
function binding(name: string | undefined, written: Node | undefined): NodeDefinition {
  let value = written;
  while (value && TRANSPARENT.includes(value.type)) value = value.firstNamedChild ?? undefined;
  if (value && FUNCTIONS.includes(value.type)) return { kind: "function", name, value };
  return value?.type === "class" ? { kind: "class", name, value } : { kind: "variable", name };
}

/** In `a = b = 1`, removing `a` with its value would remove `b`. */
function chained(target: Node | undefined, value: Node | undefined): Pick<NodeDefinition, "among"> {
  if (!target || value?.type !== "assignment_expression") return {};
  const parts = [spanOf(target)];
  for (let link: Node | undefined = value; link?.type === value.type; link = field(link, "right")) {
    parts.push(spanOf(field(link, "left") ?? link));
  }
  return { among: { parts, own: spanOf(target), form: "tangle" } };
}

const variables: Describe = (node) =>
  declarators(childrenOfType(node, "variable_declarator"), (declarator) => {
    const [name, value] = [field(declarator, "name"), field(declarator, "value")];
    return name?.type === "identifier" ? { ...binding(name.text, value), ...chained(name, value) } : undefined;
  });

const classField: Describe = (node) =>
  binding(nameOf(field(node, "name") ?? field(node, "property")), field(node, "value"));

function method(node: Node): NodeDefinition {
  const name = nameOf(field(node, "name")) ?? "";
  const accessor = node.children.find(({ type }) => type === "get" || type === "set");
  return { kind: "function", name, aliases: [accessor ? `${accessor.type} ${name}` : name.replace(/^#/, "")] };
}

const signature: Describe = (node) => ({ ...method(node), role: "overload" });

const pair: Describe = (node) => {
  const value = field(node, "value");
  if (!value?.namedChildCount) return undefined;
  const found = binding(nameOf(field(node, "key")), value);
  return found.value ? found : { ...found, role: "holder" };
};

/** `exports.f = ...`, `A.prototype.f = ...` and `module.exports = {...}`. */
const assignment: Describe = (statement) => {
  const node = statement.firstNamedChild;
  const target = node?.type === "assignment_expression" ? field(node, "left")?.text : undefined;
  if (!target || !/^[\w$.#]+$/.test(target)) return undefined;
  const { name, owners } = splitName(target);
  const found = {
    ...binding(name, field(node, "right")),
    ...chained(field(node, "left"), field(node, "right")),
    owners: owners?.filter((owner) => owner !== "prototype" && owner !== "this"),
  };
  return found.value || /^(?:module\.)?exports\b/.test(target) ? found : { ...found, role: "holder" };
};

const defaultExport: Describe = (node) => {
  const value = field(node, "value");
  return value && binding(field(value, "name")?.text ?? "default", value);
};

/** The grammar accepts any end tag for any start tag, a `try` without a handler, and a `const` without a value. */
const LACKS: Readonly<Record<string, (node: Node) => Fault | undefined>> = {
  jsx_element(element) {
    const close = field(element, "close_tag");
    if (!close || field(close, "name")?.text === field(field(element, "open_tag"), "name")?.text) return undefined;
    return { ...spanOf(close), problem: "unexpected", token: close.text };
  },
  try_statement: (node) =>
    (field(node, "handler") ?? field(node, "finalizer")) ? undefined : missingAfter(node, "catch"),
  variable_declarator(node) {
    if (node.childCount > 1 || node.parent?.firstChild?.type !== "const") return undefined;
    let outer: Node | null = node;
    while (outer && outer.type !== "ambient_declaration") outer = outer.parent;
    return outer ? undefined : missingAfter(node, "=");
  },
};

const missingAfter = ({ endIndex }: Node, token: string): Fault => ({
  from: endIndex,
  to: endIndex,
  problem: "missing",
  token,
});

function overlooked(root: Node, source: string, span: StringSpan): Fault[] {
  return nodesTouching(root, Object.keys(LACKS), source, span).flatMap(
    (node) => (!node.hasError && LACKS[node.type]?.(node)) || [],
  );
}

const common = {
  definitions: {
    function_declaration: "function",
    generator_function_declaration: "function",
    function_expression: "function",
    generator_function: "function",
    arrow_function: "function",
    function_signature: signature,
    method_signature: signature,
    abstract_method_signature: signature,
    method_definition: method,
    class_declaration: "class",
    abstract_class_declaration: "class",
    class: "class",
    interface_declaration: "type",
    type_alias_declaration: "type",
    enum_declaration: "type",
    internal_module: qualifiedAs("module"),
    module: (node) => ({ kind: "module", name: nameOf(field(node, "name")) ?? "module" }),
    lexical_declaration: variables,
    variable_declaration: variables,
    field_definition: classField,
    public_field_definition: classField,
    property_signature: (node) => ({ kind: "variable", name: nameOf(field(node, "name")) ?? "", role: "unlisted" }),
    pair,
    expression_statement: assignment,
    export_statement: defaultExport,
  },
  wrappers: ["export_statement", "ambient_declaration"],
  prefixes: ["decorator"],
  overlooked,
  gaps: {
    omit: anyOf(
      "gm",
      /(?<=["'] )(?:assert|with) ?\{[^{}]{0,200}\}/,
      /\baccessor(?= [\w#])/,
      /(?<=import )defer(?= \*)|(?<=export )type(?= \*)/,
      /(?<=[<,]\s{0,20}|^[ \t]{1,20})(?:in out|in|out)(?= [A-Z])/,
      /(?<=keyof )readonly\b/,
      /(?<=^[ \t]{1,40})<[\w ,=]{1,100}>(?=\(.*\):)/,
    ),
    rename: anyOf(
      "gm",
      /(?<=\bas )(?!const)[a-z]+(?=\s*[,}])/,
      /\bimport\(["'][^"'\n]*["']\)/,
      /\babstract(?= ?[?:=])|(?<=\()any(?=\))/,
      /\bin(?:stanceof)?(?=[_\d]\w*\??:)/,
    ),
    // A signature without a name or a body, as in a declaration file.
    lines: /^export default function ?\(.*\): /,
    renameInMarkup: /&|\b[a-z]+\b/g,
  },
} satisfies Partial<Grammar>;

export const JAVASCRIPT: Grammar = { ...common, wasm: "javascript" };
export const TYPESCRIPT: Grammar = { ...common, wasm: "typescript" };
export const TSX: Grammar = { ...common, wasm: "tsx" };
