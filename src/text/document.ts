import { isUtf8 } from "node:buffer";
import { refuse } from "../problem.js";
import {
  type Codec,
  findByteOrderMark,
  guessCodec,
  namedCodec,
  STRAY_BYTE,
  UTF8,
  withCarriageReturns,
} from "./encodings.js";
import { hashOf, idOf } from "./hash.js";
import { diffSplices } from "./hunks.js";
import { AS_CELLS, AS_JSON, isNotebookPath, type Notebook, parseNotebook, textOfNotebook } from "./notebook/cells.js";
import { writeNotebook } from "./notebook/write.js";
import { applySplices, NO_BYTES, type Splice, trimSplices } from "./splice.js";
import { CR, LF, Text } from "./text.js";

interface Format {
  readonly codec: Codec;
  readonly mark: Buffer;
  readonly guessed?: boolean;
  readonly binary?: boolean;
  /** The encoding that the caller asked for, or the way to read a notebook. */
  readonly named: string | undefined;
  /** The text is a notebook's cells. */
  readonly isCells?: boolean;
}

const NON_ASCII = /\P{ASCII}/gu;
/** What bytes that can't be decoded turn into. */
const STAND_INS = [STRAY_BYTE, "\ufffd"];

/** Bytes that need not be in memory whole. Each piece is good until the next. */
export interface Piecewise {
  readonly size: number;
  readonly hash: string;
  pieces(): Iterable<Buffer>;
}

/** One version of a file: its bytes, and their meaning as text. */
export class Document implements Piecewise {
  readonly format: Format;
  readonly #raw: Buffer;
  readonly #text: Text;
  #size: number;
  #reload: (() => Document) | undefined;
  #source: Piecewise | undefined;
  #hash: string | undefined;
  #id: string | undefined;

  private constructor(raw: Buffer, text: Text, format: Format) {
    this.#raw = raw;
    this.#size = raw.length;
    this.#text = text;
    this.format = format;
  }

  /** A byte order mark outranks a named encoding. */
  static decode(raw: Buffer, named?: string): Document {
    if (named === AS_CELLS || named === AS_JSON) {
      const { text, format } = Document.decode(raw);
      const notebook = named === AS_CELLS && format.codec === UTF8 && !format.binary && parseNotebook(text.string);
      return new Document(raw, notebook ? Text.of(textOfNotebook(notebook)) : text, {
        ...format,
        named,
        isCells: Boolean(notebook),
      });
    }
    const { mark = NO_BYTES, encoding = named } = findByteOrderMark(raw) ?? {};
    const body = raw.subarray(mark.length);
    if (!encoding && body.includes(0)) return Document.opaque(raw);
    const guessed = !encoding && !isUtf8(body);
    let codec = encoding ? namedCodec(encoding, body) : guessed ? guessCodec(body) : UTF8;
    let utf8 = codec.toUtf8(body);
    if (!utf8.includes(LF) && utf8.includes(CR)) {
      codec = withCarriageReturns(codec);
      utf8 = codec.toUtf8(body);
    }
    return new Document(raw, new Text(utf8), { codec, mark, guessed, named });
  }

  /** As a file at this path reads when nothing else is asked for. */
  static of(path: string, raw: Buffer): Document {
    return Document.decode(raw, isNotebookPath(path) ? AS_CELLS : undefined);
  }

  /** Bytes that can be moved or deleted, but not read or edited. */
  static opaque(raw: Buffer): Document {
    return new Document(raw, new Text(NO_BYTES), { codec: UTF8, mark: NO_BYTES, binary: true, named: undefined });
  }

  /** Opaque bytes that stay where they are, and can be copied from there piece by piece. */
  static inPieces(source: Piecewise): Document {
    const document = Document.opaque(NO_BYTES);
    document.#reload = () => Document.opaque(Buffer.concat(Array.from(source.pieces(), (piece) => Buffer.from(piece))));
    [document.#source, document.#hash, document.#size] = [source, source.hash, source.size];
    return document;
  }

  get size(): number {
    return this.#size;
  }

  pieces(): Iterable<Buffer> {
    return this.#source?.pieces() ?? [this.raw];
  }

  get raw(): Buffer {
    return this.atHand().#raw;
  }

  get text(): Text {
    return this.format.binary ? this.#text : this.atHand().#text;
  }

  get isSetAside(): boolean {
    return this.#reload !== undefined;
  }

  /** The same version without its bytes, which `reload` gives whenever they are asked for. */
  setAside(reload: () => Document): Document {
    const light = new Document(NO_BYTES, new Text(NO_BYTES), this.format);
    [light.#hash, light.#size, light.#reload] = [this.hash, this.size, reload];
    return light;
  }

  atHand(): Document {
    return this.#reload?.() ?? this;
  }

  get hash(): string {
    this.#hash ??= hashOf(this.raw);
    return this.#hash;
  }

  get id(): string {
    this.#id ??= idOf(this.hash);
    return this.#id;
  }

  /** The same bytes, read in another encoding if one is named. Only a notebook reads otherwise `AS_JSON`. */
  as(named: string | undefined): Document {
    const isNotebook = this.format.named === AS_CELLS || this.format.named === AS_JSON;
    const wanted = isNotebook ? (named ?? AS_CELLS) : named === AS_JSON ? this.format.named : named;
    return wanted === this.format.named ? this : Document.decode(this.raw, wanted);
  }

  /** The same bytes, as they read at this path when nothing else is asked for. */
  at(path: string): Document {
    return (isNotebookPath(path) ? this.format.isCells : this.format.named === undefined)
      ? this
      : Document.of(path, this.raw);
  }

  /** Refuses to let text leave this file unless its characters are known for sure. */
  checkPortable(text: string): void {
    const { codec, guessed } = this.format;
    if (guessed && text.search(NON_ASCII) >= 0) refuse({ code: "guessed_encoding", encoding: codec.name });
    const isDamaged = codec !== UTF8 && STAND_INS.some((standIn) => text.includes(standIn));
    if (isDamaged) refuse({ code: "wrong_encoding", encoding: codec.name });
  }

  /** The bytes that put a byte order mark on this document. */
  get possibleMark(): Buffer {
    const { codec } = this.format;
    return codec.name.startsWith("utf-") ? codec.fromUtf8(Buffer.from("\ufeff")) : NO_BYTES;
  }

  /**
   * Applies splices of the text, and returns the result with the splices of the file's bytes that make it.
   * `text` spares a copy when the caller has applied them already.
   */
  edit(splices: readonly Splice[], text = this.text.apply(splices), mark = this.format.mark): Edited {
    const old = this.format.mark;
    const remark = mark.equals(old) ? [] : [{ from: 0, to: old.length, insert: mark }];
    if (splices.length === 0 && remark.length === 0) return { document: this, rawSplices: [] };
    if (this.format.isCells) return this.#editCells(splices, text);
    if (this.format.codec === UTF8) {
      const shifted = splices.map(({ from, to, insert }) => ({ from: from + old.length, to: to + old.length, insert }));
      const raw = mark.length === 0 ? text.bytes : Buffer.concat([mark, text.bytes]);
      return { document: new Document(raw, text, { ...this.format, mark }), rawSplices: [...remark, ...shifted] };
    }
    const rawSplices = [...remark, ...this.#encode(splices)];
    const raw = applySplices(this.raw, rawSplices);
    const { codec, named } = this.format;
    if (!codec.toUtf8(raw.subarray(mark.length)).equals(text.bytes)) {
      refuse({ code: "wrong_encoding", encoding: codec.name });
    }
    return { document: Document.decode(raw, named), rawSplices };
  }

  /** Cells are numbered anew, so the text may change in more places than were edited. */
  #editCells(splices: readonly Splice[], text: Text): Edited {
    const { text: json } = this.as(AS_JSON);
    const { length } = this.format.mark;
    const edits = writeNotebook(json.string, parseNotebook(json.string) as Notebook, text.string).map((edit) => {
      const { from, to } = json.positions.byteSpan(edit);
      return { from: from + length, to: to + length, insert: Buffer.from(edit.text) };
    });
    const rawSplices = trimSplices(this.raw, edits);
    const document = rawSplices.length > 0 ? Document.decode(applySplices(this.raw, rawSplices), AS_CELLS) : this;
    return {
      document,
      rawSplices,
      splices: document.text.bytes.equals(text.bytes) ? splices : diffSplices(this.text, document.text),
    };
  }

  /** Untouched text is encoded only to learn its length, so bytes that don't decode cleanly survive. */
  #encode(splices: readonly Splice[]): Splice[] {
    const { codec, mark } = this.format;
    this.#checkEncodable(splices);
    let read = 0;
    let offset = mark.length;
    const advance = (to: number) => {
      offset += codec.fromUtf8(this.text.bytes.subarray(read, to)).length;
      read = to;
      return offset;
    };
    return splices.map(({ from, to, insert }) => ({
      from: advance(from),
      to: advance(to),
      insert: codec.fromUtf8(insert),
    }));
  }

  #checkEncodable(splices: readonly Splice[]): void {
    const { codec, guessed } = this.format;
    const inserted = Buffer.concat(splices.map(({ insert }) => insert)).toString();
    const removed = splices.map(({ from, to }) => this.text.slice(from, to)).join("");
    // Writing back a stand-in would replace the undecodable bytes that it stands for.
    for (const standIn of STAND_INS) {
      if (inserted.includes(standIn) && removed.includes(standIn))
        refuse({ code: "wrong_encoding", encoding: codec.name });
    }
    for (const character of new Set(inserted.match(NON_ASCII))) {
      if (guessed && !removed.includes(character)) refuse({ code: "guessed_encoding", encoding: codec.name });
      const utf8 = Buffer.from(character);
      if (!codec.toUtf8(codec.fromUtf8(utf8)).equals(utf8))
        refuse({ code: "unencodable", encoding: codec.name, character });
    }
  }
}

export interface Edited {
  /** The splices of the text, where they are not those that were given. */
  readonly splices?: readonly Splice[];
  readonly document: Document;
  readonly rawSplices: readonly Splice[];
}
