export type { UndoOptions } from "./history/undo.js";
export {
  type EditOptions,
  openWorkspace,
  type PatchOptions,
  type ReadOptions,
  Workspace,
  type WorkspaceOptions,
} from "./library.js";
export type { Target } from "./locate/address.js";
export type { Note } from "./plan/draft.js";
export type { Aftermath } from "./plan/moves.js";
export type { Operation } from "./plan/operation.js";
export type { MatchOptions } from "./plan/replace-matches.js";
export {
  deleteLines,
  diffText,
  editLines,
  insertLines,
  type LineChange,
  replaceLines,
  replaceText,
} from "./plan/strings.js";
export { type Missed, type Problem, Refusal } from "./problem.js";
export type {
  BalanceResult,
  BatchResult,
  ChipsResult,
  Failure,
  FileReport,
  FolderView,
  GainResult,
  HistoryResult,
  RangeResult,
  RenameReport,
  Result,
  SearchResult,
  TextView,
  TypeIssue,
  TypeReport,
  UndoResult,
  View,
} from "./results.js";
export type { ToolListing } from "./tools/schema.js";
export type { Answer } from "./tools/session.js";
export type { SearchQuery } from "./workspace/search.js";
