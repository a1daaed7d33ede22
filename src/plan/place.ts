// Which file and which of its lines an operation means.
import { type Address, isGlob, parseAddress, withSpelling } from "../locate/address.js";
import { type Located, locatePart } from "../locate/part.js";
import { refuse } from "../problem.js";
import type { Declaration } from "../syntax/types.js";
import { AS_CELLS, AS_JSON, isNotebookPath } from "../text/notebook/cells.js";
import type { Draft } from "./draft.js";
import type { FileRef } from "./files.js";
import { carryIndexes, checkUnchanged } from "./held.js";
import type { Step } from "./operation.js";
import type { Planning } from "./planning.js";

/** An address, with the view that it was taken from. */
export interface Place extends Address {
  readonly version: string | undefined;
  readonly encoding: string | undefined;
  /** For a retry: the version in which the failed batch found these line numbers good. */
  readonly checkedIn?: string;
  /** The folder or glob in which a name led to this file. A later name that the file lacks is looked for there too. */
  readonly scope?: string;
}

/** The path of a name with no file before it. */
export const EVERYWHERE = "**";

/** Outside a tool that only writes files, `#Name` and `src/**#Name` are declarations even beside `content`. */
const mayBeNewFile = ({ content, as, file_path }: Step) =>
  content !== undefined && (as === "file" || !/^#[^/]*[^#/]$|\*[^/#]*#/.test(file_path));

/** A notebook reads as its cells, unless the operation is plainly about its JSON. */
function encodingOf(step: Step, { path, part, gap }: Address, inherited: string | undefined): string | undefined {
  const named = step.encoding ?? (inherited === AS_CELLS ? undefined : inherited);
  if (!isNotebookPath(path) || (named !== undefined && !/^utf-?8$/i.test(named)))
    return named ?? (step.literal ? AS_JSON : undefined);
  const whole = part || gap || step.old_string ? "" : (step.content ?? step.new_string ?? "");
  const isWholeJson = /^\s*(?:```\w*\s*)?\{/.test(whole);
  return step.literal || isWholeJson || step.set !== undefined ? AS_JSON : isGlob(path) ? undefined : AS_CELLS;
}

export function placeOf(step: Step, previous: Place | undefined, reading: boolean, { files, tree }: Planning): Place {
  const exists = (path: string) => {
    try {
      const kind = files.kind(path);
      return kind === "file" || (kind ? path === step.file_path : tree.hasCreated(() => files.locate(path)));
    } catch {
      return false;
    }
  };
  const parsed =
    step.as === "path" ? { path: step.file_path } : parseAddress(step.file_path, exists, mayBeNewFile(step));
  const address = withSpelling(parsed, step, reading);
  const inherited = address.path === "" ? previous : undefined;
  if (address.path === "" && !previous && address.part?.kind !== "symbol") refuse({ code: "no_previous_file" });
  const path = inherited?.path ?? (address.path || EVERYWHERE);
  return {
    path,
    scope: inherited?.scope,
    part: address.part,
    all: address.all,
    gap: address.gap ?? (step.as === "gap" && address.part ? "after" : undefined),
    version: step.viewed_code_id ?? inherited?.version,
    encoding: encodingOf(step, { ...address, path }, inherited?.encoding),
    checkedIn: step.checked_in,
  };
}

/** A name that really ends in a sign, such as the heading `C++`, wins over the gap that the sign would mean. */
export async function withWholeName(place: Place, step: Step, { files, tree }: Planning): Promise<Place> {
  const { part, gap } = place;
  if (part?.kind !== "symbol" || !gap || !/[+-]$/.test(step.file_path)) return place;
  const file = files.locate(place.path);
  const name = part.name + step.file_path.at(-1);
  const found = (await files.structure(file, tree.read(file, place.encoding).original.text)).find(name);
  if (!found.some((declaration) => declaration.name.endsWith(name))) return place;
  return { ...place, part: { ...part, name }, gap: step.as === "gap" ? "after" : undefined };
}

export interface Lookup {
  readonly use: "read" | "edit";
  /** The caller proves the lines another way, so numbers without a version are taken as they are. */
  readonly trusted?: boolean;
  /** Its own match guards the edit, so others may have changed the rest of a part, unless a version is named. */
  readonly matches?: boolean;
}

const isShortFor = (sent: string, { kind, name }: Declaration) =>
  kind !== "key" &&
  kind !== "section" &&
  name.split(".").length > sent.split(/\.|::|#|->/).length &&
  name.endsWith(sent.split(/\W/).at(-1) ?? "");

/** The original lines that a place names. A gap has no lines, and keeps the declaration that it follows. */
export async function locate(
  place: Place,
  file: FileRef,
  draft: Draft,
  lookup: Lookup,
  planning: Planning,
): Promise<Located> {
  const { files, tree } = planning;
  const { original } = draft;
  const { text } = original;
  const { part, gap, version } = place;
  if (!part) return gap ? { start: text.lineCount + 1, end: text.lineCount } : { start: 1, end: text.lineCount };
  if (part.kind === "lines" && part.word && lookup.use === "edit")
    refuse({ code: "word_address", name: part.word.name });
  const origin = tree.find(file)?.origin;
  const checked = origin && (version !== undefined || (lookup.use === "edit" && !lookup.trusted));
  const subject = {
    name: file.name,
    text,
    structure: () => files.structure(file, text),
    renumber: (range: Located) => (checked ? files.renumber(origin, original, range, version) : range),
  };
  const holding = checked ? { files, file: origin, document: original, version } : undefined;
  const held = holding && part.kind === "symbol" ? { ...part, name: await carryIndexes(part.name, holding) } : part;
  const located = await locatePart(held, subject, gap ? "gap" : lookup.use);
  const isFixed = part.kind === "lines" && part.end !== "auto";
  if (holding && !gap && !isFixed && lookup.use === "edit" && (version !== undefined || !lookup.matches))
    await checkUnchanged(located, holding, part.kind === "symbol" ? part.name : undefined);
  const { declaration } = located;
  if (lookup.use === "edit" && declaration && part.kind !== "lines" && isShortFor(part.name, declaration))
    draft.notes.push({ kind: "full_name", name: declaration.name });
  if (!gap) return located;
  if (declaration?.inline && !declaration.member) refuse({ code: "shares_line", line: located.end });
  const end = gap === "before" ? (declaration?.docStart ?? located.start) - 1 : located.end;
  return { start: end + 1, end, declaration, imports: located.imports, side: gap };
}
