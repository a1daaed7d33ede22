// The hashes by which a git diff names a file's bytes.
import { createHash } from "node:crypto";

/** A repository hashes with SHA-1 or with SHA-256, and a diff gives only the first digits. */
export const isBlobOf = (digits: string, bytes: Buffer): boolean =>
  ["sha1", "sha256"].some((algorithm) =>
    createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex").startsWith(digits),
  );
