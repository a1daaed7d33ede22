import type { Node } from "web-tree-sitter";
import type { DeclarationKind } from "../../types.js";
import {
  type Describe,
  declarators,
  field,
  type Grammar,
  type NodeDefinition,
  qualifiedAs,
  splitName,
  withBody,
} from "../grammar.js";

/** Digs the name out of `*(*name[2])(int)`. It is a function's if the parameters bind to it directly. */
function declared(declarator: Node | undefined): NodeDefinition | undefined {
  let kind: DeclarationKind = "variable";
  let node = declarator;
  while (node?.type.endsWith("declarator")) {
    if (node.type === "function_declarator") kind = "function";
    else if (node.type !== "parenthesized_declarator" && node.type !== "attributed_declarator") kind = "variable";
    node =
      field(node, "declarator") ?? node.namedChildren.find(({ type }) => /declarator$|identifier$|_name$/.test(type));
  }
  if (!node?.text) return undefined;
  const written = node.text.replace(/(?<!operator\s*)\(.*/s, "");
  // A macro before the type makes the parser take the type for part of the name.
  return { kind, ...splitName(node.hasError ? written.replace(/^.*[\s*&]/s, "") : written) };
}

const TYPES: Readonly<Record<string, DeclarationKind>> = {
  class_specifier: "class",
  struct_specifier: "class",
  union_specifier: "type",
  enum_specifier: "type",
};

function variableOrPrototype(part: Node): NodeDefinition | undefined {
  const found = declared(part);
  const value = field(part, "value");
  if (found && value?.type === "lambda_expression") return { ...found, kind: "function", value };
  return found?.kind === "function" ? { ...found, role: "prototype" } : found;
}

/** `struct Point { ... } origin;` declares a type too. */
const declaration: Describe = (node) => {
  const parts = node.childrenForFieldName("declarator");
  const type = field(node, "type");
  const [kind, name] = [TYPES[type?.type ?? ""], field(type, "body") && field(type, "name")?.text];
  if (!type || !kind || !name || parts.length === 0) return declarators(parts, variableOrPrototype);
  const describe = (part: Node) =>
    part === type ? { kind, ...splitName(name), value: type } : variableOrPrototype(part);
  return declarators([type, ...parts], describe, "tangle");
};

const MACRO = String.raw`\b(?:[A-Z][A-Z\d]*_\w*|[A-Z]{3,}|_\w+|va_arg|(?:PRI|SCN)[a-zX]\w*)\b`;
/** A directive, rare syntax, a macro anywhere but in the place of a value, or a keyword of C++ that C may use as a name. */
const GAPS = new RegExp(
  [
    String.raw`^\s*[#@]|= \{[^{}]*\}[,)]|\}\]\(|->\*|\.\.\.|goto \*|: \d+ =|\b(?:template (?:class|struct)|consteval|typeof|using enum)\b`,
    String.raw`${MACRO}[ \t]*[\w(*&:{"]`,
    String.raw`(?:^|[\w)\]"](?<!return|case)[ \t])[ \t]*${MACRO}`,
    String.raw`\b(?:new|delete|class|template|this|try|namespace)[ \t]*(?:[,;)=.]|->)`,
  ].join("|"),
  "m",
);

/** Macros that would otherwise join the next declaration or hide one: on a line apart, after `class`, after a prototype. */
const LONE_MACROS = new RegExp(
  [
    String.raw`^[ \t]*${MACRO}(?:\([^()\n]*\))?(?=[ \t\r]*\n(?:[ \t\r]*\n|[ \t]*(?:public|private|protected):))`,
    String.raw`(?<=\b(?:class|struct) )${MACRO}(?= \w+\s*(?:[:{]|final))`,
    String.raw`(?<=\)\s{1,20})(?:__\w+(?: ?\(\([^()]*\)\))?\s*(?!\B\w)){1,6}(?=;)`,
  ].join("|"),
  "gm",
);

const OBJECTIVE_C = /^(?:#import|@interface|@protocol)\b/m;

export const CPP: Grammar = {
  wasm: "cpp",
  definitions: {
    function_definition(node) {
      const found = declared(field(node, "declarator"));
      // `class API Name {` parses as a function without parameters.
      const isClass = found?.kind === "variable" && field(node, "type")?.type.endsWith("_specifier");
      return found && { ...found, kind: isClass ? "class" : "function" };
    },
    lambda_expression: "function",
    declaration,
    field_declaration: declaration,
    type_definition(node) {
      const value = field(node, "type");
      const isForward = value?.type.endsWith("_specifier") && !field(value, "body");
      const tag = field(value, "body") && field(value, "name")?.text;
      const role = isForward ? "prototype" : undefined;
      const parts = node.childrenForFieldName("declarator");
      const aliasesOf = (part: Node) => (tag && part === parts[0] ? [tag] : []);
      return declarators(
        parts,
        (part) => ({ ...declared(part), kind: "type", value, role, aliases: aliasesOf(part) }),
        "tangle",
      );
    },
    ...Object.fromEntries(Object.entries(TYPES).map(([type, kind]) => [type, withBody(kind)])),
    alias_declaration: "type",
    concept_definition: "type",
    namespace_definition: qualifiedAs("module"),
    preproc_def: "variable",
    preproc_function_def: "function",
  },
  wrappers: ["template_declaration", "linkage_specification", "friend_declaration"],
  gaps: { omit: LONE_MACROS, lines: GAPS, files: OBJECTIVE_C, conditionals: true, countless: true },
};
