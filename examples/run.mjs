// Refactors a copy of shop/ in one call, then takes it all back in another.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "deftedit-example-"));
const [cwd, state] = [join(scratch, "shop"), join(scratch, "state")];

function deftedit(...args) {
  console.log(`\n$ deftedit ${args.join(" ")}`);
  const env = { ...process.env, DEFTEDIT_STATE_DIR: state };
  execFileSync(process.execPath, [here("../dist/deftedit.cjs"), ...args], { cwd, env, stdio: "inherit" });
}

try {
  cpSync(here("shop"), cwd, { recursive: true });
  cpSync(here("refactor.json"), join(scratch, "refactor.json"));
  deftedit("search", "--word", "sum");
  deftedit("edit", "../refactor.json", "--format", "diff");
  deftedit("trx", "rollback");
} finally {
  rmSync(scratch, { recursive: true });
}
