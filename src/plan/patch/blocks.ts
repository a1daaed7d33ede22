// SEARCH/REPLACE blocks:
//   block = [path] [fence] "<<<<<<< SEARCH" line* "=======" line* ">>>>>>> REPLACE"
// A block without a path stays in the file before, and one with nothing to search for creates its file.
import type { Step } from "../operation.js";
import { joinLines } from "./hunk.js";
import { changeAt, fenceAfter, fenceOf, type Patch, type PatchSource, refuseAt } from "./source.js";

export const SEARCH = /^(?:<{5,9}|-{5,9}) ?SEARCH>?\s*$/;
const REPLACE = /^(?:>{5,9}|\+{5,9}) ?REPLACE\s*$/;
const DIVIDER = /^={5,9}\s*$/;
const LONGEST_NAME = 1000;

/** The file that the lines above a block name: alone, in Markdown's dress, after a fence, or within a sentence. */
function nameIn(above: readonly string[], exists: PatchSource["exists"], mustName: boolean): string | undefined {
  const isFence = (line: string) => fenceOf(line) !== undefined && !/[./]/.test(line);
  const line = above.findLast((one) => one.trim() !== "" && !isFence(one))?.trim();
  if (line === undefined || line.length > LONGEST_NAME) return undefined;
  const undressed = (name: string) => name.replace(/^(?:[`*"'#\s]|(?:file|path):)+|[`*"':,.\s]+$/gi, "");
  const words = line
    .split(/[\s:]+/)
    .map(undressed)
    .filter(Boolean);
  const known = [line, undressed(line)].find(exists);
  if (known) return known;
  const paths = words.filter((word) => exists(word) || /\/|\w\.[a-z]\w*$/i.test(word));
  if (words.length === 1) return mustName ? words[0] : paths[0];
  const existing = paths.filter(exists);
  if (existing.length === 1) return existing[0];
  return paths.length === 1 && (mustName || words.length === 2) ? paths[0] : undefined;
}

/** The lines that both sides begin and end with are context. */
function rowsOf(search: readonly string[], replace: readonly string[]): string[] {
  const most = Math.min(search.length, replace.length);
  let [head, tail] = [0, 0];
  while (head < most && search[head] === replace[head]) head++;
  while (head + tail < most && search.at(-1 - tail) === replace.at(-1 - tail)) tail++;
  const marked = (mark: string, lines: readonly string[]) => lines.map((line) => mark + line);
  return [
    ...marked(" ", search.slice(0, head)),
    ...marked("-", search.slice(head, search.length - tail)),
    ...marked("+", replace.slice(head, replace.length - tail)),
    ...marked(" ", search.slice(search.length - tail)),
  ];
}

/** Where a block's two sides part. A heading's underline may look the same, but is seldom as long as the divider. */
function dividerIn(body: readonly string[]): number | undefined {
  const all = body.flatMap((line, index) => (DIVIDER.test(line) ? index : []));
  const usual = all.filter((index) => body[index]?.trim().length === 7);
  return all.length === 1 ? all[0] : usual.length === 1 ? usual[0] : undefined;
}

export function readBlocks({ lines, exists, impliedFile }: PatchSource): Patch {
  const steps: Step[] = [];
  let [path, between] = [impliedFile, 0];
  let fence: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (REPLACE.test(line)) refuseAt("block", lines, index);
    if (/^(?:@@ |diff --git |\*\*\* Begin Patch)/.test(line)) refuseAt("mixed", lines, index);
    fence = fenceAfter(fence, line);
    if (!SEARCH.test(line)) continue;
    let end = index + 1;
    for (; end < lines.length && !REPLACE.test(lines[end] as string); end++)
      if (SEARCH.test(lines[end] as string)) refuseAt("block", lines, index);
    const start = /^:start_line: ?(\d+)/.exec(lines[index + 1] ?? "")?.[1];
    const body = lines.slice(start ? index + (lines[index + 2] === "-------" ? 3 : 2) : index + 1, end);
    const isCut = end === lines.length;
    const divider = dividerIn(body) ?? (isCut ? body.length : refuseAt("divider", lines, index));
    const [search, replace] = [body.slice(0, divider), body.slice(divider + 1)];
    const creates = search.length === 0;
    path = nameIn(lines.slice(between, index), exists, creates || !path) ?? path ?? refuseAt("no_file", lines, index);
    const hunk = { rows: rowsOf(search, replace), above: start ? Number(start) - 1 : undefined, inTurn: true };
    steps.push(
      changeAt(
        path,
        creates ? { kind: "create", content: joinLines(replace), mayBeEmpty: true } : { kind: "hunks", hunks: [hunk] },
      ),
    );
    if (isCut) return { steps, cutOff: true };
    [index, between] = [end, end + 1];
  }
  return { steps, cutOff: fence !== undefined || lines.slice(between).some((line) => /^<{3,}/.test(line)) };
}
