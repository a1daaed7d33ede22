import { childrenOfType, type Describe, declarators, field, type Grammar, qualifiedAs } from "../grammar.js";

const fields: Describe = (node) =>
  declarators(
    childrenOfType(node, "variable_declaration").flatMap((list) => childrenOfType(list, "variable_declarator")),
    (part) => ({ kind: "variable", name: field(part, "name")?.text }),
  );

export const CSHARP: Grammar = {
  wasm: "c-sharp",
  definitions: {
    method_declaration: "function",
    constructor_declaration: "function",
    local_function_statement: "function",
    lambda_expression: "function",
    anonymous_method_expression: "function",
    property_declaration: "function",
    event_declaration: "function",
    destructor_declaration: (node) => ({ kind: "function", name: `~${field(node, "name")?.text}` }),
    indexer_declaration: () => ({ kind: "function", name: "this" }),
    operator_declaration: (node) => ({ kind: "function", name: `operator${field(node, "operator")?.text}` }),
    conversion_operator_declaration: (node) => ({ kind: "function", name: `operator ${field(node, "type")?.text}` }),
    class_declaration: "class",
    struct_declaration: "class",
    record_declaration: "class",
    interface_declaration: "type",
    enum_declaration: "type",
    delegate_declaration: "type",
    namespace_declaration: qualifiedAs("module"),
    field_declaration: fields,
    event_field_declaration: fields,
  },
  gaps: {
    omit: /\?(?=\.[\w.]+ [-+]?= )|\ballows ref /g,
    rename: /(?<=(?:[=(,>:?]|return) ?)\[\](?=[,;)])|\basync(?= ?[,;)=.])/g,
    lines: /\bextension[(<]/,
    conditionals: true,
  },
};
