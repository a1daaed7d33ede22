import { expect, test } from "vitest";
import { matchesOf, withTimeLimit, withTrial } from "../../src/locate/matchers/time-limit.js";

test("work that is cut short at its first try starts over, if its regex comes to an end", async () => {
  let tries = 0;
  const found = await withTrial(() => {
    const matches = [];
    withTimeLimit(0, () => {
      for (const [match] of matchesOf(/a+/g, "a aa")) matches.push(match);
      for (tries++; tries === 1; );
    });
    return matches;
  });
  expect([found, tries]).toEqual([["a", "aa"], 2]);
});
