// Where a renamed symbol's old name still stands, in the files as the call leaves them.
import type { LinePlace } from "../../results.js";
import { mapOffset } from "../../text/splice.js";
import { placesOf } from "../../text/words.js";
import type { Change } from "../change.js";
import type { Holder } from "../semantic.js";
import type { Tree } from "../tree.js";
import type { RenamedFile } from "./by-file.js";

const onLines = (file: string, lines: readonly number[]): LinePlace[] =>
  Array.from(new Set(lines), (line) => ({ file, line }));

/** The lines where the call's other operations wrote the word. No engine has seen those. */
function writtenAnew(word: string, change: Change, uses: RenamedFile["uses"] = []): LinePlace[] {
  const { splices } = change;
  const [before, after] = change.texts;
  const carry = (index: number, side: "before" | "after") =>
    splices && mapOffset(before.positions.byteAt(index), splices, side);
  const old = new Set(placesOf(word, before.string).map((index) => carry(index, "after")));
  // A rename writes the word too: in a shorthand, or as another symbol's new name.
  const renamed = uses.flatMap(({ from, text }) =>
    placesOf(word, text).length > 0 ? (carry(from, "before") ?? []) : [],
  );
  const explained = new Set(renamed.map((offset) => after.lineAt(offset)));
  const offsets = placesOf(word, after.string).map((index) => after.positions.byteAt(index));
  const lines = offsets.filter((offset) => !old.has(offset)).map((offset) => after.lineAt(offset));
  const unexplained = lines.filter((line) => !explained.has(line));
  return onLines(change.file.name, unexplained);
}

export function leftoversOf(
  word: string,
  holders: readonly Holder[],
  renamed: ReadonlyMap<string, RenamedFile>,
  changes: readonly Change[],
  tree: Tree,
): Record<"written" | "unresolved" | "mentions", LinePlace[]> {
  const changeAt = new Map(changes.map((change) => [change.file.path, change]));
  const usesAt = new Map(Array.from(renamed.values(), ({ file, uses }) => [tree.whereIs(file)?.path, uses]));
  const carried = (kind: "unresolved" | "mentions") =>
    holders.flatMap(({ file, text, [kind]: indexes }) => {
      const now = indexes.length > 0 ? tree.whereIs(file) : undefined;
      if (!now) return [];
      const { splices = [], after } = changeAt.get(now.path) ?? {};
      const offsets = indexes.flatMap((index) => mapOffset(text.positions.byteAt(index), splices, "after") ?? []);
      const lines = offsets.map((offset) => (after?.text ?? text).lineAt(offset));
      return onLines(now.name, lines);
    });
  return {
    written: changes.flatMap((change) => writtenAnew(word, change, usesAt.get(change.file.path))),
    unresolved: carried("unresolved"),
    mentions: carried("mentions"),
  };
}
