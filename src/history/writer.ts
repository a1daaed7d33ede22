// The steps that every call that writes takes, be it an edit or an undo: lock, verify, commit.
import type { CallFiles } from "../files/call-files.js";
import type { Control } from "../files/control.js";
import { isLinkMode } from "../files/disk.js";
import { commonFolder, isInside } from "../files/paths.js";
import type { Change } from "../plan/change.js";
import { refuse } from "../problem.js";
import { entryName } from "../results.js";
import type { FileSummary, NewEntry } from "../store/history.js";
import { commit } from "../transaction/commit.js";
import type { Exclusion } from "../transaction/exclusion.js";
import { scopesOf } from "../transaction/locks.js";
import { isUntouched, lockedPaths, type Write, writesOf } from "../transaction/writes.js";
import { type HistoryContext, ownerMark, workspaceKey } from "./scope.js";

const MOST_PLANS = 4;
const SUMMARY_FILES = 3;

function summarize(changes: readonly Change[]): NewEntry["summary"] {
  const changed = changes.filter(({ status }) => status !== "unchanged");
  const files = changed
    .slice(0, SUMMARY_FILES)
    .map(({ file, status, counts }) => ({ path: file.path, status, ...counts }) as FileSummary);
  return { count: changed.length, files };
}

export class Writer {
  readonly #context: HistoryContext;
  readonly #control: Control;
  #changes: readonly Change[] = [];
  #writes: readonly Write[] = [];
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
    this.#writes = writesOf(changes, files);
    for (const { file, after } of this.#writes)
      if (isLinkMode(after?.mode ?? 0)) this.#context.roots.checkNewLink(file);
    const scopes = scopesOf(this.#writes.flatMap(lockedPaths), this.#context.roots.roots);
    if (scopes.every((scope) => this.#scopes.some((held) => isInside(held, scope)))) return;
    this.#scopes = scopes;
    this.#exclusion = await this.#context.exclusion();
    await this.#exclusion.hold(scopes, this.#control.signal);
  }

  /** Whether the files are still as they were planned on. Refuses if they never hold still. */
  verify(): boolean {
    const touched = this.#writes.find((write) => !isUntouched(write));
    if (touched && ++this.#plans === MOST_PLANS) refuse({ code: "changed_meanwhile", file: touched.file.name });
    return !touched;
  }

  /** Gives the name of the new history entry. */
  async commit(
    purpose: Pick<NewEntry, "kind" | "tool" | "subjects">,
    vacated: readonly string[] = [],
  ): Promise<string> {
    const context = this.#context;
    const folder = commonFolder(this.#writes.map(({ file }) => file.path));
    const summary = summarize(this.#changes);
    const entry = {
      ...purpose,
      workspace: workspaceKey(context),
      owner: ownerMark(context),
      summary,
      folder,
      scopes: this.#scopes,
      time: Date.now(),
    };
    const transaction = { writes: this.#writes, entry, keep: context.settings.history, vacated };
    return entryName(await commit(context.store.history, transaction, this.#control));
  }

  unlock(): void {
    this.#exclusion?.release();
    this.#exclusion = undefined;
  }
}
