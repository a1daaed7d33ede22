// The cheapest exact replacements that turn one text into another. They are worked out from the whole of both texts,
// so they are shorter than any that an agent could safely send.
import { cheapestEdits, hunksOf, splitLines } from "../replay/changes.mjs";

const piecesOf = (lines) => lines.join("").match(/\w+|\W/g) ?? [];
const WIDEST_MARGIN = 200;

/** The words in which a hunk's sides differ, with ever more of those around them, in the text that earlier hunks left. */
function* framings(before, after, { from, to, newFrom, newTo }) {
  const [above, below] = [after.slice(0, newFrom), before.slice(to)].map(piecesOf);
  const [old, fresh] = [before.slice(from, to), after.slice(newFrom, newTo)].map(piecesOf);
  while (old.length > 0 && old.at(-1) === fresh.at(-1)) {
    below.unshift(old.pop());
    fresh.pop();
  }
  while (old.length > 0 && old[0] === fresh[0]) {
    above.push(old.shift());
    fresh.shift();
  }
  for (let margin = 0; margin <= WIDEST_MARGIN; margin++) {
    for (let left = 0; left <= Math.min(margin, above.length); left++) {
      const framed = (middle) =>
        [...above.slice(above.length - left), ...middle, ...below.slice(0, margin - left)].join("");
      if (framed(old)) yield { old_string: framed(old), new_string: framed(fresh) };
    }
  }
}

function firstOf(items, fits) {
  for (const item of items) if (fits(item)) return item;
}

/** The inputs of the `edit` tool: one `replace_all` if that does it, or else unique replacements in order. */
export function replacements(file_path, oldText, newText) {
  const [before, after] = [oldText, newText].map(splitLines);
  const hunks = hunksOf(before, after);
  const [{ from, newFrom }] = hunks;
  const firstLine = { from, to: from + 1, newFrom, newTo: newFrom + 1 };
  const doesAll = ({ old_string, new_string }) => oldText.split(old_string).join(new_string) === newText;
  const all = firstOf(framings(before, after, firstLine), doesAll);
  if (all && oldText.split(all.old_string).length > 2) return [{ file_path, ...all, replace_all: true }];
  return cheapestEdits(hunks, (hunk) => {
    const text = [...after.slice(0, hunk.newFrom), ...before.slice(hunk.from)].join("");
    const isUnique = ({ old_string }) => text.indexOf(old_string) === text.lastIndexOf(old_string);
    return { file_path, ...firstOf(framings(before, after, hunk), isUnique) };
  });
}
