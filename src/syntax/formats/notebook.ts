// A notebook's text: its cells by number, and in each the names and the errors of its own language.

import { type CellSpan, cellSpans } from "../../text/notebook/cells.js";
import { Text } from "../../text/text.js";
import type { Definition, Reader, SourceFile } from "../reader.js";
import { type Embedded, embeddedFaults, type ReaderFor, readEmbedded } from "./embedded.js";

const EXTENSIONS: Readonly<Record<string, string>> = {
  python: "py",
  markdown: "md",
  javascript: "js",
  typescript: "ts",
  rust: "rs",
  ruby: "rb",
  "c++": "cpp",
  "c#": "cs",
};

/** IPython's own lines, with those that continue them: `%time f()`, `!ls`, `x = !ls`, `f?`, and a few bare commands. */
const MAGIC =
  /^([ \t]*)((?:[\w, ]+= *)?[%!?](?![= ])(?:.*\\\n)*.*|! .*|[\w.]+\?\??[ \t]*$|(?:pip|conda|cd|ls) [\w./~-].*)/gm;
/** These take a cell of Python. Any other `%%` line hands the cell to another language. */
const FOREIGN = /^\s*%%(?!(?:time|timeit|capture|prun)\b)/;

/** The extension that a file of this cell's code would have. */
export const extensionOf = ({ kind, body, to }: CellSpan, source: string): string | undefined =>
  FOREIGN.test(source.slice(body, to)) ? undefined : (EXTENSIONS[kind] ?? kind);

/** At the same length, with a plain name for each line of magic. */
const withoutMagic = (code: string) =>
  code.replace(MAGIC, (_, indent: string, magic: string) => `${indent}_${magic.slice(1).replace(/[^\n]/g, " ")}`);

async function partsOf({ path, text, trees }: SourceFile, readerFor: ReaderFor) {
  const parts: (Embedded & { isProse: boolean })[] = [];
  const cells = cellSpans(text.string);
  for (const cell of cells) {
    const extension = extensionOf(cell, text.string);
    const reader = extension && (await readerFor(extension));
    const code = text.string.slice(cell.body, cell.to);
    const file = {
      path: `${path}#${cell.number}.${extension}`,
      text: Text.of(extension === "py" ? withoutMagic(code) : code),
      trees,
    };
    if (reader) parts.push({ from: cell.body, file, reader, isProse: extension === "md" });
  }
  return { cells, parts };
}

export const notebookReader = (readerFor: ReaderFor): Reader => ({
  async read(file) {
    const { cells, parts } = await partsOf(file, readerFor);
    const all = await Promise.all(parts.map(readEmbedded));
    const code = all.filter((_, at) => !parts[at]?.isProse);
    return {
      definitions() {
        const inner = all.map((part) => part.definitions());
        const own = cells.map(
          ({ number, from, to }): Definition => ({ kind: "cell", name: number, scope: "", from, to }),
        );
        return {
          definitions: [...own, ...inner.flatMap(({ definitions }) => definitions)],
          comments: inner.flatMap(({ comments }) => comments),
        };
      },
      delimiters() {
        const inner = code.map((part) => part.delimiters());
        return { pairs: inner.flatMap(({ pairs }) => pairs), unmatched: inner.flatMap(({ unmatched }) => unmatched) };
      },
      strings: () => code.flatMap((part) => part.strings()),
    };
  },

  async faults(file) {
    const { parts } = await partsOf(file, readerFor);
    return embeddedFaults(parts.filter(({ isProse }) => !isProse));
  },
});
