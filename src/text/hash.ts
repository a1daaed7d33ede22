import { onDemand } from "./on-demand.js";

const crypto = onDemand<typeof import("node:crypto")>("node:crypto");

export function hashOfPieces(pieces: Iterable<Buffer>): string {
  const hash = crypto().createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex").slice(0, 32);
}

export const hashOf = (bytes: Buffer): string => hashOfPieces([bytes]);

/** Nine decimal digits with no leading zero: three tokens, and the same whether sent as a string or a number. */
export const idOf = (hash: string): string => String(1e8 + (Number.parseInt(hash.slice(0, 12), 16) % 9e8));
