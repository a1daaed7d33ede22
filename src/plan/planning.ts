// What the operations of one batch share.
import type { Missed } from "../problem.js";
import type { Files } from "./files.js";
import { LineIndex } from "./line-index.js";
import type { Moves } from "./moves.js";
import type { Step } from "./operation.js";
import { Reached } from "./reached.js";
import type { PendingRead, Room } from "./reads.js";
import type { SymbolRename } from "./semantic.js";
import { Tree } from "./tree.js";

/** A batch while it is planned. */
export interface Planning {
  readonly files: Files;
  readonly tree: Tree;
  readonly reads: PendingRead[];
  readonly room: Room;
  /** The files of a glob that the answer has no room for. */
  readonly unread: string[];
  /** What structural rewrites nearly matched, or left. */
  readonly missed: Missed[];
  /** By operation: the version in which its line numbers were found good. */
  readonly checkedIn: Map<number, string>;
  /** Whether several paths were given this `viewed_code_id`, as they are one that stands beside the list. */
  isShared(version: string): boolean;
  readonly moves: Moves;
  readonly lineIndex: LineIndex;
  readonly reached: Reached;
  readonly symbolRenames: SymbolRename[];
}

export const startPlanning = (
  files: Files,
  steps: readonly Step[] = [],
  room: Room = { bytes: Infinity },
): Planning => ({
  files,
  tree: new Tree(files),
  reads: [],
  room,
  unread: [],
  missed: [],
  checkedIn: new Map(),
  isShared: (version) =>
    new Set(steps.flatMap((step) => (step.viewed_code_id === version ? step.file_path : []))).size > 1,
  moves: { renames: [], transfers: [] },
  reached: new Reached(),
  symbolRenames: [],
  lineIndex: new LineIndex(steps.flatMap(({ old_string }) => old_string ?? [])),
});
