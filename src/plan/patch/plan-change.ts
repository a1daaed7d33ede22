// Plans one change of a patch to one file.
import { refuse } from "../../problem.js";
import { AS_JSON } from "../../text/notebook/cells.js";
import type { CommonFields, Site } from "../actions/action.js";
import { write } from "../actions/write.js";
import type { Draft } from "../draft.js";
import type { FileRef } from "../files.js";
import { applyHunks } from "./apply-hunks.js";
import { isBlobOf } from "./blob.js";
import { isAdded, type PatchChange, type PatchHunk } from "./hunk.js";

/** New lines that only a number places are held to what the caller saw, as any line number is. */
function withHeldNumbers(
  hunks: readonly PatchHunk[],
  draft: Draft,
  origin: FileRef | undefined,
  { files, place }: Site,
) {
  const { original } = draft;
  const isBare = ({ rows, above }: PatchHunk) => above && original.text.hasLine(above) && rows.every(isAdded);
  if (!origin || draft.isEdited || !hunks.some(isBare)) return hunks;
  const blob = hunks[0]?.blobs?.[0];
  if (blob && isBlobOf(blob, original.raw)) return hunks;
  const held = (line: number) => files.renumber(origin, original, { start: line, end: line }, place.version).start;
  return hunks.map((hunk) => (isBare(hunk) ? { ...hunk, above: held(hunk.above as number) } : hunk));
}

export async function planChange(change: PatchChange, { literal, force }: CommonFields, site: Site): Promise<void> {
  const { files, tree, place, index } = site;
  const file = files.locate(place.path);
  if (change.kind === "hunks") {
    const draft = tree.edit(file, place.encoding);
    const hunks = withHeldNumbers(change.hunks, draft, tree.find(file)?.origin, site);
    return applyHunks(draft, hunks, { name: file.name, index, literal, force });
  }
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
