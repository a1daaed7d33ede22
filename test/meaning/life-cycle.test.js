// What becomes of a call, and of an engine's process, when either side fails.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { descendants, PATIENT, TS } from "../support/engines.js";
import { project, scratch } from "../support/project.js";

const FILES = {
  ...TS,
  "a.ts": "export const rate = 1;\n",
  "b.ts": 'import { rate } from "./a";\nrate.toFixed();\n',
  "notes.txt": "a\n",
};
const GO = { "go.mod": "module demo\n", "a.go": "package demo\n\nfunc a() {}\n" };
const SLOWLY = { timeout: 100_000 };

const batch = (operation, more) => ({ operations: [operation], ...more });
const rename = (file_path, rename_to) => batch({ file_path, rename_to });
const engineOf = ({ pid }) => descendants(pid).find(({ command }) => /--lsp|gopls/.test(command));

function isAlive(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A server whose `gopls` is this shell script. */
async function withGopls(script, env) {
  const [folder, programs] = [project(GO), scratch()];
  if (script) fs.writeFileSync(`${programs}/gopls`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { folder, server: await folder.server({ env: { PATH: programs, ...env } }) };
}

/** A server with a running engine. */
async function warm(env) {
  const folder = project(FILES);
  const server = await folder.server({ env: { ...PATIENT, ...env } });
  await server.ok("be-search", { references: "a.ts#rate" });
  return { folder, server, engine: engineOf(server) };
}

describe.skipIf(process.platform !== "linux")("an engine", () => {
  test.each([
    ["is missing", undefined, /gopls is not installed.*go install/],
    ["crashes", "echo broken >&2; exit 3", /gopls ended \(exit 3/],
    ["hangs", "/bin/sleep 1000", /gopls gave no answer for 0.3 s/],
  ])("that %s refuses a rename, and fails a check without failing its write", async (_, script, words) => {
    const { folder, server } = await withGopls(
      script,
      /sleep/.test(script) ? { DEFTEDIT_ENGINE_TIMEOUT: "0.3" } : PATIENT,
    );
    expect(await server.refused("multi_read_edit", rename("a.go#a", "b"))).toMatch(words);
    expect(folder.contents()).toEqual(GO);
    const answer = await server.ok(
      "multi_read_edit",
      batch({ file_path: "a.go+", new_string: "// more" }, { types: true }),
    );
    expect(answer).toMatch(/type check failed/);
    expect(answer).toMatch(words);
    await expect.poll(() => descendants(server.pid), SLOWLY).toEqual([]);
  });

  test("starts only when a call needs it, and stops when idle", async () => {
    const server = await project(FILES).server({ env: { ...PATIENT, DEFTEDIT_ENGINE_IDLE: "0.2" } });
    await server.ok("be-read", { file: "a.ts#rate" });
    await server.ok("multi_read_edit", batch({ file_path: "notes.txt+", new_string: "b" }));
    expect(descendants(server.pid)).toEqual([]);
    await server.ok("multi_read_edit", rename("a.ts#rate", "speed"));
    await expect.poll(() => descendants(server.pid), SLOWLY).toEqual([]);
    expect(await server.ok("be-search", { references: "a.ts#speed" })).toMatch(/^3 matches/);
  });

  test("that is killed in the middle of a rename is started anew, while reads are answered and progress is told", async () => {
    const { folder, server, engine } = await warm();
    process.kill(engine.pid, "SIGSTOP");
    const progress = [];
    const renamed = server.ok("multi_read_edit", rename("a.ts#rate", "speed"), {
      onprogress: (one) => progress.push(one),
    });
    await expect.poll(() => progress.length, SLOWLY).toBeGreaterThan(0);
    expect(await server.ok("be-read", { file: "b.ts" })).toMatch(/rate/);
    expect(folder.cli(["insert", "b.ts:2+", "-c", "rate.toString();"]).status).toBe(0);
    process.kill(engine.pid, "SIGKILL");
    await renamed;
    expect(folder.text("b.ts")).toBe('import { speed } from "./a";\nspeed.toFixed();\nspeed.toString();\n');
  });

  test("is stopped when its call is cancelled, and nothing is written", async () => {
    const { folder, server, engine } = await warm();
    process.kill(engine.pid, "SIGSTOP");
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await expect(server.call("multi_read_edit", rename("a.ts#rate", "speed"), options)).rejects.toThrow();
    await expect.poll(() => isAlive(engine.pid), SLOWLY).toBe(false);
    expect(await server.ok("be-search", { references: "a.ts#rate" })).toMatch(/^3 matches/);
    expect(folder.contents()).toEqual(FILES);
  });

  test("that is slow leaves the check pending, and its result leaves out what a later write has mended", async () => {
    const { server, engine } = await warm();
    process.kill(engine.pid, "SIGSTOP");
    for (const value of ['"1"', "2"]) {
      const edit = batch({ file_path: "a.ts#rate", new_string: `export const rate = ${value};` });
      expect(await server.ok("multi_read_edit", edit)).toMatch(/types pending$/);
    }
    process.kill(engine.pid, "SIGCONT");
    const answers = [];
    const read = async () => answers[answers.push(await server.ok("be-read", { file: "notes.txt" })) - 1];
    await expect.poll(read, SLOWLY).toMatch(/types ok \(t1 t2\)$/);
    expect(answers.join()).not.toMatch(/error/);
  });

  test("that answers after another program has changed the file back is not believed", async () => {
    const { folder, server, engine } = await warm();
    process.kill(engine.pid, "SIGSTOP");
    await server.ok("multi_read_edit", batch({ file_path: "a.ts#rate", new_string: 'export const rate = "1";' }));
    folder.put("a.ts", FILES["a.ts"]);
    process.kill(engine.pid, "SIGCONT");
    await expect
      .poll(() => server.ok("be-read", { file: "notes.txt" }), SLOWLY)
      .toMatch(/types not checked.*another program/);
  });

  test("that is stuck does not outlive a server that is killed", async () => {
    const { server, engine } = await warm();
    const all = descendants(server.pid);
    process.kill(engine.pid, "SIGSTOP");
    process.kill(server.pid, "SIGKILL");
    await expect.poll(() => all.filter(({ pid }) => isAlive(pid)), SLOWLY).toEqual([]);
  });
});
