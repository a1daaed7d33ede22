// The first version of a file, in the line ending and charset that its project asks for.
import { Document } from "../text/document.js";
import { AS_CELLS, AS_JSON, isNotebookPath } from "../text/notebook/cells.js";
import { NO_BYTES } from "../text/splice.js";
import { Draft } from "./draft.js";
import type { Convention } from "./files.js";

/** `sent` is the caller's encoding, which outranks the project's. A notebook is always UTF-8. */
export function newDocument(
  path: string,
  sent: string | undefined,
  convention: Convention,
  fill: (draft: Draft) => void,
): Document {
  const named = sent === AS_CELLS || sent === AS_JSON ? undefined : sent;
  const view = isNotebookPath(path) ? (sent ?? AS_CELLS) : undefined;
  const { encoding, hasMark, forbidsMark } = named || view ? ({} as Convention) : convention;
  const blank = new Draft(Document.decode(NO_BYTES, view ?? named ?? (encoding === "utf-8" ? undefined : encoding)));
  // A wide encoding can't be recognised later without its mark.
  if (hasMark || (!forbidsMark && /^utf-(16|32)/.test(blank.original.format.codec.name)))
    blank.mark = blank.original.possibleMark;
  fill(blank);
  const { document } = blank.finish();
  const whole = document.as(AS_JSON);
  const converted = convention.ending && whole.text.string.replace(/\r?\n/g, convention.ending);
  if (converted === undefined || converted === whole.text.string) return document;
  return whole
    .edit([{ from: 0, to: whole.text.length, insert: Buffer.from(converted) }])
    .document.as(document.format.named);
}
