import { childrenOfType, type Describe, declarators, field, type Grammar, withBody } from "../grammar.js";

const members: Describe = (node) =>
  declarators(childrenOfType(node, "const_element", "property_element"), (part) => {
    const name = part.firstNamedChild?.text;
    return { kind: "variable", name, aliases: name?.startsWith("$") ? [name.slice(1)] : [] };
  });

export const PHP: Grammar = {
  wasm: "php",
  gaps: { omit: /\b(?:private|protected|public)\(set\)/g, lines: /\|>/ },
  definitions: {
    function_definition: "function",
    method_declaration: "function",
    anonymous_function: "function",
    arrow_function: "function",
    class_declaration: "class",
    trait_declaration: "class",
    enum_declaration: "class",
    interface_declaration: "type",
    namespace_definition: withBody("module"),
    const_declaration: members,
    property_declaration: members,
    assignment_expression(node) {
      const [name, value] = [field(node, "left"), field(node, "right")];
      if (name?.type !== "variable_name" || !value?.type.endsWith("_function")) return undefined;
      return { kind: "function", name: name.text, aliases: [name.text.slice(1)], value };
    },
  },
};
