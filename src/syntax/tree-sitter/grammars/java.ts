import { childrenOfType, type Describe, declarators, field, type Grammar } from "../grammar.js";

const fields: Describe = (node) =>
  declarators(childrenOfType(node, "variable_declarator"), (part) => ({
    kind: "variable",
    name: field(part, "name")?.text,
  }));

export const JAVA: Grammar = {
  wasm: "java",
  gaps: { omit: /(?<=import )module |@\w+(?= ?\.\.\.)/g, rename: /(?<=instanceof |case )\w+(?:\.\w+)+(?=\()/g },
  definitions: {
    method_declaration: "function",
    constructor_declaration: "function",
    compact_constructor_declaration: "function",
    annotation_type_element_declaration: "function",
    lambda_expression: "function",
    class_declaration: "class",
    record_declaration: "class",
    enum_declaration: "class",
    interface_declaration: "type",
    annotation_type_declaration: "type",
    enum_constant: (node) => ({
      kind: "variable",
      name: field(node, "name")?.text ?? "",
      role: "unlisted",
      partial: node.nextSibling?.type === "enum_body_declarations",
    }),
    field_declaration: fields,
    constant_declaration: fields,
  },
};
