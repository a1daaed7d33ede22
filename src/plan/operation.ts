// An operation as callers spell it. `actions/table.ts` turns it into exactly one action.
import type { Spelling } from "../locate/address.js";
import type { PatchChange } from "./patch/hunk.js";

/** One step of a batch. With nothing to change, it is a read. */
export interface Operation extends Spelling {
  /** An address. One that starts with `:` or `#` stays in the file of the operation before. */
  file_path: string;
  /** The version that the line numbers refer to. */
  viewed_code_id?: string;
  encoding?: string;

  old_string?: string;
  new_string?: string;
  use_regex?: boolean;
  /** Reads `old_string` as code, in which `$A` is one node and `$$$A` any number. */
  structural?: boolean;
  word?: boolean;
  ignore_case?: boolean;
  replace_all?: boolean;
  /** The number of matches expected. A glob needs it. */
  count?: number;
  exclude?: string[];
  /** What the addressed lines, or the file, must be. */
  old?: string;

  content?: string;
  /** Takes the body of the Markdown fence in `content`. */
  extract?: boolean;
  /** Writes the text exactly as sent, line endings too. */
  literal?: boolean;
  /** A key's new value: text in the file's own syntax, or the value itself. */
  set?: string | number | boolean | readonly unknown[] | Readonly<Record<string, unknown>>;
  wrap?: [head: string, tail: string];
  move_to?: string;
  rename_to?: string;
  /** With `move_to` or `rename_to`: moves the text or the file alone. */
  keep_imports?: boolean;
  delete?: boolean;
  /** Passes the guards against omission comments, pasted line numbers, NUL and stale overwrites. */
  force?: boolean;

  /** The first line to show. */
  offset?: number;
  /** How many lines to show. */
  limit?: number;
  outline?: boolean;
}

/** An operation with what only the tools and saved batches can ask for. */
export interface Step extends Operation {
  /** `gap` takes any address as the place after it; `file` refuses an address that names a part; `path` takes none apart. */
  as?: "gap" | "file" | "path";
  change?: PatchChange;
  /** It is an entry of a patch in the short form, with these check words. */
  short_form?: { readonly words?: string };
  /** The version in which a failed batch found this operation's line numbers good. Later operations don't inherit it. */
  checked_in?: string;
}

export type Field = keyof Operation | "change";

export const has = (step: Step, field: Field): boolean =>
  step[field] !== undefined && (step[field] !== false || field === "set");
