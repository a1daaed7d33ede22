import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** The folder of an npm release such as `rxjs@7.8.1`. It is fetched once, and none of its code is run. */
export function release(spec) {
  const folder = path.join(ROOT, ".cache/bench/packages", spec.replace("/", "+"));
  if (!fs.existsSync(path.join(folder, "package"))) {
    fs.mkdirSync(folder, { recursive: true });
    const options = { cwd: folder, encoding: "utf8" };
    execFileSync("tar", ["xzf", execFileSync("npm", ["pack", "--silent", spec], options).trim()], options);
  }
  return path.join(folder, "package");
}

/** The text of each file under a folder whose relative path matches, in order of path. */
export function sources(folder, wanted = /./) {
  const names = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => wanted.test(name) && fs.statSync(path.join(folder, name)).isFile());
  return new Map(names.sort().map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
}

export const sourceOf = (spec, name) => fs.readFileSync(path.join(release(spec), name), "utf8");

/** A release as a project to work on: all of it but its build. */
export const published = (spec) => ({ name: spec, files: () => sources(release(spec), /^(?!dist\/)/) });
