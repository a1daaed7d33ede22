import { isGlob } from "../locate/address.js";
import { refuse } from "../problem.js";
import type { Document } from "../text/document.js";
import type { LineRange } from "../text/text.js";
import type { FileRef } from "./files.js";
import type { Operation } from "./operation.js";
import { locate, type Place, type Planning } from "./place.js";
import type { PlannedFile } from "./tree.js";

/** Text that an answer is asked to show. */
export interface Excerpt {
  readonly file: FileRef;
  readonly document: Document;
  /** Undefined for the whole file. */
  readonly range: LineRange | undefined;
  readonly symbol?: string;
  readonly outline?: boolean;
  /** The lines to prefer when the whole file is too large. */
  readonly focus?: LineRange;
  readonly original?: boolean;
}

export type Read = Excerpt | { readonly folder: FileRef; readonly start: number };

/** A read that follows an edit of its file can be settled only when the batch is. */
export type PendingRead = (planned: ReadonlyMap<string, PlannedFile>) => Read;

/** Narrows a range to `offset` and `limit`. */
export function windowOf(
  range: LineRange | undefined,
  { offset, limit }: Pick<Operation, "offset" | "limit">,
  total: number,
): LineRange | undefined {
  if (!offset && !limit) return range;
  const start = Math.max(offset ?? 1, range?.start ?? 1);
  return { start, end: Math.min(range?.end ?? total, limit ? start + limit - 1 : total) };
}

async function readFile(file: FileRef, place: Place, operation: Operation, planning: Planning): Promise<PendingRead> {
  if (place.gap) refuse({ code: "missing_argument", key: "new_string" });
  const draft = planning.tree.read(file, place.encoding);
  const located = place.part && (await locate(place, file, draft, { use: "read" }, planning));
  const { original, isEdited } = draft;
  const total = original.text.lineCount;
  const { offset = 0 } = operation;
  if (!isEdited && offset > Math.max(total, 1)) refuse({ code: "bad_lines", start: offset, end: offset, total });
  return (planned) => {
    const document = (isEdited && planned.get(file.path)?.result?.document) || original;
    const { text } = document;
    let range: LineRange | undefined = located;
    if (located && document !== original) {
      const span = draft.find(original.text.span(located));
      const { start, end } = span
        ? text.linesOf({ from: Math.min(span.from, text.length), to: Math.min(span.to, text.length) })
        : located;
      range = { start, end: Math.min(end, text.lineCount) };
    }
    const symbol = located?.declaration?.name;
    return { file, document, range: windowOf(range, operation, text.lineCount), symbol, outline: operation.outline };
  };
}

export async function planRead(place: Place, operation: Operation, planning: Planning): Promise<PendingRead[]> {
  const { files } = planning;
  const kind = files.kind(place.path);
  if (kind === "folder") {
    const folder = files.locate(place.path);
    return [() => ({ folder, start: operation.offset || operation.start || 1 })];
  }
  if (kind || !isGlob(place.path)) return [await readFile(files.locate(place.path), place, operation, planning)];
  const { found } = await files.select(place.path, operation.exclude ?? []);
  if (found.length === 0) refuse({ code: "not_found", near: [] });
  const reads: PendingRead[] = [];
  for (const file of found) reads.push(await readFile(file, place, operation, planning));
  return reads;
}
