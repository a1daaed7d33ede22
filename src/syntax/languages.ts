// The table of languages, and the reader of each.
import type { Text } from "../text/text.js";
import type { Flavour } from "./formats/tags.js";
import type { Reader } from "./reader.js";
import type * as Heads from "./scanner/heads.js";
import type { Dialect } from "./scanner/heads.js";
import type * as Lexicons from "./scanner/lexicons.js";
import type { Grammar } from "./tree-sitter/grammar.js";
import { BASH } from "./tree-sitter/grammars/bash.js";
import { CPP } from "./tree-sitter/grammars/cpp.js";
import { CSHARP } from "./tree-sitter/grammars/csharp.js";
import { CSS } from "./tree-sitter/grammars/css.js";
import { GO } from "./tree-sitter/grammars/go.js";
import { JAVA } from "./tree-sitter/grammars/java.js";
import { JAVASCRIPT, TSX, TYPESCRIPT } from "./tree-sitter/grammars/javascript.js";
import { PHP } from "./tree-sitter/grammars/php.js";
import { PYTHON } from "./tree-sitter/grammars/python.js";
import { RUBY } from "./tree-sitter/grammars/ruby.js";
import { RUST } from "./tree-sitter/grammars/rust.js";

export interface Language {
  /** Extensions and whole file names, in lower case. */
  readonly files: string;
  /** The programs that a `#!` line may name. */
  readonly interpreters?: RegExp;
  /** Its strings and comments. Named, not imported, so that this table loads nothing. */
  readonly lexicon?: keyof typeof Lexicons;
  /** How its declarations look to the scanner. */
  readonly style?: keyof typeof Heads.STYLES;
  readonly grammar?: Grammar;
  /** A parser of its own, in place of a grammar. */
  readonly format?: () => Promise<Reader>;
  /** Markup that may hold script and style blocks. */
  readonly flavour?: Flavour;
  /** That parser is quick enough for a file of any size. */
  readonly anySize?: boolean;
  /** HTML may stand among the code. */
  readonly hasTags?: boolean;
  /** Edits get no syntax check, because too little is known to call anything an error. */
  readonly unchecked?: boolean;
  readonly prose?: boolean;
}

function readerFor(extension: string): Promise<Reader> | undefined {
  const language = byFile.get(extension);
  return language && readerOf(language);
}

const markup = (flavour: Flavour) => async () => (await import("./formats/markup.js")).markupReader(flavour, readerFor);

/** A notebook's text is its cells, unless its JSON was asked for or is broken. */
export const CELLS: Language = {
  files: "ipynb",
  lexicon: "PYTHON",
  format: async () => (await import("./formats/notebook.js")).notebookReader(readerFor),
  anySize: true,
};

// biome-ignore format: one language a line
const LANGUAGES: readonly Language[] = [
  { files: "ts mts cts", interpreters: /^(?:ts-node|tsx|deno|bun)$/, lexicon: "TYPESCRIPT", style: "script", grammar: TYPESCRIPT },
  { files: "tsx", lexicon: "JSX", style: "script", grammar: TSX },
  { files: "js jsx mjs cjs", interpreters: /^node/, lexicon: "JSX", style: "script", grammar: JAVASCRIPT },
  { files: "py pyi pyw bzl", interpreters: /^python/, lexicon: "PYTHON", style: "python", grammar: PYTHON },
  { files: "go", lexicon: "GO", style: "keyword", grammar: GO },
  { files: "rs", lexicon: "RUST", style: "keyword", grammar: RUST },
  { files: "java", lexicon: "JAVA", style: "typed", grammar: JAVA },
  { files: "c h cc cpp cxx c++ hh hpp hxx h++ ipp tcc ino cu cuh", lexicon: "C", style: "typed", grammar: CPP },
  { files: "cs csx", lexicon: "CSHARP", style: "typed", grammar: CSHARP },
  { files: "rb rake gemspec ru gemfile rakefile", interpreters: /^ruby/, lexicon: "RUBY", style: "ended", grammar: RUBY },
  { files: "php phtml", interpreters: /^php/, lexicon: "PHP", style: "keyword", grammar: PHP, hasTags: true },
  { files: "sh bash bashrc bash_profile", interpreters: /^(?:ba|da)?sh$/, lexicon: "SHELL", style: "shell", grammar: BASH },
  { files: "css", lexicon: "CSS", style: "stylesheet", grammar: CSS },

  { files: "html htm", format: markup("html"), flavour: "html", anySize: true },
  { files: "erb ejs hbs handlebars mustache njk twig liquid jsp cshtml astro", format: markup("html"), flavour: "html", unchecked: true },
  { files: "xml svg xhtml xsd xsl xslt xaml plist csproj props targets resx rss wsdl", format: markup("xml"), anySize: true },
  { files: "vue", format: markup("vue"), flavour: "vue" },
  { files: "svelte", format: markup("svelte"), flavour: "svelte" },
  { files: "json jsonc ipynb geojson webmanifest code-workspace babelrc swcrc", format: async () => (await import("./formats/json.js")).reader, anySize: true },
  { files: "yaml yml", lexicon: "HASH_COMMENTED", format: async () => (await import("./formats/yaml.js")).reader },
  { files: "toml pipfile", lexicon: "TOML", format: async () => (await import("./formats/toml.js")).reader },
  { files: "md markdown mdx", format: async () => (await import("./formats/markdown.js")).reader, anySize: true, unchecked: true, prose: true },

  { files: "kt kts", lexicon: "KOTLIN", style: "keyword" },
  { files: "swift", lexicon: "SWIFT", style: "keyword" },
  { files: "scala sc sbt", lexicon: "SCALA", style: "keyword" },
  { files: "mbt", lexicon: "MOONBIT", style: "keyword" },
  { files: "zig zon", lexicon: "ZIG", style: "keyword" },
  { files: "dart", lexicon: "DART", style: "dart" },
  { files: "groovy gradle jenkinsfile", lexicon: "GROOVY", style: "mixed", unchecked: true },
  { files: "m mm glsl hlsl metal vert frag", lexicon: "C", style: "typed", unchecked: true },
  { files: "sol proto wgsl gleam hx json5 jsonl prisma", lexicon: "C_LIKE", style: "mixed" },
  { files: "scss less", lexicon: "SCSS", style: "stylesheet" },
  { files: "lua", lexicon: "LUA", style: "ended" },
  { files: "ex exs", lexicon: "ELIXIR", style: "ended" },
  { files: "tf tfvars hcl", lexicon: "HCL", style: "labelled" },
  { files: "sql", lexicon: "SQL", unchecked: true },
  { files: "zsh zshrc ksh", interpreters: /^[zk]sh$/, lexicon: "SHELL", style: "shell", unchecked: true },
  { files: "pl pm r ps1 psm1 graphql gql nix cmake", interpreters: /^perl/, lexicon: "HASH_COMMENTED", style: "mixed", unchecked: true },
];

const UNKNOWN: Language = { files: "", style: "mixed", hasTags: true, unchecked: true, prose: true };

const byFile = new Map(
  LANGUAGES.flatMap((language) => language.files.split(" ").map((file) => [file, language] as const)),
);

/** By the extension, or the name if it has none; failing that, by the text's `#!` line. */
export function languageOf(path: string, text?: Text): Language {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1).toLowerCase();
  const ending = name.slice(name.lastIndexOf(".") + 1);
  if (ending === "ipynb" && text && !/^\s*\{/.test(text.slice(0, 100))) return CELLS;
  const known = ending === name && !name.endsWith("file") ? undefined : byFile.get(ending);
  const program = !known && text && /^#! ?\S*\/(?:env +(?:-S +)?)?([\w.-]+)/.exec(text.slice(0, 100))?.[1];
  return known ?? ((program && LANGUAGES.find(({ interpreters }) => interpreters?.test(program))) || UNKNOWN);
}

/** Whether the path names a programming language or a data format, as opposed to prose or something unknown. */
export const isCode = (path: string): boolean => !languageOf(path).prose;

export async function dialectOf({ lexicon = "UNKNOWN", style }: Language): Promise<Dialect> {
  const [lexicons, { STYLES }] = await Promise.all([import("./scanner/lexicons.js"), import("./scanner/heads.js")]);
  return { lexicon: lexicons[lexicon], heads: [], ...(style && STYLES[style]) };
}

export const scannerOf = async (language: Language): Promise<Reader> =>
  (await import("./scanner/reader.js")).scannerReader(await dialectOf(language));

async function load(language: Language): Promise<Reader> {
  if (language.format) return language.format();
  const reader = language.grammar
    ? (await import("./tree-sitter/reader.js")).treeReader(language.grammar, await dialectOf(language))
    : await scannerOf(language);
  return language.hasTags ? (await import("./formats/loose-tags.js")).withLooseTags(reader) : reader;
}

/** Readers hold no state, so all share them. */
const readers = new Map<Language, Promise<Reader>>();

export function readerOf(language: Language): Promise<Reader> {
  const reader = readers.get(language) ?? load(language);
  readers.set(language, reader);
  return reader;
}
