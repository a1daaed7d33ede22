import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { project } from "./support/project.js";
import { EXTENSIONS, judgeFor, realFiles } from "./support/real-code.js";

const RUNS = Number(process.env.RUNS ?? 12);
const indentOf = (line) => /^[ \t]*/.exec(line)[0];

/** Declarations drawn at random, each in a workspace with its file, which is put back afterwards. */
async function forDeclarations(extension, check) {
  const [judge, folder, file] = [await judgeFor(extension), project(), `f.${extension}`];
  const workspace = await folder.library();
  const files = realFiles(extension).map(([path, text]) => [path, text.replace(/^\ufeff/, "")]);
  let tried = 0;
  for (const [one, other] of fc.sample(fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat())), {
    seed: 3,
    numRuns: RUNS * 20,
  })) {
    const [path, text] = files[one % files.length];
    const before = tried < RUNS && judge(text);
    if (!before) continue;
    folder.put(file, text);
    const { outline = [] } = (await workspace.read(file, { outline: true })).views[0];
    const declaration = outline[other % outline.length];
    const whole = text.split(/(?<=\n)/);
    const lines = declaration && whole.slice(declaration.start - 1, declaration.end);
    const address = `${file}#${declaration?.name}`;
    // A wrap is refused for a name that is not alone on its lines, or that fits several places.
    if (!lines || !(await workspace.edit([{ file_path: address, wrap: ["a", "b"] }], { preview: true })).ok) continue;
    const edit = async (operation) => {
      await workspace.read(file);
      const result = await workspace.edit([{ file_path: address, ...operation }]);
      expect(result.ok, `${path} ${address}: ${workspace.describe(result)}`).toBe(true);
      return folder.text(file);
    };
    tried++;
    await check({ ...declaration, edit, lines, whole, text, before, judge, folder, file, where: `${path} ${address}` });
  }
  expect(tried).toBeGreaterThan(Math.min(RUNS, 12) / 2);
}

describe.each(EXTENSIONS)("real .%s files", (extension) => {
  test("a declaration replaced by its own text, at its depth or from column 0, changes nothing", () =>
    forDeclarations(extension, async ({ edit, lines, start, text, before, where }) => {
      const depth = indentOf(lines[0]);
      const dedented = (keeps) =>
        lines
          .map((line, row) => (keeps(row) || !line.trim() || !line.startsWith(depth) ? line : line.slice(depth.length)))
          .join("");
      expect(await edit({ new_string: lines.join("") }), where).toBe(text);
      const isLeftOfIt = (line, row) => line.trim() && !line.startsWith(depth) && !before.inString.has(start + row);
      if (lines.some(isLeftOfIt)) return;
      expect(await edit({ new_string: dedented((row) => before.inString.has(start + row)) }), where).toBe(text);
    }));

  test("a wrap keeps every string", () =>
    forDeclarations(extension, async ({ edit, lines, before, judge, where }) => {
      if (extension === "yml" && lines[0].trimStart().startsWith("-")) return;
      const wrapped = await edit({
        wrap: [extension === "yml" ? "OPENER:" : "OPENER", extension === "yml" ? "" : "CLOSER"],
      });
      const frame = { py: ["if True:", ""], yml: ["OPENER:"] }[extension] ?? ["", ""];
      const after = judge(wrapped.replace(/OPENER:?/, frame[0]).replace("CLOSER", frame[1]));
      expect(
        after?.strings.filter((one) => one !== "OPENER"),
        where,
      ).toEqual(before.strings);
    }));

  test("a move to another file's top level and back keeps the code's shape and every string", () =>
    forDeclarations(extension, async ({ edit, lines, start, end, whole, before, judge, folder, file, where }) => {
      if (extension === "php" || start === 1) return;
      // Other lines hold the place open, so that the depth to come back to is known.
      const [depth, away] = [indentOf(lines[0]), `away.${extension}`];
      folder.put(
        file,
        whole
          .toSpliced(end, 0, `${/\n$/.test(lines.at(-1)) ? "" : "\n"}${depth}ANCHOR\n`)
          .toSpliced(start - 1, 0, `${depth}ANCHOR\n`)
          .join(""),
      );
      folder.put(away, "");
      const left = await edit({ file_path: `${file}:${start + 1}-${end + 1}`, move_to: away, keep_imports: true });
      expect(left.split("\n")[start], where).toContain("ANCHOR");
      const back = await edit({ file_path: `${away}:1-end`, move_to: `${file}:${start}+`, keep_imports: true });
      const after = judge(back.replace(/^[ \t]*ANCHOR\r?\n/gm, ""));
      expect([after?.shape, after?.strings], where).toEqual([before.shape, before.strings]);
    }));
});
