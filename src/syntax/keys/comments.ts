// Which comments above a key describe it. Where that is in doubt they don't, so deleting the key leaves them.

const DIRECTIVE = /^(?:#|\/\/)(?:[^\s#/]|\s*(?:[@$]|-\*-|yamllint\b|[a-z][\w-]*\s*[:=]))/;
const KEY = /^(["'][^"']*["']|[^\s:="']+)\s*(?:=|:(?:\s|$|(?<=":)))/;
/** An item, a table's header, or the inside or the end of a longer value. */
const PART_OF_VALUE = /^(?:- |\[\[?[\w."' -]+\]\]?\s*(?:#|$)|[\]}]|".*",?$|.*[[{]$|\s+\S)/;

/** A capital, as in `Note: slow`, marks prose, unless the real key has one too. */
function isCommentedOut(comment: string, name: string): boolean {
  const text = comment.replace(/^(?:#+|\/\/+|\/\*+) ?|\s*\*\/$/g, "").trimEnd();
  const key = KEY.exec(text)?.[1];
  if (key === undefined) return !text.includes("\n") && PART_OF_VALUE.test(text);
  return !/^(?:[A-Z][a-z]+|TODO|FIXME|NOTE|WARNING)$/.test(key) || /^[A-Z][a-z]/.test(name);
}

export const describesKey = (comment: string, name: string, isFirstLine: boolean): boolean =>
  !(isFirstLine && DIRECTIVE.test(comment)) && !isCommentedOut(comment, name);
