// Plans an undo: the changes that take history entries back.
import type { CallFiles } from "../files/call-files.js";
import { isLinkMode } from "../files/disk.js";
import type { Loaded } from "../files/documents.js";
import { metadataOf } from "../files/metadata.js";
import { type Change, changesAt, type Metadata, type Move } from "../plan/change.js";
import type { FileRef } from "../plan/files.js";
import { Layout } from "../plan/layout.js";
import { type Problem, problemsOf, Refusal, refuse } from "../problem.js";
import type { JournalEntry } from "../store/history.js";
import { largeDeleted, type Payload, type StoredChange, wholeBefore } from "../store/payload.js";
import { Document } from "../text/document.js";
import { UTF8 } from "../text/encodings.js";
import { diffSplices } from "../text/hunks.js";
import { applySplices, composeSplices, type Splice } from "../text/splice.js";
import { Text } from "../text/text.js";
import { type Carried, carrySplices, carryUndo } from "./carry.js";

/** A path's content while entries are taken back, one after another. */
interface Content extends Metadata {
  readonly document: Document;
  /** Where it is on disk, and the splices that lead from there to `document`. */
  readonly source?: { readonly file: FileRef; readonly splices: readonly Splice[] };
}

interface Slot {
  file: FileRef;
  content: Content | undefined;
}

const documentOf = (bytes: Buffer, mode: number | undefined) =>
  mode && isLinkMode(mode) ? Document.opaque(bytes) : Document.decode(bytes);

/** Splices of a file's bytes as splices of its text, which tell exactly which lines moved. Undefined if they aren't any. */
function inText(splices: readonly Splice[], before: Document, after: Document): readonly Splice[] | undefined {
  const { codec, mark, binary } = before.format;
  if (binary || after.format.binary || before.format.isCells || after.format.isCells || !mark.equals(after.format.mark))
    return undefined;
  if (codec === UTF8 && after.format.codec === UTF8 && mark.length === 0) return splices;
  let [read, offset] = [mark.length, 0];
  const advance = (to: number) => {
    offset += codec.toUtf8(before.raw.subarray(read, to)).length;
    read = to;
    return offset;
  };
  const decoded = splices.map(({ from, to, insert }) => ({
    from: advance(from),
    to: advance(to),
    insert: codec.toUtf8(insert),
  }));
  return offset <= before.text.length && before.text.apply(decoded).bytes.equals(after.text.bytes)
    ? decoded
    : undefined;
}

/** Takes entries back in memory, newest first, keeping whatever was changed later elsewhere in their files. */
export class Reversal {
  readonly #files: CallFiles;
  readonly #layout: Layout<Slot>;

  constructor(files: CallFiles) {
    this.#files = files;
    this.#layout = new Layout(files);
  }

  /** A confined caller may create a secret, so it may take that back, and bring it back. No other secret is touched. */
  takeBack(id: string, payload: Payload, { kind, confined }: Pick<JournalEntry, "kind" | "confined">): void {
    const { changes, folders, removedFolders = [], moves = [] } = payload;
    const top = (path: string) => this.#files.locate(path, true);
    if (removedFolders[0]) this.#layout.makeFolders(top(removedFolders[0].path), removedFolders, true);
    for (const change of changes) {
      const { path, before, after, replaced, movedFrom } = change;
      if (!confined || (before && kind !== "rollback"))
        this.#files.checkReadable(
          top(path),
          before && replaced && !largeDeleted(change) ? wholeBefore(change) : undefined,
        );
      else if (after && !before && kind !== "rollback") this.#files.trustIfHolds(path, after.hash);
      if (!before && !movedFrom && kind === "rollback") this.#files.skim(top(path));
    }
    this.#takeBackContent(id, changes);
    if (folders[0]) this.#layout.removeFolders(top(folders[0]), folders, true);
    for (const move of moves.toReversed()) this.#moveBack(id, move);
  }

  #moveBack(id: string, move: Move): void {
    const layout = this.#layout;
    const [from, to] = [this.#files.locateNewName(move.from).file, this.#files.locate(move.to, true)];
    const isThere = !layout.isFree(to.path);
    if (isThere !== layout.isFree(from.path))
      refuse({ code: "undo_conflict", id, line: undefined, file: (isThere ? from : to).name });
    if (isThere) layout.move(to, from);
    layout.removeFolders(to, move.parents, true);
  }

  #takeBackContent(id: string, stored: readonly StoredChange[]): void {
    const changes = stored.map((change) => {
      const path = change.replaced ? change.path : this.#firstName(change.path);
      return path === change.path ? change : { ...change, path };
    });
    const problems: Problem[] = [];
    const byPath = new Map(changes.map((change) => [change.path, change]));
    const movedTo = new Map(
      changes.flatMap((change) => (change.movedFrom ? [[change.movedFrom, change] as const] : [])),
    );
    const orConflict = (carried: Carried) =>
      "splices" in carried ? carried.splices : refuse({ code: "undo_conflict", id, line: carried.conflict });
    const conflict = () => refuse({ code: "undo_conflict", id, line: undefined });

    /** What a renamed file holds now, less the edits made along with the rename. */
    const movedBack = (source: StoredChange, arrival: StoredChange): Content => {
      const content = this.#current(arrival.path) ?? conflict();
      if (arrival.after?.hash === source.before?.hash) return content;
      const edited =
        content.document.hash === arrival.after?.hash ? content.document.raw : (arrival.snapshot ?? conflict());
      const undo = diffSplices(new Text(edited), new Text(wholeBefore(source)));
      return this.#spliced(
        source.path,
        content,
        edited === content.document.raw ? undo : orConflict(carrySplices(undo, edited, content.document.raw)),
      );
    };

    const earlier = (change: StoredChange): Content | undefined => {
      const { before, after, path, movedFrom, replaced } = change;
      const content = this.#current(path);
      const isAsLeft = content?.document.hash === after?.hash;
      if (!replaced) {
        if (!content) return conflict();
        if (content.document.hash === before?.hash) return content;
        return this.#spliced(
          change.path,
          content,
          isAsLeft ? change.undo : orConflict(carryUndo(change, content.document.raw)),
        );
      }
      // Whatever is here now is about to go, unless it moves back to where it came from.
      if (content && !isAsLeft && !(movedFrom && byPath.has(movedFrom)) && content.document.hash !== before?.hash)
        conflict();
      const arrival = movedTo.get(path);
      if (arrival) return movedBack(change, arrival);
      const large = largeDeleted(change);
      const read = () => documentOf(wholeBefore(change), before?.mode);
      return before && { ...before, document: large ? Document.inPieces(large) : this.#keep(path, read) };
    };

    const results = changes.map((change) => {
      try {
        return earlier(change);
      } catch (error) {
        problems.push(...problemsOf(error, { file: this.#files.refer(change.path).name }));
        return undefined;
      }
    });
    // Both ends of a rename may run into the same file.
    if (problems.length > 0) throw new Refusal([...new Map(problems.map((one) => [one.file, one])).values()]);
    for (const [index, { path }] of changes.entries()) this.#slot(path).content = results[index];
  }

  finish(): Change[] {
    const layout = this.#layout;
    const paths = [...layout.slots.values()].map(({ file, content }) => {
      const { document, source, ...metadata } = content ?? {};
      const after = document?.format.binary ? document : document?.at(file.path);
      const origin = source && layout.destination(source.file);
      const from = origin?.path === file.path ? undefined : origin;
      const before = (source ? this.#files.load(source.file) : this.#occupant(file))?.document;
      const splices = source && before && after && inText(source.splices, before, after);
      return { file, from, before, after, splices, rawSplices: source?.splices, metadata };
    });
    const changes = changesAt(paths).filter(({ file, from, before, after }) => {
      const isSame = !from && before && after?.hash === before.hash;
      return !isSame || this.#occupant(file)?.stats.mode !== this.#current(file.path)?.mode;
    });
    for (const file of changes.flatMap(({ file, from }) => (from ? [file, from] : file))) {
      try {
        this.#files.checkWritable(layout.source(file) ?? file);
      } catch (error) {
        throw new Refusal(problemsOf(error, { file: file.name }));
      }
    }
    return [...changesAt(layout.changes), ...changes];
  }

  #spliced(path: string, content: Content, splices: readonly Splice[]): Content {
    return {
      ...content,
      document: this.#keep(path, () => documentOf(applySplices(content.document.raw, splices), content.mode)),
      source: content.source && { ...content.source, splices: composeSplices(content.source.splices, splices) },
    };
  }

  #keep(path: string, make: () => Document): Document {
    return this.#files.keep(this.#files.refer(path), make);
  }

  /** Edits that went through different hard links are taken out of one file. */
  #firstName(path: string): string {
    const isInPlace = (name: string) => this.#slot(name).content?.source?.file.path === name;
    if (!isInPlace(path) || !this.#occupant(this.#slot(path).file)?.stats.isFile()) return path;
    const first = this.#files.locate(path).path;
    return isInPlace(first) ? first : path;
  }

  #occupant(file: FileRef): Loaded | undefined {
    const source = this.#layout.source(file);
    return source && this.#files.load(source);
  }

  #current(path: string): Content | undefined {
    return this.#slot(path).content;
  }

  #slot(path: string): Slot {
    let slot = this.#layout.slots.get(path);
    if (!slot) {
      const file = this.#files.locate(path, true);
      const loaded = this.#occupant(file);
      const source = { file: this.#layout.source(file) ?? file, splices: [] };
      slot = { file, content: loaded && { document: loaded.document, ...metadataOf(loaded), source } };
      this.#layout.slots.set(path, slot);
    }
    return slot;
  }
}
