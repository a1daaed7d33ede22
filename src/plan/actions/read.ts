// An operation that asks for nothing else reads: the file as it was, or as the call leaves it if an earlier one edited it.

import { MAX_LINE_CHARS } from "../../limits.js";
import type { Located } from "../../locate/part.js";
import { type Problem, problemsOf, Refusal, refuse } from "../../problem.js";
import type { LineRange, Text } from "../../text/text.js";
import type { Draft } from "../draft.js";
import type { FileRef, Selection } from "../files.js";
import { outlinesOf } from "../folder-outline.js";
import type { Operation } from "../operation.js";
import { locate } from "../place.js";
import { type Excerpt, windowOf } from "../reads.js";
import { defineAction, isOnGlob, type Site } from "./action.js";

type Window = Pick<Operation, "offset" | "limit" | "outline">;

/** Less than a view's header takes, and than its text does unless that is shorter. */
const LEAST_BYTES = { header: 100, text: 300 };

/** A declaration on a line that is too long to show whole is read by itself. */
function pieceOfLongLine(located: Located | undefined, draft: Draft, text: Text): Pick<Excerpt, "skip" | "until"> {
  const inline = located?.declaration?.inline;
  const span = inline && draft.find(draft.original.text.positions.byteSpan(inline));
  if (!span) return {};
  const start = text.startOfLine(span.from);
  return text.endOfLine(span.from) - start > MAX_LINE_CHARS ? { skip: span.from - start, until: span.to - start } : {};
}

async function readFile(file: FileRef, window: Window, site: Site): Promise<void> {
  const { place } = site;
  if (place.gap) refuse({ code: "missing_argument", key: "new_string" });
  const draft = site.tree.read(file, place.encoding);
  const located = place.part && (await locate(place, file, draft, { use: "read" }, site));
  const { original, isEdited } = draft;
  const total = original.text.lineCount;
  const { offset = 0 } = window;
  if (!isEdited && offset > Math.max(total, 1)) refuse({ code: "bad_lines", start: offset, end: offset, total });
  const { from, to } = original.text.span(windowOf(located, window, total) ?? { start: 1, end: total });
  site.room.bytes -= LEAST_BYTES.header + (site.room.brief ? 0 : Math.min(to - from, LEAST_BYTES.text));
  site.reads.push(() => {
    const document = isEdited ? draft.finish().document : original;
    const { text } = document;
    let range: LineRange | undefined = located;
    if (located && document !== original) {
      const span = draft.find(original.text.span(located));
      const { start, end } = span
        ? text.linesOf({ from: Math.min(span.from, text.length), to: Math.min(span.to, text.length) })
        : located;
      range = { start, end: Math.min(end, text.lineCount) };
    }
    const piece = place.part?.kind === "lines" ? { skip: place.part.skip } : pieceOfLongLine(located, draft, text);
    const symbol = located?.declaration?.name;
    return {
      file,
      document,
      range: windowOf(range, window, text.lineCount),
      symbol,
      ...piece,
      outline: window.outline,
    };
  });
}

/** Opens no more of a glob's text files than the answer can show. */
async function readFiles({ found, leftOut }: Selection, window: Window, site: Site): Promise<void> {
  const { files, place, room, reads, unread } = site;
  const before = reads.length + unread.length;
  const problems: Problem[] = [];
  for (const file of found) {
    try {
      if (room.bytes < 0) unread.push(file.name);
      else if (!files.peek(file)?.as(place.encoding).format.binary) await readFile(file, window, site);
    } catch (error) {
      problems.push(...problemsOf(error, { file: file.name }));
      room.bytes -= LEAST_BYTES.header;
    }
  }
  if (problems.length > 0) throw new Refusal(problems);
  if (reads.length + unread.length === before) refuse({ code: "not_found", near: [], leftOut });
}

export const read = defineAction({
  needs: [],
  takes: ["offset", "limit", "outline", "exclude"],
  async plan(action, site) {
    const { files, place, reads } = site;
    const isFolder = files.kind(place.path) === "folder";
    const start = Math.max(1, action.offset ?? (place.part?.kind === "lines" ? place.part.start : 1));
    if (action.outline && (isFolder || isOnGlob(site))) {
      const { found, leftOut } = await files.select(place.path, action.exclude ?? []);
      if (found.length === 0 && !isFolder) refuse({ code: "not_found", near: [], leftOut });
      const folder = isFolder ? files.locate(place.path) : { name: place.path };
      const outlines = await outlinesOf(found.slice(start - 1), site);
      reads.push(() => ({ folder, entries: found.map(({ name }) => name), start, outlines }));
    } else if (isFolder) {
      const folder = files.locate(place.path);
      const entries = files.list(folder);
      reads.push(() => ({ folder, entries, start }));
    } else if (isOnGlob(site)) {
      await readFiles(await files.select(place.path, action.exclude ?? []), action, site);
    } else await readFile(files.locate(place.path), action, site);
  },
});
