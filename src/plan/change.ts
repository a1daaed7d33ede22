// What happens to a file: the one type that planning and undo produce, and that the commit and the answer consume.
import type { FileReport } from "../results.js";
import type { SyntaxCheck } from "../syntax/types.js";
import type { Document } from "../text/document.js";
import { diffHunks, type Hunk, hunksOf, refineHunk } from "../text/hunks.js";
import type { Splice } from "../text/splice.js";
import { NO_TEXT, type Text } from "../text/text.js";
import { formatHunks } from "../text/unified.js";
import type { Note } from "./draft.js";
import type { FileRef } from "./files.js";

/** What a file has besides its bytes. The mode includes the file's type, so it tells a symbolic link from a file. */
export interface Metadata {
  readonly mode?: number;
  readonly owner?: { readonly uid: number; readonly gid: number };
  /** Extended attributes. Without the list, a file has those that it inherits. */
  readonly attributes?: readonly { readonly name: string; readonly value: Buffer }[];
}

export interface Folder extends Metadata {
  readonly path: string;
}

export interface Move {
  readonly from: string;
  readonly to: string;
  /** The folders to make for it, outermost first. */
  readonly parents: readonly string[];
}

export interface ChangeFields {
  /** Where the content ends up, or where it was deleted. */
  readonly file: FileRef;
  /** Where it was, if it was renamed. */
  readonly from?: FileRef;
  readonly before: Document | undefined;
  readonly after: Document | undefined;
  /** Turn the text before into the text after, where that is known. */
  readonly splices?: readonly Splice[];
  /** The same for the bytes. Without them, `after` is a new file, whatever was in its place. */
  readonly rawSplices?: readonly Splice[];
  /** For a new file that is to have other than the usual. */
  readonly metadata?: Metadata;
  /** Present if that is set or cleared. */
  readonly executable?: boolean;
  readonly notes?: readonly Note[];
  /** The caller supplied the whole text. */
  readonly whole?: boolean;
  /** A change with one of these three has no content (`layout.ts`). */
  readonly move?: Move;
  readonly madeFolders?: readonly Folder[];
  readonly removedFolders?: readonly Folder[];
  /** It only serves other changes, so no answer lists it. */
  readonly quiet?: boolean;
}

export type Change = ChangeFields & Comparison;

/** What follows from a change's two sides, worked out when it is first asked for. */
class Comparison {
  /** The errors that the change adds, once it has been checked. */
  syntax: SyntaxCheck | undefined;
  readonly #fields: ChangeFields;
  #hunks: Hunk[] | undefined;
  #fineHunks: Hunk[] | undefined;

  constructor(fields: ChangeFields) {
    this.#fields = fields;
  }

  get status(): FileReport["status"] {
    const { before, after, from, move, madeFolders, executable } = this.#fields;
    if (move) return "renamed";
    if (madeFolders) return "created";
    if (!after) return "deleted";
    if (!before) return "created";
    if (from) return "renamed";
    return before === after && executable === undefined ? "unchanged" : "modified";
  }

  get texts(): [before: Text, after: Text] {
    return [this.#fields.before?.text ?? NO_TEXT, this.#fields.after?.text ?? NO_TEXT];
  }

  get hunks(): Hunk[] {
    const { splices } = this.#fields;
    this.#hunks ??= splices ? hunksOf(...this.texts, splices) : diffHunks(...this.texts);
    return this.#hunks;
  }

  /** Without the lines that a replacement merely retyped. */
  get fineHunks(): Hunk[] {
    const { splices, whole } = this.#fields;
    this.#fineHunks ??= splices && !whole ? this.hunks.flatMap((hunk) => refineHunk(...this.texts, hunk)) : this.hunks;
    return this.#fineHunks;
  }

  get counts(): { added: number; removed: number } {
    const sum = (key: "added" | "removed") => this.fineHunks.reduce((total, hunk) => total + hunk[key], 0);
    return { added: sum("added"), removed: sum("removed") };
  }

  /** The public form. `current` says that the new version is on disk, so its id is worth giving. */
  report(current: boolean, diffChars?: number): FileReport {
    const { file, from, after, notes = [] } = this.#fields;
    return {
      file: file.name,
      status: this.status,
      from: from?.name,
      viewed_code_id: current && after && !after.format.binary ? after.id : undefined,
      ...this.counts,
      notes,
      syntax: this.syntax,
      diff: diffChars === undefined ? undefined : formatHunks(...this.texts, this.fineHunks, diffChars),
    };
  }
}

/** Makes changes from what becomes of each path. A rename touches two paths, and is one change. */
export function changesAt(paths: readonly ChangeFields[]): Change[] {
  const movedAway = new Set(paths.map(({ from, move }) => !move && from?.path));
  return paths
    .map((fields) => (!fields.from && movedAway.has(fields.file.path) ? { ...fields, before: undefined } : fields))
    .filter((one) => one.before || one.after || one.move || one.madeFolders || one.removedFolders)
    .map((fields) => Object.assign(new Comparison(fields), fields));
}
