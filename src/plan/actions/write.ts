// `content` creates a file with its folders, or overwrites one.
import { refuse } from "../../problem.js";
import { languageOf } from "../../syntax/languages.js";
import { isId } from "../../text/hash.js";
import { Text } from "../../text/text.js";
import type { Draft } from "../draft.js";
import type { FileRef, Files } from "../files.js";
import { overwrite } from "../overwrite.js";
import { extractFence, unescapeOnce } from "../unwrap-content.js";
import { defineAction, guardFile, isWholeFile } from "./action.js";

const PROSE = /\.(?:md|markdown|mdx|txt|rst|adoc)$|(?:^|[\\/])(?:readme|license|changelog|notes)$/i;

/** Whether text that could have been escaped twice was. Only prose, or a parser's verdict on both readings, says so. */
async function wasEscaped(sent: string, unescaped: string, file: FileRef, files: Files): Promise<boolean> {
  if (PROSE.test(file.path)) return true;
  const { grammar, format, unchecked, lexicon } = languageOf(file.path, Text.of(unescaped));
  const parses = async (content: string) =>
    (await files.checkSyntax(file, { before: undefined, after: Text.of(content), splices: [] })).errors.length === 0;
  if (!unchecked && (grammar || format) && !(await parses(sent)) && (await parses(unescaped))) return true;
  // A whole file can pass as one comment, but only a shell's line really ends so.
  const looksLikeLines = sent.startsWith("#!") || (lexicon !== "SHELL" && /\\n.*\\n$/.test(sent));
  return looksLikeLines ? refuse({ code: "escaped_twice" }) : false;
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
    const unescaped = candidate !== undefined && (await wasEscaped(sent, candidate, file, files));
    const fill = (draft: Draft) =>
      overwrite(draft, unescaped ? candidate : sent, { name: file.name, index, literal, force });
    const existing = tree.find(file, place.encoding) && tree.edit(file);
    guardFile(file, action, site);
    const { version = "" } = place;
    const wasRead = isId(version) && !existing && !files.kind(file.path) && !site.isShared(version);
    if (wasRead && !force) refuse({ code: "gone_since_read" });
    if (existing) fill(existing);
    const draft = existing ?? tree.create(file, place.encoding, fill, literal);
    if (unescaped) draft.notes.push({ kind: "unescaped" });
  },
});
