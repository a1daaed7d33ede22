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

/** A file's hunks in the short form. Only the first header names the file. */
export function shortForm({ path, after, hunks }) {
  const entries = cheapestEdits(hunks, ({ from, to, newFrom, newTo }) => {
    const lines = after.slice(newFrom, newTo).map((line) => line.replace(/^(?=\\*@@)/, "\\").replace(/(?<!\n)$/, "\n"));
    return `@@ ${from === to ? `:${from}+` : range(from + 1, to)}\n${lines.join("")}`;
  });
  return entries.join("").replace("@@ ", () => `@@ ${path}`);
}

export const edit = (side, files, meter) => meter.call(side, "be-patch", { patch: files.map(shortForm).join("") });
