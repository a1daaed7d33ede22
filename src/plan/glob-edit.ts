import { problemsOf, Refusal, refuse } from "../problem.js";
import type { Place, Planning } from "./place.js";
import { applyMatches, finderFor, type Substitution } from "./replace-matches.js";

/** Replaces in every file of a glob, if the matches add up to `count`. */
export async function editGlob(
  place: Place,
  substitution: Substitution,
  exclude: readonly string[],
  planning: Planning,
): Promise<void> {
  const { files, tree } = planning;
  if (place.part || place.gap) refuse({ code: "conflicting_arguments", keys: ["file_path"] });
  const finder = finderFor(substitution);
  const { found, covers } = await files.select(place.path, exclude, finder);
  const candidates = new Map(
    [...found, ...tree.targeted.filter(({ path }) => covers(path))].map((file) => [file.path, file]),
  );
  const opened = [...candidates.values()].flatMap((file) => {
    const draft = tree.find(file, place.encoding)?.draft;
    return draft ? [{ file, draft }] : [];
  });
  const hits = finder
    .timed(() => opened.map(({ file, draft }) => ({ file, matches: finder.all(draft.text, { name: file.name }) })))
    .filter(({ matches }) => matches.length > 0);
  const total = hits.reduce((sum, { matches }) => sum + matches.length, 0);
  if (total === 0 || total !== substitution.count) {
    const counts = hits.map(({ file, matches }) => ({ file: file.name, count: matches.length }));
    refuse({ code: "wrong_count", expected: substitution.count, found: total, files: counts });
  }
  const problems = hits.flatMap(({ file, matches }) => {
    try {
      applyMatches(tree.edit(file), matches, substitution, file.name);
      return [];
    } catch (error) {
      return problemsOf(error, { file: file.name });
    }
  });
  if (problems.length > 0) throw new Refusal(problems);
}
