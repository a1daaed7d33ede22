// Random expressions, rewritten by shape and judged by the language's own parser: right, and with no needless parentheses.
import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { judge, shapeOf } from "../bench/patterns/judge.mjs";
import { PYTHON, SCRIPT } from "../bench/patterns/parsers.mjs";
import { project } from "./support/project.js";

const SAMPLES = Number(process.env.SAMPLES ?? 120);

/** Each `_` of a form is an expression. No form has parentheses of its own, except a call's. */
const LANGUAGES = {
  ts: {
    language: SCRIPT,
    forms: [
      "_ + _",
      "_ * _",
      "_ ** _",
      "_ && _",
      "_ || _",
      "_ === _",
      "_ in _",
      "- _",
      "!_",
      "typeof _",
      "_ ? _ : _",
      "_.p",
      "_[_]",
      "[_]",
      "g(_)",
      "y => _",
      "1",
    ],
    replacements: ["$A + $B", "$B ** $A", "$A.p[$B]", "!$A || $B", "$A ? $B : c", "-$A * $B", "z => $A"],
  },
  py: {
    language: PYTHON,
    forms: [
      "_ + _",
      "_ * _",
      "_ ** _",
      "_ and _",
      "_ or _",
      "_ < _",
      "_ in _",
      "_ | _",
      "-_",
      "not _",
      "_ if _ else _",
      "_.p",
      "_[_]",
      "[_]",
      "g(_)",
      "lambda: _",
    ],
    replacements: ["$A + $B", "$B ** $A", "$A.p[$B]", "not $A or $B", "$A if $B else c", "$A == $B", "lambda: $A"],
  },
};

function expressions(forms) {
  const fill = (form, parts) => form.split("_").reduce((text, piece, index) => text + parts[index - 1] + piece);
  const deep = (depth) =>
    depth === 0
      ? fc.constantFrom("a", "b")
      : fc
          .tuple(
            fc.oneof(fc.constantFrom(...forms), fc.constantFrom("f(_, _)", "a")),
            fc.array(deep(depth - 1), { minLength: 3, maxLength: 3 }),
          )
          .map(([form, parts]) => fill(form, parts));
  return fc.sample(deep(3), { seed: 14, numRuns: SAMPLES }).filter((code) => code.includes("f("));
}

/** The code without each of its grouping pairs in turn. */
function withoutEachPair(code) {
  const open = [];
  return [...code.matchAll(/[()]/g)].flatMap(({ 0: mark, index }) => {
    const from = mark === "(" ? void open.push(index) : open.pop();
    const groups = from !== undefined && !/\w/.test(code[from - 1]);
    return groups ? `${code.slice(0, from)}${code.slice(from + 1, index)}${code.slice(index + 1)}` : [];
  });
}

for (const [extension, { language, forms, replacements }] of Object.entries(LANGUAGES)) {
  const name = `f.${extension}`;
  const parse = (lines) => language.parse(lines.map((line) => [name, line]));
  const isMissing = extension === "py" && spawnSync("python3", ["-V"]).error;
  test.skipIf(isMissing).each(replacements)(
    `${extension}: f($A, $B) to %s`,
    async (replacement) => {
      const all = expressions(forms).map((code) => `x = ${code};`);
      const trees = parse(all);
      const lines = all.filter((_, index) => trees[index]);
      const folder = project({ [name]: lines.join("\n") });
      const operation = {
        file_path: name,
        old_string: "f($A, $B)",
        new_string: replacement,
        structural: true,
        replace_all: true,
      };
      const { missed } = await (await folder.library()).edit([operation]);
      expect(missed.map(({ line }) => lines[line - 1])).toEqual([]);

      const results = folder.text(name).split("\n");
      const [before, after] = [trees.filter(Boolean), parse(results)];
      const shapes = [operation.old_string, replacement].map((each) => shapeOf(each, language));
      expect(
        results.flatMap((line, index) =>
          judge(before[index], after[index], ...shapes)?.left === 0 ? [] : [lines[index], line],
        ),
      ).toEqual([]);
      const barer = results.flatMap((line, index) => withoutEachPair(line).map((code) => ({ code, index })));
      const needless = parse(barer.map(({ code }) => code)).flatMap((tree, at) =>
        JSON.stringify(tree) === JSON.stringify(after[barer[at].index]) ? results[barer[at].index] : [],
      );
      expect(needless).toEqual([]);
    },
    120_000,
  );
}
