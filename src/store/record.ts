// The file that holds one history entry or chip. It is written once, front to back:
//   lines of JSON, which can be read without the rest
//   the large buffers of the body
//   the body as JSON, in which a buffer is {"$": base64} or {"$": [offset, length, hash]}
//   that JSON's length (12 digits) and hash, "sealed", and a mark of progress (6 digits), which alone is ever rewritten
import { closeSync, fstatSync, fsyncSync, openSync, readSync, statSync, truncateSync, writeSync } from "node:fs";
import { causeOf, Refusal, refuse } from "../problem.js";
import { Document, type Piecewise } from "../text/document.js";
import { Hasher, hashOf } from "../text/hash.js";

const INLINE_BYTES = 2048;
const PIECE_BYTES = 1024 * 1024;
const SEAL = /^(\d{12})(\w{32})sealed\d{6}$/;
const SEAL_BYTES = 56;
const MARK_BYTES = 6;

/** Turns a failure in the store into a refusal that names the file. */
export function inStore<Value>(path: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = causeOf(error);
    const isDamaged = error instanceof SyntaxError || /malformed|not a database|no such (table|column)/.test(cause);
    return refuse({ code: isDamaged ? "store_damaged" : "store_unavailable", path, cause });
  }
}

function writeFully(descriptor: number, bytes: Buffer, position: number): void {
  for (let at = 0; at < bytes.length; ) at += writeSync(descriptor, bytes, at, bytes.length - at, position + at);
}

export class RecordWriter {
  readonly path: string;
  readonly descriptor: number;
  size = 0;

  constructor(path: string) {
    this.path = path;
    this.descriptor = inStore(path, () => openSync(path, "wx", 0o600));
  }

  lines(...values: object[]): void {
    this.#write(Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join("")));
  }

  /** Writes out the buffers and documents in a part of the body, so that they need not be kept, and gives what stands for that part. */
  detach(value: unknown): unknown {
    if (value instanceof Document) {
      const start = this.size;
      for (const piece of value.pieces()) this.#write(piece);
      return { $: [start, this.size - start, value.hash] };
    }
    if (Buffer.isBuffer(value))
      return {
        $: value.length > INLINE_BYTES ? [this.#write(value), value.length, hashOf(value)] : value.toString("base64"),
      };
    if (Array.isArray(value)) return value.map((item) => this.detach(item));
    if (typeof value !== "object" || value === null) return value;
    const fields: Record<string, unknown> = { ...value };
    for (const key in fields) if (typeof fields[key] === "object") fields[key] = this.detach(fields[key]);
    return fields;
  }

  seal(detachedBody: unknown): void {
    const json = Buffer.from(JSON.stringify(detachedBody));
    this.#write(
      Buffer.concat([json, Buffer.from(`${String(json.length).padStart(12, "0")}${hashOf(json)}sealed000000`)]),
    );
  }

  close(): void {
    inStore(this.path, () => closeSync(this.descriptor));
  }

  #write(bytes: Buffer): number {
    inStore(this.path, () => writeFully(this.descriptor, bytes, this.size));
    this.size += bytes.length;
    return this.size - bytes.length;
  }
}

/** Writes a whole record and flushes it. Without a body it stays unsealed. */
export function writeRecord(path: string, lines: readonly object[], body: object | undefined): void {
  const record = new RecordWriter(path);
  try {
    record.lines(...lines);
    if (body) record.seal(record.detach(body));
    fsyncSync(record.descriptor);
  } finally {
    record.close();
  }
}

export const unseal = (path: string): void => inStore(path, () => truncateSync(path, statSync(path).size - 1));

export const progressOf = (path: string): number => Number(readPart(path, -MARK_BYTES, MARK_BYTES).toString());

export function markProgress(path: string, mark: number): void {
  inStore(path, () => {
    const descriptor = openSync(path, "r+");
    try {
      const bytes = Buffer.from(String(mark).padStart(MARK_BYTES, "0"));
      writeFully(descriptor, bytes, fstatSync(descriptor).size - MARK_BYTES);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** What a record holds goes back into the user's files. */
const refuseChecksum = (path: string) => refuse({ code: "store_damaged", path, cause: "it fails its checksum" });

/** A negative position counts from the end. */
function readPart(path: string, position: number, length: number, hash?: string): Buffer {
  return inStore(path, () => {
    const descriptor = openSync(path, "r");
    try {
      const bytes = Buffer.allocUnsafe(length);
      const start = position < 0 ? Math.max(0, fstatSync(descriptor).size + position) : position;
      const part = bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
      if (hash && hashOf(part) !== hash) refuseChecksum(path);
      return part;
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Damage shows only after the last piece. */
function inPieces(path: string, start: number, size: number, hash: string): Piecewise {
  function* pieces() {
    const hasher = new Hasher();
    for (let at = 0; at < size; at += PIECE_BYTES)
      yield hasher.add(readPart(path, start + at, Math.min(PIECE_BYTES, size - at)));
    if (hasher.end() !== hash) refuseChecksum(path);
  }
  return { size, hash, pieces };
}

/** Undefined if the line is not whole. */
export function readLine<Value>(path: string, index: number): Value | undefined {
  for (let length = 4096; ; length *= 16) {
    const bytes = readPart(path, 0, length);
    const lines = bytes.toString().split("\n", index + 2);
    if (lines.length === index + 2) return inStore(path, () => JSON.parse(lines[index] as string));
    if (bytes.length < length) return undefined;
  }
}

/** Undefined if the record was never sealed. A large buffer is read from the file whenever its field is, or through `FIELDInPieces`. */
export function readBody<Body>(path: string): Body | undefined {
  const [, length, hash] = SEAL.exec(readPart(path, -SEAL_BYTES, SEAL_BYTES).toString()) ?? [];
  if (!length) return undefined;
  const attach = (holder: Record<string, { $?: string | [number, number, string] } | Buffer>) => {
    for (const [key, field] of Object.entries(holder)) {
      if (typeof field !== "object" || field === null) continue;
      const { $: stored } = field as { $?: string | [number, number, string] };
      if (typeof stored === "string") holder[key] = Buffer.from(stored, "base64");
      else if (stored)
        Object.defineProperties(holder, {
          [key]: { get: () => readPart(path, ...stored) },
          [`${key}InPieces`]: { value: inPieces(path, ...stored) },
        });
      else attach(field as typeof holder);
    }
    return holder;
  };
  return attach(JSON.parse(readPart(path, -SEAL_BYTES - Number(length), Number(length), hash).toString())) as Body;
}
