import type { Store } from "../store/store.js";
import type { Syntax } from "../syntax/syntax.js";
import type { Text } from "../text/text.js";
import type { Documents } from "./documents.js";
import type { Roots } from "./roots.js";
import type { Versions } from "./versions.js";

export interface Settings {
  readonly maxChars: number;
  readonly history: number;
  readonly readOnly: boolean;
  readonly strict: boolean;
  /** A server marks its entries, and leaves alone those of other servers. */
  readonly isServer: boolean;
}

/** What a workspace owns, for the code that serves one call. */
export interface Context {
  readonly roots: Roots;
  readonly documents: Documents;
  readonly versions: Versions;
  readonly store: Store;
  readonly settings: Settings;
  syntax(): Promise<Syntax>;
  /** Asks for a file to be parsed once no call is waiting. */
  warmLater(path: string, text: Text): void;
}
