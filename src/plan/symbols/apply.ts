// A batch's renames are worked out together on the files as they were, and applied after every other operation.
import { problemsOf, Refusal, refuse } from "../../problem.js";
import type { RenameReport } from "../../results.js";
import type { Change } from "../change.js";
import type { Planning } from "../planning.js";
import type { SymbolRename } from "../semantic.js";
import { type RenamedFile, renamedFiles } from "./by-file.js";
import { leftoversOf } from "./leftovers.js";
import { checkSiblings } from "./siblings.js";

/** Gives the uses that other operations have rewritten, which are left to them. */
function applyTo({ file, text, uses }: RenamedFile, { tree, reached }: Planning): RenamedFile["uses"] {
  const now = tree.whereIs(file);
  if (!now) return uses;
  const draft = tree.edit(now);
  if (!draft.original.text.bytes.equals(text.bytes)) refuse({ code: "changed_meanwhile" });
  const spans = draft.findUnchanged(uses.map((use) => text.positions.byteSpan(use)));
  draft.apply(spans.flatMap((span, at) => (span ? { ...span, insert: Buffer.from(uses[at]?.text as string) } : [])));
  reached.add(now, uses.length);
  return uses.filter((_, at) => !spans[at]);
}

/** Returns what will report on the renames, once the batch's changes are final. */
export async function applyRenames(planning: Planning): Promise<(changes: readonly Change[]) => RenameReport[]> {
  const { files, tree, symbolRenames } = planning;
  const traced = await (await files.semantic()).rename(symbolRenames);
  const renamed = renamedFiles(traced);
  const overlaps = new Map<SymbolRename, string>();
  for (const one of renamed.values()) {
    try {
      await checkSiblings(one, files);
      for (const { rename, from } of applyTo(one, planning))
        overlaps.set(rename, `${one.file.name}:${one.text.positions.lineAt(from)}`);
    } catch (error) {
      throw new Refusal(problemsOf(error, { file: one.file.name }));
    }
  }
  return (changes) =>
    Array.from(traced, ([rename, { holders, unsearched }]) => {
      const { name } = rename.symbol;
      const { written, unresolved, mentions } = leftoversOf(name, holders, renamed, changes, tree);
      const place = overlaps.get(rename);
      // The caller retyped or moved a use and kept the old name, which may mean this symbol or not.
      if (place && written.length > 0) refuse({ code: "rename_overlap", name, place, index: rename.index });
      const places = holders.reduce((sum, { uses }) => sum + uses.length, 0);
      return { from: name, to: rename.to, places, unresolved: [...written, ...unresolved], mentions, unsearched };
    });
}
