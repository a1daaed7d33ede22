// Every reason for which a call can be refused. `render/messages/problems.ts` words each.
import type { TypeIssue } from "./results.js";
import type { SyntaxIssue } from "./syntax/types.js";

export interface NumberedLine {
  readonly line: number;
  readonly text: string;
}

/** Some lines of one version of a file. */
export interface Reading {
  readonly viewed_code_id: string;
  readonly lines: readonly NumberedLine[];
}

/** What a folder or a glob holds, and was not looked into. A folder's name ends in `/` if it is ignored. */
export interface LeftOut {
  readonly ignored: readonly string[];
  /** What could not be read, or is over the size limit. */
  readonly skipped: readonly string[];
  readonly protected?: readonly string[];
}

/** A place that a structural pattern nearly matched, or that its rewrite left as it was. */
export interface Missed {
  readonly file: string;
  readonly line: number;
  readonly reason: "differs" | "unparsed" | "comment" | "syntax" | "too_large" | "no_grammar";
}

/** Why a declaration can't go to another file. */
export type MoveObstacle = "cycle" | "order" | "assigned" | "split" | "group" | "build" | "private";

/** Their wording is in `render/messages/meaning.ts`. A `place` or a `use` is `file:line`. */
export interface MeaningProblems {
  needs_symbol: object;
  word_address: { name: string };
  no_word: { name: string; line: number };
  no_engine: { extension: string; languages: readonly string[] };
  engine_missing: { program: string; install: string };
  engine_crashed: { program: string; cause: string };
  engine_hung: { program: string; seconds: number };
  engine_failed: { program: string; cause: string };
  implicit_name: { name: string };
  computed_name: { name: string; place: string };
  engine_untrusted: { program: string; config: string };
  bad_name: { name: string };
  unresolved_symbol: { name: string; program: string };
  foreign_symbol: { name: string; path: string };
  rename_declined: { program: string; cause: string; needs: string | undefined };
  name_taken: { name: string; place: string };
  name_captured: { name: string; newName: string; use: string; place: string };
  use_lost: { name: string; use: string };
  rename_breaks: { count: number; errors: readonly TypeIssue[] };
  rename_overlap: { name: string; place: string };
}

/** The failures of patches and previews. Their wording is in `render/messages/patches.ts`. */
export interface PatchProblems {
  not_a_patch: object;
  bad_patch: {
    fault:
      | "no_file"
      | "header"
      | "fence"
      | "unmarked"
      | "kept_lines"
      | "directive"
      | "mixed"
      | "no_change"
      | "stray"
      | "block"
      | "divider"
      | "binary"
      | "link"
      | "only_in";
    line: number;
    text: string;
  };
  patch_cut_off: object;
  hunk_not_found: ProblemDetails["no_match"];
  hunk_ambiguous: { places: readonly { line: number; under: string | undefined }[] };
  hunk_unplaced: { anchor: string | undefined; lines: readonly NumberedLine[] };
  above_anchor: { lines: readonly NumberedLine[] };
  hunks_overlap: { line: number };
  entries_overlap: { other: number };
  hunk_not_resent: object;
  patch_keeps_lines: { count: number };
  patch_overwrites: { path: string };
  check_words: Reading & { words: string };
  diff_marks: object;
  chip_of_other_tool: { id: string; isPatch: boolean };
  not_as_previewed: object;
}

/** What each kind of failure carries. Its wording is in `render/messages/problems.ts`. */
export interface ProblemDetails extends PatchProblems, MeaningProblems {
  unknown_tool: { name: string; nearest: string | undefined };
  unknown_key: { key: string; nearest: string | undefined };
  missing_argument: { key: string };
  wrong_type: { key: string; expected: string };
  conflicting_arguments: { keys: readonly string[] };
  /** `action` is the field that says what the operation does, and `user` what the first of `keys` would go with. */
  unused_arguments: { keys: readonly string[]; action: string | undefined; user: string | undefined };
  broken_json: { key: string; at: number };
  cut_off_json: { key: string };
  too_many_operations: { count: number; limit: number };
  request_too_large: { megabytes: number };
  read_only: object;
  cancelled: object;

  bad_path: object;
  bad_glob: { limit: number };
  outside_roots: { roots: readonly string[] };
  unsafe_root: { root: string };
  git_internals: object;
  own_state: object;
  roots_withdrawn: object;
  reserved_name: object;
  held_open: object;
  /** `source` is the file or flag that holds the rule, unless it is built in. */
  protected: { path: string; restriction: "secret" | "frozen" | "hidden"; pattern: string; source: string | undefined };
  unreadable_rules: { source: string };
  not_found: { near: readonly string[]; leftOut?: LeftOut };
  not_a_file: { isFolder: boolean };
  too_large: { size: number; megabytes: number };
  binary: { size: number };
  not_writable: object;
  exists: { path: string };
  not_a_folder: { path: string };
  into_itself: { path: string };
  holds_root: object;
  folder_count: { found: number; expected: number | undefined };
  moved_link: { path: string };
  being_written: object;
  io: { cause: string };

  no_previous_file: object;
  needs_address: object;
  needs_gap: { address: string };
  open_range: { name: string; line: number };
  needs_lines: object;
  bad_lines: { start: number; end: number; total: number };
  no_declaration: { name: string; leftOut: LeftOut };
  no_symbol: { name: string; near: readonly string[]; hasNames: boolean };
  no_imports: object;
  no_marker: { marker: string };
  ambiguous: { count: number; candidates: readonly { address: string; text: string }[] };
  no_function: { line: number };
  no_tag: { line: number };
  shares_line: { line: number };
  shared_declaration: { start: number; end: number };
  needs_key: object;
  unparsed: { line: number };
  not_a_value: { text: string; format: string };
  key_or_value: { path: string };
  /** Two ways to spell a new key's path. */
  dotted_key: { flat: string; nested: string };
  holds_no_keys: { path: string; flat: string | undefined };
  no_item: { name: string; next: number };
  not_a_list: object;
  needs_table: object;
  changes_table: object;
  key_exists: { path: string };
  /** A YAML alias or merge gives `path` the value at `source`. */
  shared_value: { path: string; source: string };
  anchor_in_use: { anchor: string; line: number };
  overlap: { other: number | undefined };

  move_name_taken: { name: string; at: string };
  /** `along` holds the addresses of what would have to move too. */
  move_blocked: { reason: MoveObstacle; name: string; at: string; along: readonly string[] };

  empty_old_string: object;
  empty_insert: object;
  no_match: {
    closest: readonly NumberedLine[];
    difference: { line: number; column: number; found: string; sent: string } | undefined;
    /** The line where the new text already is. */
    alreadyAt: number | undefined;
  };
  many_matches: { count: number; lines: readonly NumberedLine[] };
  wrong_count: {
    expected: number | undefined;
    found: number;
    files: readonly { file: string; count: number }[];
    leftOut?: LeftOut;
  };
  too_many_matches: { limit: number };
  old_differs: Reading;
  bad_regex: { cause: string };
  regex_escape: { sequence: string };
  regex_reference: { sequence: string };
  unsafe_shift: { lines: readonly NumberedLine[] };
  regex_timeout: { seconds: number };
  broken_header: { line: number };
  cells_and_json: object;
  bad_pattern: { looksLikeRegex: boolean; languages: readonly string[] };
  only_wildcards: object;
  no_grammar: object;
  unbound_name: { name: string; bound: readonly string[] };
  wildcard_or_variable: { name: string };
  no_structural_match: { missed: readonly Missed[]; leftOut?: LeftOut };
  nothing_rewritten: { missed: readonly Missed[] };

  lines_changed: Reading;
  lines_moved: { earlier: Reading; now: Reading };
  gap_moved: object;
  unknown_version: Reading;
  gone_since_read: object;
  changed_since_read: { unread: { start: number; end: number } | undefined };
  changed_meanwhile: object;

  omission: { comment: string };
  line_prefixes: object;
  clip_marker: object;
  nul: object;
  escaped_twice: object;
  bad_fence: { count: number };
  syntax: { errors: readonly SyntaxIssue[]; tolerant: boolean };

  unknown_encoding: { encoding: string };
  unencodable: { encoding: string; character: string };
  wrong_encoding: { encoding: string };
  guessed_encoding: { encoding: string };

  nothing_to_undo: object;
  nothing_to_redo: object;
  unknown_entry: { id: string };
  undo_conflict: { id: string; line: number | undefined };
  unknown_chip: { id: string };
  not_retryable: { id: string };
  bad_index: { count: number };

  store_damaged: { path: string; cause: string };
  store_newer: { path: string; version: number };
  store_unavailable: { path: string; cause: string };
  busy: { seconds: number };
  recovery_failed: { cause: string };
  internal: { cause: string };
}

export interface Origin {
  /** The operation's place in its batch. */
  readonly index?: number;
  readonly file?: string;
  /** In a patch: the hunk, counted from 1, and its first changed line or its header. */
  readonly hunk?: number;
  readonly opening?: string;
}

export type Problem = {
  [Code in keyof ProblemDetails]: { readonly code: Code } & Readonly<ProblemDetails[Code]> & Origin;
}[keyof ProblemDetails];

/** Carries problems up to the place that collects them. The pure functions of the library throw it. */
export class Refusal extends Error {
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    super(problems.map(({ code }) => code).join(", "));
    this.name = "Refusal";
    this.problems = problems;
  }
}

export function refuse(problem: Problem): never {
  throw new Refusal([problem]);
}

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const errorCode = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? "";

/** The problems behind any error: a refusal's own, a system call's failure, or a fault of ours. */
export function problemsOf(error: unknown, origin: Origin = {}): Problem[] {
  if (error instanceof Refusal) return error.problems.map((problem) => ({ ...origin, ...problem }));
  if (process.platform === "win32" && errorCode(error) === "EBUSY") return [{ ...origin, code: "held_open" }];
  const code = error instanceof Error && "syscall" in error ? "io" : "internal";
  return [{ ...origin, code, cause: causeOf(error) }];
}

/** All that is asked of an `AbortSignal`. Work looks at it between steps, and is then refused as `cancelled`. */
export interface Signal {
  readonly aborted: boolean;
}
