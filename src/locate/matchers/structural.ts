// Matches code by its shape. Parsing takes a grammar that loads on demand, so unlike the other matchers this one is awaited.
import { MAX_MATCHES } from "../../limits.js";
import { type LeftOut, type Missed, refuse } from "../../problem.js";
import { CELLS, type Language, languageOf } from "../../syntax/languages.js";
import { type Findings, Pattern } from "../../syntax/patterns/pattern.js";
import { splitAtWildcards, wildcardsIn } from "../../syntax/patterns/wildcards.js";
import { OutOfTime } from "../../syntax/reader.js";
import type { Span, Splice } from "../../text/splice.js";
import type { Text } from "../../text/text.js";
import type { Matcher } from "./matcher.js";

export interface Found {
  /** In order; one that is inside another follows it. */
  readonly matches: readonly Span[];
  /** The rewrite, if one was asked for, and how many matches it takes in. */
  readonly splices: readonly Splice[];
  readonly rewritten: number;
}

const NOTHING: Found = { matches: [], splices: [], rewritten: 0 };
const LARGEST_FILE = 4 * 1024 * 1024;
const COMMENTS = /\/\*[\s\S]*?(?:\*\/|$)|(?:\/\/|#).*/g;
const STRINGS = /(["'`])(?:\\.|(?!\1).)*\1/g;
const REGEX_SIGNS = /\\[wsdbWSD().[\]]|\.[*+](?:\?|[)\\]|$)|\w\.[*+]\w|\(\?[:<=!i]|\[\^|^\^/;
/** Nearly anything is a command to a shell, or a value in a style sheet. */
const LENIENT = new Set(["bash", "css"]);

const plainIn = (pattern: string) =>
  splitAtWildcards(pattern)
    .filter((piece) => typeof piece === "string")
    .join(" ");

/** The words that a pattern needs in any language. */
function wordsOf(pattern: string): string[] {
  const words =
    plainIn(pattern)
      .replace(COMMENTS, " ")
      .match(/\w{2,}/g) ?? [];
  return [...new Set(words)].filter((word) => word !== "do" && word !== "then");
}

const hasCode = (language: Language) => Boolean(language.grammar ?? language.flavour) || language === CELLS;
/** A programming language, whose files are worth a word when they cannot be searched. */
const isProgram = ({ style, prose }: Language) => style !== undefined && !prose;

export class StructuralMatcher {
  /** Counts each file once that is worth a closer look. */
  readonly candidates: Matcher;
  readonly #text: string;
  readonly #replacement: string | undefined;
  readonly #pattern: Pattern;
  readonly #words: readonly string[];
  readonly #missed = new Map<string, Missed[]>();

  constructor(pattern: string, replacement?: string) {
    if (pattern.trim() === "") refuse({ code: "empty_old_string" });
    if (plainIn(pattern).trim() === "") refuse({ code: "only_wildcards" });
    const bound = wildcardsIn(pattern);
    const unbound = wildcardsIn(replacement ?? "").filter(({ name, isMany }) =>
      name
        ? !bound.some((each) => each.name === name)
        : bound.filter((each) => !each.name && each.isMany === isMany).length !== 1,
    );
    if (unbound[0])
      refuse({
        code: "unbound_name",
        name: unbound[0].written,
        bound: [...new Set(bound.flatMap(({ name, written }) => (name ? written : [])))],
      });
    [this.#text, this.#replacement, this.#pattern, this.#words] = [
      pattern,
      replacement,
      new Pattern(pattern),
      wordsOf(pattern),
    ];
    this.candidates = {
      words: this.#words,
      each(text, visit, { name = "" } = {}) {
        const language = languageOf(name, text);
        if (hasCode(language) || isProgram(language)) visit({ from: 0, to: 0 });
      },
      replacement: (_, sent) => sent,
    };
  }

  /** What nearly matched or could not be rewritten, in all the files so far. After a rewrite, the lines are the new text's. */
  get missed(): Missed[] {
    return [...this.#missed.values()].flat();
  }

  async find(
    file: { path: string; name: string },
    text: Text,
    within: Span = { from: 0, to: text.length },
  ): Promise<Found> {
    const language = languageOf(file.path, text);
    const passOver = (reason: "no_grammar" | "too_large") => {
      const [word = ""] = this.#words;
      const isWorthSaying = reason === "too_large" || (word !== "" && isProgram(language));
      if (isWorthSaying)
        this.#missed.set(file.path, [
          { file: file.name, line: text.lineAt(Math.max(0, text.bytes.indexOf(word))), reason },
        ]);
      return NOTHING;
    };
    if (!hasCode(language)) return passOver("no_grammar");
    if (text.length > LARGEST_FILE) return passOver("too_large");
    let findings: Findings;
    try {
      findings = await this.#pattern.run(file.path, text, text.positions.stringSpan(within), this.#replacement);
    } catch (error) {
      if (error instanceof OutOfTime) return passOver("too_large");
      throw error;
    }
    const { matches, misses, replacements } = findings;
    if (matches.length > MAX_MATCHES) refuse({ code: "too_many_matches", limit: MAX_MATCHES });
    if (matches.length > 0 && this.#replacement !== undefined) this.#checkDollars(language, text, this.#replacement);
    const splices = replacements.map((each) => ({ ...text.positions.byteSpan(each), insert: Buffer.from(each.text) }));
    let [next, added] = [0, 0];
    const missed = misses.map(({ at, reason }) => {
      for (let each = replacements[next]; each && each.to <= at; each = replacements[++next]) {
        added += each.text.split("\n").length - text.string.slice(each.from, each.to).split("\n").length;
      }
      return { file: file.name, line: text.positions.lineAt(at) + added, reason };
    });
    this.#missed.set(file.path, [...new Map(missed.map((miss) => [miss.line + miss.reason, miss])).values()]);
    const left = misses.filter(({ reason }) => reason === "comment" || reason === "syntax");
    return {
      matches: matches.map((match) => text.positions.byteSpan(match)),
      splices,
      rewritten: matches.length - left.length,
    };
  }

  /** To be called when nothing has matched: refuses if that is because the pattern is no code in any of these files. */
  async checkPattern(paths: readonly string[]): Promise<void> {
    const looksLikeRegex = REGEX_SIGNS.test(this.#text.replace(STRINGS, '""'));
    const named = new Set(paths.map((path) => languageOf(path)));
    for (const language of named) if (language.grammar) await this.#pattern.formsIn(language);
    const { tried } = this.#pattern;
    if (tried.length === 0 && paths.length > 0 && ![...named].some(hasCode)) refuse({ code: "no_grammar" });
    const strict = tried.filter(([{ grammar }]) => !LENIENT.has(grammar?.wasm ?? ""));
    const judges = strict.length > 0 ? strict : tried;
    if (looksLikeRegex || (judges.length > 0 && !judges.some(([, isCode]) => isCode))) {
      refuse({
        code: "bad_pattern",
        looksLikeRegex,
        languages: judges.map(([{ files }]) => `.${files.split(" ")[0]}`),
      });
    }
  }

  refuseNoMatch(leftOut?: LeftOut): never {
    return refuse({ code: "no_structural_match", missed: this.missed, leftOut });
  }

  /** Refuses a `$` that has a second reading: a regex's group, or a variable of this very file. */
  #checkDollars({ grammar }: Language, text: Text, replacement: string): void {
    const isShell = grammar?.wasm === "bash";
    const [group] = isShell
      ? []
      : (/(?<![\w$])\$\d\b/.exec(replacement.replace(STRINGS, "").replace(/\/\S+\//g, "")) ?? []);
    if (group && !this.#text.includes(group))
      refuse({ code: "unbound_name", name: group, bound: wildcardsIn(this.#text).map(({ written }) => written) });
    if (!isShell && grammar?.wasm !== "php") return;
    const variable = wildcardsIn(this.#text).find(
      ({ name, isMany }) => !isMany && name.length > 1 && new RegExp(`\\$\\{?${name}\\b`).test(text.string),
    );
    if (variable) refuse({ code: "wildcard_or_variable", name: variable.written });
  }
}
