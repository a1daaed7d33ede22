// Finds a file's import block, or where one would go.
import { isBlank } from "../../text/indent.js";
import type { LineRange, Text } from "../../text/text.js";
import { type Language, languageOf } from "../languages.js";
import { lex } from "../scanner/lexer.js";
import * as lexicons from "../scanner/lexicons.js";
import { blank, masked, outerFirst } from "../spans.js";

interface Style {
  /** Matches a whole statement, with its comments blanked and each string as `"…"` of spaces. */
  readonly imports: RegExp;
  /** What must stay above the imports. */
  readonly preamble?: RegExp;
}

const SCRIPT: Style = {
  imports: /^import\b(?!\s*[(.])|^(?:(?:const|let|var)\b[^=]*=\s*)?require\s*\(/,
  preamble: /^"\s*"\s*;?\s*$/,
};
const PACKAGED: Style = { imports: /^(?:@\w+\s+)?import\b/, preamble: /^(?:package|library)\b|^@file:/ };
const STYLESHEET: Style = { imports: /^@(?:import|use|forward)\b/, preamble: /^@charset\b/ };

const STYLES: Partial<Record<NonNullable<Language["lexicon"]>, Style>> = {
  TYPESCRIPT: SCRIPT,
  JSX: SCRIPT,
  PYTHON: { imports: /^(?:import|from)\s/, preamble: /^[ru]?"\s*"\s*$/i },
  GO: PACKAGED,
  JAVA: PACKAGED,
  KOTLIN: PACKAGED,
  SCALA: PACKAGED,
  SWIFT: PACKAGED,
  DART: PACKAGED,
  GROOVY: PACKAGED,
  C_LIKE: { imports: /^import\b/, preamble: /^(?:syntax|edition|package|pragma)\b/ },
  RUST: { imports: /^(?:#\[[\s\S]*\]\s*)?(?:pub(?:\([^)]*\))?\s+)?(?:use|extern crate)\s/, preamble: /^#!\[/ },
  C: { imports: /^#\s*(?:include|import)\b/, preamble: /^#\s*(?:pragma once|ifndef|define)\b/ },
  CSHARP: { imports: /^(?:global\s+)?using\s+(?!\(|var\b)/, preamble: /^#|^extern alias\b/ },
  RUBY: { imports: /^require(?:_relative)?\b/ },
  PHP: { imports: /^(?:use|(?:require|include)(?:_once)?)\b/, preamble: /^(?:<\?php|declare\b|namespace\b[^{]*$)/ },
  SHELL: { imports: /^(?:source|\.)\s/, preamble: /^set\s+[-+]/ },
  CSS: STYLESHEET,
  SCSS: STYLESHEET,
  LUA: { imports: /^(?:local\s[^=]*=\s*)?require\b/ },
  ZIG: { imports: /^(?:pub\s+)?const\s[^=]*=\s*@import\b/ },
};
const LEXICONS = { ...lexicons };

interface Statement extends LineRange {
  readonly code: string;
}

/** The statements outside all brackets, as whole lines. */
function* statementsOf(lines: readonly string[], first: number): Generator<Statement> {
  for (let row = 0; row < lines.length; row++) {
    if (isBlank(lines[row] as string)) continue;
    let [code, depth, isQuoted] = ["", 0, false];
    const start = row;
    for (; ; row++) {
      const line = lines[row] as string;
      code += `${line}\n`;
      for (const [mark] of line.matchAll(/[()[\]{}"]/g)) {
        if (mark === '"') isQuoted = !isQuoted;
        else depth += "([{".includes(mark) ? 1 : -1;
      }
      const goesOn = /[\\,=]\s*$|^\s*#\[.*\]\s*$/.test(line) || /^\s+(?:from\s+"|\.\w)/.test(lines[row + 1] ?? "");
      if (row + 1 === lines.length || !(depth > 0 || isQuoted || goesOn)) break;
    }
    yield { code: code.trimEnd(), start: first + start, end: first + row };
  }
}

/** Comments at the top are about the file if they stand apart, or are addressed to a program. */
const DIRECTIVE =
  /^\/\/!|^\/\/\/\s*<|coding[:=]|copyright|spdx-|@license|@flow|@jsx|@ts-(?:no)?check|eslint-disable(?!-)|frozen_string|typed:|mypy:|pylint:|flake8:|ruff:/i;

/** The lines of the first run of imports. With none, the gap where they would go. Undefined if the language has none. */
export function importBlock(name: string, text: Text): LineRange | undefined {
  const script = /\.(?:vue|svelte)$/.test(name)
    ? (/(<script\b[^>]*\bsetup\b[^>]*>[^\n]*\n)([\s\S]*?)<\/script/.exec(text.string) ??
      /(<script\b(?![^>]*\bmodule\b)[^>]*>[^\n]*\n)([\s\S]*?)<\/script/.exec(text.string))
    : undefined;
  const lexicon = script ? "TYPESCRIPT" : languageOf(name, text).lexicon;
  const style = lexicon && STYLES[lexicon];
  if (!style) return undefined;
  const source = script?.[2] ?? text.string;
  const offset = script ? script.index + (script[1] as string).length : 0;
  const first = text.positions.lineAt(offset);
  const { strings, comments } = lex(source, LEXICONS[lexicon]);
  const isString = new Set(strings);
  const lines = masked(
    source.replace(/^#!(?!\[).*/, blank),
    [...strings, ...comments].sort(outerFirst),
    (part, span) => (isString.has(span) ? `"${blank(part).slice(1, -1)}"` : blank(part)),
  ).split("\n");

  // C# may have its imports just inside a namespace's braces.
  const opener = lexicon === "CSHARP" ? lines.findIndex((line) => /^\s*namespace\b[^;]*$/.test(line)) : -1;
  const brace = opener < 0 ? -1 : lines.findIndex((line, row) => row >= opener && line.includes("{"));
  if (brace >= 0) lines[brace] = (lines[brace] as string).replace("{", ";");

  let block: LineRange | undefined;
  let [preambleEnd, firstCode] = [first - 1, 0];
  let conditions = 0;
  for (const { code, start, end } of statementsOf(lines, first)) {
    const bare = script || brace >= 0 ? code.trimStart() : code;
    const isGuard = /^#\s*ifndef\b/.test(bare) && firstCode === 0 && /^#\s*define\b/.test(lines[end - first + 1] ?? "");
    if (lexicon === "C") conditions += /^#\s*if/.test(bare) && !isGuard ? 1 : /^#\s*endif/.test(bare) ? -1 : 0;
    if (conditions <= 0 && style.imports.test(bare)) block = { start: block?.start ?? start, end };
    else if (block) break;
    else if (firstCode === 0 && conditions === 0 && style.preamble?.test(bare)) preambleEnd = end;
    else firstCode ||= start;
  }
  if (block) return block;
  if (preambleEnd >= first) return { start: preambleEnd + 1, end: preambleEnd };
  // Only comments stand above the code, and the last of them may be its own.
  let end = first - 1;
  for (const { from, to } of comments) {
    const last = text.positions.lineAt(offset + to - 1);
    if (firstCode > 0 && last >= firstCode) break;
    if (!text.hasLine(last + 1) || isBlank(text.line(last + 1)) || DIRECTIVE.test(source.slice(from, to))) end = last;
  }
  if (source.startsWith("#!")) end = Math.max(end, 1);
  return { start: end + 1, end };
}
