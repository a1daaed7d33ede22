// The operations behind the `move` command and the library's `move`.
import { basename } from "node:path";
import { parseAddress } from "../locate/address.js";
import type { Operation } from "../plan/operation.js";

/** Parts of files go to the gap or file `to`. Whole files and folders become `to`, or go into it if it ends in a slash or they are several. */
export function movesOf(sources: readonly string[], to: string, keep_imports: boolean | undefined): Operation[] {
  return sources.map((file_path) => {
    if (parseAddress(file_path, () => false).part) return { file_path, move_to: to, keep_imports };
    const isInto = sources.length > 1 || /[\\/]$/.test(to);
    return { file_path, rename_to: isInto ? to.replace(/[\\/]?$/, "/") + basename(file_path) : to, keep_imports };
  });
}
