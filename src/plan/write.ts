import { refuse } from "../problem.js";
import { languageOf } from "../syntax/languages.js";
import { Text } from "../text/text.js";
import type { FileRef, Files } from "./files.js";
import type { Step } from "./operation.js";
import { overwrite } from "./overwrite.js";
import type { Place, Planning } from "./place.js";
import type { LineEdit } from "./replace-lines.js";
import { unescapeOnce } from "./unwrap-content.js";

async function isValidCode(content: string, file: FileRef, files: Files): Promise<boolean> {
  const { grammar, format, unchecked, lexicon } = languageOf(file.path);
  if (unchecked || !(grammar || format) || content.startsWith("#!")) return false;
  // A whole file can pass as one comment, or slip through a lax grammar, but only a shell's line really ends so.
  if (lexicon !== "SHELL" && content.endsWith("\\n")) return false;
  const { errors } = await files.checkSyntax(file, { before: undefined, after: Text.of(content), splices: [] });
  return errors.length === 0;
}

/** Creates or overwrites a whole file. */
export async function writeFile(
  file: FileRef,
  place: Place,
  sent: string,
  step: Step,
  edit: LineEdit,
  planning: Planning,
): Promise<void> {
  const { files, tree } = planning;
  const candidate = step.literal ? undefined : unescapeOnce(sent, file.name);
  const unescaped = candidate !== undefined && !(await isValidCode(sent, file, files));
  const content = unescaped ? candidate : sent;
  const entry = tree.find(file, place.encoding);
  let draft = entry && tree.edit(file);
  if (draft) {
    if (step.old_string === "" && draft.text.length > 0) refuse({ code: "empty_old_string" });
    if (entry?.origin && !step.force) files.checkSeen(entry.origin, draft.original, place.version);
    overwrite(draft, content, edit);
  } else {
    draft = tree.create(file, place.encoding, (blank) => overwrite(blank, content, edit));
  }
  if (unescaped) draft.notes.push({ kind: "unescaped" });
}
