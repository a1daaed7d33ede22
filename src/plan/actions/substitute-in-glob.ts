// `old_string` and `new_string` on a glob replace in every file, given `replace_all` or the right `count`.
import { isBareGlob } from "../../locate/address.js";
import { allMatches } from "../../locate/matchers/matcher.js";
import { type Problem, problemsOf, Refusal, refuse } from "../../problem.js";
import type { FileRef } from "../files.js";
import { applyMatches, matcherOf } from "../replace-matches.js";
import { defineAction, isOnGlob, isWholeFile } from "./action.js";
import { MATCH_FIELDS } from "./substitute.js";

const isAtTop = ({ name }: FileRef) => !name.includes("/");

export const substituteInGlob = defineAction({
  needs: ["old_string", "new_string"],
  takes: [...MATCH_FIELDS, "exclude"],
  on: isOnGlob,
  async plan(action, site) {
    const { files, tree, place } = site;
    if (!isWholeFile(site)) refuse({ code: "conflicting_arguments", keys: ["file_path"] });
    if (action.old !== undefined || place.version !== undefined)
      refuse({ code: "conflicting_arguments", keys: ["glob", place.version ? "viewed_code_id" : "old"] });
    const matcher = matcherOf(action);
    const { found, covers, leftOut } = await files.select(place.path, action.exclude ?? [], matcher);
    const changed = tree.targeted.filter(({ path }) => covers(path));
    let candidates = [...new Map([...found, ...changed].map((file) => [file.path, file])).values()];
    const matchesIn = (file: FileRef) => {
      const text = tree.find(file, place.encoding)?.draft.text;
      return text ? allMatches(matcher, text, { name: file.name }) : [];
    };
    // `*.ts` may be meant for the top folder alone, as in a shell. Where that makes a difference, only a count can tell.
    const isUnclear = isBareGlob(place.path) && !place.path.includes("**") && !candidates.every(isAtTop);
    let top = 0;
    for (const file of tree.oneByOne(isUnclear ? candidates.filter(isAtTop) : [])) top += matchesIn(file).length;
    if (top > 0 && top === action.count) candidates = candidates.filter(isAtTop);
    const counts: { file: string; count: number }[] = [];
    const problems: Problem[] = [];
    for (const file of tree.oneByOne(candidates)) {
      const matches = matchesIn(file);
      if (matches.length === 0) continue;
      site.reached.add(file, matches.length);
      counts.push({ file: file.name, count: matches.length });
      try {
        applyMatches(tree.edit(file), matcher, matches, action, file.name);
      } catch (error) {
        problems.push(...problemsOf(error, { file: file.name }));
      }
    }
    const total = counts.reduce((sum, { count }) => sum + count, 0);
    if (top > 0 && top < total && total !== action.count)
      refuse({ code: "unclear_depth", glob: place.path, top, all: total });
    if (total === 0) refuse({ code: "wrong_count", expected: action.count, found: 0, files: [], leftOut });
    if (total !== (action.count ?? (action.replace_all && total)))
      refuse({ code: "wrong_count", expected: action.count, found: total, files: counts });
    if (problems.length > 0) throw new Refusal(problems);
  },
});
