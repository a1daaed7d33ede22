// In a copy of orders/: a rename, a move, an edit that breaks a type elsewhere, and an undo of all three.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "deftedit-example-"));
const [cwd, state] = [join(scratch, "orders"), join(scratch, "state")];

function deftedit(...args) {
  console.log(`\n$ deftedit ${args.map((arg) => (/[ #]/.test(arg) ? `'${arg}'` : arg)).join(" ")}`);
  const env = { ...process.env, DEFTEDIT_STATE_DIR: state };
  execFileSync(process.execPath, [here("../dist/deftedit.cjs"), ...args], { cwd, env, stdio: "inherit" });
}

try {
  cpSync(here("orders"), cwd, { recursive: true });
  deftedit("rename", "src/cart.ts#Cart.add", "addItem", "--format", "diff");
  deftedit("move", "src/cart.ts#formatPrice", "src/price.ts", "--format", "diff");
  deftedit(
    "replace",
    "src/price.ts:2",
    "--types",
    "-c",
    "export function formatPrice(cents: number, currency: string): string {",
  );
  deftedit("trx", "rollback", "--step", "3");
} finally {
  rmSync(scratch, { recursive: true });
}
