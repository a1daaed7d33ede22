// Finds the lines that the part of an address stands for.
import { refuse } from "../problem.js";
import { pathOf } from "../syntax/keys/path.js";
import type { Declaration, Structure } from "../syntax/types.js";
import { excerpt, excerptAt } from "../text/excerpt.js";
import { DECORATES } from "../text/indent.js";
import type { LineRange, Text } from "../text/text.js";
import type { Part } from "./address.js";
import { matcherFor } from "./matchers/pattern.js";
import { nearestNames } from "./nearest.js";

export interface Located extends LineRange {
  readonly declaration?: Declaration;
  /** For `#imports` and its gaps: the block. */
  readonly imports?: LineRange;
  /** For a gap: which side of the declaration it is on. */
  readonly side?: "before" | "after";
}

export interface Subject {
  /** The file's name, for the candidates of an ambiguous address. */
  readonly name: string;
  readonly text: Text;
  structure(): Promise<Structure>;
  /** Turns the caller's line numbers into today's, or refuses. */
  renumber(range: LineRange): LineRange;
}

export const MOST_CANDIDATES = 20;

export const linesAddress = (name: string, { start, end }: LineRange): string =>
  start === end ? `${name}:${start}` : `${name}:${start}-${end}`;

function only(
  found: readonly Located[],
  count: number,
  { name, text }: Subject,
  uniqueName?: (one: Located) => string | undefined,
): Located {
  if (count === 1) return found[0] as Located;
  const candidates = found.slice(0, MOST_CANDIDATES).map((one) => {
    const own = uniqueName?.(one);
    const address = own === undefined ? linesAddress(name, one) : `${name}#${own}`;
    return {
      address,
      text: (
        excerpt(text, one).find((line) => !DECORATES.test(line.text)) ?? excerptAt(text, text.lineStart(one.start))
      ).text.trim(),
    };
  });
  return refuse({ code: "ambiguous", count, candidates });
}

function findMarker(marker: string, subject: Subject): Located {
  const found: Located[] = [];
  let [count, lastLine] = [0, 0];
  matcherFor(marker).each(subject.text, (match) => {
    const lines = subject.text.linesOf(match);
    if (lines.start > lastLine && count++ < MOST_CANDIDATES) found.push(lines);
    lastLine = lines.start;
  });
  return count === 0 ? refuse({ code: "no_marker", marker }) : only(found, count, subject);
}

async function findDeclaration(kind: Part["kind"], name: string, subject: Subject, use: Use): Promise<Located> {
  const structure = await subject.structure();
  let found = kind === "tag" ? structure.findTags(name) : structure.find(name, use !== "read");
  if (kind === "function") {
    const isFunction = (one: Declaration) => one.kind === kind;
    const nested = () => structure.outline().filter((one) => isFunction(one) && one.name.endsWith(`.${name}`));
    const functions = found.some(isFunction) ? found.filter(isFunction) : nested();
    if (functions.length > 0) found = functions;
  }
  if (found.length === 0) {
    const error = structure.keys()?.errorAt();
    if (error !== undefined) refuse({ code: "unparsed", line: subject.text.positions.lineAt(error) });
    const names = structure.outline().map((one) => one.name);
    const lastPart = (qualified: string) => qualified.slice(qualified.lastIndexOf(".") + 1);
    const close = nearestNames(lastPart(name), names.map(lastPart));
    const alike = use === "read" ? [] : structure.find(name).map((one) => one.name);
    const near = alike.length > 0 ? alike : close.flatMap((part) => names.filter((one) => lastPart(one) === part));
    refuse({ code: "no_symbol", name, near: [...new Set(near)].slice(0, 5), hasNames: names.length > 0 });
  }
  const located = found.map((declaration) => ({ start: declaration.start, end: declaration.end, declaration }));
  const uniqueName = ({ declaration }: Located) => {
    const spellings = declaration?.member
      ? [pathOf(declaration.member), pathOf(declaration.member, true)]
      : [declaration?.name ?? ""];
    return kind === "tag" ? undefined : spellings.find((one) => structure.find(one, true).length === 1);
  };
  return only(located, located.length, subject, uniqueName);
}

type Use = "read" | "edit" | "gap";

/** The import block, in a language that has imports. */
async function findImports(subject: Subject, use: Use): Promise<Located | undefined> {
  const block = (await import("../syntax/outline/imports.js")).importBlock(subject.name, subject.text);
  if (!block) return undefined;
  const mayBeDeclared = subject.text.bytes.includes("imports");
  const rivals = mayBeDeclared ? (await subject.structure()).find("imports").filter(({ depth }) => depth === 0) : [];
  const isEmpty = block.end < block.start;
  if (rivals.length > 0) return isEmpty ? undefined : only([block, ...rivals], rivals.length + 1, subject);
  return isEmpty && use === "read" ? refuse({ code: "no_imports" }) : { ...block, imports: block };
}

/** A read takes all of the function. Outside one, it makes do with the block or the file. An edit would take a closer that isn't its own. */
async function toFunctionEnd(start: number, subject: Subject, use: Use): Promise<Located> {
  const enclosing = (await subject.structure()).functionAt(start);
  if (use !== "read" && enclosing?.kind !== "function") refuse({ code: "no_function", line: start });
  const isWhole = use === "read" && enclosing?.kind === "function";
  return { start: isWhole ? enclosing.start : start, end: enclosing?.end ?? subject.text.lineCount };
}

/** The lines that a part stands for. A read may reach past the last line; an edit may not. A gap may follow line 0. */
export async function locatePart(part: Part, subject: Subject, use: Use): Promise<Located> {
  if (part.kind === "marker") {
    const marked = findMarker(part.name, subject);
    return part.end ? toFunctionEnd(marked.start, subject, use) : marked;
  }
  const imports = part.kind === "symbol" && part.name === "imports" ? await findImports(subject, use) : undefined;
  if (imports) return imports;
  if (part.kind !== "lines") return findDeclaration(part.kind, part.name, subject, use);
  const { text } = subject;
  if (part.skip !== undefined && use !== "read") refuse({ code: "needs_lines" });
  if (use === "gap" && part.start === 0 && part.end === 0) return { start: 0, end: 0 };
  const first = use === "read" ? Math.max(1, part.start) : part.start;
  if (part.end === "open" && use !== "read") refuse({ code: "open_range", line: first, name: subject.name });
  const given = part.end === "auto" ? first : typeof part.end === "string" || part.end === -1 ? Infinity : part.end;
  const last = given < 0 ? text.lineCount + 1 + given : given;
  const outOfRange = (start: number, end: number) =>
    refuse({ code: "bad_lines", start, end: end === Infinity ? start : end, total: text.lineCount });
  if (first < 1 || last < first) outOfRange(first, last);
  const { start, end } = subject.renumber({ start: first, end: last });
  if (use === "read" && start === 1 && text.length === 0) return { start: 1, end: 0 };
  if (!text.hasLine(start)) outOfRange(start, end);
  if (part.end === "auto") return toFunctionEnd(start, subject, use);
  if (use === "read" || end === Infinity) return { start, end: Math.min(end, text.lineCount) };
  return text.hasLine(end) ? { start, end } : outOfRange(start, end);
}
