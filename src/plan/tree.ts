// The files as the operations so far have left them.
import { dirname } from "node:path";
import { MEGABYTE } from "../limits.js";
import { problemsOf, Refusal, refuse } from "../problem.js";
import type { Document } from "../text/document.js";
import { isNotebookPath } from "../text/notebook/cells.js";
import { type Change, type ChangeFields, changesAt } from "./change.js";
import { Draft, type Note, type Revision } from "./draft.js";
import type { FileRef, Files } from "./files.js";
import { Layout, rebased } from "./layout.js";
import { newDocument } from "./new-file.js";

/** A file's content on its way through a batch, under whatever name it has by now. */
export interface Content {
  draft: Draft;
  /** Where the content was before the call; undefined if the batch created it. */
  readonly origin: FileRef | undefined;
}

interface Finished extends Revision, Pick<ChangeFields, "executable" | "whole"> {
  readonly before: Document;
  readonly notes: readonly Note[];
}

/** What is kept of a draft whose bytes are not. */
interface SetAside extends Finished {
  readonly origin: FileRef;
}

interface Slot {
  file: FileRef;
  /** The file on disk that is at this path once the moves are made. */
  readonly occupant: FileRef | undefined;
  content: Content | SetAside | undefined;
  targeted: boolean;
}

/** A larger file is renamed without being read. */
const MOST_READ_TO_RENAME = MEGABYTE;

function finished(draft: Draft): Finished {
  const revision = draft.finish();
  return {
    ...revision,
    before: draft.original,
    notes: draft.notes,
    executable: draft.executable,
    whole: draft.overwritten,
  };
}

function resumed({ origin, before, document, splices, notes }: SetAside): Content {
  const draft = new Draft(before.atHand());
  if (splices.length > 0) draft.apply(splices);
  draft.mark = document.format.mark;
  draft.notes.push(...notes);
  return { draft, origin };
}

export class Tree {
  readonly #files: Files;
  readonly #layout: Layout<Slot>;
  #carried: FileRef[] = [];
  #hasNewNames = false;

  constructor(files: Files) {
    this.#files = files;
    this.#layout = new Layout(files);
  }

  /** The files that an operation has set out to change or has moved, and that still exist. */
  get targeted(): FileRef[] {
    const { slots } = this.#layout;
    const opened = [...slots.values()].filter((slot) => slot.targeted && slot.content).map((slot) => slot.file);
    const isReadable = (file: FileRef) =>
      !slots.get(file.path)?.targeted && !this.#files.hides(this.#layout.source(file) ?? file);
    return [...opened, ...this.#carried.filter(isReadable)];
  }

  /** Whether the batch has put a file here, which the disk doesn't show yet. Locating a missing file is slow, so it is put off. */
  hasCreated(locate: () => FileRef): boolean {
    return this.#hasNewNames && this.#kind(locate()) === "file";
  }

  /** A symbolic link is a file. */
  #kind({ path }: FileRef): "file" | "folder" | undefined {
    const slot = this.#layout.slots.get(path);
    return slot ? slot.content && "file" : this.#layout.kindAfterMoves(path);
  }

  has(file: FileRef): boolean {
    return this.#kind(file) !== undefined;
  }

  /** Also one that only holds what the batch has created. */
  isFolder(file: FileRef): boolean {
    const kind = this.#kind(file);
    return kind ? kind === "folder" : this.#hasNewNames && !this.#layout.isFree(file.path);
  }

  /** The files in a folder, at any depth, whether or not they are ignored. */
  filesIn(folder: FileRef): FileRef[] {
    return this.#layout.list(folder.path).files.map((path) => this.#files.refer(path));
  }

  /** Undefined unless an operation has set out to change this path. */
  stateOf(path: string): "filled" | "emptied" | undefined {
    const slot = this.#layout.slots.get(path);
    return !slot?.targeted ? undefined : slot.content ? "filled" : "emptied";
  }

  find(file: FileRef, encoding?: string): Content | undefined {
    const slot = this.#slot(file, encoding);
    const content = slot.content && ("draft" in slot.content ? slot.content : resumed(slot.content));
    slot.content = content;
    const document = encoding === undefined ? undefined : content?.draft.original.as(encoding);
    if (!content || !document || document === content.draft.original) return content;
    if (content.draft.isEdited)
      refuse(
        isNotebookPath(file.path) ? { code: "cells_and_json" } : { code: "conflicting_arguments", keys: ["encoding"] },
      );
    content.draft = new Draft(document);
    return content;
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

  /** Where a file that was on disk before the call is by now. Undefined if the batch has deleted it. */
  whereIs(origin: FileRef): FileRef | undefined {
    const stayed = this.#layout.destination(origin);
    if (this.#slot(stayed).content?.origin?.path === origin.path) return stayed;
    return [...this.#layout.slots.values()].find(({ content }) => content?.origin?.path === origin.path)?.file;
  }

  /** For work on more files than fit in memory: a draft that is opened for its turn must not be kept beyond it. */
  *oneByOne(files: readonly FileRef[]): Generator<FileRef> {
    for (const file of files) {
      const wasOpen = "draft" in (this.#layout.slots.get(file.path)?.content ?? {});
      yield file;
      const slot = this.#layout.slots.get(file.path);
      if (slot && !wasOpen) this.#setAside(slot);
    }
  }

  /** Adds a file. Its first text becomes the original that later line numbers refer to. */
  create(file: FileRef, encoding: string | undefined, fill: (draft: Draft) => void, literal = false): Draft {
    const convention = literal
      ? {}
      : this.#files.conventionOf(file, (path) => {
          const slot = this.#layout.slots.get(path);
          return slot?.targeted ? (this.find(slot.file)?.draft.text.string ?? "") : undefined;
        });
    const draft = new Draft(newDocument(file.path, encoding, convention, fill));
    this.#target(file).content = { draft, origin: undefined };
    return draft;
  }

  setExecutable(file: FileRef, executable: boolean): void {
    (this.find(file) ?? this.#missing(file)).draft.executable = executable;
    this.#target(file);
  }

  wasSeen(file: FileRef): boolean {
    const slot = this.#layout.slots.get(file.path);
    const origin = slot ? slot.content?.origin : this.#layout.source(file);
    return origin !== undefined && this.#files.wasSeen(origin);
  }

  remove(file: FileRef): void {
    const source = this.#layout.source(file);
    if (source) this.#files.skim(source);
    if (source && !this.#layout.slots.has(file.path) && this.#files.version(source))
      this.#layout.slots.set(file.path, { file, occupant: source, content: undefined, targeted: false });
    else if (!this.#slot(file).content) this.#missing(file);
    this.#target(file).content = undefined;
  }

  /** Its files are removed first, and are then what the answer lists. */
  removeFolder(folder: FileRef, hadFiles: boolean): void {
    this.#files.checkFolder(this.#layout.source(folder) ?? folder);
    this.#layout.removeFolders(folder, this.#layout.list(folder.path).folders, hadFiles);
  }

  /** Takes a file, a symbolic link or a folder, and gives it under its new name. */
  renameTo(from: FileRef, path: string): FileRef {
    const { file: to, twin } = this.#files.locateNewName(path);
    const isRespelled = twin && (twin.path === from.path || this.#layout.kindAfterMoves(twin.path));
    if (!isRespelled || twin.path !== from.path) this.#rename(from, isRespelled ? twin : to);
    // Only the system's own rename changes the case of a name.
    if (isRespelled) this.#move(twin, to);
    return to;
  }

  #rename(from: FileRef, to: FileRef): void {
    const layout = this.#layout;
    const isFolder = this.isFolder(from);
    if (isFolder ? layout.isFree(from.path) : !this.#kind(from)) this.#missing(from);
    if (isFolder) this.#files.checkFolder(layout.source(from) ?? from);
    if (isFolder && rebased(to.path, from.path, to.path) && to.path !== from.path)
      refuse({ code: "into_itself", path: to.name });
    const isOpen = layout.slots.has(from.path);
    const source = layout.source(from);
    const isWhole = isFolder || (!isOpen && source && this.#files.sizeOf(source) > MOST_READ_TO_RENAME);
    if (isWhole ? !layout.isFree(to.path) : this.#kind(to)) refuse({ code: "exists", path: to.name });
    if (isWhole && this.#files.canMove) this.#move(from, to);
    else if (isFolder) this.#rebuild(from, to);
    else {
      const [emptied, filled] = [this.#target(from), this.#target(to)];
      [emptied.content, filled.content] = [undefined, emptied.content];
    }
  }

  /** Refuses with the problems of every file whose new text can't be encoded. */
  finish(): Change[] {
    const planned: ChangeFields[] = [];
    const problems = [];
    for (const { file, occupant, content, targeted } of this.#layout.slots.values()) {
      if (!targeted || (!occupant && !content)) continue;
      try {
        if (!occupant) this.#checkFolders(file.path);
        const before = occupant && this.#files.version(occupant);
        planned.push({ file, before, after: undefined, ...(content && this.#outcomeOf(content, file)) });
      } catch (error) {
        problems.push(...problemsOf(error, { file: file.name }));
      }
    }
    if (problems.length > 0) throw new Refusal(problems);
    return changesAt([...this.#layout.changes, ...planned]);
  }

  #outcomeOf(content: Content | SetAside, file: FileRef): Partial<ChangeFields> {
    const {
      document: after,
      splices,
      rawSplices,
      before,
      notes,
      executable,
      whole,
    } = "draft" in content ? finished(content.draft) : content;
    if (!content.origin) return { after, notes, executable, whole: true };
    const stayed = this.#layout.destination(content.origin);
    const from = stayed.path === file.path ? undefined : stayed;
    return { from, before, after, splices, rawSplices, notes, executable, whole };
  }

  #setAside(slot: Slot): void {
    const { draft, origin } = (slot.content ?? {}) as Partial<Content>;
    if (!draft || !origin || draft.original.format.isCells || !this.#files.version(origin)?.isSetAside) return;
    try {
      slot.content = { origin, notes: draft.notes, ...this.#files.setAside(origin, draft.original, draft.finish()) };
    } catch (error) {
      throw new Refusal(problemsOf(error, { file: slot.file.name }));
    }
  }

  #move(from: FileRef, to: FileRef): void {
    this.#checkFolders(to.path);
    const staying = this.#carried.filter(({ path }) => !rebased(path, from.path, to.path));
    this.#carried = [...staying, ...this.#layout.move(from, to)];
    this.#hasNewNames = true;
  }

  /** Where the file system can't move a folder, its files are renamed into a new one. */
  #rebuild(from: FileRef, to: FileRef): void {
    const target = (path: string) => rebased(path, from.path, to.path) as string;
    const { folders } = this.#layout.list(from.path);
    this.#layout.makeFolders(
      to,
      folders.map((path) => ({ ...this.#files.metadataOf(path), path: target(path) })),
      true,
    );
    for (const file of this.filesIn(from)) {
      for (const _ of this.oneByOne([file])) this.#slot(file);
      this.#rename(file, this.#files.refer(target(file.path)));
    }
    this.#layout.removeFolders(from, folders, true);
  }

  #slot(file: FileRef, encoding?: string): Slot {
    let slot = this.#layout.slots.get(file.path);
    if (!slot) {
      const source = this.#layout.source(file);
      const before = source && this.#files.open(source, encoding);
      const content = before && { draft: new Draft(before), origin: source };
      slot = { file, occupant: before && source, content, targeted: false };
      this.#layout.slots.set(file.path, slot);
    }
    return slot;
  }

  #target(file: FileRef): Slot {
    const slot = this.#slot(file);
    if (!slot.targeted)
      for (const name of new Set([this.#layout.source(file) ?? file, file])) this.#files.checkWritable(name);
    slot.targeted = true;
    this.#hasNewNames ||= !slot.occupant;
    return slot;
  }

  #checkFolders(path: string): void {
    const folder = dirname(path);
    const kind = this.#layout.slots.get(folder)?.content ? "file" : this.#layout.kindAfterMoves(folder);
    if (kind === "file") refuse({ code: "not_a_folder", path: this.#files.refer(folder).name });
    if (!kind && folder !== path) this.#checkFolders(folder);
  }

  #missing(file: FileRef): never {
    return refuse({ code: "not_found", near: this.#files.nearNames(file) });
  }
}
