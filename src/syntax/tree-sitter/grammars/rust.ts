import { field, type Grammar, withoutGenerics } from "../grammar.js";

const bareType = (written: string) => withoutGenerics(written).replace(/^.*(?:::|[&\s])/s, "") || written;

export const RUST: Grammar = {
  wasm: "rust",
  definitions: {
    function_item: "function",
    function_signature_item: "function",
    closure_expression: "function",
    macro_definition: "function",
    struct_item: "type",
    enum_item: "type",
    union_item: "type",
    type_item: "type",
    associated_type: "type",
    trait_item: "type",
    mod_item: "module",
    const_item: "variable",
    static_item: "variable",
    impl_item(node) {
      const type = bareType(field(node, "type")?.text ?? "");
      const trait = field(node, "trait")?.text;
      const name = trait ? `impl ${bareType(trait)} for ${type}` : `impl ${type}`;
      return { kind: "class", name, scope: type, aliases: [type, name.slice("impl ".length)] };
    },
    let_declaration(node) {
      const [name, value] = [field(node, "pattern"), field(node, "value")];
      if (value?.type !== "closure_expression" || name?.type !== "identifier") return undefined;
      return { kind: "function", name: name.text, value };
    },
  },
  prefixes: ["attribute_item"],
  opaque: "macro_invocation",
  gaps: {
    omit: /\bsafe(?= fn| static)|(?<=[{,]\s{0,40})#\[cfg\(.*?\)\](?=\s*\w+\s*[,:}])/g,
    rename: /\btry(?=!)/g,
    lines: /[~$]/,
  },
};
