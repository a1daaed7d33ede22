// What other files can notice of a change.
import type { Declaration } from "../../syntax/types.js";
import { diffHunks } from "../../text/hunks.js";
import { type LineRange, NO_TEXT, type Text } from "../../text/text.js";
import { isKeyword } from "../engines/engine.js";
import type { Project } from "../project.js";
import { codeOf } from "../spots.js";
import type { TextChange } from "./changes.js";

const NAMES = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const OWN_FIELDS = /(?<=\b(?:self|this)\.)\w+(?=\s*[:=])/g;

function codeIn(path: string, text: Text, lines: LineRange): string {
  const { from, to } = text.positions.stringSpan(text.span(lines));
  return codeOf(path, text).slice(from, to);
}

/** The names that these lines of one version declare or lie in. Undefined if they are sealed in a function's body. */
function namesAt(lines: LineRange, path: string, text: Text, outline: readonly Declaration[], { engine }: Project) {
  const around = outline.filter(({ start, end }) => start <= lines.end && lines.start <= end);
  const isSealed = around.some(({ kind, start, end }) => {
    if (kind !== "function" || lines.start <= start || lines.end > end) return false;
    return engine.seals?.(codeIn(path, text, { start, end: lines.start - 1 }), codeIn(path, text, { start, end }));
  });
  if (isSealed) return undefined;
  const code = codeIn(path, text, lines);
  const names = around.length > 0 ? around.map(({ name }) => name).join(" ") : code;
  return [...(names.match(NAMES) ?? []), ...(code.match(OWN_FIELDS) ?? [])];
}

/** The names of what a change touches. Undefined if no other file can notice it. */
export async function touchedNames(
  { path, before, after }: TextChange,
  project: Project,
): Promise<string[] | undefined> {
  const hunks = diffHunks(before ?? NO_TEXT, after ?? NO_TEXT);
  const sides = [
    [before, hunks.map(({ start, removed }) => ({ start, end: start + removed - 1 }))],
    [after, hunks.map(({ newStart, added }) => ({ start: newStart, end: newStart + added - 1 }))],
  ] as const;
  const found = [];
  for (const [text, ranges] of sides) {
    if (!text) continue;
    const outline = await project.outline(path, text);
    found.push(
      ...ranges.filter(({ start, end }) => start <= end).map((lines) => namesAt(lines, path, text, outline, project)),
    );
  }
  if (before && after && found.every((names) => !names)) return undefined;
  return [...new Set(found.flatMap((names) => names ?? []))].filter(
    (name) => !isKeyword(name, project.engine) && !/^__.*__$/.test(name),
  );
}
