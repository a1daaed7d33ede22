// Deletes names drawn from real code. RUNS and REAL_CODE widen the search.
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { EXTENSIONS, judgeFor, realFiles } from "../support/real-code.js";

const RUNS = Number(process.env.RUNS ?? 10);
const COMMENT = /\/\*[\s\S]*?\*\/|^=begin[\s\S]*?^=end|(?:\/\/|#).*/gm;
const words = (rows) => rows.join("\n").replace(COMMENT, "").match(/\w+/g)?.join(" ") ?? "";

test.each(EXTENSIONS.filter((one) => one !== "yml"))(
  "deleting a name of real .%s code leaves every other name",
  async (extension) => {
    const [judge, folder, file, files] = [await judgeFor(extension), project(), `f.${extension}`, realFiles(extension)];
    const workspace = await folder.library();
    const outline = async () => (await workspace.read(file, { outline: true })).views[0].outline;
    const draws = fc.sample(fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat())), { seed: 5, numRuns: RUNS * 10 });
    const failures = [];
    let deleted = 0;
    for (const [one, other] of draws) {
      const [path, text] = files[one % files.length];
      if (deleted === RUNS || !judge(text)) continue;
      folder.put(file, text);
      const names = await outline();
      const gone = names[other % names.length];
      if (!gone || names.filter(({ name }) => name === gone.name).length > 1) continue;
      const result = await workspace.edit([{ file_path: `${file}#${gone.name}`, delete: true }]);
      // A name that is also another's alias, or that can't leave its statement.
      if (!result.ok && ["ambiguous", "shared_declaration"].includes(result.problems[0].code)) continue;
      deleted++;
      const inside = names
        .slice(names.indexOf(gone) + 1)
        .filter(({ start, end, depth }) => depth > gone.depth && start >= gone.start && end <= gone.end);
      const left = new Set((await outline()).map(({ name }) => name));
      const lost = names.filter((name) => name !== gone && !inside.includes(name) && !left.has(name.name));
      const [rows, after] = [text.split("\n"), folder.text(file)];
      const kept = words(after.split("\n"));
      const keepsCode =
        kept.startsWith(words(rows.slice(0, gone.start - 1))) && kept.endsWith(words(rows.slice(gone.end)));
      // Without its only member, a Python class has no body, and the answer must say so.
      const isSound =
        result.ok && (result.files[0].syntax ? extension === "py" || extension === "bash" : judge(after) !== undefined);
      if (lost.length > 0 || !keepsCode || !isSound)
        failures.push(`${path}#${gone.name} lost [${lost.map(({ name }) => name)}] ${workspace.describe(result)}`);
    }
    expect(failures).toEqual([]);
    expect(deleted).toBeGreaterThan(Math.min(RUNS, 10) / 2);
  },
  600_000,
);
