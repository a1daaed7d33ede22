// Byte order marks, and the codecs between a file's bytes and UTF-8.
import { isUtf8 } from "node:buffer";
import { refuse } from "../problem.js";
import { onDemand } from "./on-demand.js";
import { CR, LF } from "./text.js";

/** Converts between a file's bytes and the UTF-8 that every edit works on. */
export interface Codec {
  readonly name: string;
  toUtf8(raw: Buffer): Buffer;
  fromUtf8(utf8: Buffer): Buffer;
}

// Most files need neither library, and both are slow to load.
const iconv = onDemand<typeof import("iconv-lite")>("iconv-lite");
const chardet = onDemand<typeof import("chardet")>("chardet");

const same = (bytes: Buffer) => bytes;

export const UTF8: Codec = { name: "utf-8", toUtf8: same, fromUtf8: same };

/** Stands for a byte that is not UTF-8. It is one byte long, so offsets hold. */
export const STRAY_BYTE = "\x1a";

const SEQUENCE_OR_STRAY = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

const DAMAGED_UTF8: Codec = {
  name: "utf-8",
  fromUtf8: same,
  toUtf8(raw) {
    const mend = (run: string) => (isUtf8(Buffer.from(run, "latin1")) ? run : STRAY_BYTE.repeat(run.length));
    return Buffer.from(raw.toString("latin1").replace(SEQUENCE_OR_STRAY, mend), "latin1");
  },
};

const BYTE_ORDER_MARKS = Object.entries({
  "utf-32le": Buffer.of(0xff, 0xfe, 0, 0),
  "utf-32be": Buffer.of(0, 0, 0xfe, 0xff),
  "utf-8": Buffer.of(0xef, 0xbb, 0xbf),
  "utf-16le": Buffer.of(0xff, 0xfe),
  "utf-16be": Buffer.of(0xfe, 0xff),
});

export function findByteOrderMark(raw: Buffer): { encoding: string; mark: Buffer } | undefined {
  const found = BYTE_ORDER_MARKS.find(([, mark]) => mark.every((byte, at) => raw[at] === byte));
  return found && { encoding: found[0], mark: found[1] };
}

export function namedCodec(encoding: string, raw: Buffer): Codec {
  const name = encoding
    .toLowerCase()
    .replace(/^utf[-_]?(8|16|32)[-_]?/, "utf-$1")
    .replace(/^utf-(16|32)$/, "$&le");
  if (name === "utf-8") return isUtf8(raw) ? UTF8 : DAMAGED_UTF8;
  const library = iconv();
  if (!library.encodingExists(name)) return refuse({ code: "unknown_encoding", encoding });
  return {
    name,
    toUtf8: (bytes) => Buffer.from(library.decode(bytes, name, { stripBOM: false })),
    fromUtf8: (utf8) => Buffer.from(library.encode(utf8.toString(), name, { addBOM: false })),
  };
}

const SAMPLE_BYTES = 64 * 1024;
/** What the detector gives to any encoding that it merely can't rule out. */
const NO_EVIDENCE = 10;

/** The likeliest encoding that gives these bytes back unchanged. Windows-1252 always does. */
export function guessCodec(raw: Buffer): Codec {
  const firstNonAscii = raw.findIndex((byte) => byte > 0x7f);
  const from = raw.lastIndexOf(LF, firstNonAscii) + 1;
  const sample = raw.length > SAMPLE_BYTES ? raw.subarray(from, from + SAMPLE_BYTES) : raw;
  for (const { name, confidence } of chardet().analyse(sample)) {
    if (confidence <= NO_EVIDENCE || !iconv().encodingExists(name)) continue;
    const codec = namedCodec(name === "ISO-8859-1" ? "windows-1252" : name, raw);
    if (codec === DAMAGED_UTF8 || codec.fromUtf8(codec.toUtf8(raw)).equals(raw)) return codec;
  }
  return namedCodec("windows-1252", raw);
}

const swapped = (bytes: Buffer, from: number, to: number) => bytes.map((byte) => (byte === from ? to : byte)) as Buffer;

/** For a file whose lines all end in a lone CR. */
export const withCarriageReturns = (codec: Codec): Codec => ({
  name: codec.name,
  toUtf8: (raw) => swapped(codec.toUtf8(raw), CR, LF),
  fromUtf8: (utf8) => codec.fromUtf8(swapped(utf8, LF, CR)),
});
