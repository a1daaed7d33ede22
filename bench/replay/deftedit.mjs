import assert from "node:assert/strict";
import { shownLines } from "../support/answers.mjs";
import { cheapestEdits, joined } from "./changes.mjs";

const range = (first, last) => (first === last ? `:${first}` : `:${first}-${last}`);

const addresses = ({ path, before, windows }) =>
  windows.map(({ first, last }, index) =>
    last - first + 1 === before.length ? path : (index ? "" : path) + range(first, last),
  );

function withoutShown(file, shown) {
  const seen = new Set();
  for (const { number, text } of shown.filter((line) => line.file === file.path)) {
    assert.equal(text.trimEnd(), file.before[number - 1].trimEnd(), `${file.path}:${number} was shown wrongly`);
    seen.add(number);
  }
  const numbers = file.windows.flatMap(({ first, last }) =>
    Array.from({ length: last - first + 1 }, (_, index) => first + index),
  );
  return {
    ...file,
    windows: joined(numbers.filter((one) => !seen.has(one)).map((one) => ({ first: one, last: one }))),
  };
}

/** One call, and one more each time the answer's budget cuts it short. */
export async function read(side, files, meter) {
  let unread = files;
  while (unread.some(({ windows }) => windows.length > 0)) {
    const shown = shownLines(await meter.call(side, "be-read", { files: unread.flatMap(addresses) }));
    assert(shown.length > 0, "a read showed nothing");
    unread = unread.map((file) => withoutShown(file, shown));
  }
}

function operations({ path, after, hunks }) {
  const edits = cheapestEdits(hunks, ({ from, to, newFrom, newTo }) => {
    const text = after.slice(newFrom, newTo).join("");
    // The final newline is optional, except after an empty line.
    return { file_path: from === to ? `:${from}+` : range(from + 1, to), new_string: text.replace(/(?<=.)\n$/, "") };
  });
  return edits.with(0, { ...edits[0], file_path: path + edits[0].file_path });
}

export const edit = (side, files, meter) =>
  meter.call(side, "multi_read_edit", { operations: files.flatMap(operations) });
