import type { NumberedLine } from "../problem.js";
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
}

export const wordsOf = ({ language }: Style) => answerMessages[language];

/** A name with a line break or a control character is quoted, so that it can't pose as part of the answer. */
export const shownName = (name: string): string => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);

export const numbered = (lines: readonly NumberedLine[]): string[] => lines.map(({ line, text }) => `${line}\t${text}`);

export const joinWords = (...words: (string | false | undefined)[]): string => words.filter(Boolean).join(" ");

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

const CUT_NOTE_CHARS = 30;

/** Cuts at a line end and says how much is missing. */
export function fit(text: string, maxChars: number, style: Style): string {
  if (text.length <= maxChars) return text;
  const room = Math.max(0, maxChars - CUT_NOTE_CHARS);
  const end = text.lastIndexOf("\n", room);
  const kept = text.slice(0, end > 0 ? end : room).toWellFormed();
  return `${kept}\n${wordsOf(style).cut}`;
}

/** Fits several texts into one budget: the short stay whole, and the long share what is left. */
export function fitFairly(texts: readonly string[], maxChars: number, style: Style, least = 0): string[] {
  let [left, share] = [maxChars, Infinity];
  const lengths = texts.map((text) => text.length + 1).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    if (length * (lengths.length - index) > left) {
      share = Math.floor(left / (lengths.length - index)) - 1;
      break;
    }
    left -= length;
  }
  return texts.map((text) => fit(text, Math.max(share, least), style));
}
