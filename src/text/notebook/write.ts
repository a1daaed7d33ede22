// Writes a notebook's edited text back. Only sources that changed are touched, and in them only the lines that changed.
import { refuse } from "../../problem.js";
import { hashOf } from "../hash.js";
import type { StringSpan } from "../positions.js";
import { splitLines } from "../text.js";
import { bodyOf, type Cell, headerOf, type Notebook, NUMBERED, sourceOf, UNNUMBERED } from "./cells.js";
import { escaperOf, type JsonSpan, valueAt, valuesIn } from "./json-spans.js";

export interface JsonEdit extends StringSpan {
  readonly text: string;
}

interface Written {
  readonly header: string;
  readonly number: number | undefined;
  readonly type: string | undefined;
  body: string;
  /** The cell of the notebook that it is. */
  index?: number;
}

const EMPTY_NOTEBOOK = '{\n "cells": [],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": 5\n}\n';

const typeOf = (kind: string | undefined) =>
  kind === "md" ? "markdown" : kind === "markdown" || kind === "raw" ? kind : kind && "code";

/** A line that some cell already has is source, even if it looks like a header. */
function split(text: string, notebook: Notebook): Written[] {
  const sourceLines = new Set(
    notebook.cells.flatMap((cell) => splitLines(bodyOf(cell)).filter((line) => line.includes("%%"))),
  );
  const cells: Written[] = [];
  for (const [row, line] of splitLines(text).entries()) {
    const isMarked = line.includes("%%") && !sourceLines.has(line);
    const [numbered, number, kind] = (isMarked && NUMBERED.exec(line)) || [];
    const [unnumbered, word] = (isMarked && UNNUMBERED.exec(line)) || [];
    if (numbered || unnumbered)
      cells.push({ header: line, number: number ? Number(number) : undefined, type: typeOf(kind ?? word), body: "" });
    else if (isMarked && /# %% \[\d+\] \w/.test(line)) refuse({ code: "broken_header", line: row + 1 });
    else if (cells.length > 0) (cells.at(-1) as Written).body += line;
    else if (line.trim()) cells.push({ header: "", number: undefined, type: "code", body: line });
  }
  return cells;
}

/** Of several cells with one number, the likeliest is the old one, and the others are new. */
function identify(cells: readonly Written[], notebook: Notebook): void {
  const taken = new Set<number>();
  const tests = [
    ({ body, header }: Written, index: number) =>
      body === bodyOf(notebook.cells[index] as Cell).toWellFormed() && header === headerOf(notebook, index),
    ({ header }: Written, index: number) => header === headerOf(notebook, index),
    () => true,
  ];
  for (const test of tests) {
    for (const cell of cells) {
      const index = (cell.number ?? 0) - 1;
      if (cell.index !== undefined || !notebook.cells[index] || taken.has(index) || !test(cell, index)) continue;
      cell.index = index;
      taken.add(index);
    }
  }
}

/** How a file lays out its JSON. */
class Style {
  readonly escape: (text: string) => string;
  readonly #json: string;
  readonly #ending: string;
  /** Absent if it is all on one line. */
  readonly #unit: string | undefined;
  readonly #space: string;

  constructor(json: string) {
    this.#json = json;
    this.escape = escaperOf(json);
    [, this.#ending = "", this.#unit] = /^\s*\{[ \t]*(\r?\n)([ \t]*)/.exec(json) ?? [];
    this.#space = /^[^:]*: /.test(json) ? " " : "";
  }

  /** What opens a list, parts its items and closes it, going by the one that is there if it has items enough. */
  gapsOf(list: StringSpan | undefined, depth: number): { open: string; between: string; close: string } {
    const [first, second, ...rest] = list ? valuesIn(this.#json, list.from) : [];
    const last = rest.at(-1) ?? second ?? first;
    const line = (level: number) => (this.#unit === undefined ? "" : this.#ending + this.#unit.repeat(level));
    const open = first ? this.#json.slice(list?.from, first.from) : `[${line(depth + 1)}`;
    const between = first && second ? this.#json.slice(first.to, second.from) : `,${open.slice(1) || this.#space}`;
    return { open, between, close: last ? this.#json.slice(last.to, list?.to) : `${line(depth)}]` };
  }

  value(value: unknown, depth: number): string {
    if (typeof value === "string") return `"${this.escape(value)}"`;
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    const isList = Array.isArray(value);
    const items = Object.entries(value).map(
      ([key, item]) => (isList ? "" : `${this.value(key, 0)}:${this.#space}`) + this.value(item, depth + 1),
    );
    const { open, between, close } = this.gapsOf(undefined, depth);
    const inside = items.length > 0 ? open.slice(1) + items.join(between) + close.slice(0, -1) : "";
    return isList ? `[${inside}]` : `{${inside}}`;
  }

  /** A source in the form that it had, as one string or as a list of lines. */
  source(old: StringSpan, source: string): string {
    const json = this.#json;
    const isList = json[old.from] === "[";
    const strings = (isList ? valuesIn(json, old.from) : [old]).map(({ from, to }) => json.slice(from + 1, to - 1));
    const pieces = strings.flatMap((string) => string.split(/(?<=(?<!\\)(?:\\\\)*\\n)/));
    const known = new Map(pieces.map((piece) => [(JSON.parse(`"${piece}"`) as string).toWellFormed(), piece]));
    const lines = splitLines(source).map((line) => known.get(line) ?? this.escape(line));
    if (!isList || lines.length === 0) return isList ? "[]" : `"${lines.join("")}"`;
    const { open, between, close } = this.gapsOf(old, 3);
    return open + lines.map((line) => `"${line}"`).join(between) + close;
  }
}

function withType({ outputs: _, ...cell }: Cell, cell_type: string): object {
  const kept = Object.entries(cell).filter(
    ([key]) => key !== "execution_count" && !(key === "attachments" && cell_type === "code"),
  );
  const code = cell_type === "code" ? { execution_count: null, outputs: [] } : {};
  return Object.fromEntries(
    Object.entries({ metadata: {}, ...Object.fromEntries(kept), ...code, cell_type }).sort(([a], [b]) =>
      a < b ? -1 : 1,
    ),
  );
}

/** The edits of `json` that make its cells read as `text`. */
export function writeNotebook(json: string, notebook: Notebook, text: string): JsonEdit[] {
  if (json === "") {
    const [{ from, to, text: list }] = writeNotebook(EMPTY_NOTEBOOK, notebook, text) as [JsonEdit];
    return [{ from: 0, to: 0, text: EMPTY_NOTEBOOK.slice(0, from) + list + EMPTY_NOTEBOOK.slice(to) }];
  }
  const cells = split(text, notebook);
  identify(cells, notebook);
  const style = new Style(json);
  const list = valueAt(json, json.indexOf("{"), "cells");
  const spans = valuesIn(json, list.from);
  const ids = new Set(notebook.cells.map(({ id }) => id));
  const newId = (seed: string): string => {
    const id = hashOf(Buffer.from(seed + ids.size))
      .replace(/[^a-z\d]/gi, "")
      .slice(0, 8);
    return ids.size < ids.add(id).size ? id : newId(id);
  };

  /** Nothing if the cell stays as it is. */
  const editOf = ({ index = -1, type, body }: Written): JsonEdit | undefined => {
    const [old, span = list] = [notebook.cells[index], spans[index]];
    const source = body.replace(sourceOf(old?.source).endsWith("\r") ? /\n$/ : /\r?\n$/, "");
    if (old && (type ?? old.cell_type) === old.cell_type) {
      if (source === sourceOf(old.source).toWellFormed()) return undefined;
      const { from, to } = valueAt(json, span.from, "source");
      return { from, to, text: style.source({ from, to }, source) };
    }
    const hasIds = (notebook.nbformat_minor ?? 0) >= 5;
    const cell = { ...(old ?? (hasIds && { id: newId(source) })), cell_type: "", source: splitLines(source) };
    return { from: span.from, to: span.to, text: style.value(withType(cell, type ?? "code"), 2) };
  };

  const isSameOrder = cells.length > 0 && cells.length === spans.length && cells.every(({ index }, at) => index === at);
  if (isSameOrder) return cells.flatMap((cell) => editOf(cell) ?? []);
  const items = cells.map((cell) => {
    const [edit, span] = [editOf(cell), spans[cell.index ?? -1] as JsonSpan | undefined];
    if (!span) return edit?.text;
    return edit
      ? json.slice(span.from, edit.from) + edit.text + json.slice(edit.to, span.to)
      : json.slice(span.from, span.to);
  });
  const { open, between, close } = style.gapsOf(list, 1);
  return [{ from: list.from, to: list.to, text: items.length > 0 ? open + items.join(between) + close : "[]" }];
}
