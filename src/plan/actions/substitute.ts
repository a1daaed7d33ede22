// `old_string` and `new_string` replace matches in one file, or in the addressed part of it.

import { allMatches } from "../../locate/matchers/matcher.js";
import { withTrial } from "../../locate/matchers/time-limit.js";
import { refuse } from "../../problem.js";
import type { Span } from "../../text/splice.js";
import { LF, type Text } from "../../text/text.js";
import type { Draft } from "../draft.js";
import { checkUnchanged } from "../held.js";
import { mayNotFit } from "../inside-indentation.js";
import { follow } from "../region.js";
import { applyMatches, matcherOf, replaceMatches, type Substitution } from "../replace-matches.js";
import { defineAction, isWholeFile, openTarget, type Shared, type Site } from "./action.js";

export const MATCH_FIELDS = ["use_regex", "word", "ignore_case", "replace_all", "count"] as const;

/** Makes the commonest substitution, of plain text that stands once, without the rest of the file. False for any other. */
function replaceNearby(
  regions: readonly ReturnType<Draft["around"]>[],
  substitution: Substitution,
  name: string,
  part?: Span,
): boolean {
  const matcher = matcherOf(substitution);
  const [found, another] = regions.flatMap((region) =>
    allMatches(matcher, region.text, { name, within: part && follow(region, part), overlapping: true }).map(
      (match) => ({ region, match }),
    ),
  );
  // A line ending is taken from the lines around, and a pasted line number is told by the line's own.
  if (!found || another || !found.region.text.bytes.includes(LF) || /\d\t/.test(substitution.new_string)) return false;
  if (mayNotFit(found.region.text, found.match, substitution.new_string)) return false;
  applyMatches(found.region, matcher, [found.match], substitution, name);
  return true;
}

/** Opens the file, with the span of it to match in unless that is all. Refuses if matches have changed since the version named. */
export async function openPart(
  action: Shared,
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
    const isPlain = !action.use_regex && !action.ignore_case && (action.count ?? 1) === 1;
    const regions = isPlain && (part ? [draft.around(part, 1)] : site.lineIndex.regionsFor(action.old_string, draft));
    if (regions && replaceNearby(regions, action, file.name, part)) return;
    await withTrial(() => replaceMatches(draft, action, file.name, part && follow(draft, part)));
  },
});
