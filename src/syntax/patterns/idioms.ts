// What patterns need to know of each grammar. In a context `§` is the fragment; in a spelling `%` is a made-up name.

import { withoutMisparses } from "./misparses.js";
import {
  losesShortCircuit,
  misreadInPython,
  misreadInRust,
  misreadInScript,
  nonAssociative,
  rejectedByPython,
  rejectedInScript,
} from "./misreadings.js";
import type { Node } from "./node.js";

export interface FragmentContext {
  readonly around: string;
  /** The fragment is one of a list, such as a property or a method, rather than an expression or a statement. */
  readonly member?: boolean;
  /** Used only if the fragment turns out to be a node of this type. */
  readonly only?: RegExp;
  /** Used only for a pattern that is written so. */
  readonly when?: RegExp;
  /** Adds a reading even when an earlier context has given one. */
  readonly also?: boolean;
}

export interface Idiom {
  /** Where a fragment may stand, likeliest first. */
  readonly contexts: readonly FragmentContext[];
  /** How to write a wildcard so that it parses, likeliest first: where a statement may start, and elsewhere. */
  readonly statements?: readonly string[];
  readonly spellings?: readonly string[];
  /** The nodes that hold statements or members. */
  readonly bodies: RegExp;
  /** What makes one statement of several. */
  readonly braces?: readonly [string, string];
  /** The statement that does nothing, where a body may not be empty. */
  readonly nothing?: string;
  readonly hasNoParentheses?: boolean;
  /** A line may run on from the one before, unless a `;` parts them. */
  readonly runsOn?: boolean;
  /** `'a'` and `"a"` are the same string. */
  readonly quotesAlike?: boolean;
  /** `$NAME` is also how the language writes a variable. */
  readonly hasSigil?: boolean;
  readonly hasMacros?: boolean;
  /** A disguise for a source that the grammar has parsed wrongly. */
  readonly mend?: typeof withoutMisparses;
  isOptional?(token: Node): boolean;
  commaMatters?(list: Node): boolean;
  reshape?(node: Node, code: Node[]): Node[];
  /** Whether the language would read this node otherwise than the grammar did. `origin` is the node that it was, or replaces. */
  misread?(node: Node, origin: Node): boolean;
  /** Whether the result lacks something that a capture did to the match as a whole. */
  loses?(capture: Node, match: Node, result: Node): boolean;
  /** Whether the language rejects this node, though the grammar took it. */
  rejects?(node: Node): boolean;
}

const code = (around: string, more?: Partial<FragmentContext>): FragmentContext => ({ around, ...more });
const member = (around: string, more?: Partial<FragmentContext>): FragmentContext => ({
  around,
  member: true,
  ...more,
});
const NAMED_ARGUMENT = /^\$?\w+\s*:(?!:)/;
/** Until its cases are spelled as cases, a `switch` would pass for a method. */
const NO_SWITCH = { when: /^(?!switch\b)/ };
const BRACES = ["{ ", " }"] as const;

const SCRIPT: Idiom = {
  contexts: [
    member("x = {§\n}", { only: /^pair$/ }),
    member("x = <x § />", { when: /^[$\w:-]+=["'{]/, also: true }),
    code("x = (§\n)", { also: true }),
    code("§", { also: true, only: /_declaration$/ }),
    code("§"),
    member("class X {§\n}", NO_SWITCH),
    member("x = {§\n}", NO_SWITCH),
    member("switch (x) {§\n}"),
    member("try {} §"),
    member("class X { §\nx() {} }", { when: /^@/ }),
    code("let x: §", { also: true, only: /^(?:generic|array)_type$/ }),
    code("let x: §"),
    member("interface X {§\n}", NO_SWITCH),
    member("function x(§) {}"),
  ],
  statements: ["%", "%;", "case %:"],
  spellings: ["%", '"%"', "{%}"],
  bodies: /^(?:program|statement_block|class_body|switch_case|switch_default|switch_body|interface_body)$/,
  braces: BRACES,
  runsOn: true,
  quotesAlike: true,
  mend: withoutMisparses,
  misread: misreadInScript,
  rejects: rejectedInScript,
  loses: losesShortCircuit,
};

const PYTHON: Idiom = {
  contexts: [
    code("§\n"),
    member("x(§\n)", { also: true, only: /^keyword_argument$/, when: /^[$\w]+=\S/ }),
    member("x = {§\n}", { also: true, only: /^(?:pair|dictionary_splat)$/ }),
    member("x(§\n)"),
    member("§\ndef x(): pass\n"),
    member("try: pass\n§\n"),
    member("if x: pass\n§\n"),
    member("def x(§\n): pass\n"),
  ],
  bodies: /^(?:module|block)$/,
  nothing: "pass",
  quotesAlike: true,
  // `a,` is a tuple, and so is the index of `x[a,]`.
  commaMatters: ({ type, code }) => (type === "subscript" ? code.length === 5 : code.length === 2),
  // A generator that is a call's only argument borrows the call's parentheses.
  reshape(node, code) {
    const [callee, generator] = code;
    if (node.type !== "call" || !callee || generator?.type !== "generator_expression") return code;
    const [open, close, inner] = [generator.code[0], generator.code.at(-1), generator.code.slice(1, -1)];
    if (!open || !close) return code;
    const span = { from: inner[0]?.from ?? open.to, to: inner.at(-1)?.to ?? open.to };
    return [callee, node.invent(generator, "argument_list", [open, generator.invent(span, "generator", inner), close])];
  },
  misread: misreadInPython,
  rejects: rejectedByPython,
};

const GO: Idiom = {
  contexts: [
    code("var x = §\n"),
    code("§\n", { only: /^(?:function|method|import)_declaration$/ }),
    member("var x = X{§}", { only: /^keyed_element$/ }),
    code("func x() {\n§\n}"),
    code("§\n"),
    member("type X struct {\n§\n}"),
    member("type X interface {\n§\n}"),
    member("func x() { switch {\n§\n} }"),
    code("var x §\n"),
  ],
  statements: ["%", "%;", "case %:", "%()", '"%"'],
  spellings: ["%", "% x", '"%"', "%()"],
  bodies: /^(?:source_file|statement_list|field_declaration_list)$/,
};

const RUST: Idiom = {
  contexts: [
    code("fn x() { x = §\n; }"),
    code("fn x() {\n§\n}"),
    code("fn x() {\n§;\n}"),
    member("fn x() { X {§\n} }"),
    member("struct X {§\n}"),
    member("fn x() { match x {§\n} }"),
    code("type X = §;"),
    member("fn x(§) {}"),
  ],
  statements: ["%;", "%", "% => x,", "%: X", "fn %();"],
  spellings: ["%", "%: X", "% => x"],
  bodies: /^(?:source_file|block|declaration_list)$/,
  braces: BRACES,
  hasMacros: true,
  // A macro that is read as a call has its `!` in its name.
  reshape: (node, code) =>
    code.flatMap((child) => {
      const { from, to } = child;
      if (node.source.text[to - 1] !== "!" || child.type !== "identifier") return child;
      return [node.invent({ from, to: to - 1 }, "identifier"), node.invent({ from: to - 1, to })];
    }),
  misread: misreadInRust,
};

/** Java, C# and C++ differ in little but where a function may stand. */
const typed = (
  method: string,
  more: readonly FragmentContext[],
  bodies: RegExp,
  spellings: readonly string[],
): Idiom => ({
  contexts: [
    member(method.replace("§", "x(§\n);"), { when: NAMED_ARGUMENT }),
    code(method.replace("§", "x = §\n;")),
    code(method.replace("§", "§\n")),
    code(method.replace("§", "§;\n")),
    member("class X {§\n};", { also: true, only: /^(?:field|method)_declaration$/, when: /[;}]$/ }),
    member("class X {§;\n};", { also: true, only: /^field_declaration$/ }),
    member("class X {§\n};"),
    code("§\n"),
    code("§;\n"),
    member(method.replace("§", "try {} §")),
    member(method.replace("§", "switch (x) {§\n}")),
    code(method.replace("§", "§ x;"), { also: true, only: /^(?:generic|template|array)_(?:type|name)$/ }),
    ...more,
    member("class X { void x(§) {} };"),
  ],
  statements: ["%;", "%", "int %;", "case %: ;", ...spellings],
  spellings: ["%", "X %", ...spellings],
  bodies,
  braces: BRACES,
});

const JAVA = typed(
  "class X { void x() {§} }",
  [member("§\nclass X {}")],
  /^(?:program|block|constructor_body|(?:class|interface)_body|switch_block_statement_group)$/,
  ["@%"],
);

const CSHARP = typed(
  "class X { void X() {§} }",
  [member("§\nclass X {}")],
  /^(?:compilation_unit|block|declaration_list|switch_section|preproc_(?:if|else|elif))$/,
  ["[%]"],
);

const CPP = typed(
  "void x() {§}",
  [member("X x = {§};")],
  /^(?:translation_unit|compound_statement|(?:field_)?declaration_list|case_statement|preproc_(?:if|ifdef|else|elif))$/,
  [],
);

const RUBY: Idiom = {
  contexts: [code("§\n"), member("x(§\n)"), member("begin\n§\nend"), member("case x\n§\nend")],
  statements: ["%", "%;", "when %"],
  spellings: ["%", "X%"],
  bodies: /^(?:program|body_statement|block_body|then|else|do|begin|ensure)$/,
  isOptional: ({ text, parent }) =>
    /^(?:argument_list|method_parameters)$/.test(parent?.type ?? "")
      ? text === "(" || text === ")"
      : text === parent?.type && /^(?:then|do)$/.test(text),
};

const PHP: Idiom = {
  contexts: [
    member("<?php x(§\n);", { when: NAMED_ARGUMENT }),
    code("<?php $x = §\n;"),
    code("<?php §\n"),
    code("<?php §;\n"),
    member("<?php class X {§\n}", { also: true, only: /^method_declaration$/ }),
    member("<?php class X {§\n}"),
    member("<?php class X {§;\n}"),
    member("<?php $x = [§\n];"),
    member("<?php try {} §"),
    member("<?php switch ($x) {§\n}"),
    member("<?php function x(§) {}"),
  ],
  statements: ["$%;", "$%", "%", "var $%;", "case %:"],
  spellings: ["$%", "%"],
  bodies: /^(?:program|compound_statement|declaration_list|colon_block|case_statement|default_statement)$/,
  braces: BRACES,
  hasSigil: true,
  misread: nonAssociative(/^(?:[=!]==?|<=?>)$/, /^[<>]=?$/),
};

const BASH: Idiom = {
  contexts: [
    code("§\n", { only: /^(?!command_substitution|expansion|simple_expansion|string|raw_string)/ }),
    member("x §\n"),
    member("case x in\n§\nesac"),
  ],
  statements: ["%", "%;", "%) ;;"],
  bodies: /^(?:program|compound_statement|do_group|if_statement|el(?:se|if)_clause|case_item|subshell)$/,
  braces: ["{ ", "; }"],
  nothing: ":",
  hasNoParentheses: true,
  hasSigil: true,
};

const CSS: Idiom = {
  contexts: [
    member("x {§;}", { only: /^declaration$/ }),
    member("x {§}"),
    member("§"),
    member("§;"),
    member("x { x: §; }"),
    member("§ {}", { also: true, only: /_selector$/ }),
  ],
  statements: ["%", "%: x;", "% {}"],
  spellings: ["%", '"%"'],
  bodies: /^(?:stylesheet|block|keyframe_block_list)$/,
  hasNoParentheses: true,
  quotesAlike: true,
  commaMatters: ({ type }) => type === "declaration" || type === "arguments",
};

/** By the name of the grammar's wasm file. */
export const IDIOMS: Readonly<Record<string, Idiom>> = {
  javascript: SCRIPT,
  typescript: SCRIPT,
  tsx: SCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
  "c-sharp": CSHARP,
  cpp: CPP,
  ruby: RUBY,
  php: PHP,
  bash: BASH,
  css: CSS,
};
