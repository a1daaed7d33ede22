// Installs packages that only a script needs into a cache folder, without running their install scripts.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Gives the folder. `flags` go to `npm install`. */
export function cachedPackages(name, dependencies, flags = []) {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), `deftedit-${name}`);
  const [manifest, done] = [JSON.stringify({ private: true, dependencies }), join(folder, "installed.json")];
  if (existsSync(done) && readFileSync(done, "utf8") === manifest) return folder;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), manifest);
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", ...flags], {
    cwd: folder,
    stdio: "inherit",
  });
  writeFileSync(done, manifest);
  return folder;
}
