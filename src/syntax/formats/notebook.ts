// A notebook's text: its cells by number, and in each the names and the errors of its own language.
import { type CellSpan, cellSpans } from "../../text/notebook/cells.js";
import { Text } from "../../text/text.js";
import { type Definition, moved, type Reader, type SourceFile } from "../reader.js";
import { shifted } from "../spans.js";
import { type ReaderFor, shiftedMatching } from "./markup.js";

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
  const parts: { by: number; file: SourceFile; reader: Reader; isProse: boolean }[] = [];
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
    if (reader) parts.push({ by: cell.body, file, reader, isProse: extension === "md" });
  }
  return { cells, parts };
}

export const notebookReader = (readerFor: ReaderFor): Reader => ({
  async read(file) {
    const { cells, parts } = await partsOf(file, readerFor);
    const read = await Promise.all(
      parts.map(async (part) => ({ ...part, analysis: await part.reader.read(part.file) })),
    );
    const code = read.filter(({ isProse }) => !isProse);
    return {
      definitions() {
        const inner = read.map(({ by, analysis }) => ({ by, ...analysis.definitions() }));
        const own = cells.map(
          ({ number, from, to }): Definition => ({ kind: "cell", name: number, scope: "", from, to }),
        );
        return {
          definitions: [
            ...own,
            ...inner.flatMap(({ by, definitions }) =>
              definitions.map((each) => moved(each, (span) => shifted(span, by))),
            ),
          ],
          comments: inner.flatMap(({ by, comments }) => comments.map((comment) => shifted(comment, by))),
        };
      },
      delimiters() {
        const all = code.map(({ by, analysis }) => shiftedMatching(analysis.delimiters(), by));
        return { pairs: all.flatMap(({ pairs }) => pairs), unmatched: all.flatMap(({ unmatched }) => unmatched) };
      },
      strings: () => code.flatMap(({ by, analysis }) => analysis.strings().map((span) => shifted(span, by))),
    };
  },

  async faults(file) {
    const faults = [];
    for (const { by, reader, file: cell, isProse } of (await partsOf(file, readerFor)).parts) {
      for (const fault of (!isProse && (await reader.faults?.(cell))) || []) faults.push(shifted(fault, by));
    }
    return faults;
  },
});
