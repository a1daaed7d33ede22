// Finds a name in a string, where it is not part of a longer one.
const ENDS_IN_NAME = /[\p{ID_Continue}$]$/u;
const STARTS_IN_NAME = /^[\p{ID_Continue}$]/u;

/** The indexes where a word stands by itself. */
export function placesOf(word: string, string: string): number[] {
  const places = [];
  for (let at = string.indexOf(word); at >= 0; at = string.indexOf(word, at + 1)) {
    const [before, end] = [string.slice(Math.max(0, at - 2), at), at + word.length];
    if (!ENDS_IN_NAME.test(before) && !STARTS_IN_NAME.test(string.slice(end, end + 2))) places.push(at);
  }
  return places;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
