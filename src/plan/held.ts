// Holds names, list indexes and `-auto` to the version that the caller read, as line numbers are.
import type { Located } from "../locate/part.js";
import { refuse } from "../problem.js";
import type { Declaration, Structure } from "../syntax/types.js";
import type { Document } from "../text/document.js";
import { excerpt } from "../text/excerpt.js";
import { diffRuns } from "../text/hunks.js";
import type { LineRange } from "../text/text.js";
import type { FileRef, Files } from "./files.js";

export interface Holding {
  readonly files: Files;
  readonly file: FileRef;
  readonly document: Document;
  /** The version named; else the last one read. */
  readonly version: string | undefined;
}

const reading = ({ id, text }: Document, range: LineRange | undefined) => ({
  viewed_code_id: id,
  lines: range ? excerpt(text, range, 20) : [],
});

/** Under a path of its own, or it would push the current version's structure out of the cache. */
const structureOf = ({ files, file }: Holding, earlier: Document) =>
  files.structure({ ...file, path: `\0${file.path}` }, earlier.text);

const named = (structure: Structure, name: string) => structure.find(name).find((one) => one.name === name);

function textOf({ text }: Document, { kind, start, end, member, inline }: Declaration): string {
  const span = member ?? inline;
  const { from, to } = span
    ? text.positions.byteSpan(span)
    : text.span({ start: start + Number(kind === "cell"), end });
  return text.slice(from, to).trimEnd();
}

/** The items of a list, by their numbers. A notebook's start at 1. */
function itemsOf(structure: Structure, prefix: string): (Declaration | undefined)[] {
  const items = [named(structure, `${prefix}0`)];
  for (let item = named(structure, `${prefix}1`); item; item = named(structure, prefix + items.length))
    items.push(item);
  return items;
}

/** Where an item is now. One among rewritten items keeps its place only if their number is the same. */
function carryIndex(index: number, before: string[], after: string[]): number | undefined {
  let shift = 0;
  for (const { start, removed, added } of diffRuns(before, after)) {
    if (index < start) break;
    if (index < start + removed) return removed === added ? index + shift : undefined;
    shift += added - removed;
  }
  return index + shift;
}

/** Today's name for one whose list indexes were counted in an earlier version. */
export async function carryIndexes(name: string, holding: Holding): Promise<string> {
  const { files, file, document, version } = holding;
  const steps = name
    .replace(/\[(\d+)\]/g, ".$1")
    .replace(/^\./, "")
    .split(".");
  if (!steps.some((step) => /^\d+$/.test(step))) return name;
  const now = await files.structure(file, document.text);
  const lines = named(now, steps.join(".")) ?? { start: 1, end: document.text.lineCount };
  const earlier = files.lastSeen(file, document, lines, version)?.document;
  if (!earlier) return name;
  const then = await structureOf(holding, earlier);
  const carried = [...steps];
  for (const [at, step] of steps.entries()) {
    const prefix = (path: string[]) => path.slice(0, at).reduce((joined, one) => `${joined}${one}.`, "");
    const old = /^\d+$/.test(step) ? itemsOf(then, prefix(steps)) : [];
    const item = old[Number(step)];
    if (!item || item.kind === "section") continue;
    const fresh = itemsOf(now, prefix(carried));
    const texts = (items: typeof old, from: Document) => items.map((one) => (one ? textOf(from, one) : ""));
    const index = carryIndex(Number(step), texts(old, earlier), texts(fresh, document));
    const [meant, there] = [fresh[index ?? -1], fresh[Number(step)]];
    if (version === undefined && index !== Number(step))
      refuse({
        code: "lines_moved",
        earlier: { ...reading(document, meant), viewed_code_id: earlier.id },
        now: reading(document, there),
      });
    if (index === undefined) refuse({ code: "lines_changed", ...reading(document, there) });
    carried[at] = String(index);
  }
  return carried.join() === steps.join() ? name : carried.join(".");
}

/** Refuses if someone else has changed these lines since the caller saw them. */
export async function checkUnchanged(located: Located, holding: Holding, sentName?: string): Promise<void> {
  const { files, file, document, version } = holding;
  const { declaration } = located;
  const seen = files.lastSeen(file, document, located, version);
  if (!seen?.isTouched) return;
  // A diff can't tell a change at a declaration's edge, or on its line, from one beside it. Its text can.
  const earlier = seen.document;
  if (declaration && earlier) {
    const then = await structureOf(holding, earlier);
    const old = [declaration.name, sentName ?? ""].flatMap((name) => (name ? then.find(name) : []));
    if (old.some((one) => textOf(earlier, one) === textOf(document, declaration))) return;
  }
  refuse({ code: "lines_changed", ...reading(document, located) });
}
