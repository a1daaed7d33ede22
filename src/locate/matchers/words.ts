// What counts as a whole word.
import type { Span } from "../../text/splice.js";
import type { Text } from "../../text/text.js";

/** Languages in which `$name` uses `name`, rather than being a name of its own. */
const DOLLAR_IS_SIGIL =
  /\.(php|sh|bash|zsh|p[lm]|ps1|rb|kts?|dart|scala|scss|groovy|gradle|ya?ml|mk)$|(Make|Docker)file$/;

export const LETTER = "[\\p{L}\\p{M}\\p{N}_]";

const ENDS_IN_LETTER = /[\p{L}\p{M}\p{N}_]$/u;
const STARTS_WITH_LETTER = /^[\p{L}\p{M}\p{N}_]/u;

/** Whether neither end of the match falls in the middle of a word, in a file of this name. */
export function isWholeWord(text: Text, { from, to }: Span, name = ""): boolean {
  const dollarIsLetter = !DOLLAR_IS_SIGIL.test(name);
  const splitsWord = (offset: number) => {
    const [left, right] = [text.slice(Math.max(0, offset - 4), offset), text.slice(offset, offset + 4)];
    return (
      (ENDS_IN_LETTER.test(left) || (dollarIsLetter && left.endsWith("$"))) &&
      (STARTS_WITH_LETTER.test(right) || (dollarIsLetter && /^\$(?!\{)/.test(right)))
    );
  };
  return !splitsWord(from) && !splitsWord(to);
}
