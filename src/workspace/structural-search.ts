// The finding half of a structural search. Files are picked by the pattern's words, and only those are parsed.
import { setTimeout as pause } from "node:timers/promises";
import type { CallFiles } from "../files/call-files.js";
import type { Context } from "../files/context.js";
import { type Control, pacer } from "../files/control.js";
import { readAll, withFile } from "../files/disk.js";
import type { Roots } from "../files/roots.js";
import type { Query } from "../files/select.js";
import { statsOf } from "../files/stamps.js";
import type { Matcher } from "../locate/matchers/matcher.js";
import { StructuralMatcher } from "../locate/matchers/structural.js";
import { languageOf } from "../syntax/languages.js";
import { LIMITS } from "../syntax/patterns/parser.js";
import { parseAhead } from "../syntax/patterns/pattern.js";
import { Document } from "../text/document.js";
import type { Span } from "../text/splice.js";

/** Parsing a larger file would keep the next call waiting. */
const LARGEST_AHEAD = 256 * 1024;
const SLICE_MILLISECONDS = 5;
const TREE_OVERHEAD = 1024;
let latest: object | undefined;

/** Between calls, parses the files that this search passed over, as far as their trees fit. It never keeps the process alive. */
async function parseRest(paths: readonly string[], room: number, roots: Roots): Promise<void> {
  const run = {};
  latest = run;
  let [left, due] = [room, 0];
  for (const path of paths) {
    if (performance.now() > due) {
      await pause(1, undefined, { ref: false });
      due = performance.now() + SLICE_MILLISECONDS;
    }
    const size = statsOf(path)?.size ?? Infinity;
    if (size > LARGEST_AHEAD || roots.protection.hides(path)) continue;
    left -= size + TREE_OVERHEAD;
    if (latest !== run || left < 0) return;
    await parseAhead(path, Document.decode(withFile(path, readAll)).text);
  }
}

/** Gives the selection, and a matcher that visits what was found in it. */
export async function findStructurally(
  pattern: string,
  { within, ...query }: Query & { within: Span | undefined },
  files: CallFiles,
  { roots, settings }: Context,
  control: Control,
) {
  const structural = new StructuralMatcher(pattern);
  const selected = await files.find({ ...query, matcher: structural.candidates });
  const counts = new Map<string, number>();
  const found = new Map<string | undefined, readonly Span[]>();
  const pace = pacer(control);
  let room = LIMITS.cachedBytes;
  latest = undefined;
  for (const path of selected.counts?.keys() ?? []) {
    const file = roots.refer(path);
    const text = files.open(file)?.text;
    const { matches = [] } = text ? await structural.find(file, text, within) : {};
    if (matches.length > 0) counts.set(path, matches.length);
    found.set(file.name, matches);
    room -= (text?.length ?? 0) + TREE_OVERHEAD;
    await pace();
  }
  if (counts.size === 0) await structural.checkPattern(selected.paths);
  const languages = new Set([...counts.keys()].map((path) => languageOf(path)).filter(({ grammar }) => grammar));
  const rest = selected.paths.filter((path) => !selected.counts?.has(path) && languages.has(languageOf(path)));
  // Whatever goes wrong there will go wrong again in a search, which reports it.
  if (settings.isServer) parseRest(rest, room, roots).catch(() => {});
  const matcher: Matcher = {
    ...structural.candidates,
    each: (_, visit, scope) => found.get(scope?.name)?.forEach(visit),
  };
  return { selected: { ...selected, counts }, matcher, missed: structural.missed };
}
