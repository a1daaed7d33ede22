// Guards an entry of the short form: its check words, and the slip of writing a diff under an address.
import { refuse } from "../../problem.js";
import { excerpt } from "../../text/excerpt.js";
import type { LineRange, Text } from "../../text/text.js";
import type { Site } from "../actions/action.js";
import type { Step } from "../operation.js";
import { locate } from "../place.js";
import { sideOf } from "./fits.js";
import { isAdded, isChange, isRemoved, oldRows } from "./hunk.js";
import { findRuns } from "./occurrences.js";

/** How far from the address a diff's context may reach. */
const NEARBY_LINES = 10;
const CHECKED_BYTES = 10_000;

const squeezed = (text: string) => text.trim().replace(/\s+/g, " ");

/** A plus sign that begins a list's item, or goes on with a sum, has one space after it. */
const hasPlusMark = (rows: readonly string[]) => rows.some((row) => /^\+(?! \S)[^+]/.test(row));

function isDiffOf(rows: readonly string[], text: Text, { start, end }: LineRange): boolean {
  const { from, to } = text.span({ start: Math.max(1, start - NEARBY_LINES), end: end + NEARBY_LINES });
  const nearby = text.slice(from, to).split(/\r?\n/);
  const old = sideOf(oldRows(rows));
  if (old.every((line) => line === "")) return hasPlusMark(rows) && !nearby.some(isAdded);
  // Minus signs alone may make a list of the lines, and then the space after them is new.
  const key =
    rows.some(isAdded) || !rows.some((row) => isRemoved(row) && row[1] === " ") ? squeezed : (line: string) => line;
  while (old.at(-1) === "") old.pop();
  const isInFile = (lines: readonly string[]) => Boolean(findRuns([lines.map(key)], nearby.map(key))[0]?.length);
  return isInFile(old) && !rows.filter(isChange).every((row) => nearby.includes(row));
}

export async function checkEntry(step: Step, site: Site): Promise<void> {
  const { files, tree } = site;
  const place = { ...site.place, version: site.place.version ?? site.place.checkedIn };
  const words = step.short_form?.words;
  const file = files.locate(place.path);
  const sent = step.change?.kind === "create" ? step.change.content : (step.new_string ?? step.content ?? "");
  const rows = sent.split("\n").slice(0, -1);
  const mayBeDiff =
    !step.force &&
    !/\.(?:diff|patch|rej)$/.test(file.name) &&
    rows.some(isChange) &&
    rows.every((row) => /^(?:[-+ ]|$)/.test(row));
  if (!words && !mayBeDiff) return;
  if (step.new_string === undefined && !tree.find(file))
    return mayBeDiff && hasPlusMark(rows) ? refuse({ code: "diff_marks" }) : undefined;
  const draft = tree.read(file, place.encoding);
  const { text, id } = draft.original;
  const named = await locate({ ...place, gap: undefined }, file, draft, { use: "edit" }, site).catch(() => undefined);
  // An address that is wrong in itself gets its own refusal, and the top of a file has no text to check.
  if (!named)
    return mayBeDiff && isDiffOf(rows, text, { start: 1, end: 0 }) ? refuse({ code: "diff_marks" }) : undefined;
  const range = place.part || !place.gap ? named : { start: named.end, end: named.end };
  const inline = named.declaration?.inline;
  const { from, to } = inline ? text.positions.byteSpan(inline) : text.span(range);
  // The line that marks a notebook's cell is not of its text.
  const starts = named.declaration?.kind === "cell" ? [from, text.nextLine(from)] : [from];
  const readAt = (start: number) => squeezed(text.slice(start, Math.min(to, start + CHECKED_BYTES)));
  if (words && !starts.some((start) => readAt(start).startsWith(squeezed(words)))) {
    const lines = excerpt(text, { start: range.start - 1, end: range.start + 1 });
    refuse({ code: "check_words", words, viewed_code_id: id, lines });
  }
  if (mayBeDiff && isDiffOf(rows, text, range)) refuse({ code: "diff_marks" });
}
