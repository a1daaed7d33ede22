import type { CallFiles } from "../files/call-files.js";
import { Outcome } from "../history/outcome.js";
import type { PlannedFile } from "../plan/tree.js";
import type { Change } from "../transaction/change.js";

/** What the commit must do at a planned path: nothing, if its bytes stay as they are. */
export function toChange({ file, result }: PlannedFile, files: CallFiles): Change[] {
  const before = files.load(file);
  if (!result) return [{ file, before, after: undefined }];
  const { document, origin, rawSplices } = result;
  const source = origin ? files.load(origin) : undefined;
  const after = { document, mode: source?.stats.mode, owner: source?.stats };
  if (origin?.path === file.path) return rawSplices.length > 0 ? [{ file, before, after, splices: rawSplices }] : [];
  return [{ file, before, after, movedFrom: origin && source && { ...source, file: origin } }];
}

/** A plan as its answer tells it, in which a rename is one outcome rather than a removal and a creation. */
export function toOutcomes(planned: readonly PlannedFile[]): Outcome[] {
  const movedAway = new Set(
    planned.flatMap(({ file, result }) =>
      result?.origin && result.origin.path !== file.path ? result.origin.path : [],
    ),
  );
  return planned.flatMap(({ file, before, result }) => {
    if (!result) return movedAway.has(file.path) ? [] : new Outcome({ file, before, after: undefined });
    const { document: after, base, origin, splices, notes, overwritten } = result;
    if (!origin)
      return new Outcome({ file, before: movedAway.has(file.path) ? undefined : before, after, notes, whole: true });
    return new Outcome({
      file,
      before: base,
      after,
      from: origin.path === file.path ? undefined : origin,
      splices,
      notes,
      whole: overwritten,
    });
  });
}
