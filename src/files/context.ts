// What a workspace knows of its files, for the code that serves one call.

import type { Files } from "../plan/files.js";
import type { Aftermath, Moves } from "../plan/moves.js";
import type { Semantic } from "../plan/semantic.js";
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
  /** True checks every write's types and waits for that; false checks only where a call asks. */
  readonly types: boolean | undefined;
  /** Engines may run the project's code. */
  readonly trustProject: boolean;
}

export interface Context {
  readonly roots: Roots;
  readonly documents: Documents;
  readonly versions: Versions;
  readonly settings: Settings;
  syntax(): Promise<Syntax>;
  semantic(files: Files, control: Control): Promise<Semantic>;
  imports(): Promise<(moves: Moves, tree: Tree, files: Files, roots: Roots, control: Control) => Promise<Aftermath>>;
}
