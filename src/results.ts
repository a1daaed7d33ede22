// What the tools return, before it is worded.
import type { Note } from "./plan/draft.js";
import type { Aftermath } from "./plan/moves.js";
import type { Missed, Problem } from "./problem.js";
import type { ChipSummary } from "./store/chips.js";
import type { CallRecord, GainTotals } from "./store/gain.js";
import type { Balance, DeclarationKind, Enclosure, SyntaxCheck } from "./syntax/types.js";
import type { Recovery } from "./transaction/recovery.js";

export interface OutlineEntry {
  readonly name: string;
  readonly kind: DeclarationKind;
  readonly depth: number;
  readonly start: number;
  readonly end: number;
}

export interface TextView {
  readonly kind: "text";
  readonly file: string;
  readonly viewed_code_id: string;
  /** The lines shown; with `brief` or `outline`, the lines asked for. */
  readonly start: number;
  readonly end: number;
  readonly total: number;
  /** Without their endings. */
  readonly lines: readonly string[];
  readonly symbol?: string;
  /** Set when the encoding is a guess. */
  readonly guessedEncoding?: string;
  /** The text before this call's edits. */
  readonly original?: boolean;
  readonly outline?: readonly OutlineEntry[];
  /** The address to go on from, if the budget cut the view short. */
  readonly next?: string;
}

export interface FolderView {
  readonly kind: "folder";
  readonly file: string;
  /** The place of the first entry shown, from 1. */
  readonly start: number;
  /** A folder's name ends in `/`. */
  readonly entries: readonly string[];
  /** With `outline`, the entries are files at any depth, each with its declarations and a count of those left out. */
  readonly outlines?: readonly { readonly declarations: readonly OutlineEntry[]; readonly omitted: number }[];
  /** With `outline`: where the files lie that come after those shown. */
  readonly rest?: readonly { readonly folder: string; readonly files: number }[];
  readonly total: number;
}

export type View = TextView | FolderView;

export interface FileReport {
  readonly file: string;
  readonly status: "created" | "modified" | "deleted" | "renamed" | "unchanged";
  /** The old name of a renamed file. */
  readonly from?: string;
  readonly viewed_code_id?: string;
  readonly added: number;
  readonly removed: number;
  /** Present if a glob, a folder or a refactor reached the file: how many matches it had. */
  readonly matches?: number;
  readonly notes: readonly Note[];
  readonly syntax?: SyntaxCheck;
  /** Unified hunks, with `preview` or `format: "diff"`. */
  readonly diff?: string;
}

export interface LinePlace {
  readonly file: string;
  readonly line: number;
}

/** The places that hold a symbol's name, and are neither its own nor proven namesakes. */
export interface Leftovers {
  /** Code where the language server can't tell what the name means. */
  readonly unresolved: readonly LinePlace[];
  /** Strings, comments and documents. */
  readonly mentions: readonly LinePlace[];
  /** How many source files are protected, and so were not looked at. */
  readonly unsearched: number;
}

export interface RenameReport extends Leftovers {
  readonly from: string;
  readonly to: string;
  readonly places: number;
}

export interface TypeIssue extends LinePlace {
  readonly column: number;
  readonly message: string;
}

export interface TypeReport {
  readonly status: "ok" | "errors" | "pending" | "failed" | "unchecked";
  /** Those that were not there before. A check that failed in one language may have some from another. */
  readonly errors?: readonly TypeIssue[];
  /** Why it failed. */
  readonly problems?: readonly Problem[];
  /** Why it was not made. */
  readonly reason?: "language" | "config" | "size" | "changed";
  /** The calls that it is about, unless that is this call alone. */
  readonly transactions?: readonly string[];
}

interface Success<Kind> {
  readonly ok: true;
  readonly types?: TypeReport;
  readonly kind: Kind;
  /** Keys that a tool which only reads did not know. */
  readonly ignored?: readonly string[];
  /** An interrupted transaction that this call settled first. */
  readonly recovered?: Recovery;
}

export interface BatchResult extends Success<"batch"> {
  readonly renames?: readonly RenameReport[];
  /** The undo entry, if anything was written. */
  readonly transaction?: string;
  readonly preview: boolean;
  readonly files: readonly FileReport[];
  /** The call was a patch, whose answer counts the files that went well. */
  readonly isPatch?: boolean;
  /** After a preview: what `retry` takes to apply it. */
  readonly chip?: string;
  readonly views: readonly View[];
  /** Present if a move had its imports looked at. */
  readonly imports?: Aftermath;
  /** The addresses that the budget left no room for. */
  readonly unread: readonly string[];
  /** Files and folders of a glob or a refactor that could not be read, or are over the size limit. */
  readonly skipped: readonly string[];
  /** Those that it did not look into because they are protected. */
  readonly protected: readonly string[];
  /** What a structural rewrite nearly matched, or left as it was. */
  readonly missed: readonly Missed[];
  /** In a batch of reads alone: those that failed while others worked. */
  readonly problems: readonly Problem[];
}

export interface SearchLine {
  readonly line: number;
  readonly text: string;
  /** False for a line of context. */
  readonly hit: boolean;
  readonly symbol?: { readonly name: string; readonly start: number; readonly end: number };
}

export interface SearchFile {
  readonly file: string;
  readonly matches: number;
  /** Absent, with no lines, once the limit or the budget is spent. */
  readonly viewed_code_id?: string;
  readonly lines: readonly SearchLine[];
}

export interface SearchResult extends Success<"search"> {
  /** For `references`. */
  readonly leftovers?: Leftovers;
  readonly pattern: string | undefined;
  /** Totals over everything searched, shown or not. */
  readonly matches: number;
  readonly fileCount: number;
  /** How many files were looked at. */
  readonly searched: number;
  readonly files: readonly SearchFile[];
  readonly truncated: boolean;
  /** Files that could not be read, or are over the size limit. */
  readonly skipped: readonly string[];
  /** In a structural search: what nearly matched. */
  readonly missed?: readonly Missed[];
  /** With no hits: the files and folders that ignore rules kept out. */
  readonly ignoredFiles: readonly string[];
  /** With no hits: those that protection kept out. */
  readonly protected: readonly string[];
}

export interface RangeResult extends Success<"range"> {
  readonly file: string;
  readonly viewed_code_id: string;
  readonly range: Enclosure;
}

export interface BalanceResult extends Success<"balance">, Balance {
  readonly file: string;
  readonly balanced: boolean;
}

export interface HistoryEntry {
  readonly id: string;
  readonly tool: string;
  readonly time: number;
  readonly undone: boolean;
  /** Made by another server that still runs, so a rollback without `id` skips it. */
  readonly foreign: boolean;
  readonly fileCount: number;
  /** The first few; all of them, with diffs, when one entry is asked for. */
  readonly files: readonly FileReport[];
}

export interface HistoryResult extends Success<"history"> {
  readonly entries: readonly HistoryEntry[];
}

export interface UndoResult extends Success<"undo"> {
  readonly action: "rollback" | "redo" | "commit";
  readonly preview: boolean;
  readonly ids: readonly string[];
  readonly files: readonly FileReport[];
}

export interface ChipsResult extends Success<"chips"> {
  readonly chips: readonly (Omit<ChipSummary, "id" | "workspace" | "origin"> & { readonly id: string })[];
}

export interface GainResult extends Success<"gain"> {
  readonly summary: GainTotals;
  readonly tools?: readonly (GainTotals & { readonly tool: string })[];
  readonly daily?: readonly (GainTotals & { readonly day: string })[];
  readonly recent?: readonly CallRecord[];
}

export interface Failure {
  readonly ok: false;
  /** The late result of an earlier call's check. */
  readonly types?: TypeReport;
  readonly kind: "failure";
  readonly problems: readonly Problem[];
  /** Where the call's text was saved. */
  readonly chip?: string;
  readonly ignored?: readonly string[];
  readonly recovered?: Recovery;
}

export type Result =
  | BatchResult
  | SearchResult
  | RangeResult
  | BalanceResult
  | HistoryResult
  | UndoResult
  | ChipsResult
  | GainResult
  | Failure;

export const failure = (problems: readonly Problem[]): Failure => ({ ok: false, kind: "failure", problems });

export const entryName = (id: number): string => `t${id}`;
export const chipName = (id: number): string => `chip://${id}`;
