import { hashOf } from "../text/hash.js";
import { NO_BYTES, type Splice } from "../text/splice.js";

export interface StoredState {
  readonly hash: string;
  /** Includes the file type, so it tells a symbolic link from a file. */
  readonly mode?: number;
  readonly owner?: { readonly uid: number; readonly gid: number };
}

/** What one transaction did to one path, with all that is needed to take it back. */
export interface StoredChange {
  readonly path: string;
  readonly before: StoredState | undefined;
  readonly after: StoredState | undefined;
  /** The content was created, removed or swapped for another, so `undo` is one splice that holds all of the old. */
  readonly replaced: boolean;
  /** Turns the bytes after into the bytes before. */
  readonly undo: readonly Splice[];
  /** The bytes after, against which later changes are found. A large file keeps `surroundings` instead. */
  readonly snapshot?: Buffer;
  /** For each undo splice: the bytes after, from `lead` bytes before it to as far beyond it. */
  readonly surroundings?: readonly { readonly lead: number; readonly bytes: Buffer }[];
  /** Each of the surroundings is known to have stood only once in the file. */
  readonly distinct?: boolean;
  /** For a file written in place, which a crash can leave torn: the whole bytes before, and the splices made. */
  readonly inPlace?: { readonly original: Buffer; readonly redo: readonly Splice[] };
  readonly movedFrom?: string;
  readonly temp: string;
}

export interface Payload {
  readonly changes: readonly StoredChange[];
  /** Folders that the transaction made, outermost first. */
  readonly folders: readonly string[];
  /** Folders that it removes once they are empty. */
  readonly vacated: readonly string[];
}

/** The whole old bytes of a change that put other content, or none, at its path. */
export const wholeBefore = ({ undo }: StoredChange): Buffer => undo[0]?.insert ?? NO_BYTES;

const CHECKSUM_BYTES = 16;
const HEADER_BYTES = CHECKSUM_BYTES + 4;

/** SQLite does not notice damage inside a value, and these bytes go back into the user's files. */
const checksumOf = (encoded: Buffer) => hashOf(encoded.subarray(CHECKSUM_BYTES));

/**
 * A checksum of the rest, a 4-byte length, that much JSON, then the buffers, each of which stands in the JSON
 * as `{"$": [offset, length]}`.
 */
export function encodePayload(payload: Payload): Buffer {
  const buffers: Buffer[] = [];
  let offset = 0;
  const detach = (value: unknown): unknown => {
    if (Buffer.isBuffer(value)) {
      buffers.push(value);
      offset += value.length;
      return { $: [offset - value.length, value.length] };
    }
    if (Array.isArray(value)) return value.map(detach);
    if (typeof value !== "object" || value === null) return value;
    const plain: Record<string, unknown> = {};
    for (const [key, field] of Object.entries(value)) plain[key] = detach(field);
    return plain;
  };
  const json = Buffer.from(JSON.stringify(detach(payload)));
  const encoded = Buffer.concat([Buffer.alloc(HEADER_BYTES), json, ...buffers]);
  encoded.writeUInt32LE(json.length, CHECKSUM_BYTES);
  encoded.write(checksumOf(encoded), "hex");
  return encoded;
}

export function decodePayload(bytes: Buffer): Payload {
  if (bytes.toString("hex", 0, CHECKSUM_BYTES) !== checksumOf(bytes)) throw new Error("an entry fails its checksum");
  const start = HEADER_BYTES + bytes.readUInt32LE(CHECKSUM_BYTES);
  return JSON.parse(bytes.toString("utf8", HEADER_BYTES, start), (_, value) =>
    value?.$ ? bytes.subarray(start + value.$[0], start + value.$[0] + value.$[1]) : value,
  );
}
