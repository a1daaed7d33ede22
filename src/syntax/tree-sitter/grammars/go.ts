import type { DeclarationKind } from "../../types.js";
import {
  childrenOfType,
  type Describe,
  declarators,
  field,
  type Grammar,
  type NodeDefinition,
  spanOf,
  withoutGenerics,
} from "../grammar.js";

/** In a bracketed group each spec stands alone; otherwise the one spec spans the declaration. */
const specs =
  (kind: DeclarationKind): Describe =>
  (declaration) => {
    const list = childrenOfType(declaration, "var_spec_list")[0] ?? declaration;
    const isGroup = list.children.some(({ type }) => type === "(");
    return list.namedChildren.flatMap((spec): NodeDefinition[] => {
      const names = spec.childrenForFieldName("name").filter(({ isNamed }) => isNamed);
      const value = field(spec, "value")?.firstNamedChild;
      let next = spec.nextNamedSibling;
      while (next?.isExtra) next = next.nextNamedSibling;
      // Constants without a value repeat that of the one before.
      const isRepeated = value && next?.type === "const_spec" && !field(next, "value");
      const among = isRepeated ? ({ parts: [spanOf(spec)], own: spanOf(spec), form: "tangle" } as const) : undefined;
      const bound = names.length === 1 && value?.type === "func_literal" && { kind: "function" as const, value };
      return declarators(
        names,
        ({ text }) => ({ kind, name: text, among, ...bound, ...(isGroup && { node: spec }) }),
        "tangle",
      );
    });
  };

export const GO: Grammar = {
  wasm: "go",
  gaps: { rename: /\bnew(?=\()/g },
  definitions: {
    function_declaration: "function",
    func_literal: "function",
    method_elem: (node) => ({ kind: "function", name: field(node, "name")?.text, role: "prototype" }),
    method_declaration(node) {
      const receiver = field(field(node, "receiver")?.firstNamedChild, "type")?.text ?? "";
      return {
        kind: "function",
        name: field(node, "name")?.text,
        owners: [withoutGenerics(receiver).replace(/[*()\s]/g, "")],
      };
    },
    short_var_declaration(node) {
      const [names, value] = [field(node, "left"), field(node, "right")?.firstNamedChild];
      if (value?.type !== "func_literal" || names?.namedChildCount !== 1) return undefined;
      return { kind: "function", name: names.text, value };
    },
    type_declaration: specs("type"),
    const_declaration: specs("variable"),
    var_declaration: specs("variable"),
  },
};
