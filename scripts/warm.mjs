import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const clientInfo = { name: "build", version: "1" };
const call = (name, input) => ({ method: "tools/call", params: { name, arguments: input } });

// Kotlin needs no WebAssembly, whose flags would void the cache.
const SESSION = [
  { method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
  { method: "tools/list" },
  call("be-read", { files: ["a.kt:1-2"] }),
  call("be-replace", { file: "a.kt:2", content: "  two()" }),
  call("multi_read_edit", { operations: [{ file_path: "a.kt", old_string: "two()", new_string: "three(3)" }] }),
];

/** Runs the commonest calls, so that the executable leaves a code cache of just the functions that they use. */
export function warmCodeCache(executable) {
  const cwd = mkdtempSync(join(tmpdir(), "deftedit-build-"));
  const env = { ...process.env, DEFTEDIT_STATE_DIR: join(cwd, "state"), DEFTEDIT_WARM_CACHE: "1" };
  const run = (args, input) => execFileSync(process.execPath, [resolve(executable), ...args], { cwd, env, input });
  try {
    writeFileSync(join(cwd, "a.kt"), "fun f() {\n  one()\n}\n");
    run(
      ["--root", cwd],
      SESSION.map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`).join(""),
    );
    run(["read", "a.kt:1"]);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
