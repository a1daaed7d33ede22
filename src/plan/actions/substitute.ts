// `old_string` and `new_string` replace matches in one file, or in the addressed part of it.

import { allMatches } from "../../locate/matchers/matcher.js";
import { withTrial } from "../../locate/matchers/time-limit.js";
import { refuse } from "../../problem.js";
import type { Span } from "../../text/splice.js";
import { LF, type Text } from "../../text/text.js";
import type { Nearby } from "../draft.js";
import { checkUnchanged } from "../held.js";
import { mayNotFit } from "../inside-indentation.js";
import { follow } from "../region.js";
import { applyMatches, matcherOf, noteCount, replaceMatches, type Substitution, takesAll } from "../replace-matches.js";
import { type CommonFields, defineAction, isWholeFile, openTarget, type Site } from "./action.js";

export const MATCH_FIELDS = ["use_regex", "word", "ignore_case", "replace_all", "count"] as const;

/** Makes the commonest substitution, of exact text as often as was expected, without the rest of the file. False for any other. */
function replaceNearby(regions: readonly Nearby[], substitution: Substitution, name: string, part?: Span): boolean {
  const { new_string, count, replace_all } = substitution;
  const matcher = matcherOf(substitution);
  const overlapping = !takesAll(substitution);
  const found = regions.flatMap((region) => {
    const matches = allMatches(matcher, region.text, { name, within: part && follow(region, part), overlapping });
    return matches.length > 0 ? { region, matches } : [];
  });
  const total = found.reduce((sum, { matches }) => sum + matches.length, 0);
  // A pasted line number is told by the line's own, and a line ending is taken from the lines around.
  if (total === 0 || total !== (count ?? (replace_all ? total : 1)) || /\d\t/.test(new_string)) return false;
  const needsMore = ({ region: { text, reach }, matches }: (typeof found)[number], at: number) =>
    reach.from <= (found[at - 1]?.region.reach.to ?? -1) ||
    !text.bytes.includes(LF) ||
    matches.some((match) => mayNotFit(text, match, new_string));
  if (found.some(needsMore)) return false;
  // Last first, which leaves the regions before it good.
  for (const { region, matches } of found.toReversed()) applyMatches(region, matcher, matches, substitution, name);
  noteCount(regions[0] as Nearby, substitution, total);
  return true;
}

/** Opens the file, with the span of it to match in unless that is all. Refuses if matches have changed since the version named. */
export async function openPart(
  action: CommonFields,
  site: Site,
  matchesIn: (text: Text, name: string) => Promise<readonly Span[]>,
) {
  if (site.place.gap) refuse({ code: "needs_lines" });
  const { file, draft, located } = await openTarget(action, site);
  const { text } = draft.original;
  const inline = located.declaration?.inline;
  const part = isWholeFile(site) ? undefined : inline ? text.positions.byteSpan(inline) : text.span(located);
  const { version } = site.place;
  const origin = site.tree.find(file)?.origin;
  if (!part && origin && version !== undefined && version !== draft.original.id) {
    const holding = { files: site.files, file: origin, document: draft.original, version };
    const matches = await matchesIn(text, file.name);
    for (const lines of matches.length > 0 ? matches.map((match) => text.linesOf(match)) : [{ start: 1, end: 0 }])
      await checkUnchanged(lines, holding);
  }
  return { file, draft, part };
}

export const substitute = defineAction({
  needs: ["old_string", "new_string"],
  takes: MATCH_FIELDS,
  async plan(action, site) {
    const { file, draft, part } = await openPart(action, site, (text, name) =>
      withTrial(() => allMatches(matcherOf(action), text, { name })),
    );
    const isPlain = !action.use_regex && !action.ignore_case;
    const regions = isPlain && (part ? [draft.around(part, 1)] : site.lineIndex.regionsFor(action.old_string, draft));
    if (regions && replaceNearby(regions, action, file.name, part)) return;
    await withTrial(() => replaceMatches(draft, action, file.name, part && follow(draft, part)));
  },
});
