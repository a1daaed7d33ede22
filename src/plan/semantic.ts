// What planning may ask of the language servers. Every index is one of a file's `text.string` as it was before the call.
import type { TextEdit } from "../syntax/types.js";
import type { StringSpan } from "../text/positions.js";
import type { Text } from "../text/text.js";
import type { FileRef } from "./files.js";

export interface SymbolPlace {
  readonly file: FileRef;
  readonly text: Text;
  readonly name: string;
  /** Where to look for the name: its declarations, or else a line or a column. */
  readonly spans: readonly StringSpan[];
  /** The qualified name, if it was addressed as a declaration. */
  readonly declared?: string;
  /** The span is not its declaration, but the class or function that declares it. */
  readonly isInner?: boolean;
  /** The function around it. */
  readonly body?: StringSpan;
}

export interface SymbolRename {
  readonly symbol: SymbolPlace;
  readonly to: string;
  /** Accepts new type errors, and a name that may be called unseen. */
  readonly force: boolean;
  /** The operation's place in its batch. */
  readonly index: number;
}

/** A file that holds a symbol's name. Its other places are proven namesakes. */
export interface Holder {
  readonly file: FileRef;
  readonly text: Text;
  /** The symbol's own places. `text` is what a rename writes there. */
  readonly uses: readonly TextEdit[];
  /** Code where the engine can't tell what the name means. */
  readonly unresolved: readonly number[];
  /** Strings, comments and documents. */
  readonly mentions: readonly number[];
}

export interface Traced {
  readonly holders: readonly Holder[];
  /** How many source files were left out because they are protected or can't be read. */
  readonly unsearched: number;
}

export interface Semantic {
  references(symbol: SymbolPlace): Promise<Traced>;
  /** Checks the renames together, and refuses unless all are sound. */
  rename(renames: readonly SymbolRename[]): Promise<Map<SymbolRename, Traced>>;
}
