// What the wording of an answer depends on, and the phrases that all answers share.
import type { LeftOut, NumberedLine } from "../problem.js";
import type { SyntaxIssue } from "../syntax/types.js";
import { answerMessages } from "./messages/answers.js";
import type { Language } from "./messages/define.js";

export interface Style {
  readonly language: Language;
  readonly maxChars: number;
  readonly brief?: boolean;
  /** The call could have written, so a refusal says that it did not. */
  readonly writes?: boolean;
  /** The parameter that held the call's operations, if it had a list of them. */
  readonly listName?: string;
  /** The tool that takes `retry`, if the caller has it. */
  readonly retryTool?: string;
  readonly isPatch?: boolean;
  /** The call that runs a saved patch, with or without new hunks, if the caller has it. */
  patchRetry?(chip: string, withHunks: boolean): string;
}

export const wordsOf = ({ language }: Style) => answerMessages[language];

/** A name with a line break or a control character is quoted, so that it can't pose as part of the answer. */
export const shownName = (name: string): string => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);

export const numbered = (lines: readonly NumberedLine[]): string[] => lines.map(({ line, text }) => `${line}\t${text}`);

export const joinWords = (...words: (string | false | undefined)[]): string => words.filter(Boolean).join(" ");

export const someNames = (names: readonly string[], style: Style, most = 5): string =>
  joinWords(
    names.slice(0, most).map(shownName).join(", "),
    names.length > most && wordsOf(style).more(names.length - most),
  );

/** One unreadable file is named for each of these in the budget. */
const SKIPPED_NAME_BYTES = 200;

export function describeLeftOut({ ignored, skipped, protected: withheld = [] }: LeftOut, style: Style): string[] {
  const words = wordsOf(style);
  return [
    ...(ignored.length > 0 ? [words.ignoredFiles(someNames(ignored, style))] : []),
    ...(withheld.length > 0 ? [words.protectedFiles(someNames(withheld, style))] : []),
    ...(skipped.length > 0
      ? [words.skipped(someNames(skipped, style, Math.ceil(style.maxChars / SKIPPED_NAME_BYTES)))]
      : []),
  ];
}

const SHOWN_ERRORS = 3;

export function describeSyntaxErrors(errors: readonly SyntaxIssue[], style: Style): string {
  const words = wordsOf(style);
  const shown = errors
    .slice(0, SHOWN_ERRORS)
    .map(({ line, column, problem, token }) =>
      words.syntaxError(`${line}:${column}`, joinWords(words.syntaxProblems[problem], token && JSON.stringify(token))),
    );
  return joinWords(shown.join("; "), errors.length > SHOWN_ERRORS && words.more(errors.length - SHOWN_ERRORS));
}
