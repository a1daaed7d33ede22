import { assignments, field, type Grammar, qualifiedAs, strayWords } from "../grammar.js";

export const RUBY: Grammar = {
  wasm: "ruby",
  overlooked: strayWords("identifier", /^[ \t]*end(?=[ \t]*(?:#.*)?$)/gm),
  definitions: {
    method: "function",
    singleton_method(node) {
      const name = field(node, "name")?.text;
      return { kind: "function", name, aliases: [`${field(node, "object")?.text}.${name}`] };
    },
    lambda: "function",
    class: qualifiedAs("class"),
    module: qualifiedAs("module"),
    assignment: assignments("constant"),
    // `private def name` is a call whose argument is the method.
    call(node) {
      const value = field(node, "arguments")?.firstNamedChild;
      if (value?.type !== "method" && value?.type !== "singleton_method") return undefined;
      return { kind: "function", name: field(value, "name")?.text, value };
    },
  },
};
