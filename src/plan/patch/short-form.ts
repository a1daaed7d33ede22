// The short form:
//   patch  = entry+
//   entry  = "@@ " address [" viewed_code_id=" id] [" @@ " check words] LF line*
// A line that begins with "@@", after any backslashes, is sent with one backslash more.
import { parseAddress } from "../../locate/address.js";
import type { Step } from "../operation.js";
import { isChange, joinLines } from "./hunk.js";
import { closesFence, fenceAfter, fenceOf, type Patch, type PatchSource, refuseAt } from "./source.js";

/** Not a diff's `@@ -1,2 +1,3 @@`, `@@ ... @@` or bare `@@`. */
export const isShortHeader = (line: string): boolean => /^@@[ \t]+(?!-\d|[.…]+(?:\s|$)|@@)\S/.test(line);

/** `@@ def f():` above the rows of a diff opens a hunk that lacks its file, and names no new one. */
export function isAnchorLine(lines: readonly string[], index: number): boolean {
  const { address } = readHeader(lines[index] as string);
  const next = lines.findIndex((line, at) => at > index && line.startsWith("@@"));
  const rows = lines.slice(index + 1, next < 0 ? undefined : next);
  return /[\s(]/.test(address) && !/\.\w+$|#|:\d/.test(address) && rows.some(isChange);
}

/** Whether an address that names no part was meant to, as `a.ts:3,5` and `a.ts lines 3-5` were. */
const isGarbled = (address: string, { exists }: PatchSource) =>
  /:\s*\d/.test(address) ||
  [...address.matchAll(/[\s:#(,]/g)].slice(0, 20).some(({ index }) => index > 0 && exists(address.slice(0, index)));

function readHeader(line: string): { address: string; version?: string; words?: string } {
  const rest = line.slice(2);
  const second = rest.search(/\s@@(?:\s|$)/);
  const head = (second < 0 ? rest : rest.slice(0, second)).trim();
  const version = /\sviewed_code_id=(\S+)$/.exec(head);
  const words = second < 0 ? "" : rest.slice(second + 3).trim();
  return { address: head.slice(0, version?.index).trim(), version: version?.[1], words: words || undefined };
}

/** Where the fence around the patch closes. The text may hold fences too, as long as each names its language. */
function closingLine({ lines, first }: PatchSource, fence: string): number {
  let inner = false;
  for (let index = first; index < lines.length; index++) {
    const line = lines[index] as string;
    if (!closesFence(line, fence)) inner ||= line.startsWith(fence);
    else if (inner) inner = false;
    else {
      const goesOn = lines.slice(index + 1).some((later) => later.startsWith("@@") || fenceOf(later));
      return goesOn ? refuseAt("fence", lines, index) : index;
    }
  }
  return -1;
}

export function readShortForm(source: PatchSource): Patch {
  const { lines, first, exists, impliedFile } = source;
  const fence = lines.slice(0, first).reduce(fenceAfter, undefined);
  const closing = fence ? closingLine(source, fence) : lines.length;
  const entries: { header: string; at: number; text: string[] }[] = [];
  for (let index = first; index < (closing < 0 ? lines.length : closing); index++) {
    const line = lines[index] as string;
    if (isShortHeader(line)) entries.push({ header: line, at: index, text: [] });
    else if (line.startsWith("@@")) refuseAt("header", lines, index);
    else entries.at(-1)?.text.push(/^\\+@@/.test(line) ? line.slice(1) : line);
  }

  // Each entry gets its file and version spelt out, so that a retry can replace any one of them.
  let previous: { path?: string; version?: string } = { path: impliedFile };
  const steps = entries.flatMap(({ header, at, text }, index): Step | Step[] => {
    const { address, words, ...own } = readHeader(header);
    const isRelative = parseAddress(address, exists).path === "";
    const file_path = isRelative ? (previous.path ?? "") + address : address;
    const { path, part, gap } = parseAddress(file_path, exists);
    const viewed_code_id = own.version ?? (isRelative ? previous.version : undefined);
    previous = { path, version: viewed_code_id };
    const content = joinLines(text);
    const shared = { file_path, viewed_code_id, short_form: { words } };
    if (part || gap) return { ...shared, new_string: content };
    if (path !== file_path) return { ...shared, content };
    if (!exists(path) && isGarbled(path, source)) refuseAt("header", lines, at);
    const onlyNamesFile = text.length === 0 && /^@@\s+[:#]/.test(entries[index + 1]?.header ?? "");
    return onlyNamesFile ? [] : { ...shared, as: "path", change: { kind: "create", content } };
  });
  return { steps, cutOff: closing < 0 };
}
