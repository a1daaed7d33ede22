// The library: a workspace whose methods are the tools.
import type { Control } from "./files/control.js";
import type { GainQuery } from "./history/gain.js";
import type { UndoOptions } from "./history/undo.js";
import type { Operation } from "./plan/operation.js";
import { describe } from "./render/describe.js";
import type { Language } from "./render/messages/define.js";
import type { ToolName } from "./render/messages/tools.js";
import type * as Results from "./results.js";
import { movesOf } from "./tools/moving.js";
import type { ToolListing } from "./tools/schema.js";
import { type Answer, Session } from "./tools/session.js";
import type { BatchOptions } from "./workspace/pipeline.js";
import type { SearchQuery } from "./workspace/search.js";

export interface WorkspaceOptions {
  /** Relative paths start at the first. The default is the working folder. */
  roots?: readonly string[];
  /** False lets paths leave the roots, and protects only what `deny` names. */
  confined?: boolean;
  /** Globs of further files that can't be read, changed or created. */
  deny?: readonly string[];
  /** Globs of files that no rule protects. */
  allow?: readonly string[];
  /** The budget of each answer. By default there is none. */
  maxChars?: number;
  /** How many calls can be undone. */
  history?: number;
  readOnly?: boolean;
  strict?: boolean;
  /** Every write waits for its new type errors. */
  types?: boolean;
  /** Lets language servers run the project's code. */
  trustProject?: boolean;
  language?: Language;
  /** Where history, chips and gain are kept. */
  stateFolder?: string;
}

export interface EditOptions extends BatchOptions, Control {
  force?: boolean;
  encoding?: string;
}

export interface PatchOptions extends EditOptions {
  /** A saved patch to apply, with the new one's hunks in place of those that failed. */
  retry?: string;
  /** Leaves out the failed hunks that are not resent. */
  skip?: boolean;
}

export type ReadOptions = Pick<Operation, "start" | "end" | "target" | "outline" | "encoding" | "literal"> &
  Pick<BatchOptions, "brief">;

type Outcome<Success> = Promise<Success | Results.Failure>;

/** Files under some roots. No method rejects: an expected failure is a result with `ok: false`. */
export class Workspace {
  readonly #session: Session;

  constructor({ roots, confined = true, maxChars = Infinity, ...rest }: WorkspaceOptions = {}) {
    this.#session = new Session({
      ...rest,
      roots: roots?.length ? roots : [process.cwd()],
      implicit: !roots?.length,
      confined,
      maxChars,
    });
  }

  read(addresses: string | readonly string[], options: ReadOptions = {}): Outcome<Results.BatchResult> {
    return this.#run("be-read", { ...options, files: [addresses].flat() });
  }

  search({ signal, onProgress, ...query }: SearchQuery & Control = {}): Outcome<Results.SearchResult> {
    return this.#run("be-search", query, { signal, onProgress });
  }

  /** Runs operations as one transaction. */
  edit(
    operations: readonly Operation[],
    { signal, onProgress, ...options }: EditOptions = {},
  ): Outcome<Results.BatchResult> {
    return this.#run("multi_read_edit", { ...options, operations }, { signal, onProgress });
  }

  /** Moves a file, a folder, or the lines of an address such as `a.ts#f`, and mends the imports. */
  move(
    from: string | readonly string[],
    to: string,
    { keep_imports, ...options }: EditOptions & Pick<Operation, "keep_imports"> = {},
  ): Outcome<Results.BatchResult> {
    return this.edit(movesOf([from].flat(), to, keep_imports), options);
  }

  /** Renames the symbol at `a.ts#Cart.sum` or `a.ts:12#name` everywhere. */
  rename(address: string, name: string, options: EditOptions = {}): Outcome<Results.BatchResult> {
    return this.edit([{ file_path: address, rename_to: name }], options);
  }

  references(
    address: string,
    options: Pick<SearchQuery, "path" | "exclude" | "context" | "limit"> & Control = {},
  ): Outcome<Results.SearchResult> {
    return this.search({ ...options, references: address });
  }

  /** Applies a patch of any format, given as text or as a file, as one transaction. */
  patch(
    patch: string | { file: string },
    { signal, onProgress, ...options }: PatchOptions = {},
  ): Outcome<Results.BatchResult> {
    return this.#run(
      "be-patch",
      { ...options, ...(typeof patch === "object" ? patch : { patch }) },
      { signal, onProgress },
    );
  }

  /** Applies a preview, or runs a failed batch again, with some of its operations patched or skipped. */
  retry(
    chip: string,
    patches: readonly (Partial<Operation> & { index: number; skip?: boolean })[] = [],
  ): Outcome<Results.BatchResult> {
    return this.#run("multi_read_edit", { retry: chip, operations: patches });
  }

  functionRange(file: string, line: number): Outcome<Results.RangeResult> {
    return this.#run("be-func-range", { file, line });
  }

  tagRange(file: string, line: number): Outcome<Results.RangeResult> {
    return this.#run("be-tag-range", { file, line });
  }

  balance(file: string, options: { verbose?: boolean } = {}): Outcome<Results.BalanceResult> {
    return this.#run("be-balance", { ...options, file });
  }

  /** With an id, that entry with its diffs. */
  history(id?: string): Outcome<Results.HistoryResult> {
    return this.#run("be-trx", { action: "status", id });
  }

  rollback(options: UndoOptions = {}): Outcome<Results.UndoResult> {
    return this.#run("be-trx", { ...options, action: "rollback" });
  }

  redo(options: Omit<UndoOptions, "step"> = {}): Outcome<Results.UndoResult> {
    return this.#run("be-trx", { ...options, action: "redo" });
  }

  /** Clears the history. */
  commit(): Outcome<Results.UndoResult> {
    return this.#run("be-trx", { action: "commit" });
  }

  chips(): Outcome<Results.ChipsResult> {
    return this.#run("be-insert-chip", {});
  }

  insertChip(from: string, to: string): Outcome<Results.BatchResult> {
    return this.#run("be-insert-chip", { from, to });
  }

  gain(query: GainQuery = {}): Outcome<Results.GainResult> {
    return this.#run("get_gain", query);
  }

  /** The tools with their JSON schemas, for handing to a model. */
  tools(): ToolListing[] {
    return this.#session.list();
  }

  /** Runs a model's tool call as the server would, and gives the answer's text beside the result. */
  call(tool: string, input: unknown, control: Control = {}): Promise<Answer> {
    return this.#session.answer(tool, input, control);
  }

  describe(result: Results.Result): string {
    return describe(result, { ...this.#session.style, listName: "operations" });
  }

  /** Waits for the calls under way, then frees the caches and the store. */
  close(): Promise<void> {
    return this.#session.runtime.close();
  }

  async #run<Success extends Results.Result>(tool: ToolName, input: object, control?: Control): Outcome<Success> {
    return (await this.#session.run(tool, input, control)).result as Success | Results.Failure;
  }
}

export const openWorkspace = (options?: WorkspaceOptions): Workspace => new Workspace(options);
