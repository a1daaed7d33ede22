import fc from "fast-check";
import { expect, test } from "vitest";
import { Positions } from "../../src/text/positions.js";

const characters = fc.array(fc.constantFrom("a", "é", "中", "😀", "\n", "\r\n"), { maxLength: 300, size: "max" });

test("every unit converts to every other and back", () => {
  const law = fc.property(characters, (pieces) => {
    const positions = new Positions(pieces.join(""));
    const heads = Array.from({ length: pieces.length + 1 }, (_, count) => pieces.slice(0, count).join(""));
    const expected = heads.map((head) => {
      const lines = head.split("\n");
      return [head.length, Buffer.byteLength(head), { line: lines.length - 1, character: lines.at(-1).length }];
    });
    expect(expected.map(([at]) => [at, positions.byteAt(at), positions.positionAt(at)])).toEqual(expected);
    expect(expected.map(([, byte, place]) => [positions.indexAtByte(byte), positions.indexAt(place)])).toEqual(
      expected.map(([at]) => [at, at]),
    );
  });
  fc.assert(law, { seed: 3, numRuns: 100 });
});

test("a position past the end of its line, or of the text, means that end", () => {
  const positions = new Positions("ab\r\ncd");
  expect([0, 1, 2].map((line) => positions.indexAt({ line, character: 9 }))).toEqual([2, 6, 6]);
});
