// `old_string` and `new_string` on a glob or a folder replace in every file, given `replace_all` or the right `count`.
import { allMatches, type Matcher } from "../../locate/matchers/matcher.js";
import { withTrial } from "../../locate/matchers/time-limit.js";
import { type LeftOut, type Problem, problemsOf, Refusal, refuse } from "../../problem.js";
import type { Text } from "../../text/text.js";
import type { Draft } from "../draft.js";
import type { FileRef } from "../files.js";
import type { Operation } from "../operation.js";
import { applyMatches, matcherOf } from "../replace-matches.js";
import { defineAction, hasGuard, isOnManyFiles, isWholeFile, type Site } from "./action.js";
import { MATCH_FIELDS } from "./substitute.js";

/** The matches in one file. `apply` replaces `replaced` of them. */
interface Matched {
  readonly count: number;
  readonly replaced: number;
  apply(draft: Draft): void;
}

interface Replacer {
  /** Picks the files to open. */
  readonly matcher: Matcher;
  find(file: FileRef, text: Text): Promise<Matched>;
  refuseNone(leftOut: LeftOut): Promise<never>;
}

/** Gives the number of matches replaced. */
export async function replaceInGlob(
  action: Pick<Operation, "old" | "exclude" | "count" | "replace_all">,
  site: Site,
  { matcher, find, refuseNone }: Replacer,
): Promise<number> {
  const { files, tree, place } = site;
  if (!isWholeFile(site)) refuse({ code: "conflicting_arguments", keys: ["file_path"] });
  if (hasGuard(action, site))
    refuse({ code: "conflicting_arguments", keys: ["glob", place.version ? "viewed_code_id" : "old"] });
  const { found, covers, leftOut } = await files.select(place.path, action.exclude ?? [], matcher);
  const changed = tree.targeted.filter(({ path }) => covers(path));
  const candidates = [...new Map([...found, ...changed].map((file) => [file.path, file])).values()];
  let replaced = 0;
  const counts: { file: string; count: number }[] = [];
  const problems: Problem[] = [];
  for (const file of tree.oneByOne(candidates)) {
    await files.pace();
    const text = tree.find(file, place.encoding)?.draft.text;
    const matched = text && (await find(file, text));
    if (!matched?.count) continue;
    counts.push({ file: file.name, count: matched.count });
    if (matched.replaced === 0) continue;
    replaced += matched.replaced;
    site.reached.add(file, matched.replaced);
    try {
      matched.apply(tree.edit(file));
    } catch (error) {
      problems.push(...problemsOf(error, { file: file.name }));
    }
  }
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) await refuseNone(leftOut);
  if (total !== (action.count ?? (action.replace_all && total)))
    refuse({ code: "wrong_count", expected: action.count, found: total, files: counts });
  if (problems.length > 0) throw new Refusal(problems);
  for (const name of leftOut.protected ?? []) files.withheld.add(name);
  return replaced;
}

export const substituteInGlob = defineAction({
  needs: ["old_string", "new_string"],
  takes: [...MATCH_FIELDS, "exclude"],
  on: isOnManyFiles,
  async plan(action, site) {
    const matcher = matcherOf(action);
    await replaceInGlob(action, site, {
      matcher,
      async find({ name }, text) {
        const matches = await withTrial(() => allMatches(matcher, text, { name }));
        const apply = (draft: Draft) => applyMatches(draft, matcher, matches, action, name);
        return { count: matches.length, replaced: matches.length, apply };
      },
      refuseNone: (leftOut) => refuse({ code: "wrong_count", expected: action.count, found: 0, files: [], leftOut }),
    });
  },
});
