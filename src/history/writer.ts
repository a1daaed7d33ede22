// The steps that every call that writes takes, be it an edit or an undo: lock, verify, commit.
import type { CallFiles } from "../files/call-files.js";
import type { Control } from "../files/control.js";
import { isLinkMode } from "../files/disk.js";
import { commonFolder, isInside } from "../files/paths.js";
import type { Change } from "../plan/change.js";
import { knownPath } from "../plan/layout.js";
import { refuse } from "../problem.js";
import { entryName } from "../results.js";
import type { FileSummary, NewEntry } from "../store/history.js";
import { commit } from "../transaction/commit.js";
import type { Exclusion } from "../transaction/exclusion.js";
import { fewScopes } from "../transaction/locks.js";
import { CannotMove } from "../transaction/moves.js";
import { firstTouched, scopesFor, type Work, wholesOf, workOf } from "../transaction/writes.js";
import { type HistoryContext, ownerMark, workspaceKey } from "./scope.js";

const MOST_PLANS = 4;
const SUMMARY_FILES = 3;

function summarize(changes: readonly Change[], { moves }: Work): NewEntry["summary"] {
  const changed = changes.filter(({ status, quiet }) => status !== "unchanged" && !quiet);
  const files = changed
    .slice(0, SUMMARY_FILES)
    .map(
      ({ file, from, status, counts }) =>
        ({ path: knownPath(moves, file.path), from: from?.path, status, ...counts }) as FileSummary,
    );
  return { count: changed.length, files };
}

export class Writer {
  canMove = true;
  readonly #context: HistoryContext;
  readonly #control: Control;
  #changes: readonly Change[] = [];
  #work: Work = { moves: [], madeFolders: [], writes: [], removedFolders: [] };
  #plans = 0;
  #exclusion: Exclusion | undefined;
  #scopes: readonly string[] = [];

  constructor(context: HistoryContext, control: Control) {
    this.#context = context;
    this.#control = control;
  }

  /** Held until `unlock`, so a plan that has to be made again can't be overtaken a second time. */
  async lock(changes: readonly Change[], files: CallFiles): Promise<void> {
    this.#changes = changes;
    this.#work = workOf(changes, files);
    for (const { file, after } of this.#work.writes)
      if (isLinkMode(after?.mode ?? 0)) this.#context.roots.checkNewLink(file);
    const scopes = fewScopes(scopesFor(this.#work), this.#context.roots.roots);
    if (scopes.every((scope) => this.#scopes.some((held) => isInside(held, scope)))) return;
    this.#scopes = scopes;
    this.#exclusion = await this.#context.exclusion();
    await this.#exclusion.hold(scopes, this.#control.signal);
  }

  /** Whether the files are still as they were planned on. Refuses if they never hold still. */
  verify(): boolean {
    const touched = firstTouched(this.#work);
    if (touched && ++this.#plans === MOST_PLANS) refuse({ code: "changed_meanwhile", file: touched });
    return !touched;
  }

  /** Gives the name of the new history entry, or nothing if the call must be planned again without moves. */
  async commit(purpose: Pick<NewEntry, "kind" | "tool" | "subjects" | "chips">): Promise<string | undefined> {
    const context = this.#context;
    const folder = commonFolder([...this.#work.writes.map(({ file }) => file.path), ...wholesOf(this.#work)]);
    const summary = summarize(this.#changes, this.#work);
    const entry = {
      ...purpose,
      workspace: workspaceKey(context),
      owner: ownerMark(context),
      confined: context.roots.confined,
      summary,
      folder,
      scopes: this.#scopes,
      time: Date.now(),
    };
    const transaction = { ...this.#work, entry, keep: context.settings.history };
    try {
      const id = await commit(context.store.history, transaction, this.#control);
      context.hasEdited ||= purpose.kind === "edit";
      return entryName(id);
    } catch (error) {
      if (!(error instanceof CannotMove)) throw error;
      if (purpose.kind !== "edit") refuse({ code: "io", cause: error.message });
      this.canMove = false;
      return undefined;
    }
  }

  unlock(): void {
    this.#exclusion?.release();
    this.#exclusion = undefined;
  }
}
