import { applyPatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diffHunks, diffSplices, hunksOf } from "../src/text/hunks.js";
import { applySplices, composeSplices, invertSplices, trimSplices } from "../src/text/splice.js";
import { splitLines, Text } from "../src/text/text.js";
import { formatHunks } from "../src/text/unified.js";

const OPTIONS = { seed: 7, numRuns: 1500 };

const bytes = (maxLength) =>
  fc.string({ unit: fc.constantFrom("a", "b", "\n", "\n"), maxLength }).map((text) => Buffer.from(text));

/** Sorted splices that may touch, be empty, or share a position. */
const splicesOf = (length) =>
  fc.array(fc.tuple(fc.nat(length), fc.nat(length), bytes(4)), { maxLength: 5 }).map((raw) => {
    const cuts = raw.flatMap((one) => one.slice(0, 2)).sort((a, b) => a - b);
    return raw.map(([, , insert], index) => ({ from: cuts[2 * index], to: cuts[2 * index + 1], insert }));
  });

const edited = bytes(20).chain((before) =>
  splicesOf(before.length).map((splices) => ({ before, splices, after: applySplices(before, splices) })),
);

const law = (name, arbitrary, holds) =>
  test(name, () =>
    fc.assert(
      fc.property(arbitrary, (value) => void holds(value)),
      OPTIONS,
    ),
  );

describe("splices", () => {
  law("the inverse restores the bytes", edited, ({ before, splices, after }) =>
    expect(applySplices(after, invertSplices(before, splices))).toEqual(before),
  );

  law("trimming keeps the effect", edited, ({ before, splices, after }) =>
    expect(applySplices(before, trimSplices(before, splices))).toEqual(after),
  );

  law(
    "composing equals applying in turn",
    edited.chain((first) => splicesOf(first.after.length).map((second) => ({ ...first, second }))),
    ({ before, splices, after, second }) => {
      const composed = composeSplices(splices, second);
      expect(applySplices(before, composed)).toEqual(applySplices(after, second));
      expect(composed.every(({ from, to }, index) => from <= to && from >= (composed[index - 1]?.to ?? 0))).toBe(true);
    },
  );
});

describe("hunks", () => {
  const rebuilt = (before, after, hunks) => {
    const [lines, fresh] = [splitLines(before.string), splitLines(after.string)];
    for (const { start, removed, newStart, added } of hunks.toReversed())
      lines.splice(start - 1, removed, ...fresh.slice(newStart - 1, newStart - 1 + added));
    return lines;
  };
  const texts = edited.map(({ before, after, splices }) => ({
    before: new Text(before),
    after: new Text(after),
    splices,
  }));

  law("those of splices and those of a diff both lead to the new lines", texts, ({ before, after, splices }) => {
    expect(rebuilt(before, after, hunksOf(before, after, splices))).toEqual(splitLines(after.string));
    expect(rebuilt(before, after, diffHunks(before, after))).toEqual(splitLines(after.string));
    expect(before.apply(diffSplices(before, after)).string).toBe(after.string);
  });

  law("another program can apply their patch", texts, ({ before, after, splices }) =>
    expect(
      applyPatch(before.string, `--- a\n+++ b\n${formatHunks(before, after, hunksOf(before, after, splices))}`),
    ).toBe(after.string),
  );
});

law(
  "the line index agrees with splitting, also after an edit",
  fc.tuple(fc.array(fc.nat(700), { maxLength: 30 }), fc.nat(9000)),
  ([widths, cut]) => {
    const original = Text.of(widths.map((width) => "é".repeat(width)).join("\n"));
    expect(original.lineCount).toBe(splitLines(original.string).length);
    const at = original.startOfLine(Math.min(cut, original.length));
    const text = original.apply([{ from: at, to: at, insert: Buffer.from("x\ny\n") }]);
    const lines = splitLines(text.string);
    expect(lines.map((_, index) => text.line(index + 1))).toEqual(lines.map((line) => line.replace("\n", "")));
    expect(lines.map((_, index) => text.lineAt(text.lineStart(index + 1)))).toEqual(lines.map((_, index) => index + 1));
  },
);
