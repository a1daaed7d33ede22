// Plans one change of a patch to one file.
import { refuse } from "../../problem.js";
import { AS_JSON } from "../../text/notebook/cells.js";
import type { Shared, Site } from "../actions/action.js";
import { write } from "../actions/write.js";
import { applyHunks } from "./apply-hunks.js";
import type { PatchChange } from "./hunk.js";

export async function planChange(change: PatchChange, { literal, force }: Shared, site: Site): Promise<void> {
  const { files, tree, place, index } = site;
  const file = files.locate(place.path);
  if (change.kind === "hunks")
    return applyHunks(tree.edit(file, place.encoding), change.hunks, { name: file.name, index, literal, force });
  if (change.kind === "mode") return tree.setExecutable(file, change.executable);
  const existing = tree.find(file)?.draft.original;
  if (existing && !(change.kind === "create" && change.mayBeEmpty && existing.raw.length === 0))
    refuse({ code: "patch_overwrites", path: file.name });
  if (change.kind === "create") return write.plan({ content: change.content, literal, force }, site);
  const source = files.locate(change.from);
  const { original, mark, text, executable } = tree.read(source, place.encoding ?? AS_JSON);
  original.checkPortable(text.string);
  await write.plan({ content: (mark.length > 0 ? "\ufeff" : "") + text.string, literal: true, force: true }, site);
  const origin = tree.find(source)?.origin;
  if (executable ?? (origin && (files.metadataOf(origin.path)?.mode ?? 0) & 0o100)) tree.setExecutable(file, true);
}
