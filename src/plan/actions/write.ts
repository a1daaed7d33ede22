// `content` creates a file with its folders, or overwrites one.
import { languageOf } from "../../syntax/languages.js";
import { Text } from "../../text/text.js";
import type { Draft } from "../draft.js";
import type { FileRef, Files } from "../files.js";
import { overwrite } from "../overwrite.js";
import { extractFence, unescapeOnce } from "../unwrap-content.js";
import { defineAction, guardFile, isWholeFile } from "./action.js";

async function isValidCode(content: string, file: FileRef, files: Files): Promise<boolean> {
  const { grammar, format, unchecked, lexicon } = languageOf(file.path);
  if (unchecked || !(grammar || format) || content.startsWith("#!")) return false;
  // A whole file can pass as one comment, or slip through a lax grammar, but only a shell's line really ends so.
  if (lexicon !== "SHELL" && content.endsWith("\\n")) return false;
  const { errors } = await files.checkSyntax(file, { before: undefined, after: Text.of(content), splices: [] });
  return errors.length === 0;
}

export const write = defineAction({
  needs: ["content"],
  takes: ["extract"],
  on: isWholeFile,
  async plan(action, site) {
    const { files, tree, place, index } = site;
    const { literal, force } = action;
    const file = files.locate(place.path);
    const sent = action.extract ? extractFence(action.content) : action.content;
    const candidate = literal ? undefined : unescapeOnce(sent, file.name);
    const unescaped = candidate !== undefined && !(await isValidCode(sent, file, files));
    const fill = (draft: Draft) =>
      overwrite(draft, unescaped ? candidate : sent, { name: file.name, index, literal, force });
    const existing = tree.find(file, place.encoding) && tree.edit(file);
    guardFile(file, action, site);
    if (existing) fill(existing);
    const draft = existing ?? tree.create(file, place.encoding, fill);
    if (unescaped) draft.notes.push({ kind: "unescaped" });
  },
});
