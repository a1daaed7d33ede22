import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const CALLS = [
  ["be-read", { files: ["a.js:1-2", "#f"] }],
  ["be-search", { pattern: "one" }],
  ["be-replace", { file: "a.js:2", content: "  return two();" }],
  ["multi_read_edit", { operations: [{ file_path: "a.js", old_string: "two()", new_string: "three(3)" }] }],
];

/** Runs a short session, so that the executable leaves a code cache with the common paths compiled. */
export function warmCodeCache(executable) {
  const folder = mkdtempSync(join(tmpdir(), "deftedit-build-"));
  const clientInfo = { name: "build", version: "1" };
  const requests = [
    { method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "tools/list" },
    ...CALLS.map(([name, input]) => ({ method: "tools/call", params: { name, arguments: input } })),
  ];
  try {
    writeFileSync(join(folder, "a.js"), "function f() {\n  return one;\n}\n");
    execFileSync(process.execPath, [resolve(executable), "--root", folder], {
      env: { ...process.env, DEFTEDIT_STATE_DIR: join(folder, "state") },
      input: requests.map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`).join(""),
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
