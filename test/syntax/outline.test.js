import { describe, expect, test } from "vitest";
import { Syntax } from "../../src/syntax/syntax.js";
import { Text } from "../../src/text/text.js";
import { brief, outline, unmatched } from "./helpers.js";
import { SAMPLES } from "./samples.js";

describe.each(Object.entries(SAMPLES))("%s", (path, sample) => {
  test("has its outline", async () => {
    expect((await outline(path, sample.source)).join(", ")).toBe(sample.outline);
  });

  test("has the same outline with CRLF", async () => {
    expect((await outline(path, sample.source.replaceAll("\n", "\r\n"))).join(", ")).toBe(sample.outline);
  });

  test("is balanced", async () => {
    expect(await unmatched(path, sample.source)).toEqual([]);
  });
});

describe.each(Object.entries(SAMPLES).filter(([path]) => !/vue|svelte/.test(path)))(
  "%s, too large to parse",
  (path, sample) => {
    const scanned = () => new Syntax({ largestFile: 0 }).structure(path, Text.of(sample.source));

    test("is balanced", async () => {
      expect((await scanned()).balance(false).unmatched).toEqual([]);
    });

    test("has only functions that the parser finds", async () => {
      const functions = (await scanned()).outline().filter(({ kind }) => kind === "function" || kind === "rule");
      expect(functions).not.toEqual([]);
      for (const found of functions) expect(sample.outline).toContain(brief(found));
    });
  },
);
