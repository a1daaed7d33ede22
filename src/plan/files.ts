// All that planning may ask about the files on disk.
import type { Matcher } from "../locate/matchers/matcher.js";
import type { LeftOut } from "../problem.js";
import type { Structure, SyntaxCheck, SyntaxEdit } from "../syntax/types.js";
import type { Document } from "../text/document.js";
import type { LineRange, Text } from "../text/text.js";
import type { Metadata } from "./change.js";
import type { Revision } from "./draft.js";
import type { Aftermath, Moves } from "./moves.js";
import type { Semantic } from "./semantic.js";
import type { Tree } from "./tree.js";

export interface FileRef {
  /** Absolute, with links resolved: two ways to one file give one path. */
  readonly path: string;
  /** How answers name it. */
  readonly name: string;
}

/** How a project wants a new file written. */
export interface Convention {
  readonly ending?: "\n" | "\r\n" | "\r";
  readonly encoding?: string;
  readonly hasMark?: boolean;
  readonly forbidsMark?: boolean;
}

export interface Selection {
  /** The files on disk that hold a match. */
  readonly found: readonly FileRef[];
  readonly leftOut: LeftOut;
  /** Whether the glob takes in this path, for files that the batch itself has changed. */
  covers(path: string): boolean;
}

export interface Seen {
  /** Undefined if its text is no longer known. */
  readonly document: Document | undefined;
  /** Someone else has made a change in those lines since, or at the end of the declaration that they are. */
  readonly isTouched: boolean;
}

/** The world as one call sees it. It never changes during the call, and each method refuses rather than fails. */
export interface Files {
  /** The names of protected files and folders that an edit may have concerned, for its answer. */
  readonly withheld: Set<string>;
  /** `entry` means the directory entry itself: a symbolic link, not its target. */
  locate(path: string, entry?: boolean): FileRef;
  /**
   * Like `locate` for an entry, for the new name of something. Where case is ignored and the name finds a `twin` that
   * is spelled otherwise, it counts as a free path of its own for the rest of the call.
   */
  locateNewName(path: string): { file: FileRef; twin?: FileRef };
  kind(path: string): "file" | "folder" | undefined;
  /** Undefined if there is no such file. */
  open(file: FileRef, encoding?: string): Document | undefined;
  /** As `open`, but the call does not keep the file. */
  peek(file: FileRef): Document | undefined;
  /** A folder's entries in order, with a slash after each folder. */
  list(folder: FileRef): string[];
  /** As `open`, but it may be set aside. */
  version(file: FileRef): Document | undefined;
  /** Makes `version` give a large file that is to be deleted as bytes that nobody looks at. */
  skim(file: FileRef): void;
  wasSeen(file: FileRef): boolean;
  setAside(file: FileRef, before: Document, revision: Revision): Revision & { before: Document };
  /** Names a real path that is known to be allowed. */
  refer(path: string): FileRef;
  /** `planned` gives the text of a config file that the batch has changed. */
  conventionOf(file: FileRef, planned: (path: string) => string | undefined): Convention;
  hides(file: FileRef): boolean;
  sizeOf(file: FileRef): number;
  metadataOf(path: string): Metadata | undefined;
  /** Of a real path. A symbolic link is a file. */
  entryKind(path: string): "file" | "folder" | undefined;
  /** The entry and all below it. */
  entriesIn(path: string): [path: string, kind: "file" | "folder"][];
  /** False once the file system has refused to rename something in one step. */
  readonly canMove: boolean;
  checkFolder(folder: FileRef): void;
  checkMove(from: FileRef, to: FileRef, carried: readonly (readonly [from: string, to: string])[]): void;
  nearNames(file: FileRef): string[];
  checkWritable(file: FileRef): void;
  /** Refuses if someone else changed the file since the caller saw it. */
  checkSeen(file: FileRef, document: Document, version: string | undefined): void;
  /** Today's numbers for lines of a version, or of the last read if none is named. */
  renumber(file: FileRef, document: Document, range: LineRange, version: string | undefined): LineRange;
  /** The named version, or else the one in which these lines were last shown. Undefined if that is today's, or there is none. */
  lastSeen(file: FileRef, document: Document, range: LineRange, version: string | undefined): Seen | undefined;
  /**
   * The files of a glob or a folder, or of every root for `""`, that hold a match; without a matcher, all of them,
   * binary ones too. The matcher's `words` spare it from reading most of the others.
   */
  select(glob: string, exclude: readonly string[], matcher?: Matcher): Promise<Selection>;
  /** Mends, in the tree, the imports that these moves broke. */
  followMoves(moves: Moves, tree: Tree): Promise<Aftermath>;
  semantic(): Promise<Semantic>;
  /** Await it between files: it lets other messages through, and refuses once the call is cancelled. */
  pace(): Promise<void>;
  structure(file: FileRef, text: Text): Promise<Structure>;
  checkSyntax(file: FileRef, edit: SyntaxEdit): Promise<SyntaxCheck>;
}
