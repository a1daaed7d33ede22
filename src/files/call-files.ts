// The real files, as one call sees them: each is resolved and read once.

import { accessSync, constants, lstatSync, readdirSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MAX_READ_TO_DELETE, MEGABYTE } from "../limits.js";
import type { Matcher } from "../locate/matchers/matcher.js";
import type { Metadata } from "../plan/change.js";
import { checkSize, type Revision } from "../plan/draft.js";
import type { Convention, FileRef, Files, Seen, Selection } from "../plan/files.js";
import { rebased } from "../plan/layout.js";
import type { Aftermath, Moves } from "../plan/moves.js";
import type { Semantic } from "../plan/semantic.js";
import type { Tree } from "../plan/tree.js";
import { type LeftOut, refuse } from "../problem.js";
import type { Structure, SyntaxCheck, SyntaxEdit } from "../syntax/types.js";
import { Document } from "../text/document.js";
import { hashOfPieces } from "../text/hash.js";
import type { LineRange, Text } from "../text/text.js";
import type { Context } from "./context.js";
import { type Control, pacer } from "./control.js";
import { conventionOf, readConfig } from "./conventions.js";
import { entryStats, piecesOf } from "./disk.js";
import type { Loaded } from "./documents.js";
import { checkFolder, checkMove, entriesIn } from "./folders.js";
import { metadataOf } from "./metadata.js";
import { nearNames, shallowFiles } from "./near-names.js";
import type { Query, Selected } from "./select.js";
import { SetAside } from "./set-aside.js";
import { twinOf } from "./spelling.js";

/** Once a call has kept this much, it sets files aside, as it does any one that is larger than the second limit. */
const ENOUGH_KEPT_BYTES = 8 * MEGABYTE;
const LARGEST_KEPT_BYTES = 32 * MEGABYTE;

export class CallFiles implements Files {
  /** The files and folders that a selection took in, and could not read. */
  readonly skipped = new Set<string>();
  readonly withheld = new Set<string>();
  readonly #context: Context;
  readonly #control: Control;
  readonly pace: () => Promise<void>;
  readonly #configs = new Map<string, string | undefined>();
  readonly #located = new Map<string, FileRef>();
  readonly #loaded = new Map<string, Loaded | undefined>();
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #byInode = new Map<string, FileRef>();
  readonly #callersOwn = new Set<string>();
  readonly #setAside: SetAside;
  /** New names that differ from an entry on disk only in case, with that entry. */
  readonly #respelled = new Map<string, string>();
  canMove = true;
  #keptBytes = 0;
  #knownPaths: string[] | undefined;

  constructor(context: Context, control: Control) {
    this.#context = context;
    this.#control = control;
    this.pace = pacer(control);
    this.#setAside = new SetAside(context.documents);
  }

  locate(path: string, entry = false): FileRef {
    if (entry) return this.#asSpelled(path, this.#context.roots.locate(path, true));
    const file = this.#located.get(path) ?? this.#firstName(this.#context.roots.locate(path));
    this.#located.set(path, file);
    return this.#asSpelled(path, file);
  }

  locateNewName(path: string): { file: FileRef; twin?: FileRef } {
    const found = this.locate(path, true);
    const wanted = join(dirname(found.path), basename(this.#context.roots.absolute(path)));
    const twin = twinOf(wanted);
    if (!twin) return { file: found };
    this.#respelled.set(wanted, twin);
    return { file: this.refer(wanted), twin: this.refer(twin) };
  }

  kind(path: string): "file" | "folder" | undefined {
    // Most addresses are no path, which one look shows. Only a name with accents can be on disk in another form.
    if (
      !this.#located.has(path) &&
      !/\P{ASCII}/u.test(path) &&
      !this.#statsOf({ path: this.#context.roots.absolute(path) })
    )
      return undefined;
    return this.entryKind(this.locate(path).path);
  }

  load(file: FileRef): Loaded | undefined {
    if (!this.#loaded.has(file.path)) {
      const loaded = this.#read(file);
      const isSpare = loaded?.stats.isFile() && !this.#keeps(loaded.stats.size);
      this.#loaded.set(
        file.path,
        loaded && isSpare ? { ...loaded, document: this.#setAside.version(file, loaded.document) } : loaded,
      );
    }
    return this.#loaded.get(file.path);
  }

  /** Lets the call take back a secret that its caller created, as long as the file holds just what it wrote. */
  trustIfHolds(path: string, hash: string): void {
    const stats = this.#statsOf({ path });
    if (stats?.isFile() && this.#context.documents.load(path, stats)?.document.hash === hash)
      this.#callersOwn.add(path);
  }

  /** Leaves out what a rule hides. A secret's name is no secret. */
  list(folder: FileRef): string[] {
    const { roots } = this.#context;
    roots.checkAccess(folder, "read");
    const entries = readdirSync(folder.path, { withFileTypes: true });
    return entries
      .filter(
        (one) =>
          roots.protection.ruleForEntry(join(folder.path, one.name), one.isDirectory())?.restriction !== "hidden",
      )
      .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""))
      .sort();
  }

  open(file: FileRef, encoding?: string): Document | undefined {
    return this.version(file)?.atHand().as(encoding);
  }

  skim(file: FileRef): void {
    const stats = this.#statsOf(file);
    if (!stats?.isFile() || stats.size <= MAX_READ_TO_DELETE || this.#loaded.has(file.path)) return;
    checkSize(stats.size);
    this.checkReadable(file);
    const pieces = () => piecesOf(file.path);
    const document = Document.inPieces({ size: stats.size, hash: hashOfPieces(pieces()), pieces });
    this.#loaded.set(file.path, { path: file.path, stats, document });
  }

  /** A document that the call has made: itself while there is room, and after that one that is made again on demand. */
  keep(file: FileRef, make: () => Document): Document {
    const document = make();
    return this.#keeps(document.size) ? document : this.#setAside.remade(file, document, make);
  }

  wasSeen({ path }: FileRef): boolean {
    return this.#context.versions.wasSeen(path);
  }

  version(file: FileRef): Document | undefined {
    return this.load(file)?.document;
  }

  setAside(file: FileRef, before: Document, revision: Revision): Revision & { before: Document } {
    return this.#setAside.edit(file, before, revision);
  }

  refer(path: string): FileRef {
    return this.#context.roots.refer(path);
  }

  conventionOf(file: FileRef, planned: (path: string) => string | undefined): Convention {
    return conventionOf(file.path, (path) => {
      if (!this.#configs.has(path)) this.#configs.set(path, readConfig(path));
      return planned(path) ?? this.#configs.get(path);
    });
  }

  hides({ path }: FileRef): boolean {
    return this.#context.roots.protection.hides(path);
  }

  sizeOf(file: FileRef): number {
    return this.#statsOf(file)?.size ?? 0;
  }

  metadataOf(path: string): Metadata | undefined {
    const stats = this.#statsOf({ path });
    return stats && metadataOf({ path, stats });
  }

  entryKind(path: string): "file" | "folder" | undefined {
    const stats = this.#statsOf({ path });
    return stats && (stats.isDirectory() ? "folder" : "file");
  }

  entriesIn(top: string): ReturnType<typeof entriesIn> {
    return this.#isNewName(top) ? [] : entriesIn(top);
  }

  checkFolder(folder: FileRef): void {
    checkFolder(folder, this.#context.roots);
  }

  checkMove(from: FileRef, to: FileRef, carried: readonly (readonly [string, string])[]): void {
    checkMove(from, to, carried, this.#context.roots);
  }

  peek(file: FileRef): Document | undefined {
    return (this.#loaded.get(file.path) ?? this.#read(file))?.document.atHand();
  }

  nearNames({ path }: Pick<FileRef, "path">): string[] {
    const { roots } = this.#context;
    this.#knownPaths ??= shallowFiles(roots);
    return nearNames(path, this.#knownPaths, roots);
  }

  /** Also for a file that is not there, and for the `earlier` bytes that it held. */
  checkReadable(file: FileRef, earlier?: Buffer): void {
    this.#context.roots.checkAccess(file, "read");
    if (earlier) this.#context.roots.checkBytes(file, earlier);
  }

  checkWritable(file: FileRef): void {
    this.#context.roots.checkAccess(file, "write", this.#callersOwn.has(file.path));
    const stats = this.#statsOf(file);
    if (!stats?.isFile()) return;
    // Root passes any access check, but a file marked read-only is still meant to stay.
    if ((stats.mode & 0o222) === 0) refuse({ code: "not_writable" });
    try {
      accessSync(file.path, constants.W_OK);
    } catch {
      refuse({ code: "not_writable" });
    }
  }

  checkSeen({ path }: FileRef, document: Document, version: string | undefined): void {
    this.#context.versions.checkSeen(path, document, version);
  }

  renumber({ path }: FileRef, document: Document, range: LineRange, version: string | undefined): LineRange {
    return this.#context.versions.renumber(path, document, range, version);
  }

  lastSeen({ path }: FileRef, document: Document, range: LineRange, version: string | undefined): Seen | undefined {
    return this.#context.versions.lastSeen(path, document, range, version);
  }

  async select(glob: string, exclude: readonly string[], matcher?: Matcher): Promise<Selection> {
    const { roots } = this.#context;
    const { paths, counts, covers, leftOut } = await this.find({
      paths: glob ? [glob] : roots.roots,
      exclude,
      matcher,
    });
    return { found: [...(counts?.keys() ?? paths)].map((path) => this.#firstName(roots.refer(path))), covers, leftOut };
  }

  async find(query: Query): Promise<Selected & { leftOut: LeftOut }> {
    const { roots } = this.#context;
    const { selectorOf } = await import("./select.js");
    const selected = await selectorOf(roots).select(query, this.#control, (path) => this.nearNames({ path }));
    const names = (paths: readonly string[]) => paths.map((path) => roots.refer(path).name);
    const leftOut = {
      ignored: names(selected.ignored),
      skipped: names(selected.unreadable),
      get protected() {
        return names(selected.withheld());
      },
    };
    for (const name of leftOut.skipped) this.skipped.add(name);
    return { ...selected, leftOut };
  }

  async followMoves(moves: Moves, tree: Tree): Promise<Aftermath> {
    return (await this.#context.imports())(moves, tree, this, this.#context.roots, this.#control);
  }

  semantic(): Promise<Semantic> {
    return this.#context.semantic(this, this.#control);
  }

  async structure({ path }: FileRef, text: Text): Promise<Structure> {
    await this.pace();
    return (await this.#context.syntax()).structure(path, text);
  }

  async checkSyntax({ path }: FileRef, edit: SyntaxEdit): Promise<SyntaxCheck> {
    return (await this.#context.syntax()).check(path, edit);
  }

  /** Every file's text comes through here, and so past the rules that protect it. */
  #read(file: FileRef): Loaded | undefined {
    const stats = this.#statsOf(file);
    this.#context.roots.checkAccess(file, "read", !stats || this.#callersOwn.has(file.path));
    return this.#context.documents.load(file.path, stats);
  }

  #keeps(size: number): boolean {
    const hasRoom = this.#keptBytes < ENOUGH_KEPT_BYTES && size <= LARGEST_KEPT_BYTES;
    if (hasRoom) this.#keptBytes += size;
    return hasRoom;
  }

  #statsOf({ path }: Pick<FileRef, "path">): Stats | undefined {
    if (this.#isNewName(path)) return undefined;
    if (!this.#stats.has(path)) this.#stats.set(path, entryStats(path));
    return this.#stats.get(path);
  }

  #isNewName(path: string): boolean {
    return this.#respelled.size > 0 && [...this.#respelled.keys()].some((name) => rebased(path, name, name));
  }

  /** Locating gives the spelling on disk, which is not meant by a path that uses a new one. */
  #asSpelled(path: string, file: FileRef): FileRef {
    for (const [name, twin] of this.#respelled) {
      const respelled = rebased(file.path, twin, name);
      if (respelled && this.#context.roots.absolute(path).endsWith(respelled.slice(dirname(name).length)))
        return this.refer(respelled);
    }
    return file;
  }

  /** Hard links are one file, known by the first of its names that the call used. */
  #firstName(file: FileRef): FileRef {
    const stats = this.#statsOf(file);
    if (!stats?.isFile() || stats.nlink === 1) return file;
    // Inode numbers can be too large for a float, as on overlayfs.
    const { dev, ino } = lstatSync(file.path, { bigint: true });
    const inode = `${dev}:${ino}`;
    const first = this.#byInode.get(inode) ?? file;
    this.#byInode.set(inode, first);
    return first;
  }
}
