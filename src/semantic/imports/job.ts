// What a language is asked to follow.
import type { LineRange } from "../../text/text.js";
import type { MovedProject } from "./project.js";

/** From a path before the call to the path after it. */
export interface PathMove {
  readonly from: string;
  readonly to: string;
}

/** Lines that went to another file. */
export interface LineMove {
  /** The source before the call, where `lines` count, and after it. */
  readonly origin: string;
  readonly source: string;
  readonly destination: string;
  readonly lines: LineRange;
  readonly isNamed: boolean;
}

export interface MoveJob {
  readonly project: MovedProject;
  /** The files and folders that operations named. */
  readonly renames: readonly PathMove[];
  /** Every file that those took along. */
  readonly files: readonly PathMove[];
  /** The files, at their new paths, that hold a name of something that moved, or moved and may reach elsewhere. */
  readonly suspects: readonly string[];
  /** Only those of the language that is asked. */
  readonly lineMoves: readonly LineMove[];
}

/** Mends the imports of one language, and returns the moves of lines that it could make nothing of. */
export type Follow = (job: MoveJob) => Promise<readonly LineMove[]>;
