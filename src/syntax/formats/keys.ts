import type { Definition } from "../reader.js";

/** An outline of data shows two levels of keys. The rest, and the items of arrays, are still found by name. */
export const keyRole = (depth: number, isItem: boolean): Definition["role"] =>
  depth > (isItem ? 0 : 1) ? "unlisted" : undefined;
