// How declarations start, in each style of language.
import type { Definition } from "../reader.js";
import type { DeclarationKind } from "../types.js";
import type { LexRule } from "./lexer.js";

/** What the scanner needs to know of a language. */
export interface Dialect {
  readonly lexicon: readonly LexRule[];
  /** Tried in order at the start of each statement. */
  readonly heads: readonly Head[];
  /** How a body ends: at its brace unless given; where the indentation ends; or at an `end` line. */
  readonly blocks?: "indent" | "end";
}

/** The start of a declaration. Its sticky pattern has a `name` group, and may have an `owner` group. */
export interface Head {
  readonly kind: DeclarationKind;
  readonly pattern: RegExp;
  /** It looks like a call, so it declares something only if a body follows. */
  readonly needsBody?: boolean;
  /** It adds members to a type declared elsewhere, and is named with this keyword. */
  readonly extends?: string;
  /** Without a body, it is a signature of the function that follows. */
  readonly overloads?: boolean;
  /** Holds for everything that it matches. */
  readonly fixed?: Pick<Definition, "name" | "scope" | "role">;
}

const NAME = String.raw`[A-Za-z_$\u0080-\uffff][\w$\u0080-\uffff]{0,200}(?![\w$\u0080-\uffff])`;
export const GENERICS = String.raw`(?:<(?:[^<>\n]|<(?:[^<>\n]|<[^<>\n]*>)*>){0,200}>)`;
const MODIFIERS = String.raw`(?:(?:${"public private protected internal fileprivate open final abstract sealed static override export default declare async suspend inline noinline extern unsafe const pub priv data value inner annotation enum companion case implicit lazy operator infix tailrec external actual expect lateinit mutating nonmutating nonisolated convenience required indirect dynamic weak unowned class partial readonly virtual local global base mixin transparent typedef comptime threadlocal".replaceAll(" ", "|")})(?:\([\w :]*\)|\[\w+\])?[ \t]+(?:"+[ \t]+)?){0,8}`;
const STATEMENTS =
  "if|else|for|foreach|while|do|switch|match|when|catch|try|return|throw|new|await|yield|case|with|using|lock|synchronized|function|sizeof|typeof|assert|super|defined|requires";

const head = (kind: DeclarationKind, source: string, more?: Partial<Head>): Head => ({
  kind,
  pattern: new RegExp(source, "dy"),
  ...more,
});

/** Functions that a keyword introduces: `fun <T> Owner.name`, `func (r *Owner) name`, `fn Owner::name`. */
const keywordFunction = (keywords: string): Head =>
  head(
    "function",
    String.raw`${MODIFIERS}(?:${keywords})(?! interface\b)(?:[ \t*]+|(?=[<[]))(?:(?:${GENERICS}|\[[^\]\n]+\])[ \t]*)?` +
      String.raw`(?:\(\w*[ *]*?(?<receiver>\w+)(?:\[[^\]\n]*\])?\)[ \t]*(?=\w+[([]))?` +
      String.raw`(?:(?<owner>${NAME}(?:\.${NAME}){0,8})${GENERICS}?\??(?:\.|::?)(?=[\w\`[]))?` +
      String.raw`(?<name>${NAME}(?:[?!]|=(?=\()|(?:-\w+)*)|\`[^\`\n]+\`|[-+*/%<>=!&|^~:[\]]+)`,
  );

const typeHead = (kind: DeclarationKind, keywords: string): Head =>
  head(
    kind,
    String.raw`${MODIFIERS}(?:fun )?(?:${keywords})[ \t]+(?!(?:func|var|let|extends)\b)(?<name>${NAME}(?:\.${NAME})*)`,
  );

const CLASSES = typeHead("class", "class|object|actor|contract");
const TYPES = [
  head(
    "type",
    String.raw`${MODIFIERS}const (?<name>${NAME}) = (?:packed |extern )?(?:struct|enum|union|opaque|error)\b`,
  ),
  CLASSES,
  head("class", String.raw`${MODIFIERS}companion (?<name>object)\b`, { fixed: { name: "Companion", scope: "" } }),
  head("type", String.raw`${MODIFIERS}(?:struct|enum|union)(?: class)?[ \t]+(?<name>${NAME})(?![ \t]*[\w*;])`),
  typeHead("type", "interface|trait|protocol|mixin|record|type|typealias|suberror|message|service"),
  typeHead("module", "namespace|module|mod|library"),
  head("class", String.raw`${MODIFIERS}extension[ \t]+(?<name>${NAME})`, { extends: "extension" }),
  head("class", String.raw`${MODIFIERS}impl${GENERICS}?[ \t]+(?:[^{\n]{1,200}? for )?&?(?:\w+::)*(?<name>${NAME})`, {
    extends: "impl",
  }),
];
const MODULES = typeHead("module", "module|defmodule");
const VARIABLES = head("variable", String.raw`${MODIFIERS}(?:val|var|let|const)[ \t]+(?:mut )?(?<name>${NAME})`);
const INITIALISERS = head(
  "function",
  String.raw`${MODIFIERS}(?<name>init|deinit|constructor|subscript)(?=[?!]?[ \t]*[({<])`,
);
const TESTS = head("function", String.raw`test[ \t]+(?<name>"+)`, { needsBody: true });

/** `Type name(...) {`, as C, Java, Dart and JavaScript methods are written. */
const TYPED_FUNCTION = head(
  "function",
  String.raw`(?!(?:${STATEMENTS})\b)(?:(?:(?:::)?[\w$@][\w$:.?[\]]{0,200}(?<!:)${GENERICS}?\??|${GENERICS})(?:[ \t*&]+|[ \t*&]*\r?\n[ \t]*)){0,8}?\*?` +
    String.raw`(?:(?<owner>${NAME}(?:::${NAME}){0,8})${GENERICS}?(?:::|\.))?(?!(?:${STATEMENTS})\b)` +
    String.raw`(?<name>operator(?: ?[-+*/%<>=!&|^~]+| ?\[\]| ?\(\)| [\w:]+)|[~#]?${NAME}|"+)(?=[ \t]*${GENERICS}?\(|(?<=\bget \w+)[ \t]*(?:async[ \t]*)?(?:\{|=>))`,
  { needsBody: true },
);

/** `name = (...) =>` and `name: function`. */
const BOUND_FUNCTION = head(
  "function",
  String.raw`${MODIFIERS}(?:(?:const|let|var)[ \t]+)?(?:(?<owner>[\w$.]{1,100}?)(?:\.prototype)?\.(?=[\w$]+[ \t]*=))?(?<name>#?${NAME})(?:(?::[^=\n]{1,200})?[ \t]*=|:)\s*(?:async\s*)?` +
    String.raw`(?=function\b|${NAME}[ \t]*=>|${GENERICS}?\((?:[^()]|\([^()]{0,200}\)){0,500}\)(?::[^=;\n]{1,200})?\s*=>)`,
);

const DEFAULT_FUNCTION = head("function", String.raw`export (?<name>default)(?= (?:async )?(?:function\b|\())`);
const OBJECT_MEMBER = head("variable", String.raw`(?<name>${NAME})(?=: \{)`, { fixed: { role: "holder" } });

/** MoonBit's `impl Trait for Type with method`. */
const TRAIT_METHOD = head(
  "function",
  String.raw`${MODIFIERS}impl(?:\[[^\]\n]*\])? [@\w./]+(?: for (?<owner>\w+)(?:\[[^\]\n]*\])?)? with (?<name>${NAME})`,
);

const DART_TYPE = String.raw`(?:[\w.]{1,200}${GENERICS}?|\([^()\n]{1,200}\))\??`;
const DART_HEADS = [
  head("type", `typedef (?<name>${NAME})(?=${GENERICS}? =)`),
  head("variable", `(?:static |late ){0,2}(?:const|final|var) (?:${DART_TYPE} )?(?<name>${NAME})(?= ?[=;])`),
  // Abstract methods and constructors have no body, but unlike a call they have a word before the name.
  head(
    "function",
    String.raw`(?!(?:${STATEMENTS})\b)(?:${DART_TYPE} ){1,3}(?:(?<owner>${NAME})\.)?(?<name>${NAME})(?=${GENERICS}?\()`,
    { fixed: { role: "prototype" } },
  ),
];

const SHELL_FUNCTION = head("function", String.raw`(?<name>[\w:.-]+)(?=[ \t]*\([ \t]*\))`);
const STYLE_RULE = head("rule", String.raw`(?<name>[^\s{};][^{};]{0,1000}?)(?=\s*\{)`);
const LABELLED_BLOCK = head("rule", String.raw`(?<name>\w+(?:[ \t]+"+)*)(?=[ \t]*\{)`);

const FUNCTIONS = keywordFunction("function|func|fun|fn|def|sub|proc|modifier");

/** The ways in which languages write their declarations. */
export const STYLES = {
  keyword: { heads: [FUNCTIONS, TRAIT_METHOD, INITIALISERS, TESTS, ...TYPES, VARIABLES] },
  typed: { heads: [...TYPES, TYPED_FUNCTION] },
  dart: { heads: [...TYPES, TYPED_FUNCTION, ...DART_HEADS] },
  mixed: { heads: [FUNCTIONS, ...TYPES, TYPED_FUNCTION, BOUND_FUNCTION] },
  script: {
    heads: [
      { ...keywordFunction("function"), overloads: true },
      DEFAULT_FUNCTION,
      ...TYPES,
      BOUND_FUNCTION,
      VARIABLES,
      TYPED_FUNCTION,
      OBJECT_MEMBER,
    ],
  },
  python: { heads: [keywordFunction("def"), CLASSES], blocks: "indent" },
  ended: { heads: [keywordFunction("defmacrop?|defp?|function"), CLASSES, MODULES], blocks: "end" },
  shell: { heads: [keywordFunction("function"), SHELL_FUNCTION] },
  stylesheet: { heads: [STYLE_RULE] },
  labelled: { heads: [LABELLED_BLOCK] },
} as const;
