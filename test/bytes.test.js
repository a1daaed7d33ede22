import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { deleteLines, diffText, editLines, insertLines, replaceLines, replaceText } from "../src/plan/strings.js";
import { project } from "./support/project.js";

const FORMATS = [
  { encoding: "utf-8", mark: "", letters: "aé中😀 \t" },
  { encoding: "utf-8", mark: "\ufeff", letters: "aé中😀 " },
  { encoding: "utf-16le", mark: "\ufeff", letters: "aéĊ中😀 " },
  { encoding: "utf-16be", mark: "\ufeff", letters: "aéĊ中😀 " },
  { encoding: "windows-1252", mark: "", letters: "aé€“ ", named: true },
  { encoding: "shift_jis", mark: "", letters: "a表ソ ", named: true },
  { encoding: "gbk", mark: "", letters: "a中文 ", named: true },
];

const ending = fc.constantFrom("\n", "\r\n");
const words = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
const encode = ({ encoding, mark }, text) => Buffer.from(iconv.encode(mark + text, encoding, { addBOM: false }));

const files = fc.constantFrom(...FORMATS).chain((format) =>
  fc.record({
    format: fc.constant(format),
    lines: fc.array(fc.tuple(words(format.letters), ending), { minLength: 1, maxLength: 8 }),
    terminated: fc.boolean(),
    target: fc.nat(),
    fresh: words(format.letters),
    how: fc.constantFrom("line", "text", "regex"),
  }),
);

test("bytes outside an edit never change, and a rollback restores the rest", async () => {
  const folder = project();
  const workspace = await folder.library();
  let run = 0;
  const property = fc.asyncProperty(files, async ({ format, lines, terminated, target, fresh, how }) => {
    const [name, at] = [`${run++}.txt`, target % lines.length];
    const joined = (middle) =>
      lines
        .map(
          ([text, end], index) =>
            `${text}${index === at ? middle : "."}${index < lines.length - 1 || terminated ? end : ""}`,
        )
        .join("");
    const [before, after] = [encode(format, joined("<old>")), encode(format, joined(`<${fresh}>`))];
    folder.put(name, before);
    const operation = {
      line: { file_path: `${name}:${at + 1}`, new_string: `${lines[at][0]}<${fresh}>` },
      text: { file_path: name, old_string: "<old>", new_string: `<${fresh}>` },
      regex: { file_path: name, old_string: "(<)o.d>", new_string: `$1${fresh}>`, use_regex: true },
    }[how];
    const result = await workspace.edit([operation], { encoding: format.named ? format.encoding : undefined });
    expect(result.problems).toEqual([]);
    expect(folder.bytes(name)).toEqual(after);
    await workspace.rollback();
    expect(folder.bytes(name)).toEqual(before);
  });
  await fc.assert(property, { seed: 11, numRuns: 250 });
});

const batches = fc.record({
  plan: fc.array(
    fc.record({
      action: fc.constantFrom("keep", "replace", "delete", "insert"),
      span: fc.integer({ min: 1, max: 2 }),
      order: fc.nat(),
    }),
    { minLength: 1, maxLength: 7 },
  ),
  end: ending,
  terminated: fc.boolean(),
});

test("a batch of line edits, in any order, equals the same edits made bottom-up", () => {
  const property = fc.property(batches, ({ plan, end, terminated }) => {
    const lines = ["first", "second"];
    const changes = plan.flatMap(({ action, span, order }, index) => {
      const start = lines.length + 1;
      lines.push(...Array.from({ length: span }, (_, offset) => `line ${start + offset}`));
      const content = action === "delete" ? "" : `new ${index}\nmore`;
      return action === "keep"
        ? []
        : { start: action === "insert" ? start + span : start, end: lines.length, content, order };
    });
    const source = lines.join(end) + (terminated ? end : "");
    const model = [...lines];
    for (const { start, end: last, content } of changes.toReversed())
      model.splice(start - 1, last - start + 1, ...(content ? content.split("\n") : []));
    const expected = model.join(end) + (terminated ? end : "");
    expect(
      editLines(
        source,
        changes.toSorted((a, b) => a.order - b.order),
      ),
    ).toBe(expected);
    expect(changes.reduceRight((text, change) => editLines(text, [change]), source)).toBe(expected);
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test("replace_all agrees with JavaScript, whatever the line endings", () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom("a", "b", "é", "\n"), minLength: 1, maxLength });
  const property = fc.property(text(14), text(3), text(3), ending, fc.boolean(), (body, from, to, end, use_regex) => {
    const source = `${body}${from}\n`;
    const edited = replaceText(source.replaceAll("\n", end), from, to, { replace_all: true, use_regex });
    expect(edited).toBe(source.replaceAll(from, to).replaceAll("\n", end));
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});

test("the pure functions edit strings and throw typed problems", () => {
  expect(replaceLines("\ufeffa\r\nb", 2, 2, "B\nC\n")).toBe("\ufeffa\r\nB\r\nC");
  expect(insertLines("", 0, "a")).toBe("a\n");
  expect(deleteLines("a\nb", 2)).toBe("a");
  expect(diffText("a\n", "b\n")).toBe("@@ -1,1 +1,1 @@\n-a\n+b\n");
  expect(() => deleteLines("a\n", 2)).toThrow(
    expect.objectContaining({ problems: [expect.objectContaining({ code: "bad_lines", total: 1 })] }),
  );
});
