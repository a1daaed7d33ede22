// The forms in which one file's real change is sent: git's own diff, and that diff as models retell or damage it.
import { spawnSync } from "node:child_process";
import { shortForm } from "../replay/deftedit.mjs";
import { Sandbox } from "../support/sandbox.mjs";

const NUMBERS = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Git's diff of a file, as its head and its hunks. A hunk's anchor is the line that git quotes after the numbers. */
export function gitDiff({ path, before, after }, context) {
  const { root, env } = new Sandbox([
    [`a/${path}`, before.join("")],
    [`b/${path}`, after.join("")],
  ]);
  const args = ["diff", "--no-index", "--no-prefix", `-U${context}`, `a/${path}`, `b/${path}`];
  const [head, ...rest] = spawnSync("git", args, { cwd: root, env, encoding: "utf8" }).stdout.split(/^(?=@@ )/m);
  const hunks = rest.map((hunk) => {
    const [header, ...rows] = hunk.slice(0, -1).split("\n");
    return { header, anchor: header.replace(NUMBERS, ""), rows };
  });
  return { head, hunks };
}

const lines = (all) => all.map((line) => `${line}\n`).join("");
const names = (path) => `--- a/${path}\n+++ b/${path}\n`;
const body = ({ hunks }, headerOf, rowsOf = (rows) => rows) =>
  hunks.map((hunk, nth) => lines([headerOf(hunk, nth), ...rowsOf(hunk.rows)])).join("");
const asWritten = ({ header }) => header;
const numberless = () => "@@ ... @@";

/** Each count is off by up to three, the same way in every run. */
const miscounted = ({ header }, nth) =>
  header.replace(NUMBERS, (_, old, oldCount = 1, fresh, freshCount = 1) => {
    const off = (count, salt) => Math.max(1, Number(count) + [-3, -2, -1, 1, 2, 3][(Number(old) + nth + salt) % 6]);
    return `@@ -${old},${off(oldCount, 0)} +${fresh},${off(freshCount, Number(fresh))} @@`;
  });

const misnumbered = ({ header }, nth) =>
  header.replace(/(?<=[-+])\d+(?=[, ])/g, (line) => Number(line) + 5 + ((nth * 7) % 11));

function dedented(rows) {
  const indents = rows.filter((row) => /^[-+ ]\s*\S/.test(row)).map((row) => /^.([ \t]*)/.exec(row)[1].length);
  const margin = Math.min(...indents);
  return rows.map((row) => (row[0] === "\\" ? row : row[0] + row.slice(1 + margin)));
}

const side = (rows, mark) => lines(rows.filter((row) => row[0] === " " || row[0] === mark).map((row) => row.slice(1)));
const block = (path, { rows }) =>
  `${path}\n<<<<<<< SEARCH\n${side(rows, "-")}=======\n${side(rows, "+")}>>>>>>> REPLACE\n`;

/**
 * Each takes the file and its diffs with three lines of context (`wide`) and with one (`narrow`).
 * A form with `keepsEnd` can't speak of the final newline, so the file must keep or lack it as before.
 */
export const FORMS = {
  "as git wrote it": { patch: ({ wide }) => wide.head + body(wide, asWritten) },
  "with wrong counts": { patch: ({ path, wide }) => names(path) + body(wide, miscounted) },
  "on a CRLF file": { patch: ({ wide }) => wide.head + body(wide, asWritten), crlf: true },
  "with wrong line numbers": { patch: ({ path, wide }) => names(path) + body(wide, misnumbered) },
  "with no numbers": { patch: ({ path, wide }) => names(path) + body(wide, numberless) },
  "in the envelope": {
    patch: ({ path, wide }) =>
      `*** Begin Patch\n*** Update File: ${path}\n${body(wide, ({ anchor }) => `@@${anchor}`)}*** End Patch\n`,
  },
  "with indentation dropped": { patch: ({ path, wide }) => names(path) + body(wide, asWritten, dedented) },
  "with indentation dropped and no numbers": {
    patch: ({ path, wide }) => names(path) + body(wide, numberless, dedented),
  },
  "with one line of context and no numbers": { patch: ({ path, narrow }) => names(path) + body(narrow, numberless) },
  "as SEARCH/REPLACE blocks": {
    patch: ({ path, wide }) => wide.hunks.map((hunk) => block(path, hunk)).join(""),
    keepsEnd: true,
  },
  "in the short form": { patch: shortForm, keepsEnd: true },
};
