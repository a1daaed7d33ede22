import { execFileSync } from "node:child_process";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "./support/project.js";

const SEED = Number(process.env.SEED ?? 14);
const RUNS = Number(process.env.RUNS ?? 1);

/** Few lines, so that hunks have twins, and among them all that a reader could take for its own syntax. */
const LINES = [
  "a",
  "b",
  "  a",
  "\tb",
  "",
  " ",
  "é“",
  "a ",
  "-- a/f",
  "++ b/f",
  "- ",
  "-",
  "+",
  "@@ -1 +1 @@",
  "```",
  "\\ x",
  "diff --git a/f b/f",
  "*** End Patch",
  "=======",
  "<<<<<<< SEARCH",
];
const NAMES = ["f", "g.txt", "a/b", "b/a b", "née", 'q"t', "x#y", "n:12", "c+", "[id]"];

const line = fc.constantFrom(...LINES);
const edits = (item) =>
  fc.array(fc.tuple(fc.nat(40), fc.nat(3), fc.array(item, { maxLength: 3 })), { minLength: 1, maxLength: 4 });
const edited = (lines, changes) =>
  changes.reduce((all, [at, count, added]) => all.toSpliced(at % (all.length + 1), count, ...added), lines);

const saved = fc.record({
  ending: fc.constantFrom("\n", "\n", "\r\n", "mixed"),
  mark: fc.constantFrom("", "", "", "\ufeff"),
  final: fc.boolean(),
  mode: fc.constantFrom(0o644, 0o644, 0o755),
});
function textOf(lines, { ending, mark, final }) {
  const text = lines.map((one) => one + (ending === "mixed" ? ["\n", "\r\n"][one.length % 2] : ending)).join("");
  return mark + (final ? text : text.replace(/\r?\n$/, ""));
}

const history = fc.record({
  lines: fc.array(line, { maxLength: 40, size: "max" }),
  changes: edits(line),
  form: saved,
  newForm: fc.option(saved, { freq: 2 }),
  fate: fc.constantFrom("edit", "edit", "edit", "create", "delete", "rename", "copy"),
});

test("git's diff of random edits gives git's result, and undo the original", async () => {
  const folder = project();
  const workspace = await folder.library();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], {
      cwd: folder.root,
      env: folder.env,
      encoding: "utf8",
    });
  const tree = () => git("add", "-A") + git("write-tree");
  const put = (name, lines, form) => {
    folder.put(name, textOf(lines, form));
    fs.chmodSync(folder.at(name), form.mode);
  };
  const commands = [
    ["diff", "HEAD~", "-C"],
    ["diff", "HEAD~", "-U0"],
    ["diff", "HEAD~", "-U1", "--no-prefix"],
    ["format-patch", "-1", "--stdout"],
    ["show"],
  ];
  git("init", "-q");
  const samples = fc.sample(fc.array(history, { minLength: 30, maxLength: 30 }), {
    seed: SEED,
    numRuns: commands.length * RUNS,
  });
  for (const [run, files] of samples.entries()) {
    const named = files.map((file, nth) => ({ ...file, name: `${nth}/${NAMES[(nth + run) % NAMES.length]}` }));
    git("rm", "-rqf", "--ignore-unmatch", ".");
    for (const { name, lines, form, fate } of named) if (fate !== "create") put(name, lines, form);
    const before = tree();
    git("commit", "-qm", "before");
    for (const { name, lines, changes, form, newForm, fate } of named) {
      if (fate === "delete" || fate === "rename") fs.rmSync(folder.at(name));
      if (fate === "copy") put(`${name}2`, edited(lines, changes.slice(1)), form);
      if (fate !== "delete") put(fate === "rename" ? `to/${name}` : name, edited(lines, changes), newForm ?? form);
    }
    const after = tree();
    git("commit", "-qm", "after\n\n- a list\n+ in the message\n@@ too");
    const patch = git(...commands[run % commands.length]);
    git("reset", "-q", "--hard", "HEAD~");
    const { text } = await workspace.call("be-patch", { patch });
    expect(text, patch).toMatch(/^ok/);
    expect(tree(), git("diff", "--cached", after.trim())).toBe(after);
    expect(await workspace.rollback()).toMatchObject({ ok: true });
    expect(tree()).toBe(before);
  }
}, 600_000);

const join = (lines) => lines.map((one) => `${one}\n`).join("");
const code = fc.constantFrom("a", "b", "c", "d", "e", "  a", "  f", "", "}");

/** One change with its context, as a model would write it in each format. */
const FORMATS = {
  unified: ({ rows, at, old, fresh }) =>
    `--- a/f\n+++ b/f\n@@ -${at + 1},${old.length} +${at + 1},${fresh.length} @@\n${join(rows)}`,
  miscounted: ({ rows, at }) => `\`\`\`diff\n--- f\n+++ f\n@@ -${at + 1},2 +1,9 @@\n${join(rows)}\`\`\`\n`,
  numberless: ({ rows }) => `--- f\n+++ f\n@@ ... @@\n${join(rows)}`,
  envelope: ({ rows }) => `*** Begin Patch\n*** Update File: f\n@@\n${join(rows)}*** End Patch\n`,
  blocks: ({ old, fresh }) => `f\n<<<<<<< SEARCH\n${join(old)}=======\n${join(fresh)}>>>>>>> REPLACE\n`,
};

const change = fc
  .tuple(
    fc.array(code, { minLength: 8, maxLength: 30 }),
    fc.nat(),
    fc.nat(2),
    fc.array(code, { maxLength: 2 }),
    fc.integer({ min: 1, max: 3 }),
  )
  .map(([lines, place, count, others, context]) => {
    const start = 1 + (place % (lines.length - 4));
    const [at, added] = [Math.max(0, start - context), ["new", ...others]];
    const [above, removed, below] = [
      lines.slice(at, start),
      lines.slice(start, start + count),
      lines.slice(start + count, start + count + context),
    ];
    const rows = [
      [" ", above],
      ["-", removed],
      ["+", added],
      [" ", below],
    ].flatMap(([mark, some]) => some.map((one) => mark + one));
    const [before, after] = [lines, lines.toSpliced(start, count, ...added)].map(join);
    return { before, after, at, rows, old: [...above, ...removed, ...below], fresh: [...above, ...added, ...below] };
  });

async function trials(arbitrary, runs, judge) {
  const folder = project();
  const workspace = await folder.library();
  const apply = async (before, patch) => {
    folder.put("f", before);
    const { result, text } = await workspace.call("be-patch", { patch });
    expect(text).not.toMatch(/internal/);
    if (!result.ok) expect(folder.text("f")).toBe(before);
    return result.ok ? folder.text("f") : undefined;
  };
  await fc.assert(
    fc.asyncProperty(arbitrary, (value) => judge(value, apply)),
    { seed: SEED, numRuns: runs * RUNS },
  );
}

const format = fc.constantFrom(...Object.keys(FORMATS));

test(
  "a hunk is applied where it was meant, and refused only if it has a twin and no number",
  () =>
    trials(fc.tuple(change, format), 150, async ([sent, name], apply) => {
      const result = await apply(sent.before, FORMATS[name](sent));
      const text = `\n${sent.before}`;
      const hasTwin = text.indexOf(`\n${join(sent.old)}`) !== text.lastIndexOf(`\n${join(sent.old)}`);
      expect(result).toBe(hasTwin && name !== "unified" && name !== "miscounted" ? undefined : sent.after);
    }),
  600_000,
);

test(
  "a patch that is cut anywhere gives the whole change or none",
  () =>
    trials(
      fc.tuple(
        change,
        format.filter((name) => name !== "numberless"),
        fc.nat(),
      ),
      200,
      async ([sent, name, cut], apply) => {
        const patch = FORMATS[name](sent);
        expect([undefined, sent.after]).toContain(await apply(sent.before, patch.slice(0, cut % patch.length)));
      },
    ),
  600_000,
);

test("any jumble of patch lines is applied or refused, never an error of ours", () => {
  const scraps = [
    ...LINES,
    "--- a/f",
    "+++ b/f",
    "--- /dev/null",
    "+++ /dev/null",
    "@@",
    "@@ -0,0 +1 @@",
    "@@ f:1",
    "@@ :2+ @@ a",
    "@@ f",
    "-a",
    "+x",
    " b",
    "*** Begin Patch",
    "*** Update File: f",
    "*** Add File: ",
    "*** End of File",
    "f",
    ">>>>>>> REPLACE",
    "rename from f",
    "new mode 1",
    "cat <<EOF",
    "EOF",
    "\r",
    "\0",
  ];
  return trials(
    fc.tuple(change, format, edits(fc.constantFrom(...scraps))),
    300,
    async ([sent, name, damage], apply) => {
      await apply(sent.before, edited(FORMATS[name](sent).split("\n"), damage).join("\n")).catch((error) => {
        if (error.code !== "ENOENT") throw error;
      });
    },
  );
}, 600_000);
