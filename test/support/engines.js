// What the tests of renames and type errors share: small projects, and the language servers that this machine has.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "./project.js";

// A slow machine must not look like an engine that hangs.
process.env.DEFTEDIT_ENGINE_TIMEOUT = "110";
export const PATIENT = { DEFTEDIT_ENGINE_TIMEOUT: "110" };

export const tsconfig = (compilerOptions = {}, rest = {}) =>
  JSON.stringify({
    compilerOptions: { strict: true, target: "es2022", lib: ["es2022"], module: "preserve", ...compilerOptions },
    ...rest,
  });
export const TS = { "tsconfig.json": tsconfig() };
export const PYTHON = { "pyproject.toml": '[project]\nname = "demo"\nversion = "1"\n' };

/** The tests of an engine that is not installed are skipped, and the run says so. */
export function describeEngine(program, versionArgument, define) {
  const works = (folder) => spawnSync(path.join(folder, program), [versionArgument]).status === 0;
  const isThere = process.env.PATH.split(path.delimiter).some(works);
  if (!isThere)
    process.stderr.write(`SKIPPED: ${program} is not installed, so its tests do not run. .ci/engines installs it.\n`);
  describe.skipIf(!isThere)(program, define);
}

const eachText = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text)]));

/** In these files, `«old»` must become the new name, `«old|text»` that text, and nothing else may change. */
export function marked(files, name) {
  return {
    before: eachText(files, (text) => text.replace(/«([^»|]*)(\|[^»]*)?»/g, "$1")),
    after: eachText(files, (text) => text.replace(/«[^»|]*(?:\|([^»]*))?»/g, (_, written) => written ?? name)),
  };
}

/** `left` is every line of the answer that tells of a leftover. */
export function renames(title, files, address, name, left = []) {
  test(title, async () => {
    const { before, after } = marked(files, name);
    const folder = project(before);
    const workspace = await folder.library();
    const result = await workspace.rename(address, name);
    const text = workspace.describe(result);
    expect(result.ok, text).toBe(true);
    expect(folder.contents()).toEqual(after);
    expect(text.split("\n").filter((line) => /unresolved|in text/.test(line))).toEqual(left);
  });
}

export function refuses(title, files, address, name, words) {
  test(`refuses ${title}`, async () => {
    const folder = project(files);
    const workspace = await folder.library();
    const result = await workspace.rename(address, name);
    expect(workspace.describe(result)).toMatch(words);
    expect(result.ok).toBe(false);
    expect(folder.contents()).toEqual(files);
  });
}

/** The processes below one, with their command lines. Only Linux lists them. */
export function descendants(pid) {
  try {
    const children = fs
      .readdirSync(`/proc/${pid}/task`)
      .flatMap((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? []);
    return children.flatMap((child) => [
      { pid: Number(child), command: fs.readFileSync(`/proc/${child}/cmdline`, "utf8") },
      ...descendants(child),
    ]);
  } catch {
    return [];
  }
}
