// The strings and comments of each language. Within a list, special forms come after general ones.
import { matchAt, pastMatch } from "../spans.js";
import { jsx } from "./jsx.js";
import type { Lexer, LexRule } from "./lexer.js";
import { directive } from "./preprocessor.js";
import { asValue, blockComment, heredoc, inert, lineComment, literal, plain, quoted, regexLiteral } from "./rules.js";

const SLASHES = lineComment(/\/\//);
const HASH = lineComment(/#/);
const C_COMMENTS = [SLASHES, blockComment("/*", "*/")];
const NESTED_COMMENTS = [SLASHES, blockComment("/*", "*/", true)];
const DOUBLE = quoted(/"/);
const EITHER = quoted(/["']/);
/** One character only, so a lifetime, a label or a digit separator opens nothing. */
const CHARACTER = literal(/(?<!\b\d[\w']{0,30})'(?:[^\\'\n]|[\ud800-\udfff]{2}|\\.[^'\n]{0,9})'/);
/** Quotes count only where they close on their line and are no apostrophe. */
const LENIENT_QUOTES = literal(/"(?:[^"\\\n]|\\.){0,2000}"|(?<!\w)'(?:[^'\\\n]|\\.){0,200}'(?!\w)/);
const BACKTICK_NAME = plain(/`[^`\n]{1,200}`/);
const DOLLAR_BRACE = /\$\{/;
const lastThree = (opener: string) => opener.slice(-3);
const hashesOf = (opener: string) => opener.replace(/[^#]/g, "");
const RAW = { multiline: true, escape: false } as const;
const TRIPLE = { multiline: true, close: lastThree };

export const TYPESCRIPT = [
  ...C_COMMENTS,
  lineComment(/(?<![\s\S])#!/),
  EITHER,
  quoted(/`/, { multiline: true, interpolation: DOLLAR_BRACE }),
  regexLiteral,
];
export const JSX = [...TYPESCRIPT, ...jsx];

const FORMATTED = { escape: /\\N\{[^}\n]*\}|\\(?:\r\n|[^{])|\{\{/, interpolation: /\{/ };
/** The format after a colon or `!r`, as in `{n:#x}` or `{name:'^9}`, is not code. */
const FORMAT_SPEC: LexRule = {
  start: /:(?=[^{}\n]{0,40}[{}])/,
  read(lexer) {
    const island = lexer.islands.at(-1);
    if (!island) return;
    const inside = lexer.marks.slice(-64);
    const depth = inside
      .slice(inside.indexOf(island.open) + 1)
      .reduce((sum, { side }) => sum + (side === "open" ? 1 : -1), 0);
    if (depth === 0) lexer.at = pastMatch(/[^{}"]*/y, lexer.source, lexer.at);
  },
};
export const PYTHON = [
  HASH,
  EITHER,
  quoted(/"""|'''/, TRIPLE),
  quoted(/\b(?:[fF][rR]?|[rR][fF])["']/, FORMATTED),
  quoted(/\b(?:[fF][rR]?|[rR][fF])(?:"""|''')/, { ...FORMATTED, ...TRIPLE }),
  FORMAT_SPEC,
];

export const GO = [...C_COMMENTS, DOUBLE, CHARACTER, quoted(/`/, RAW)];

export const RUST = [
  ...NESTED_COMMENTS,
  quoted(/"/, { multiline: true }),
  CHARACTER,
  quoted(/\b[bc]?r#*"/, { ...RAW, close: (opener) => `"${hashesOf(opener)}` }),
];

export const JAVA = [...C_COMMENTS, DOUBLE, CHARACTER, quoted(/"""/, TRIPLE)];

export const C = [
  ...C_COMMENTS,
  DOUBLE,
  CHARACTER,
  quoted(/\b(?:u8|[uUL])?R"[^\s()\\]{0,16}\(/, {
    ...RAW,
    close: (opener) => `)${opener.slice(opener.indexOf('"') + 1, -1)}"`,
  }),
  directive,
];

export const CSHARP = [
  ...C_COMMENTS,
  DOUBLE,
  CHARACTER,
  quoted(/\$"/, { escape: /\\.|\{\{/, interpolation: /\{/ }),
  quoted(/@"/, { multiline: true, escape: /""/ }),
  quoted(/(?:\$@|@\$)"/, { multiline: true, escape: /""|\{\{/, interpolation: /\{/ }),
  quoted(/\${0,9}"{3,}/, { ...RAW, close: (opener) => opener.replaceAll("$", "") }),
  directive,
];

const INTERPOLATED = { multiline: true, interpolation: /#\{/ };
const PERCENT = {
  multiline: true,
  close: (opener: string) => ")]}>"["([{<".indexOf(opener.slice(-1))] ?? opener.slice(-1),
  nests: (opener: string) => /[([{<]$/.exec(opener)?.[0],
};
/** `puts /x/` passes a literal, where `a / b` and `a/b` divide. */
const startsArgument = ({ source }: Lexer, from: number) =>
  matchAt(/(?<=\w |^[ \t]{0,80}).[^\s=]/my, source, from) !== null;
export const RUBY = [
  HASH,
  quoted(/["`]/, INTERPOLATED),
  quoted(/'/, { multiline: true }),
  asValue(quoted(/\//, INTERPOLATED), startsArgument),
  asValue(quoted(/%[qQwWiIrsx]?[^\w\s=]/, PERCENT), startsArgument),
  plain(/\$["'`/]|(?:\bdef |(?<![\w:"']):|\.)[`/%]|(?<![\w)\]?])\?\\?[^\w\s](?![\w"'])/),
  heredoc(/<<[-~]?(?:"[^"\n]+"|'[^'\n]+'|`\w+`)|<<[-~]\w+|(?<!\w)<<[A-Z_]+\b/, { interpolation: /(?<!\\)#\{/g }),
  inert(/^=begin\b/, /^=end.*/gm),
  inert(/^__END__\r?$/, /(?![\s\S])/g),
];

export const PHP = [
  ...C_COMMENTS,
  {
    start: /\/\/|#(?!\[)/,
    read(lexer, from) {
      lexer.at = matchAt(/\?>|\n/g, lexer.source, from)?.index ?? lexer.source.length;
      lexer.comments.push({ from, to: lexer.at });
    },
  } satisfies LexRule,
  quoted(/'/, { multiline: true }),
  quoted(/["`]/, { multiline: true, interpolation: /\{(?=\$)/ }),
  heredoc(/<<<[ \t]*["']?\w+["']?/, { afterTerminator: "\\b" }),
  inert(/\?>|(?<![\s\S])(?=[\s\S]*<\?)/, /<\?(?:php|=)?/g),
];

const BLANKS = /(?:\s|#.*)*/y;
const CASE_PATTERN = /\(?(?:[^\n()"'\\;]|\\\r?[\s\S]|"[^"]*"|'[^']*'|\((?:[^()\n]|\([^()\n]*\))*\)){1,2000}\)/y;
/** The pattern of a `case` arm ends with a bracket that nothing opened. */
const CASE_ARM: LexRule = {
  start: /\bin(?=\s)(?<=\bcase[ \t](?:(?!\sin\s).){1,200}\sin)|;(?<!\(\([^\n)]{0,80};)(?:;&?|&)/,
  read(lexer) {
    const from = pastMatch(BLANKS, lexer.source, lexer.at);
    const word = matchAt(/(?!esac\b)\S{1,30}/y, lexer.source, from)?.[0];
    if (word && matchAt(CASE_PATTERN, lexer.source, from)) lexer.at = CASE_PATTERN.lastIndex;
    else if (word && word !== "}") lexer.addUnclosed(from, word);
  },
};
export const SHELL = [
  lineComment(/(?<![^\s;&(])#/),
  plain(/\\[\s\S]|<<</),
  quoted(/'/, RAW),
  quoted(/\$'|`/, { multiline: true }),
  quoted(/"/, {
    multiline: true,
    escape: /\\[\s\S]|\$\{(?![#!]?\w+\[[^\]{}]*\})[^{}"`\n]*\}|`[^`]*`/,
    interpolation: /\$[({]/,
  }),
  literal(/\$\{(?![#!]?\w+\[[^\]{}]*\})[^{}"'`\n]*\}|(?<==~ {1,4})(?:[^\s"'\\]|\\.)+(?= +(?:\]\]|&&|\|\|))/),
  heredoc(/<<-?[ \t]*(?:"[^"\n]+"|'[^'\n]+'|\\?[A-Za-z_!][\w.-]*(?![\w.-]|[ \t]*\)\)))/),
  CASE_ARM,
];

export const CSS = [blockComment("/*", "*/"), EITHER, plain(/\\./), literal(/\burl\([^"'()\n]*\)/)];
export const SCSS = [...CSS, SLASHES];
export const JSON_WITH_COMMENTS = [...C_COMMENTS, DOUBLE];

export const KOTLIN = [
  ...NESTED_COMMENTS,
  CHARACTER,
  BACKTICK_NAME,
  quoted(/"/, { interpolation: DOLLAR_BRACE }),
  quoted(/"""/, { ...TRIPLE, escape: /"(?=""")/, interpolation: DOLLAR_BRACE }),
];

export const SCALA = [
  ...NESTED_COMMENTS,
  CHARACTER,
  BACKTICK_NAME,
  DOUBLE,
  quoted(/(?<=\w)"/, { escape: /\\.|\$[$"]/, interpolation: DOLLAR_BRACE }),
  quoted(/"""/, { ...TRIPLE, escape: /"(?=""")/ }),
];

export const SWIFT = [
  ...NESTED_COMMENTS,
  quoted(/"/, { escape: /\\[^(]/, interpolation: /\\\(/ }),
  quoted(/"""/, { ...TRIPLE, escape: /\\[^(]/, interpolation: /\\\(/ }),
  quoted(/#{1,9}(?:"""|"|\/)/, { ...RAW, close: (opener) => opener.replaceAll("#", "") + hashesOf(opener) }),
  { ...directive, start: /^[ \t]*#(?:if|elseif|else|endif)\b/ },
];

export const DART = [
  ...NESTED_COMMENTS,
  quoted(/["']/, { interpolation: DOLLAR_BRACE }),
  quoted(/"""|'''/, { ...TRIPLE, interpolation: DOLLAR_BRACE }),
  quoted(/\br["']/, { escape: false }),
  quoted(/\br(?:"""|''')/, { ...TRIPLE, escape: false }),
];

export const GROOVY = [
  ...C_COMMENTS,
  EITHER,
  quoted(/"/, { interpolation: DOLLAR_BRACE }),
  quoted(/"""|'''/, TRIPLE),
  regexLiteral,
];
export const MOONBIT = [
  SLASHES,
  CHARACTER,
  quoted(/"/, { escape: /\\[^{]/, interpolation: /\\\{/ }),
  literal(/[#$]\|.*/),
];
export const ZIG = [SLASHES, CHARACTER, DOUBLE, literal(/\\\\.*/)];
export const C_LIKE = [...C_COMMENTS, EITHER, quoted(/"""/, TRIPLE)];

const LONG_BRACKET = { ...RAW, close: (opener: string) => `]${opener.replace(/[^=]/g, "")}]` };
export const LUA = [lineComment(/--/), EITHER, quoted(/(?:--)?\[=*\[/, LONG_BRACKET)];
export const ELIXIR = [
  HASH,
  quoted(/["']/, INTERPOLATED),
  quoted(/~[a-zA-Z][([{<|/"']/, { multiline: true, close: PERCENT.close }),
  quoted(/(?:~[a-zA-Z])?(?:"""|''')/, TRIPLE),
  plain(/(?<!\w)\?\\?\S/),
];
export const SQL = [
  lineComment(/--/),
  blockComment("/*", "*/"),
  quoted(/["'`]/, { multiline: true, escape: /\\\\|\\'(?![,;)\s])/ }),
];
export const TOML = [
  HASH,
  DOUBLE,
  quoted(/'/, { escape: false }),
  quoted(/"""/, TRIPLE),
  quoted(/'''/, { ...TRIPLE, escape: false }),
];
export const HCL = [
  ...C_COMMENTS,
  HASH,
  quoted(/"/, { escape: /\\.|\$\$/, interpolation: DOLLAR_BRACE }),
  heredoc(/<<-?\w+/),
];
export const HASH_COMMENTED = [lineComment(/(?<![$\\{])#/), plain(/\\./), LENIENT_QUOTES, quoted(/"""/, TRIPLE)];

/** For a file of no known language, which may be prose. */
export const UNKNOWN = [
  lineComment(/(?<!\S)(?:\/\/|#(?=[ !]))/),
  { ...blockComment("/*", "*/"), start: /(?<!\S)\/\*/ },
  LENIENT_QUOTES,
];
