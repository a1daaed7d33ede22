// `old_string` and `new_string` with `structural` rewrite code by its shape: in a file, a part of one, or a glob.
import type { StructuralMatcher } from "../../locate/matchers/structural.js";
import { refuse } from "../../problem.js";
import type { Span } from "../../text/splice.js";
import type { Text } from "../../text/text.js";
import type { Draft } from "../draft.js";
import type { FileRef } from "../files.js";
import { guardText, inPlaceOf } from "../guards.js";
import { follow } from "../region.js";
import { refuseSeveral, type Substitution } from "../replace-matches.js";
import { type CommonFields, defineAction, isOnManyFiles, type Site } from "./action.js";
import { MATCH_FIELDS, openPart } from "./substitute.js";
import { replaceInGlob } from "./substitute-in-glob.js";

type Rewrite = Substitution & CommonFields & { exclude?: string[] };

async function find(matcher: StructuralMatcher, action: Rewrite, file: FileRef, text: Text, within?: Span) {
  const { matches, splices, rewritten } = await matcher.find(file, text, within);
  const apply = (draft: Draft) => {
    guardText(action.new_string, inPlaceOf(matches[0] as Span, text, file.name), action.force);
    draft.apply(splices);
  };
  return { matches, count: matches.length, replaced: rewritten, apply };
}

async function rewriteFile(matcher: StructuralMatcher, action: Rewrite, site: Site): Promise<number> {
  const { count, replace_all, exclude } = action;
  if (exclude) refuse({ code: "unused_arguments", keys: ["exclude"], action: "old_string", user: "glob" });
  const matchesIn = async (text: Text) => (await matcher.find(site.files.locate(site.place.path), text)).matches;
  const { file, draft, part } = await openPart(action, site, matchesIn);
  const { matches, replaced, apply } = await find(matcher, action, file, draft.text, part && follow(draft, part));
  if (matches.length === 0) {
    await matcher.checkPattern([file.path]);
    matcher.refuseNoMatch();
  }
  if (count !== undefined && count !== matches.length)
    refuse({ code: "wrong_count", expected: count, found: matches.length, files: [] });
  if (matches.length > 1 && count === undefined && !replace_all) refuseSeveral(draft.text, matches);
  apply(draft);
  if (matches.length > 1 && replaced !== count) draft.notes.push({ kind: "replaced", count: replaced });
  return replaced;
}

export const rewrite = defineAction({
  needs: ["old_string", "new_string", "structural"],
  takes: [...MATCH_FIELDS, "exclude"],
  async plan(action, site) {
    const { use_regex, ignore_case } = action;
    if (use_regex || ignore_case)
      refuse({ code: "conflicting_arguments", keys: ["structural", use_regex ? "use_regex" : "ignore_case"] });
    const { StructuralMatcher } = await import("../../locate/matchers/structural.js");
    const matcher = new StructuralMatcher(action.old_string, action.new_string);
    const replaced = isOnManyFiles(site)
      ? await replaceInGlob(action, site, {
          matcher: matcher.candidates,
          find: (file, text) => find(matcher, action, file, text),
          async refuseNone(leftOut) {
            const { found } = await site.files.select(site.place.path, action.exclude ?? []);
            await matcher.checkPattern(found.map(({ path }) => path));
            return matcher.refuseNoMatch(leftOut);
          },
        })
      : await rewriteFile(matcher, action, site);
    if (replaced === 0) refuse({ code: "nothing_rewritten", missed: matcher.missed });
    for (const miss of matcher.missed) site.missed.push(miss);
  },
});
