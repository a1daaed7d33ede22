// The files before a call and after its operations, and the means to edit the latter. All paths are absolute.
import { dirname } from "node:path";
import { LRUCache } from "lru-cache";
import { cached } from "../../collections.js";
import { ancestry } from "../../files/paths.js";
import { MEGABYTE } from "../../limits.js";
import type { Files } from "../../plan/files.js";
import type { Moves } from "../../plan/moves.js";
import type { Traced } from "../../plan/semantic.js";
import type { Content, Tree } from "../../plan/tree.js";
import { problemsOf, Refusal } from "../../problem.js";
import type { LinePlace } from "../../results.js";
import type { Document } from "../../text/document.js";
import { Positions, type StringSpan } from "../../text/positions.js";
import { withEnding } from "../../text/text.js";
import { escapeRegExp } from "../../text/words.js";
import { type Edit, withoutStrayBlanks } from "./edits.js";
import { RenameChain } from "./rename-chain.js";
import type { Surroundings } from "./surroundings.js";
import type { ProjectView } from "./view.js";

const CACHED_CHARACTERS = 16 * MEGABYTE;

/** Undefined for what is outside the roots or protected. */
function reachable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (problemsOf(error)[0]?.code === "internal") throw error;
    return undefined;
  }
}

export class MovedProject {
  readonly before: ProjectView;
  readonly after: ProjectView;
  readonly tops: readonly string[];
  /** Files that took over code with an effect, and that nothing is known to load. */
  readonly unloaded = new Set<string>();
  /** Files that moved, or were moved into, in a way that no language could follow. */
  readonly untouched = new Set<string>();
  readonly #deleted = new Map<string, string>();
  readonly #renameCount: number;
  readonly #forward: RenameChain;
  readonly #backward: RenameChain;
  readonly #followed: RenameChain;
  readonly #tree: Tree;
  readonly #files: Files;
  readonly #surroundings: Surroundings;
  /** Places that the caller should look at, as offsets that later edits carry along. */
  readonly #flagged = new Map<string, number[]>();

  constructor(moves: Moves, tree: Tree, files: Files, surroundings: Surroundings) {
    this.#renameCount = moves.renames.length;
    this.#forward = new RenameChain(moves.renames);
    this.#backward = new RenameChain(moves.renames.map(({ from, to }) => ({ from: to, to: from })).reverse());
    this.#followed = new RenameChain(moves.renames.filter(({ keepsImports }) => !keepsImports));
    this.#tree = tree;
    this.#files = files;
    this.#surroundings = surroundings;
    this.tops = surroundings.tops([...moves.renames, ...moves.transfers].map(({ from }) => from));
    const kind = cached((path) => reachable(() => files.kind(path)));
    const texts = new LRUCache<string, string>({
      maxSize: CACHED_CHARACTERS,
      sizeCalculation: ({ length }) => length + 1,
    });
    const text = (path: string) => {
      const known = texts.get(path);
      if (known !== undefined || kind(path) !== "file") return known;
      const read = reachable(() => files.peek(files.locate(path))?.text.string);
      texts.set(path, read);
      return read;
    };
    this.before = { kind, text };
    const filled = new Set([...new Set(tree.targeted.map(({ path }) => dirname(path)))].flatMap(ancestry));
    // A file that is emptied by moves and then deleted must still tell what it imported, and be found by its users.
    for (const { from, lines, renamesBefore } of moves.transfers) {
      const [path, origin = from] = [this.moved(from, renamesBefore), this.origin(from, renamesBefore)];
      const rows =
        tree.stateOf(path) === "emptied" ? (this.#deleted.get(path) ?? text(origin))?.split("\n") : undefined;
      if (rows) this.#deleted.set(path, rows.fill("", lines.start - 1, lines.end).join("\n"));
    }
    const onDisk = (path: string) => (tree.stateOf(path) ? undefined : this.origin(path));
    this.after = {
      kind: cached((path) => {
        if (tree.stateOf(path) === "filled" || this.isDeleted(path)) return "file";
        const origin = onDisk(path);
        return filled.has(path) ? "folder" : origin === undefined ? undefined : kind(origin);
      }),
      text: (path) => {
        if (this.isDeleted(path)) return this.#deleted.get(path);
        const origin = onDisk(path);
        return origin === undefined ? this.#ofContent(path, ({ draft }) => draft.text.string) : text(origin);
      },
    };
  }

  /** Whether it is a source of moved lines that the call deletes. The view after the call still shows what was left in it. */
  isDeleted(path: string): boolean {
    return this.#deleted.has(path);
  }

  /** Looks at what the call has put at a path, without keeping it in memory. */
  #ofContent<Value>(path: string, look: (content: Content) => Value): Value | undefined {
    let value: Value | undefined;
    for (const file of this.#tree.oneByOne(this.#tree.stateOf(path) === "filled" ? [this.#files.refer(path)] : []))
      value = look(this.#tree.find(file) as Content);
    return value;
  }

  /** Where what was at this path is after the call's renames, from the given one on. */
  moved(path: string, firstRename = 0): string {
    return this.#forward.after(path, firstRename);
  }

  /** Where what is at this path was before the call's renames. Undefined for a path that they vacated. */
  origin(path: string, renames = this.#renameCount): string | undefined {
    const origin = this.#backward.after(path, this.#renameCount - renames);
    return this.#forward.after(origin, 0, renames) === path ? origin : undefined;
  }

  /** Like `moved`, but a rename with `keep_imports` takes nothing along. */
  followed(path: string): string {
    return this.#followed.after(path);
  }

  /** The path before the call of a file that was there then, and was not moved with `keep_imports`. */
  followedFrom(path: string): string | undefined {
    const origin = this.origin(path);
    return origin !== undefined && this.followed(origin) === path && this.before.kind(origin) ? origin : undefined;
  }

  name(path: string): string {
    return reachable(() => this.#files.locate(path).name) ?? path;
  }

  /** `file:line` in the files as they are on disk, for a refusal. */
  at(path: string, offset: number): string {
    return `${this.name(path)}:${new Positions(this.before.text(path) ?? "").lineAt(offset)}`;
  }

  /** The files, at their new paths, that hold one of these words. */
  async holding(words: Iterable<string>): Promise<string[]> {
    const wanted = [...new Set(words)].filter(Boolean);
    if (wanted.length === 0) return [];
    const anyWord = new RegExp(wanted.map(escapeRegExp).join("|"));
    const found = this.#tree.targeted
      .map(({ path }) => path)
      .filter((path) => this.#tree.stateOf(path) && anyWord.test(this.after.text(path) ?? ""));
    for (const top of this.tops)
      for (const path of await this.#surroundings.holding(top, anyWord.source, true)) found.push(this.moved(path));
    return [...new Set(found)].filter((path) => this.after.kind(path) === "file").sort();
  }

  /** The files that were below a folder before the call; with a pattern, those that hold a match. */
  async filesBelow(folder: string, pattern?: RegExp): Promise<readonly string[]> {
    return this.before.kind(folder) === "folder" ? this.#surroundings.holding(folder, pattern?.source) : [];
  }

  /** Every file that was in the project before the call. */
  async allFiles(): Promise<string[]> {
    const lists = [];
    for (const top of this.tops) lists.push(await this.filesBelow(top));
    return lists.flat();
  }

  /** Whether this stretch of a file's new text was written by the call. */
  isWritten(path: string, span: StringSpan): boolean {
    return (
      this.#ofContent(
        path,
        ({ origin, draft }) => !origin || (draft.isEdited && draft.wrote(draft.text.positions.byteSpan(span))),
      ) ?? false
    );
  }

  /** Applies edits of a file's text so far. Those at one offset keep their order. */
  edit(path: string, edits: readonly Edit[]): void {
    if (edits.length === 0 || this.isDeleted(path)) return;
    const source = this.after.text(path) ?? "";
    const changes = withoutStrayBlanks(source, edits).filter(({ from, to, text }) => source.slice(from, to) !== text);
    const clash = changes.find(({ from }, index) => from < (changes[index - 1]?.to ?? 0));
    try {
      if (clash) throw new Error(`overlapping edits of imports at line ${new Positions(source).lineAt(clash.from)}`);
      for (const file of this.#tree.oneByOne(changes.length > 0 ? [this.#files.locate(path)] : [])) {
        const draft = this.#tree.edit(file);
        const { text } = draft;
        const spelled = changes.map((one) => ({
          ...one,
          text: withEnding(one.text, text.endingAt(text.positions.byteAt(one.from))),
        }));
        draft.apply(spelled.map((one) => ({ ...text.positions.byteSpan(one), insert: Buffer.from(one.text) })));
        const carry = (at: number) =>
          spelled.reduce((sum, one) => (one.to <= at ? sum + one.text.length - (one.to - one.from) : sum), at);
        this.#flagged.set(path, (this.#flagged.get(path) ?? []).map(carry));
      }
    } catch (error) {
      throw new Refusal(problemsOf(error, { file: this.name(path) }));
    }
  }

  /** Edits and flags places in a file's text before the call, except those that the call has edited. */
  editOriginal(origin: string, edits: readonly Edit[], doubts: readonly number[]): void {
    const path = this.moved(origin);
    const carried = <Span extends StringSpan>(spans: readonly Span[]) =>
      this.#ofContent(path, ({ draft }) => {
        const now = draft.findUnchanged(spans.map((span) => draft.original.text.positions.byteSpan(span)));
        return now.flatMap((span, at) =>
          span ? { ...(spans[at] as Span), ...draft.text.positions.stringSpan(span) } : [],
        );
      }) ?? spans;
    if (!this.after.kind(path)) return;
    for (const { from } of carried(doubts.map((at) => ({ from: at, to: at + 1 })))) this.flag(path, from);
    this.edit(path, carried(edits));
  }

  /** The uses of the name that a file declared here before the call. Undefined if no engine can tell. */
  async references(origin: string, span: StringSpan): Promise<Traced | undefined> {
    const file = this.#files.locate(origin);
    const { text } = this.#files.open(file) as Document;
    const symbol = { file, text, name: text.string.slice(span.from, span.to), spans: [span] };
    return (await this.#files.semantic()).references(symbol).catch((error) => {
      if (["cancelled", "internal"].includes(problemsOf(error)[0]?.code ?? "")) throw error;
      return undefined;
    });
  }

  /** Marks a place in a file's text so far that the move may have broken and can't mend. */
  flag(path: string, offset: number): void {
    if (!this.#flagged.get(path)?.push(offset)) this.#flagged.set(path, [offset]);
  }

  flagMatches(path: string, pattern: RegExp): void {
    for (const { index } of this.after.text(path)?.matchAll(pattern) ?? []) this.flag(path, index);
  }

  get flagged(): LinePlace[] {
    return [...this.#flagged].flatMap(([path, offsets]) => {
      if (offsets.length === 0 || this.isDeleted(path)) return [];
      const positions = new Positions(this.after.text(path) ?? "");
      const lines = new Set(offsets.map((offset) => positions.lineAt(offset)));
      return [...lines].sort((a, b) => a - b).map((line) => ({ file: this.name(path), line }));
    });
  }

  pause(): Promise<void> {
    return this.#surroundings.pause();
  }
}
