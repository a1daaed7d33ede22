// Sends every file's change between two releases as a patch of each form, and compares the result with the later release.
import { FORMS, gitDiff } from "./patches/forms.mjs";
import { changedFiles, RELEASES } from "./replay/changes.mjs";
import { figure, table } from "./report/table.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { startDeftedit } from "./support/server.mjs";

/** Releases with larger changes, so that files have many hunks. */
const DISTANT_RELEASES = [
  ["axios", "1.6.0", "1.7.7", /^lib\/.*\.js$/],
  ["bootstrap", "5.3.0", "5.3.2", /^(scss\/.*\.scss|js\/src\/.*\.js)$/],
  ["eslint", "9.10.0", "9.16.0", /^lib\/.*\.js$/],
  ["fastify", "5.0.0", "5.1.0", /^(lib|docs|types)\/.*\.(js|md|ts)$/],
  ["node-gyp", "10.1.0", "11.0.0", /\.(py|md|gypi)$/],
  ["undici", "6.10.0", "6.16.0", /\.(js|md)$/],
  ["webpack", "5.90.0", "5.91.0", /^lib\/.*\.js$/],
];

async function outcomeOf(file, { patch, crlf, keepsEnd }, sandbox, server) {
  const [old, fresh] = [file.before.join(""), file.after.join("")];
  const [before, after] = [old, keepsEnd ? fresh.replace(/\n?$/, old.endsWith("\n") ? "\n" : "") : fresh].map((text) =>
    crlf ? text.replace(/\r?\n/g, "\r\n") : text,
  );
  sandbox.write(file.path, before);
  const { ok, text } = await server.attempt("be-patch", { patch: patch(file) });
  return { outcome: !sandbox.holds(file.path, ok ? after : before) ? "wrong" : ok ? "right" : "refused", text };
}

/** With `only`, the forms whose name has that text, and each answer that is not a plain success. */
export async function measure({ only } = {}) {
  const files = [...RELEASES, ...DISTANT_RELEASES]
    .flatMap((pair) => changedFiles(pair).map((file) => ({ ...file, path: `${pair[1]}/${file.path}` })))
    .map((file) => ({ ...file, wide: gitDiff(file, 3), narrow: gitDiff(file, 1) }));
  const rows = [];
  for (const [name, form] of Object.entries(FORMS).filter(([name]) => name.includes(only ?? ""))) {
    const sandbox = new Sandbox();
    const server = await startDeftedit(sandbox);
    const counts = { right: 0, refused: 0, wrong: 0 };
    for (const file of files) {
      const { outcome, text } = await outcomeOf(file, form, sandbox, server);
      counts[outcome]++;
      if (outcome === "wrong" || (only !== undefined && text.includes("\n")))
        console.error(`${outcome}, ${name}, ${file.path}: ${text}\n`);
    }
    await server.close();
    if (counts.wrong > 0) process.exitCode = 1;
    rows.push([name, ...Object.values(counts), `${figure((100 * counts.right) / files.length)}%`]);
  }
  const hunks = files.reduce((sum, { wide }) => sum + wide.hunks.length, 0);
  return {
    text: table([[`${files.length} files, ${hunks} hunks`, "right", "refused", "wrong", "share right"], ...rows]),
  };
}
