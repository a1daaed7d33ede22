import { onDemand } from "./on-demand.js";

const crypto = onDemand<typeof import("node:crypto")>("node:crypto");

const HASH_DIGITS = 32;

export class Hasher {
  readonly #hash = crypto().createHash("sha256");

  add(piece: Buffer): Buffer {
    this.#hash.update(piece);
    return piece;
  }

  end(): string {
    return this.#hash.digest("hex").slice(0, HASH_DIGITS);
  }
}

export function hashOfPieces(pieces: Iterable<Buffer>): string {
  const hasher = new Hasher();
  for (const piece of pieces) hasher.add(piece);
  return hasher.end();
}

export const hashOf = (bytes: Buffer | string): string => crypto().hash("sha256", bytes).slice(0, HASH_DIGITS);

/** Nine decimal digits with no leading zero: three tokens, and the same whether sent as a string or a number. */
export const idOf = (hash: string): string => String(1e8 + (Number.parseInt(hash.slice(0, 12), 16) % 9e8));

export const isId = (text: string): boolean => /^[1-9]\d{8}$/.test(text);
