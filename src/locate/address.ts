// The grammar of an address: PATH, then :LINES, (LINE,COLUMN), #NAME, :LINE#NAME or :ALL, then + or - for a gap.
import { refuse } from "../problem.js";

export type Part =
  | {
      readonly kind: "lines";
      readonly start: number;
      readonly end: number | "last" | "open" | "auto";
      readonly skip?: number;
      /** A name on that line, for a refactor. */
      readonly word?: { readonly name: string; readonly column: number | undefined };
    }
  | { readonly kind: "symbol" | "function" | "tag"; readonly name: string }
  | { readonly kind: "marker"; readonly name: string; readonly end?: "auto" };

export interface Address {
  /** Empty for "the same file as the entry before". */
  readonly path: string;
  readonly part?: Part;
  /** It ends in `:ALL`. */
  readonly all?: boolean;
  /** The place beside the part, or after the whole file. */
  readonly gap?: "after" | "before";
}

export interface Target {
  kind: "line" | "function" | "marker" | "tag";
  value: string;
}

/** The other ways to spell a part of a file. */
export interface Spelling {
  start?: number;
  /** `"auto"` runs to the end of the enclosing function. */
  end?: number | "auto";
  /** The gap after this line; 0 is the top. */
  after_line?: number;
  target?: Target;
}

const LINES = /^:L?(\d+)(?:([-~])L?(\d+|auto|end|\$)?)?(\+)?$/i;
/** A place as compilers print it. */
const LOCATION = /^:(\d+)(?::\d+)?:?(\+)?$|^\((\d+)(?:, ?\d+)?\):?(\+)?$/;
const WORD = /^:L?(\d+)(?::(\d+))?#(#?[\p{ID_Continue}$]+)$/u;

const gapOf = (sign: string | undefined) => (sign === "+" ? "after" : sign === "-" ? "before" : undefined);

function parseSuffix(suffix: string): Omit<Address, "path"> | undefined {
  if (/^(:ALL)?\+?$/i.test(suffix)) return { gap: gapOf(suffix.at(-1)), all: suffix.length > 1 };
  const [, line, skip] = /^:(\d+)@(\d+)$/.exec(suffix) ?? [];
  if (line) return { part: { kind: "lines", start: Number(line), end: Number(line), skip: Number(skip) } };
  const [, wordLine, column, name] = WORD.exec(suffix) ?? [];
  if (name) {
    const word = { name, column: Number(column) || undefined };
    return { part: { kind: "lines", start: Number(wordLine), end: Number(wordLine), word } };
  }
  const [, inColons, afterColons, inParentheses, afterParentheses] = LOCATION.exec(suffix) ?? [];
  const located = Number(inColons ?? inParentheses ?? Number.NaN);
  if (located >= 0)
    return { part: { kind: "lines", start: located, end: located }, gap: gapOf(afterColons ?? afterParentheses) };
  const lines = LINES.exec(suffix);
  if (lines) {
    const [, first, dash, last, plus] = lines;
    const end = !dash
      ? Number(first)
      : last === undefined
        ? "open"
        : /^auto$/i.test(last)
          ? "auto"
          : /^\d/.test(last)
            ? Number(last)
            : "last";
    return { part: { kind: "lines", start: Number(first), end }, gap: gapOf(plus) };
  }
  const symbol = /^#(.+?)([+-])?$/s.exec(suffix);
  return symbol ? { part: { kind: "symbol", name: symbol[1] as string }, gap: gapOf(symbol[2]) } : undefined;
}

/**
 * Splits an address so that the longest path that exists wins. If none does, a file about to be
 * created (`whole`) takes the text as its name, unless a part follows an extension. Otherwise the syntax decides.
 */
export function parseAddress(text: string, exists: (path: string) => boolean, whole = false): Address {
  if (!/[:#+)]/.test(text) || exists(text)) return { path: text };
  let fallback: Address = { path: text };
  for (const { index } of [...text.matchAll(/[:#(]|\+$/g)].reverse()) {
    const rest = parseSuffix(text.slice(index));
    if (!rest || (text[index] === "(" && index === 0)) continue;
    const path = text.slice(0, index);
    if (path === "" ? !whole || text[0] === ":" : exists(path)) return { path, ...rest };
    if ((!whole || /\.[a-z]\w*$/i.test(path)) && (text[index] !== "#" || !/[\\/]/.test(text.slice(index))))
      fallback = { path, ...rest };
  }
  return fallback;
}

function targetPart({ kind, value }: Target): Part {
  if (kind !== "line") return { kind, name: value };
  return (
    parseSuffix(`:${value.trim()}`)?.part ?? refuse({ code: "wrong_type", key: "target.value", expected: "7 | 7-9" })
  );
}

/** Folds `start`, `end`, `after_line` and `target` into an address. A read with no end runs to the last line, which is also -1. */
export function withSpelling(address: Address, spelling: Spelling, reading: boolean): Address {
  const { start, end, target } = spelling;
  const parts: [key: string, part: Part][] = address.part ? [["file_path", address.part]] : [];
  if (target) parts.push(["target", targetPart(target)]);
  // Beside another spelling, 0 is a field left blank.
  const after_line = spelling.after_line === 0 && (parts.length > 0 || address.gap) ? undefined : spelling.after_line;
  if (after_line !== undefined) parts.push(["after_line", { kind: "lines", start: after_line, end: after_line }]);
  if (start !== undefined) parts.push(["start", { kind: "lines", start, end: end ?? (reading ? "last" : start) }]);
  if (new Set(parts.map(([, part]) => JSON.stringify(part))).size > 1) {
    refuse({ code: "conflicting_arguments", keys: parts.map(([key]) => key) });
  }
  let part = parts[0]?.[1];
  if (end !== undefined && start === undefined) {
    if (!part && reading) part = { kind: "lines", start: 1, end };
    else if (part?.kind === "lines" && (part.start === part.end || part.end === end)) part = { ...part, end };
    else if (part?.kind === "marker" && end === "auto") part = { ...part, end };
    else if (!part || part.kind === "lines" || end !== "auto") refuse({ code: "missing_argument", key: "start" });
  }
  return { ...address, part, gap: after_line === undefined ? address.gap : "after" };
}

export const isGlob = (path: string): boolean => /[*?]|\{.*,.*\}/.test(path);
