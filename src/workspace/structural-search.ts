// The finding half of a structural search. Files are picked by the pattern's words, and only those are parsed.
import type { CallFiles } from "../files/call-files.js";
import { type Control, pacer } from "../files/control.js";
import type { Roots } from "../files/roots.js";
import type { Query } from "../files/select.js";
import type { Matcher } from "../locate/matchers/matcher.js";
import { StructuralMatcher } from "../locate/matchers/structural.js";
import type { Span } from "../text/splice.js";

/** Gives the selection, and a matcher that visits what was found in it. */
export async function findStructurally(
  pattern: string,
  { within, ...query }: Query & { within: Span | undefined },
  { files, roots, control }: { files: CallFiles; roots: Roots; control: Control },
) {
  const structural = new StructuralMatcher(pattern);
  const selected = await files.find({ ...query, matcher: structural.candidates });
  const counts = new Map<string, number>();
  const found = new Map<string | undefined, readonly Span[]>();
  const pace = pacer(control);
  for (const path of selected.counts?.keys() ?? []) {
    const file = roots.refer(path);
    const text = files.open(file)?.text;
    const { matches = [] } = text ? await structural.find(file, text, within) : {};
    if (matches.length > 0) counts.set(path, matches.length);
    found.set(file.name, matches);
    await pace();
  }
  if (counts.size === 0) await structural.checkPattern(selected.paths);
  const matcher: Matcher = {
    ...structural.candidates,
    each: (_, visit, scope) => found.get(scope?.name)?.forEach(visit),
  };
  return { selected: { ...selected, counts }, matcher, missed: structural.missed };
}
