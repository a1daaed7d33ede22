import fc from "fast-check";
import { expect, test } from "vitest";
import { findRuns } from "../../src/plan/patch/occurrences.js";

test("one pass finds each run of lines wherever a plain search does", () => {
  const lines = (...texts) => fc.array(fc.constantFrom(...texts), { maxLength: 6 });
  const file = fc.array(lines("a", "b", "other")).map((parts) => parts.flat());
  const law = fc.property(fc.array(lines("a", "b", "absent")), file, (runs, all) => {
    const startsOf = (run) =>
      [...all.keys()].filter((at) => run.length > 0 && run.every((line, row) => all[at + row] === line));
    expect(findRuns(runs, all)).toEqual(runs.map(startsOf));
  });
  fc.assert(law, { seed: 4, numRuns: 500 });
});
