// What a move leaves to its caller, in a line each.
import type { Aftermath } from "../plan/moves.js";
import { moveMessages } from "./messages/moves.js";
import { joinWords, type Style, shownName, wordsOf } from "./style.js";

const MOST_SHOWN = 12;

export function describeAftermath({ untouched, unloaded, left }: Aftermath, style: Style): string[] {
  const words = moveMessages[style.language];
  const some = (names: readonly string[]) =>
    joinWords(
      ...names.slice(0, MOST_SHOWN),
      names.length > MOST_SHOWN && wordsOf(style).more(names.length - MOST_SHOWN),
    );
  return [
    ...(untouched.length > 0 ? [words.untouched(some(untouched.map(shownName)))] : []),
    ...(unloaded.length > 0 ? [words.unloaded(some(unloaded.map(shownName)))] : []),
    ...(left.length > 0 ? [words.left(some(left.map(({ file, line }) => `${shownName(file)}:${line}`)))] : []),
  ];
}
