import { onDemand } from "./on-demand.js";

const crypto = onDemand<typeof import("node:crypto")>("node:crypto");

export const hashOf = (bytes: Buffer): string => crypto().createHash("sha256").update(bytes).digest("hex").slice(0, 32);

/** Nine decimal digits with no leading zero: three tokens, and the same whether sent as a string or a number. */
export const idOf = (hash: string): string => String(1e8 + (Number.parseInt(hash.slice(0, 12), 16) % 9e8));
