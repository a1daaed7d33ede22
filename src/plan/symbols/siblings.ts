// Two declarations of one name side by side need not trouble an engine, if one of them is unused. The outline shows them.
import { refuse } from "../../problem.js";
import { placesOf } from "../../text/words.js";
import type { Files } from "../files.js";
import type { SymbolRename } from "../semantic.js";
import type { RenamedFile } from "./by-file.js";

/** How far into a declaration its name is looked for. */
const HEAD_CHARS = 1000;

export async function checkSiblings({ file, text, uses }: RenamedFile, files: Files): Promise<void> {
  const { string, positions } = text;
  const renames = [...new Set(uses.map(({ rename }) => rename))];
  if (renames.length === 1 && placesOf(renames[0]?.to as string, string).length === 0) return;
  const renameAt = new Map(uses.map(({ from, rename }) => [from, rename]));
  const seen = new Map<string, { line: number; was: string; rename: SymbolRename | undefined }>();
  for (const { name, kind, depth, start, inline } of (await files.structure(file, text)).outline()) {
    const word = name.split(/\.|::/).at(-1) as string;
    const from = inline?.from ?? positions.lineStart(start);
    const [offset] = placesOf(word, string.slice(from, from + HEAD_CHARS));
    const rename = offset === undefined ? undefined : renameAt.get(from + offset);
    // A type and a value may share a name, and in some languages a field and a method.
    const key = `${kind === "type" || depth > 0 ? kind : ""} ${name.slice(0, -word.length)}${rename?.to ?? word}`;
    const other = seen.get(key);
    const culprit = rename ?? other?.rename;
    if (other && culprit && other.was !== name) {
      const place = `${file.name}:${rename ? other.line : start}`;
      refuse({ code: "name_taken", name: culprit.to, place, index: culprit.index });
    }
    seen.set(key, { line: start, was: name, rename });
  }
}
