// Text at `#Container+` usually stands beside it. Some text can only be meant as its last member instead.
import { pathOf } from "../syntax/keys/path.js";
import { isItem, type Member } from "../syntax/keys/tree.js";
import { shiftingOf } from "../syntax/shifting.js";
import { indentOf, isBlank, STARTS_DECLARATION } from "../text/indent.js";
import type { OpenedTarget, Site } from "./actions/action.js";
import { locate } from "./place.js";

const PYTHON_METHOD = /^\s*(?:@.*\s+)*(?:async )?def \w+\(\s*(?:self|cls)\b/;
const HAS_KEY = /^\s*(?:(?:"(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+)\s*[:=.]|[[#/])/;

/** Whether the text is an item for a bracketed list, where a sibling would need a key. */
export const isItemFor = (member: Member, sent: string): boolean =>
  member.holds === "list" && member.form === "brackets" && !isItem(member) && !HAS_KEY.test(sent);

/** The gap after a container's last member, if the text is indented as those are or is an item of its list. */
export async function gapInside(target: OpenedTarget, sent: string, site: Site): Promise<OpenedTarget> {
  const { file, draft, located } = target;
  const { declaration } = located;
  const { text } = draft.original;
  const first = sent.split("\n").find((line) => !isBlank(line));
  if (!declaration || first === undefined) return target;
  const isDeeper = indentOf(first).length > indentOf(text.line(declaration.start)).length;
  const { member, kind, depth, start, end } = declaration;
  const last = member?.children.at(-1);
  if (member) {
    const isListItem = member.holds === "list" && !isItem(member) && /^\s*- /.test(first);
    if (!last || member.form !== "lines") return target;
    if (!isListItem && indentOf(first).length !== text.positions.placeAt(last.from).column - 1) return target;
    if (!isListItem && !isDeeper) return target;
    const place = { ...site.place, part: { kind: "symbol", name: pathOf(last) }, version: undefined } as const;
    return { ...target, located: await locate(place, file, draft, { use: "edit", trusted: true }, site) };
  }
  const isMethod = kind === "class" && PYTHON_METHOD.test(sent);
  if (!(isDeeper || isMethod) || kind === "section" || kind === "cell") return target;
  const outline = kind === "function" ? [] : (await site.files.structure(file, text)).outline();
  const inner = outline.findLast(
    (one) => one.depth === depth + 1 && one.start > start && one.end <= end && !one.inline,
  );
  if (inner && (isMethod || indentOf(text.line(inner.start)) === indentOf(first)))
    return { ...target, located: { start: inner.end + 1, end: inner.end, declaration: inner, side: "after" } };
  // Where no bracket closes the body, it goes on as sent.
  const continuesBody = shiftingOf(file.path, text).offside && !(kind === "function" && STARTS_DECLARATION.test(first));
  return continuesBody && isDeeper && !inner ? { ...target, located: { start: end + 1, end } } : target;
}
