// What a row of the table of engines is. An engine is a language server, and what must be known to use it safely.
import { extname } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";

/** The folder that an engine is started on. */
export interface Ground {
  readonly root: string;
  /** The files below it and in the folders above that the row names in `configs` or `manifests`. */
  readonly configs: readonly string[];
  /** The engine may run the project's code. */
  readonly trusted: boolean;
  /** Unless trusted, its `PATH` leads nowhere inside the project. */
  readonly env: NodeJS.ProcessEnv;
}

export interface Launch {
  readonly args?: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  readonly initializationOptions?: object;
  /** The answers to `workspace/configuration`, by section. */
  readonly settings?: Readonly<Record<string, object>>;
  /** Config files as the engine is to see them, by path. */
  readonly overlays?: ReadonlyMap<string, string>;
  /** Folders of installed packages. The engine is started anew when one changes. */
  readonly packages?: readonly string[];
}

/** Text to insert, so that a question can be asked that the file itself does not raise. */
export interface Probe {
  readonly at: number;
  /** What `word` means at each of its places in here is one symbol with the `members`. */
  readonly text: string;
  readonly members: readonly number[];
}

interface Source {
  readonly path: string;
  readonly source: string;
}

/** A namesake in a file that is surely akin is renamed too. In one that may be, it is listed. */
export type Kinship = "sure" | "maybe";

export interface Engine {
  readonly language: string;
  /** The protocol's name for the language of each extension. */
  readonly extensions: Readonly<Record<string, string>>;
  /** Extensions of files that may hold its code among other text, which it can't read. */
  readonly embeddedIn?: readonly string[];
  /** Files that make a folder a project of this language, where types are checked unasked. */
  readonly configs: readonly string[];
  /** Other files that it reads once, so that it is started anew when they change. */
  readonly manifests?: RegExp;
  /** Files that its code can import. */
  readonly data?: RegExp;

  readonly program: string;
  /** The command for a program that comes with this package. Any other is looked for on `PATH`. */
  bundled?(): Promise<readonly string[]>;
  /** Arguments that the program must accept, to tell it from a stand-in that only says it is not installed. */
  readonly versionArgs?: readonly string[];
  /** How to get it. */
  readonly install: string;
  launch(ground: Ground): Launch;
  /** Whether this notification says that the project is loaded. Without it, the engine is ready at once. */
  isReady?(method: string, params: never): boolean;

  /** `open`: only open files can be asked for errors. `push`: it sends them, and rereads a file's imports only on opening it. */
  readonly diagnostics: "any" | "open" | "push";
  /** Whether the compiler would fail on this. By default, every diagnostic of the severity "error". */
  isError?(diagnostic: Diagnostic): boolean;
  /** Matches its reason for not answering about a file that is no part of a build, and names the config that makes one. */
  readonly outsideBuild?: { readonly reason: RegExp; readonly config: string };
  /** Whether a config takes in this file. By default, every file below one. */
  isCovered?(uri: string, ask: (method: string, params: object) => Promise<unknown>): Promise<boolean>;
  /** Matches the statements that name other files. Its first group that took part holds their names. */
  readonly imports: RegExp;
  /** The stems of files that are imported by their folder's name. */
  readonly folderFiles?: RegExp;
  /** Matches the name that a file gives itself, in its first group. */
  readonly ownName?: RegExp;
  /** Whether what follows this start of a function can't alter the function's type, or declare anything outside it. */
  seals?(start: string, whole: string): boolean;
  /** The part of a file that any other can use without importing it. */
  globalsOf?(source: string): string;

  readonly identifier?: RegExp;
  readonly keywords: string;
  /** Matches the qualified names that the language or its runtime calls unseen. */
  readonly implicit?: RegExp;
  /** Matches a look-up of an object's own member by a name that is worked out at run time. */
  readonly computed?: RegExp;
  /** Whether a name that is declared after this start of a function's code can't be used outside it. */
  isLocal?(before: string): boolean;
  /** A member may have a keyword for its name. */
  readonly keywordMembers?: boolean;
  /** Matches the statements that only pass names on. A renamed name changes there, where the engine would leave an alias. */
  readonly passing?: RegExp;
  /** Matches the statements that take names from elsewhere. A name that resolves no further than one is unresolved. */
  readonly borrowing?: RegExp;
  /** Whether two files declare the same things: for different builds, or one as the types of the other. */
  kinship?(one: Source, other: Source): Kinship | undefined;
  /** Matches the text of a file whose types may be fitted by their shape, from files that don't name their members. */
  readonly shapes?: RegExp;
  /** Every use is the bare name. One may resolve to several declarations, which must then keep one name. */
  readonly tiesDeclarations?: boolean;
  /** Matches its reason for not renaming a method apart from an interface, which we then rename with it. */
  readonly coupled?: RegExp;
  /** Matches the text from a comment that opens with a declaration's name up to that name in the declaration. */
  readonly docComment?: RegExp;
  /** For an engine that doesn't follow inheritance: the probes that show what the members called `word` override. */
  inheritance?(code: string, word: string): Probe[];
  /** The files among `others` whose classes may join a member of `holders` to another, without naming it. */
  heirs?(holders: readonly string[], others: ReadonlyMap<string, string>): string[];
  /** An engine that understands the symbols of this file better. */
  specialist?(path: string, source: string): Engine | undefined;
}

export const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

export const speaks = (engine: Engine, path: string): boolean => Object.hasOwn(engine.extensions, extensionOf(path));

/** `isLocal` for a language with braces: a parameter, or a variable whose declaration opens as `declarer` ends. */
export const localIn =
  (declarer: RegExp) =>
  (before: string): boolean => {
    const tail = before.slice(-200);
    return /\((?:[^(){}[\]<>]*,)?\s*$/.test(tail) || (before.includes("{") && declarer.test(tail));
  };

/** Whether the engine reads a file of this name once, as it starts. */
export const isSetUp = ({ configs, manifests }: Engine, name: string): boolean =>
  configs.includes(name) || Boolean(manifests?.test(name));

export const isKeyword = (name: string, { keywords }: Engine): boolean => keywords.split(/\s+/).includes(name);
