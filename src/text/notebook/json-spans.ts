// Where the values of valid JSON stand, and how its author escaped strings.
import type { StringSpan } from "../positions.js";

export interface JsonSpan extends StringSpan {
  /** In an object. */
  readonly key?: string;
}

function endOfString(json: string, quote: number): number {
  for (let end = json.indexOf('"', quote + 1); ; end = json.indexOf('"', end + 1)) {
    let start = end;
    while (json[start - 1] === "\\") start--;
    if ((end - start) % 2 === 0) return end + 1;
  }
}

/** The values in the object or the array that opens at this offset. */
export function valuesIn(json: string, opener: number): JsonSpan[] {
  const values: JsonSpan[] = [];
  const token = /["[\]{},:]|[^\s"[\]{},:]+/g;
  let [depth, from, to] = [0, -1, -1];
  let key: string | undefined;
  token.lastIndex = opener + 1;
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const [mark] = match;
    if (mark === '"') token.lastIndex = endOfString(json, match.index);
    if (depth === 0 && ",:]}".includes(mark)) {
      if (mark === ":") key = JSON.parse(json.slice(from, to));
      else if (from >= 0) values.push({ from, to, key });
      if (mark === "]" || mark === "}") break;
      from = -1;
      continue;
    }
    depth += Number(mark === "[" || mark === "{") - Number(mark === "]" || mark === "}");
    [from, to] = [from < 0 ? match.index : from, token.lastIndex];
  }
  return values;
}

export const valueAt = (json: string, opener: number, key: string): JsonSpan =>
  valuesIn(json, opener).findLast((value) => value.key === key) as JsonSpan;

/** Gives a function that writes the inside of a string as this file would. */
export function escaperOf(json: string): (text: string) => string {
  const habits = new Map<string, string>();
  for (const [written] of json.matchAll(/\\(?:u[\da-fA-F]{4}|.)/g)) {
    if (written[1] === "u" || written === "\\/") habits.set(JSON.parse(`"${written}"`), written);
  }
  const wide = [...habits].filter(([character]) => character > "\x7f");
  const isAscii = wide.length > 0 && !/\P{ASCII}/u.test(json);
  const inCapitals = wide.some(([, written]) => /[A-F]/.test(written));
  // Some writers escape all that is not ASCII, and some `<` or `/`. A character that also stands bare is no habit.
  for (const [character, written] of habits) {
    if (character > "\x7f" || character < " " || json.replaceAll(written, "").includes(character))
      habits.delete(character);
  }
  return (text) =>
    JSON.stringify(text)
      .slice(1, -1)
      .replace(/\\.|[^\w ]/g, (unit) => {
        const hex = unit.charCodeAt(0).toString(16).padStart(4, "0");
        return habits.get(unit) ?? (isAscii && unit > "\x7f" ? `\\u${inCapitals ? hex.toUpperCase() : hex}` : unit);
      });
}
