import type { Context } from "../files/context.js";
import type { Note } from "../plan/draft.js";
import type { FileRef } from "../plan/files.js";
import type { FileReport } from "../results.js";
import type { FileSummary, NewEntry } from "../store/history.js";
import type { SyntaxCheck } from "../syntax/types.js";
import type { Document } from "../text/document.js";
import { guessDrift, knownDrift } from "../text/drift.js";
import { diffHunks, type Hunk, hunksOf, refineHunk } from "../text/hunks.js";
import type { Splice } from "../text/splice.js";
import { Text } from "../text/text.js";
import { formatHunks } from "../text/unified.js";

interface Facts {
  readonly file: FileRef;
  /** The content that this one was made from, here or under the name `from`. */
  readonly before: Document | undefined;
  readonly after: Document | undefined;
  readonly from?: FileRef;
  /** Splices of the text, where they are known. */
  readonly splices?: readonly Splice[];
  readonly notes?: readonly Note[];
  /** The caller supplied the whole text. */
  readonly whole?: boolean;
}

const NO_TEXT = Text.of("");
const SUMMARY_FILES = 3;

/** What a transaction does to one file, in the terms of an answer. */
export class Outcome {
  readonly facts: Facts;
  readonly before: Text;
  readonly after: Text;
  syntax: SyntaxCheck | undefined;
  #hunks: Hunk[] | undefined;
  #fineHunks: Hunk[] | undefined;

  constructor(facts: Facts) {
    this.facts = facts;
    this.before = facts.before?.text ?? NO_TEXT;
    this.after = facts.after?.text ?? NO_TEXT;
  }

  get status(): FileReport["status"] {
    const { before, after, from } = this.facts;
    return !after ? "deleted" : !before ? "created" : from ? "renamed" : before === after ? "unchanged" : "modified";
  }

  get hunks(): Hunk[] {
    const { splices } = this.facts;
    this.#hunks ??= splices ? hunksOf(this.before, this.after, splices) : diffHunks(this.before, this.after);
    return this.#hunks;
  }

  /** Without the lines that a replacement merely retyped. */
  get fineHunks(): Hunk[] {
    const { splices, whole } = this.facts;
    this.#fineHunks ??=
      splices && !whole ? this.hunks.flatMap((hunk) => refineHunk(this.before, this.after, hunk)) : this.hunks;
    return this.#fineHunks;
  }

  get counts(): { added: number; removed: number } {
    const sum = (key: "added" | "removed") => this.fineHunks.reduce((total, hunk) => total + hunk[key], 0);
    return { added: sum("added"), removed: sum("removed") };
  }

  /** `current` says that the new version is on disk, so its id is worth giving. */
  report(current: boolean, diffChars?: number): FileReport {
    const { file, from, after, notes = [] } = this.facts;
    return {
      file: file.name,
      status: this.status,
      from: from?.name,
      viewed_code_id: current && after && !after.format.binary ? after.id : undefined,
      ...this.counts,
      notes,
      syntax: this.syntax,
      diff: diffChars === undefined ? undefined : formatHunks(this.before, this.after, this.fineHunks, diffChars),
    };
  }
}

export function reportAll(outcomes: readonly Outcome[], current: boolean, diffChars?: number): FileReport[] {
  return outcomes.map((outcome) => outcome.report(current, diffChars));
}

export function summarize(outcomes: readonly Outcome[]): NewEntry["summary"] {
  const changed = outcomes.filter(({ status }) => status !== "unchanged");
  const files = changed
    .slice(0, SUMMARY_FILES)
    .map(({ facts, status, counts }) => ({ path: facts.file.path, status, ...counts }) as FileSummary);
  return { count: changed.length, files };
}

/** Brings the cache and the trails of line numbers up to date with what was just written. */
export function rememberAll(outcomes: readonly Outcome[], { documents, versions }: Context): void {
  for (const { facts } of outcomes) if (facts.from) documents.forget(facts.from.path);
  versions.renamed(outcomes.flatMap(({ facts: { from, file } }) => (from ? [[from.path, file.path] as const] : [])));
  for (const outcome of outcomes) {
    const { file, before, after, whole, splices } = outcome.facts;
    if (outcome.status === "unchanged") continue;
    if (!after || after.format.binary) documents.forget(file.path);
    else {
      documents.remember(file.path, after.as(undefined));
      if (before) {
        const [old, fresh] = [outcome.before, outcome.after];
        const drift = splices && !whole ? knownDrift(old, fresh, outcome.hunks) : guessDrift(old, fresh);
        versions.changedByUs(file.path, before, after, drift);
      }
      if (whole || !before) versions.writtenWhole(file.path, after);
    }
  }
}
