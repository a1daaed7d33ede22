import { onDemand } from "./on-demand.js";

const crypto = onDemand<typeof import("node:crypto")>("node:crypto");

const HASH_DIGITS = 32;

export function hashOfPieces(pieces: Iterable<Buffer>): string {
  const hash = crypto().createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex").slice(0, HASH_DIGITS);
}

export const hashOf = (bytes: Buffer | string): string => crypto().hash("sha256", bytes).slice(0, HASH_DIGITS);

/** Nine decimal digits with no leading zero: three tokens, and the same whether sent as a string or a number. */
export const idOf = (hash: string): string => String(1e8 + (Number.parseInt(hash.slice(0, 12), 16) % 9e8));
