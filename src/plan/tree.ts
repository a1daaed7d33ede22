import { dirname } from "node:path";
import { problemsOf, Refusal, refuse } from "../problem.js";
import { Document } from "../text/document.js";
import { NO_BYTES } from "../text/splice.js";
import { type Change, type ChangeFields, changesAt } from "./change.js";
import { Draft } from "./draft.js";
import type { FileRef, Files } from "./files.js";

/** A file's content on its way through a batch, under whatever name it has by now. */
export interface Entry {
  draft: Draft;
  /** Where the content was before the call; undefined if the batch created it. */
  readonly origin: FileRef | undefined;
}

interface Slot {
  readonly file: FileRef;
  readonly before: Document | undefined;
  entry: Entry | undefined;
  targeted: boolean;
}

function outcomeOf({ draft, origin }: Entry, file: FileRef): Partial<ChangeFields> {
  const { document: after, splices, rawSplices } = draft.finish();
  const { original: before, notes, overwritten: whole } = draft;
  if (!origin) return { after, notes, whole: true };
  return { from: origin.path === file.path ? undefined : origin, before, after, splices, rawSplices, notes, whole };
}

/** The files as the operations so far have left them. */
export class Tree {
  readonly #files: Files;
  readonly #slots = new Map<string, Slot>();
  #hasNewNames = false;

  constructor(files: Files) {
    this.#files = files;
  }

  /** The files that an operation has set out to change, and that still exist. */
  get targeted(): FileRef[] {
    return [...this.#slots.values()].filter((slot) => slot.targeted && slot.entry).map((slot) => slot.file);
  }

  /** Whether the batch has made this file, which the disk doesn't show yet. Locating a missing file is slow, so it is put off. */
  hasCreated(locate: () => FileRef): boolean {
    const slot = this.#hasNewNames ? this.#slots.get(locate().path) : undefined;
    return slot?.entry !== undefined && slot.before === undefined;
  }

  find(file: FileRef, encoding?: string): Entry | undefined {
    const { entry } = this.#slot(file, encoding);
    if (!entry || encoding === undefined || encoding === entry.draft.original.format.named) return entry;
    if (entry.draft.isEdited) refuse({ code: "conflicting_arguments", keys: ["encoding"] });
    entry.draft = new Draft(entry.draft.original.as(encoding));
    return entry;
  }

  /** An existing file's draft, for reading as text. */
  read(file: FileRef, encoding?: string): Draft {
    const { draft } = this.find(file, encoding) ?? this.#missing(file);
    const { format, raw } = draft.original;
    return format.binary ? refuse({ code: "binary", size: raw.length }) : draft;
  }

  edit(file: FileRef, encoding?: string): Draft {
    const draft = this.read(file, encoding);
    this.#target(file);
    return draft;
  }

  /** Adds a file. Its first text becomes the original that later line numbers refer to. */
  create(file: FileRef, encoding: string | undefined, fill: (draft: Draft) => void): Draft {
    const blank = new Draft(Document.decode(NO_BYTES, encoding));
    // A wide encoding can't be recognised later without its mark.
    if (/^utf-(16|32)/.test(blank.original.format.codec.name)) blank.mark = blank.original.possibleMark;
    fill(blank);
    const draft = new Draft(blank.finish().document);
    this.#target(file).entry = { draft, origin: undefined };
    return draft;
  }

  remove(file: FileRef): void {
    if (!this.find(file)) this.#missing(file);
    this.#target(file).entry = undefined;
  }

  rename(from: FileRef, to: FileRef): void {
    const entry = this.find(from) ?? this.#missing(from);
    if (this.#slots.has(to.path) ? this.find(to) : this.#files.kind(to.path)) refuse({ code: "exists", path: to.name });
    const [source, destination] = [this.#target(from), this.#target(to)];
    source.entry = undefined;
    destination.entry = entry;
  }

  /** Refuses with the problems of every file whose new text can't be encoded. */
  finish(): Change[] {
    const planned: ChangeFields[] = [];
    const problems = [];
    for (const { file, before, entry, targeted } of this.#slots.values()) {
      if (!targeted || (!before && !entry)) continue;
      try {
        if (!before) this.#checkFolders(file.path);
        planned.push({ file, before, after: undefined, ...(entry && outcomeOf(entry, file)) });
      } catch (error) {
        problems.push(...problemsOf(error, { file: file.name }));
      }
    }
    if (problems.length > 0) throw new Refusal(problems);
    return changesAt(planned);
  }

  #slot(file: FileRef, encoding?: string): Slot {
    let slot = this.#slots.get(file.path);
    if (!slot) {
      const before = this.#files.open(file, encoding);
      slot = { file, before, entry: before && { draft: new Draft(before), origin: file }, targeted: false };
      this.#slots.set(file.path, slot);
    }
    return slot;
  }

  #target(file: FileRef): Slot {
    const slot = this.#slot(file);
    if (!slot.targeted) this.#files.checkWritable(file);
    slot.targeted = true;
    this.#hasNewNames ||= !slot.before;
    return slot;
  }

  #checkFolders(path: string): void {
    const folder = dirname(path);
    const slot = this.#slots.get(folder);
    const kind = slot?.before || slot?.entry ? "file" : this.#files.kind(folder);
    if (kind === "file") refuse({ code: "not_a_folder", path: this.#files.locate(folder).name });
    if (!kind && folder !== path) this.#checkFolders(folder);
  }

  #missing(file: FileRef): never {
    return refuse({ code: "not_found", near: this.#files.nearNames(file) });
  }
}
