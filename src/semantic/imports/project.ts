// The files before a call and after its operations, and the means to edit the latter. All paths are absolute.
import { basename, dirname, join } from "node:path";
import { ancestry, pathBelow } from "../../files/paths.js";
import type { Files } from "../../plan/files.js";
import type { Moves, Spot } from "../../plan/moves.js";
import type { Tree } from "../../plan/tree.js";
import { problemsOf, Refusal } from "../../problem.js";
import type { StringSpan } from "../../syntax/types.js";
import { withEnding } from "../../text/text.js";
import { type Edit, lineAt, withoutStrayBlanks } from "./edits.js";
import type { Surroundings } from "./surroundings.js";

/** What can't be reached, being outside the roots or protected, is not there. */
export interface View {
  kind(path: string): "file" | "folder" | undefined;
  text(path: string): string | undefined;
}

function reachable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (problemsOf(error)[0]?.code === "internal") throw error;
    return undefined;
  }
}

function rebased(path: string, from: string, to: string): string {
  const below = pathBelow(from, path);
  return below === undefined ? path : join(to, below);
}

export function cached<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** Reads a file of a view with `parse`, once for each text that it has. */
export function reader<Parsed>(parse: (path: string, source: string) => Parsed) {
  const versions = cached(() => [] as { source: string; parsed: Parsed }[]);
  return (view: View, path: string): Parsed | undefined => {
    const source = view.text(path);
    if (source === undefined) return undefined;
    if (!versions(path).some((one) => one.source === source))
      versions(path).push({ source, parsed: parse(path, source) });
    return versions(path).find((one) => one.source === source)?.parsed;
  };
}

/** The nearest folder at or above this one that has a file of one of these names. */
export const folderWith = (view: View, folder: string, ...names: string[]): string | undefined =>
  ancestry(folder).find((one) => names.some((name) => view.kind(join(one, name)) === "file"));

/** A file's name up to its last dot, `.d.ts` and the like counting as one extension. */
export const stemOf = (path: string): string => basename(path).replace(/(?<=.)(?:\.d(?=\.[cm]?ts$))?\.[^.]*$/, "");

export class Project {
  readonly before: View;
  readonly after: View;
  readonly tops: readonly string[];
  /** Files that took over code with an effect, and that nothing is known to load. */
  readonly unloaded = new Set<string>();
  /** Files that moved, or were moved into, in a way that no language could follow. */
  readonly untouched = new Set<string>();
  readonly #moves: Moves;
  readonly #tree: Tree;
  readonly #files: Files;
  readonly #surroundings: Surroundings;
  /** Places that the caller should look at, as offsets that later edits carry along. */
  readonly #flagged = new Map<string, number[]>();

  constructor(moves: Moves, tree: Tree, files: Files, surroundings: Surroundings) {
    this.#moves = moves;
    this.#tree = tree;
    this.#files = files;
    this.#surroundings = surroundings;
    this.tops = surroundings.tops([...moves.renames, ...moves.transfers].map(({ from }) => from));
    const kind = cached((path) => reachable(() => files.kind(path)));
    const text = cached((path) =>
      kind(path) === "file" ? reachable(() => files.peek(files.locate(path))?.text.string) : undefined,
    );
    this.before = { kind, text };
    const filled = new Set(tree.targeted.flatMap(({ path }) => ancestry(dirname(path))));
    const onDisk = (path: string) => (tree.peek(path) ? undefined : this.origin(path));
    this.after = {
      kind: cached((path) => {
        if (tree.peek(path)?.content) return "file";
        const origin = onDisk(path);
        return filled.has(path) ? "folder" : origin === undefined ? undefined : kind(origin);
      }),
      text(path) {
        const origin = onDisk(path);
        return origin === undefined ? tree.peek(path)?.content?.draft.text.string : text(origin);
      },
    };
  }

  /** Where what was at this path is after the call's renames, from the given one on. */
  moved(path: string, firstRename = 0): string {
    return this.#moves.renames.slice(firstRename).reduce((now, { from, to }) => rebased(now, from, to), path);
  }

  /** Where what is at this path was before the call's renames. Undefined for a path that they vacated. */
  origin(path: string, renames = this.#moves.renames.length): string | undefined {
    const undone = this.#moves.renames.slice(0, renames);
    const origin = undone.reduceRight((now, { from, to }) => rebased(now, to, from), path);
    return undone.reduce((now, { from, to }) => rebased(now, from, to), origin) === path ? origin : undefined;
  }

  /** Like `moved`, but a rename with `keep_imports` takes nothing along. */
  followed(path: string): string {
    const { renames } = this.#moves;
    return renames.reduce((now, { from, to, keepsImports }) => (keepsImports ? now : rebased(now, from, to)), path);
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
    return `${this.name(path)}:${lineAt(this.before.text(path) ?? "", offset)}`;
  }

  /** The files, at their new paths, that hold one of these words. */
  async holding(words: Iterable<string>): Promise<string[]> {
    const wanted = [...new Set(words)].filter(Boolean);
    if (wanted.length === 0) return [];
    const found = this.#tree.targeted
      .map(({ path }) => path)
      .filter((path) => this.#tree.peek(path) && wanted.some((word) => this.after.text(path)?.includes(word)));
    for (const top of this.tops)
      for (const path of await this.#surroundings.holding(top, wanted)) found.push(this.moved(path));
    return [...new Set(found)].filter((path) => this.after.kind(path) === "file").sort();
  }

  /** The files that were below a folder before the call. */
  async filesBelow(folder: string): Promise<readonly string[]> {
    return this.before.kind(folder) === "folder" ? this.#surroundings.holding(folder) : [];
  }

  /** Whether this stretch of a file's new text was written by the call. */
  isWritten(path: string, { from, to }: StringSpan): boolean {
    const entry = this.#tree.peek(path)?.content;
    if (!entry?.origin) return entry !== undefined;
    const { string } = entry.draft.text;
    return entry.draft.wrote({
      from: Buffer.byteLength(string.slice(0, from)),
      to: Buffer.byteLength(string.slice(0, to)),
    });
  }

  /** Applies edits of a file's text so far. Those at one offset keep their order. */
  edit(path: string, edits: readonly Edit[]): void {
    const source = this.after.text(path) ?? "";
    const changes = withoutStrayBlanks(source, edits).filter(({ from, to, text }) => source.slice(from, to) !== text);
    if (changes.length === 0) return;
    const file = this.#files.locate(path);
    try {
      const draft = this.#tree.edit(file);
      let [read, bytes] = [0, 0];
      const advance = (to: number) => {
        if (to < read) throw new Error(`overlapping edits of imports at line ${lineAt(source, to)}`);
        bytes += Buffer.byteLength(source.slice(read, to));
        read = to;
        return bytes;
      };
      const splices = changes.map((change) => {
        const [from, to] = [advance(change.from), advance(change.to)];
        return { from, to, insert: Buffer.from(withEnding(change.text, draft.text.endingAt(from))) };
      });
      draft.apply(splices);
      const growth = (index: number) =>
        `${splices[index]?.insert}`.length - (changes[index] as Edit).to + (changes[index] as Edit).from;
      const carry = (at: number) => changes.reduce((sum, { to }, index) => (to <= at ? sum + growth(index) : sum), at);
      this.#flagged.set(path, (this.#flagged.get(path) ?? []).map(carry));
    } catch (error) {
      throw new Refusal(problemsOf(error, { file: file.name }));
    }
  }

  /** Marks a place in a file's text so far that the move may have broken and can't mend. */
  flag(path: string, offset: number): void {
    this.#flagged.set(path, [...(this.#flagged.get(path) ?? []), offset]);
  }

  flagMatches(path: string, pattern: RegExp): void {
    for (const { index } of this.after.text(path)?.matchAll(pattern) ?? []) this.flag(path, index);
  }

  get flagged(): Spot[] {
    return [...this.#flagged].flatMap(([path, offsets]) => {
      const lines = new Set(offsets.map((offset) => lineAt(this.after.text(path) ?? "", offset)));
      return [...lines].sort((a, b) => a - b).map((line) => ({ file: this.name(path), line }));
    });
  }

  pause(): Promise<void> {
    return this.#surroundings.pause();
  }
}
