import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";

test("a damaged code cache is replaced, and the command runs", () => {
  const home = mkdtempSync(join(tmpdir(), "deftedit-launch-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  cpSync("dist", join(home, "dist"), { recursive: true });
  symlinkSync(resolve("node_modules"), join(home, "node_modules"), "junction");
  writeFileSync(join(home, "a.txt"), "hello\n");
  const env = { ...process.env, XDG_CACHE_HOME: home, DEFTEDIT_STATE_DIR: join(home, "state") };
  const read = () =>
    execFileSync(process.execPath, ["dist/deftedit.cjs", "read", "a.txt"], { cwd: home, env, encoding: "utf8" });
  rmSync(join(home, "dist/cache"), { recursive: true, force: true });
  read();
  const cache = join(home, "dist/cache", readdirSync(join(home, "dist/cache"))[0]);
  for (const damage of [(bytes) => bytes.fill(0xff, 8192, 12288), (bytes) => bytes.subarray(0, 2)]) {
    const damaged = damage(readFileSync(cache));
    writeFileSync(cache, damaged);
    expect(read()).toContain("hello");
    expect(readFileSync(cache).equals(damaged)).toBe(false);
  }
});
