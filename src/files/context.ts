// What a workspace knows of its files, for the code that serves one call.

import type { Files } from "../plan/files.js";
import type { Aftermath, Moves } from "../plan/moves.js";
import type { Tree } from "../plan/tree.js";
import type { Syntax } from "../syntax/syntax.js";
import type { Control } from "./control.js";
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

export interface Context {
  readonly roots: Roots;
  readonly documents: Documents;
  readonly versions: Versions;
  readonly settings: Settings;
  syntax(): Promise<Syntax>;
  imports(): Promise<(moves: Moves, tree: Tree, files: Files, roots: Roots, control: Control) => Promise<Aftermath>>;
}
