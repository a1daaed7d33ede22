// What a row of the table of actions is, and the steps that most actions begin with.
import { isGlob } from "../../locate/address.js";
import type { Located } from "../../locate/part.js";
import { refuse } from "../../problem.js";
import type { Draft } from "../draft.js";
import type { FileRef } from "../files.js";
import type { Field, Operation, Step } from "../operation.js";
import { locate, type Place } from "../place.js";
import type { Planning } from "../planning.js";
import { checkOldLines } from "../replace-lines.js";

/** The fields, besides the address, that go with every action. */
export type CommonFields = Pick<Operation, "literal" | "force" | "old">;

/** Where an operation stands: in its file, and in its batch. */
export interface Site extends Planning {
  readonly place: Place;
  readonly index: number;
}

export interface Row<Needed extends Field, Taken extends Field> {
  /** The fields that ask for this action. */
  readonly needs: readonly Needed[];
  /** The others that it reads. Any field besides these and the address is refused. */
  readonly takes?: readonly Taken[];
  /** The addresses that it is for; all, if absent. */
  on?(site: Site): boolean;
  plan(action: Required<Pick<Step, Needed>> & Pick<Step, Taken> & CommonFields, site: Site): Promise<void> | void;
}

/** `plan` sees only the fields that the row lists. */
export const defineAction = <Needed extends Field = never, Taken extends Field = never>(
  row: Row<Needed, Taken>,
): Row<Needed, Taken> => row;

export const isWholeFile = ({ place }: Site): boolean => !place.part && !place.gap;

/** A symbolic link to a folder is not one. */
export function isOnFolder(site: Site): boolean {
  return isWholeFile(site) && site.tree.isFolder(site.files.locate(site.place.path, true));
}

export const isOnGlob = ({ place, files }: Site): boolean => isGlob(place.path) && !files.kind(place.path);

/** A folder stands for all the files in it. */
export const isOnManyFiles = (site: Site): boolean => isOnGlob(site) || site.files.kind(site.place.path) === "folder";

export interface OpenedTarget {
  readonly file: FileRef;
  readonly draft: Draft;
  readonly located: Located;
}

/** Opens the addressed lines for editing, once `old` and `viewed_code_id` agree with them. */
export async function openTarget(
  { old, old_string }: CommonFields & Pick<Operation, "old_string">,
  site: Site,
): Promise<OpenedTarget> {
  const { files, tree, index, checkedIn } = site;
  const place = { ...site.place, version: site.place.version ?? site.place.checkedIn };
  const file = files.locate(place.path);
  const draft = tree.edit(file, place.encoding);
  const lookup = { use: "edit", trusted: old !== undefined, matches: old_string !== undefined } as const;
  if (old !== undefined)
    checkOldLines(draft.original, await locate({ ...place, gap: undefined }, file, draft, lookup, site), old);
  const located = await locate(place, file, draft, lookup, site);
  if (place.part?.kind === "lines" && place.version === undefined) checkedIn.set(index, draft.original.id);
  return { file, draft, located };
}

/** Whether the caller says, with `old` or `viewed_code_id`, what it takes the file to be. */
export const hasGuard = ({ old }: CommonFields, { place }: Site): boolean =>
  old !== undefined || place.version !== undefined;

/** For an action on a file as a whole: refuses unless it is as the caller knows it. */
export function guardFile(file: FileRef, { old, force }: CommonFields, { files, tree, place }: Site): void {
  const entry = tree.find(file, place.encoding);
  if (old !== undefined) {
    const { original } = tree.read(file);
    checkOldLines(original, { start: 1, end: original.text.lineCount }, old);
  }
  if (entry?.origin && !force && (old === undefined || place.version !== undefined))
    files.checkSeen(entry.origin, entry.draft.original, place.version);
}

/** A folder has no text that these could be held to. */
export function checkNoGuard(action: CommonFields, site: Site): void {
  if (hasGuard(action, site))
    refuse({ code: "conflicting_arguments", keys: ["folder", action.old === undefined ? "viewed_code_id" : "old"] });
}

export function checkNoFolder(path: string): void {
  if (path.endsWith("/")) refuse({ code: "not_a_file", isFolder: true });
}
