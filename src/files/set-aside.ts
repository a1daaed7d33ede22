// Keeps a call over many or large files from holding them all. A file that is set aside is read again when it is needed.
import type { Revision } from "../plan/draft.js";
import type { FileRef } from "../plan/files.js";
import { refuse } from "../problem.js";
import { Document } from "../text/document.js";
import { applySplices, invertSplices, NO_BYTES, type Splice } from "../text/splice.js";
import { entryStats } from "./disk.js";
import type { Documents } from "./documents.js";

interface Other {
  readonly hash: string;
  readonly splices: readonly Splice[];
}

/** A slice would keep all the bytes that it was cut from. */
const copied = (splices: readonly Splice[]): Splice[] =>
  splices.map(({ from, to, insert }) => ({ from, to, insert: Buffer.concat([insert, NO_BYTES]) }));

export class SetAside {
  readonly #documents: Documents;
  /** The versions of the one file that is at hand, by hash. */
  #atHand: { file?: FileRef; versions: Map<string, Document> } = { versions: new Map() };

  constructor(documents: Documents) {
    this.#documents = documents;
  }

  /** `remake` must not hold on to the document. */
  remade(file: FileRef, document: Document, remake: () => Document): Document {
    this.#versionsOf(file).set(document.hash, document);
    return document.setAside(this.#reader(file, document.hash, document.format.named, remake));
  }

  /** `other` is a version that the file may hold instead, with the splices that lead from there to this one. */
  version(file: FileRef, document: Document, other?: Other): Document {
    return this.remade(file, document, this.#fromDisk(file, document.hash, other));
  }

  /** Either side can be had from the other, so both can be read before the commit and after it. */
  edit(file: FileRef, before: Document, { document: after, ...edit }: Revision): { before: Document } & Revision {
    const rawSplices = copied(edit.rawSplices);
    const undo = copied(invertSplices(before.raw, rawSplices));
    const light = this.version(file, before, { hash: after.hash, splices: undo });
    return {
      before: light,
      document: after === before ? light : this.version(file, after, { hash: before.hash, splices: rawSplices }),
      splices: copied(edit.splices),
      rawSplices,
    };
  }

  #fromDisk(file: FileRef, hash: string, other?: Other): () => Document {
    return () => {
      const found = this.#documents.load(file.path, entryStats(file.path))?.document;
      if (found?.hash === hash) return found;
      if (!found || found.hash !== other?.hash) refuse({ code: "changed_meanwhile", file: file.name });
      return Document.decode(applySplices(found.raw, other.splices));
    };
  }

  #reader(file: FileRef, hash: string, named: string | undefined, remake: () => Document): () => Document {
    return () => {
      const version = (this.#versionsOf(file).get(hash) ?? remake()).as(named);
      this.#versionsOf(file).set(hash, version);
      return version;
    };
  }

  #versionsOf(file: FileRef): Map<string, Document> {
    if (this.#atHand.file?.path !== file.path) this.#atHand = { file, versions: new Map() };
    return this.#atHand.versions;
  }
}
