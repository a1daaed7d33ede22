// `old_string` and `new_string` on a glob replace in every file, if the matches add up to `count`.
import { allMatches } from "../../locate/matchers/matcher.js";
import { matcherFor } from "../../locate/matchers/pattern.js";
import { type Problem, problemsOf, Refusal, refuse } from "../../problem.js";
import { applyMatches } from "../replace-matches.js";
import { defineAction, isOnGlob, isWholeFile } from "./action.js";
import { MATCH_FIELDS } from "./substitute.js";

export const substituteInGlob = defineAction({
  needs: ["old_string", "new_string"],
  takes: [...MATCH_FIELDS, "exclude"],
  on: isOnGlob,
  async plan(action, site) {
    const { files, tree, place } = site;
    if (!isWholeFile(site)) refuse({ code: "conflicting_arguments", keys: ["file_path"] });
    if (action.old !== undefined || place.version !== undefined)
      refuse({ code: "conflicting_arguments", keys: ["glob", place.version ? "viewed_code_id" : "old"] });
    const matcher = matcherFor(action.old_string, action);
    const { found, covers } = await files.select(place.path, action.exclude ?? [], matcher);
    const candidates = new Map(
      [...found, ...tree.targeted.filter(({ path }) => covers(path))].map((file) => [file.path, file]),
    );
    const counts: { file: string; count: number }[] = [];
    const problems: Problem[] = [];
    for (const file of candidates.values()) {
      const text = tree.find(file, place.encoding)?.draft.text;
      const matches = text ? allMatches(matcher, text, { name: file.name }) : [];
      if (matches.length === 0) continue;
      counts.push({ file: file.name, count: matches.length });
      try {
        applyMatches(tree.edit(file), matcher, matches, action, file.name);
      } catch (error) {
        problems.push(...problemsOf(error, { file: file.name }));
      }
    }
    const total = counts.reduce((sum, { count }) => sum + count, 0);
    if (total === 0 || total !== action.count)
      refuse({ code: "wrong_count", expected: action.count, found: total, files: counts });
    if (problems.length > 0) throw new Refusal(problems);
  },
});
