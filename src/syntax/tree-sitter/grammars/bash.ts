import { childrenOfType, declarators, field, type Grammar, strayWords } from "../grammar.js";

export const BASH: Grammar = {
  wasm: "bash",
  overlooked: strayWords("word", /(?<!\\\n)^[ \t]*(?:fi|done|esac)(?=[ \t]*(?:#.*)?$)/gm),
  definitions: {
    function_definition: "function",
    variable_assignment: "variable",
    declaration_command: (node) =>
      declarators(childrenOfType(node, "variable_assignment", "variable_name"), (value) => ({
        kind: "variable",
        name: field(value, "name")?.text,
        value,
      })),
  },
  gaps: { lines: /=~|<<.*<<|<>|\bcoproc\b|\$\[|\d#|[@!?*+]\(|\$\{[^}]*[^\w}]/, countless: true },
};
