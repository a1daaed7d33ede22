// Where a hunk of a unified diff ends. Its counts are only a hint, since models get them wrong: no `+` or `-` row is
// ever dropped on their word, and text that may be context is kept, so that it must match.
import { BINARY, COMMIT, hasNames, MAIL } from "./file-header.js";
import { isAdded, isChange, isRemoved, type PatchHunk } from "./hunk.js";
import { type HunkHeader, isMarker, readHunkHeader, withoutMarkers } from "./hunk-rows.js";
import { closesFence, type PatchSource } from "./source.js";

const BETWEEN_FILES = /^(?:@@|diff (?:--git |-\w)|Index: |Only in |\*\*\* End Patch)/;

export interface HunkSurroundings {
  readonly fence: string | undefined;
  readonly isGit: boolean;
  readonly isMail: boolean;
}

function opensNextFile(lines: readonly string[], index: number, isOwed: boolean, { isGit }: HunkSurroundings): boolean {
  // A removed "-- x" above an added "++ y" looks the same.
  if (!hasNames(lines, index) || (isOwed && isGit && !/^--- (?:a\/|\/dev\/null)/.test(lines[index] as string)))
    return false;
  if (lines[index + 2]?.startsWith("@@")) return true;
  const [old = "", fresh = ""] = lines.slice(index, index + 2).map((line) => line.slice(4).replace(/^[ab]\//, ""));
  return !isOwed && (old === fresh || old === "/dev/null" || fresh === "/dev/null");
}

/** A mail's signature looks like the removal of "- ". Git puts its version under it. */
const isSignature = (lines: readonly string[], index: number, isOwed: boolean, { isMail }: HunkSurroundings) =>
  /^-- ?$/.test(lines[index] as string) && ((isMail && !isOwed) || /^\d+\.\d+\.\d/.test(lines[index + 1] ?? ""));

/** Reads the hunk whose `@@` line, or first row, has this index. `next` is the index of the line after it. */
export function readHunk(
  source: PatchSource,
  index: number,
  around: HunkSurroundings,
): { hunk: PatchHunk; next: number } {
  const { lines, closed } = source;
  const hasHeader = Boolean(lines[index]?.startsWith("@@"));
  const { above, anchor, counts }: HunkHeader = hasHeader ? readHunkHeader(lines[index] as string) : {};
  const from = hasHeader ? index + 1 : index;
  let [old, fresh] = counts ?? [0, 0];
  let [next, counted, lastChange] = [from, -1, from - 1];
  for (; next < lines.length; next++) {
    const line = lines[next] as string;
    const isOwed = old > 0 || fresh > 0;
    if (BETWEEN_FILES.test(line) || MAIL.test(line) || COMMIT.test(line) || BINARY.test(line)) break;
    if (around.fence && closesFence(line, around.fence)) break;
    if (opensNextFile(lines, next, isOwed, around) || isSignature(lines, next, isOwed, around)) break;
    if (isChange(line) || isMarker(line)) lastChange = next;
    if (isMarker(line)) continue;
    if (!isAdded(line)) old--;
    if (!isRemoved(line)) fresh--;
    if (old === 0 && fresh === 0) counted = next + 1;
  }

  // After the last change comes context, as far as the counts reach if they are right, and otherwise up to any prose.
  let end = lastChange + 1;
  const mayLackPlus = counts?.[0] === 0 && counted < 0;
  const isProse = (at: number) =>
    !mayLackPlus && /^[^ \t]/.test(lines[at] as string) && (lines[at - 1] === "" || counted === at);
  while (end < next && !isProse(end)) end++;
  while (end > lastChange + 1 && lines[end - 1] === "" && end !== counted) end--;
  const body = withoutMarkers(lines.slice(from, end));
  const isShort = (old > 0 || fresh > 0) && end >= next - 1 && next === lines.length && !closed && !around.fence;
  const last = lines[next - 1] as string;
  const stop = isRemoved(last) && old === 0 ? "before its new lines" : isChange(last) ? "in change" : "in context";
  const short = isShort ? stop : undefined;
  // New lines alone are placed by their number, so it must be that of a hunk without old lines.
  const isPlaced = counts?.[0] === 0 || !body.rows.every(isAdded);
  return { hunk: { ...body, above: isPlaced ? above : undefined, anchors: anchor ? [anchor] : [], short }, next };
}
