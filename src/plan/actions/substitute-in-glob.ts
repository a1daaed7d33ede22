// `old_string` and `new_string` on a glob replace in every file, if the matches add up to `count`.
import { allMatches, forEachFile } from "../../locate/matchers/matcher.js";
import { matcherFor } from "../../locate/matchers/pattern.js";
import { problemsOf, Refusal, refuse } from "../../problem.js";
import type { Span } from "../../text/splice.js";
import type { FileRef } from "../files.js";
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
    const opened = [...candidates.values()].flatMap((file) => {
      const text = tree.find(file, place.encoding)?.draft.text;
      return text ? { file, text } : [];
    });
    const hits: { file: FileRef; matches: Span[] }[] = [];
    forEachFile(matcher, opened, ({ file, text }) => {
      const matches = allMatches(matcher, text, { name: file.name });
      if (matches.length > 0) hits.push({ file, matches });
    });
    const total = hits.reduce((sum, { matches }) => sum + matches.length, 0);
    if (total === 0 || total !== action.count) {
      const counts = hits.map(({ file, matches }) => ({ file: file.name, count: matches.length }));
      refuse({ code: "wrong_count", expected: action.count, found: total, files: counts });
    }
    const problems = hits.flatMap(({ file, matches }) => {
      try {
        applyMatches(tree.edit(file), matcher, matches, action, file.name);
        return [];
      } catch (error) {
        return problemsOf(error, { file: file.name });
      }
    });
    if (problems.length > 0) throw new Refusal(problems);
  },
});
