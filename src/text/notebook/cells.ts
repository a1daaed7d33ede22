// A notebook as text. Each cell is a header line and then its source:
//   # %% [3] python, output: "first line…", image/png
// The number ties the cell to its JSON. A header without one, such as `# %% markdown`, starts a new cell.
import type { StringSpan } from "../positions.js";
import type { Span } from "../splice.js";
import { splitLines, type Text } from "../text.js";

/** In place of an encoding's name: the two ways to read a notebook. */
export const AS_CELLS = "\0cells";
export const AS_JSON = "\0json";

export const isNotebookPath = (path: string): boolean => /\.ipynb$/i.test(path);

type Lines = string | readonly string[];

interface Output {
  readonly text?: Lines;
  readonly ename?: string;
  readonly evalue?: string;
  readonly data?: Readonly<Record<string, Lines>>;
}

export interface Cell {
  readonly cell_type: string;
  readonly source: Lines;
  readonly id?: string;
  readonly outputs?: readonly (Output | null)[];
}

export interface Notebook {
  readonly cells: readonly Cell[];
  readonly nbformat_minor?: number;
  readonly metadata?: { kernelspec?: { language?: unknown }; language_info?: { name?: unknown } } | null;
}

/** No cell has the number 0, so that too starts a new one. */
export const NUMBERED = /^# %% \[(\d+)\](?: ([\w+#-]+))?/;
export const UNNUMBERED = /^# ?%%(?: *\[?(markdown|md|raw|code|python)\]?)? *\r?\n?$/;
const SHOWN_CHARS = 100;
const SHOWN_OUTPUTS = 4;

export const sourceOf = (lines: Lines | undefined): string => [lines ?? ""].flat().join("");

const isCell = (cell: Cell | null) =>
  /^(?:code|markdown|raw)$/.test(cell?.cell_type ?? "") &&
  [cell?.source].flat().every((line) => typeof line === "string") &&
  !/^# %% \[\d+\]/m.test(sourceOf(cell?.source));

/** Nothing if the text is not a notebook that can be shown as cells. An empty file is a notebook without any. */
export function parseNotebook(json: string): Notebook | undefined {
  try {
    const notebook = (json === "" ? { cells: [], nbformat_minor: 5 } : JSON.parse(json)) as Notebook;
    return Array.isArray(notebook.cells) && notebook.cells.every(isCell) ? notebook : undefined;
  } catch {
    return undefined;
  }
}

function summaryOf(output: Output | null): string {
  const { ename, evalue, data } = output ?? {};
  const rich = Object.keys(data ?? {}).find((type) => type.startsWith("image/")) ?? Object.keys(data ?? {})[0];
  const plain = rich?.startsWith("image/") ? "" : sourceOf(output?.text ?? data?.["text/plain"]).trim();
  const text = ename === undefined ? plain : `${ename}: ${evalue}`;
  if (text === "") return rich?.replace(/\s/g, "") ?? '""';
  const lines = text.split("\n").length;
  return (
    JSON.stringify(text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}…` : text) +
    (text.length > SHOWN_CHARS && lines > 1 ? ` (${lines} lines)` : "")
  );
}

export function headerOf({ cells, metadata }: Notebook, index: number): string {
  const { cell_type, outputs } = cells[index] as Cell;
  const language = String(metadata?.kernelspec?.language ?? metadata?.language_info?.name ?? "python").toLowerCase();
  const kind = cell_type !== "code" ? cell_type : /^(?!markdown$|md$|raw$)[\w+#-]+$/.test(language) ? language : "code";
  const all = Array.isArray(outputs) ? outputs : [];
  const shown = [
    ...all.slice(0, SHOWN_OUTPUTS).map(summaryOf),
    ...(all.length > SHOWN_OUTPUTS ? [`+${all.length - SHOWN_OUTPUTS}`] : []),
  ];
  return `# %% [${index + 1}] ${kind}${shown.length > 0 ? `, output: ${shown.join(", ")}` : ""}\n`;
}

export const bodyOf = ({ source }: Cell): string => (sourceOf(source) === "" ? "" : `${sourceOf(source)}\n`);

export const textOfNotebook = (notebook: Notebook): string =>
  notebook.cells.map((cell, index) => headerOf(notebook, index) + bodyOf(cell)).join("");

export interface CellSpan extends StringSpan {
  readonly number: string;
  /** `markdown`, `raw`, or the language of its code. */
  readonly kind: string;
  /** Where its source starts. */
  readonly body: number;
}

export function cellSpans(text: string): CellSpan[] {
  const headers = [...text.matchAll(/(?<![^\n])# %% \[(\d+)\](?: ([\w+#-]+))?[^\n]*\n?/g)];
  return headers.map(({ 0: header, 1: number = "", 2: kind = "", index }, at) => ({
    number,
    kind,
    from: index,
    body: index + header.length,
    to: headers[at + 1]?.index ?? text.length,
  }));
}

/** A header is not in the file, so a match in one does not count, unless it spells the header from its start. */
export function isInHeader(text: Text, { from, to }: Span): boolean {
  const start = text.startOfLine(from);
  return (
    NUMBERED.test(text.slice(start, start + 20)) &&
    !(from === start && text.slice(from, Math.min(to, from + 6)) === "# %% [")
  );
}

/** Lines as a whole cell: a new one, or one in place of the cell with this header. Their own header says only its type. */
export function asCell(lines: string, replaced?: string): string {
  const [first = ""] = splitLines(lines);
  const [own, kind] = UNNUMBERED.exec(first) ?? NUMBERED.exec(first)?.toSpliced(1, 1) ?? [];
  const [number, old] = [NUMBERED.exec(replaced ?? "")?.[1], NUMBERED.exec(replaced ?? "")?.[2]];
  const header = number ? (kind && kind !== old ? `# %% [${number}] ${kind}` : replaced) : `# %% [0] ${kind ?? "code"}`;
  return lines && `${header}\n${own ? lines.slice(first.length) : lines}`;
}
