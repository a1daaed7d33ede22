// Which lines of a file can move sideways without changing what it means.

import type { StringSpan } from "../text/positions.js";
import { splitLines, type Text } from "../text/text.js";
import { languageOf } from "./languages.js";
import { lex } from "./scanner/lexer.js";
import * as lexicons from "./scanner/lexicons.js";
import { outerFirst, spanAt } from "./spans.js";

export interface Shifting {
  /** Indentation is content, as in Markdown and Makefiles. */
  readonly flat: boolean;
  /** All lines must move by the same amount, those of strings too, as in YAML. */
  readonly rigid: boolean;
  /** Indentation alone says where a block ends. */
  readonly offside: boolean;
  /** Its strings are known, not guessed at. */
  readonly knowsStrings: boolean;
  /** Matches a comment or a directive, whose indentation says nothing of the code's. */
  readonly remark: RegExp;
}

const LEXICONS = { ...lexicons };
const FLAT = /\.(?:md|markdown|mdx|mk|mak)$|(?:^|[\\/])(?:gnu)?makefile(?:\.\w+)?$/i;
const RIGID = /\.ya?ml$/i;
const SLASH_REMARK = /^\s*(?:\/\/|\/\*|\*[ /]|<!--)/;
const ANY_REMARK = /^\s*(?:\/\/|\/\*|\*[ /]|#(?![[!])|-- )/;
/** In these, `#` starts a private member or a selector. */
const HASH_IS_CODE = new Set(["TYPESCRIPT", "JSX", "CSS", "SCSS"]);
/** These lexicons serve several languages, each of which has strings of its own. */
const PARTIAL = new Set(["HASH_COMMENTED", "SQL"]);

export function shiftingOf(name: string, text?: Text): Shifting {
  const { lexicon, format } = languageOf(name, text);
  const [flat, rigid] = [FLAT.test(name), RIGID.test(name)];
  const knowsStrings = flat || rigid || (lexicon ? !PARTIAL.has(lexicon) : format !== undefined);
  const remark = (lexicon ? HASH_IS_CODE.has(lexicon) : format && !flat && !rigid) ? SLASH_REMARK : ANY_REMARK;
  return { flat, rigid, remark, offside: flat || rigid || lexicon === "PYTHON", knowsStrings };
}

const HEREDOC = /<<[-~]?["'`]?([A-Za-z_]\w*)/;
const LONG_QUOTE = /@["']\s*$|^["']@|^\s*''|''\s*$|\[=*\[\s*$|^\s*\]=*\]|\$\w*\$|\{\w*\||\|\w*\}|\bq[qwr]?\s*[({[]/;

/** Whether a line may open or close a string of many lines, in a language that we don't know. */
function isSuspect(line: string): boolean {
  const bare = line.replace(/\\.|(?<=\w)'(?=\w)/g, "").replace(/"[^"]*"|'[^']*'|`[^`]*`/g, "");
  return /["'`]/.test(bare) || HEREDOC.test(line) || LONG_QUOTE.test(line);
}

/** For each of `lines`: whether it may begin inside a string, given the lines `above`. It errs towards yes. */
function mayBeInString(above: string, lines: readonly string[]): boolean[] {
  let [isOpen, isDoubtful] = [false, false];
  let terminator: string | undefined;
  for (const line of splitLines(above)) {
    if (terminator) terminator = line.trimStart().startsWith(terminator) ? undefined : terminator;
    else if (isOpen || !/^\s*(?:#|\/\/|--|;)/.test(line)) {
      terminator = isOpen ? undefined : HEREDOC.exec(line)?.[1];
      if (!terminator && isSuspect(line)) [isOpen, isDoubtful] = [!isOpen, true];
    }
  }
  const first = lines.findIndex(isSuspect);
  const all = isOpen || terminator !== undefined || (isDoubtful && first >= 0);
  return lines.map((_, row) => all || (first >= 0 && row > first));
}

/** For each of `lines`: whether it must stay as it is. `inString` speaks for a language whose strings are known. */
export function fixedLines(
  name: string,
  lines: readonly string[],
  { text, above, inString }: { text: Text; above(): string; inString(row: number): boolean },
): boolean[] {
  const { rigid, knowsStrings } = shiftingOf(name, text);
  if (rigid) return lines.map(() => false);
  const guessed = knowsStrings ? [] : mayBeInString(above(), lines);
  let inRubyComment = false;
  return lines.map((line, row) => {
    const isComment = inRubyComment || line.startsWith("=begin");
    inRubyComment = isComment && !line.startsWith("=end");
    const continuesWord = /^\S/.test(line) && /\S\\\r?\n$/.test(lines[row - 1] ?? "");
    return isComment || continuesWord || inString(row) || guessed[row] === true;
  });
}

function stringsIn(source: string, name: string, text: Text): readonly StringSpan[] {
  const { lexicon, format } = languageOf(name, text);
  if (shiftingOf(name, text).flat || !(lexicon || format)) return [];
  if (lexicon) return lex(source, LEXICONS[lexicon]).strings;
  const verbatim = [...source.matchAll(/<(pre|textarea)\b[\s\S]*?(?:<\/\1|$)/gi)];
  const spans = verbatim.map(({ index, 0: whole }) => ({ from: index, to: index + whole.length }));
  return [...spans, ...lex(source, lexicons.TYPESCRIPT).strings].sort(outerFirst);
}

const knownStrings = new WeakMap<Text, readonly StringSpan[]>();

/** The byte at which the string that holds this one opens, if one does. */
export function stringStart(name: string, text: Text, offset: number): number | undefined {
  const strings = knownStrings.get(text) ?? stringsIn(text.string, name, text);
  knownStrings.set(text, strings);
  const index = text.positions.indexAtByte(offset);
  const from = spanAt(strings, index)?.from;
  return from === undefined || from === index ? undefined : text.positions.byteAt(from);
}

/** `fixedLines` for new text that stands between `lead` and `rest`. A string that `lead` opened moves with the text. */
export function fixedInNewText(name: string, text: Text, sent: string, lead = "", rest = ""): boolean[] {
  const lines = splitLines(sent);
  const source = lead + sent + rest;
  const strings = stringsIn(source, name, text).filter(({ from }) => from >= lead.length);
  const { lexicon } = languageOf(name, text);
  const isTemplate = (string: StringSpan) =>
    source[string.from] === "`" && source.slice(string.from, string.to).includes("${");
  const nested = lexicon && strings.some(isTemplate) ? lex(source, LEXICONS[lexicon]).nested.toSorted(outerFirst) : [];
  let index = lead.length;
  const inside = lines.map((line) => {
    const start = index;
    index += line.length;
    const string = spanAt(strings, start);
    if (!string || string.from === start) return false;
    // Within a template's `${…}`, a line is code again.
    return source[string.from] !== "`" || !nested.findLast(({ from, to }) => from < start && start < to)?.isCode;
  });
  return fixedLines(name, lines, { text, above: () => "", inString: (row) => inside[row] === true });
}
