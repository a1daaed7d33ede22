// The tools that an agent has without deftedit. They work on the real files, and answer in as few words as can be.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { compile } from "../moves/subjects.mjs";

export function toolbox(sandbox) {
  const { root, env } = sandbox;
  const knownErrors = new Set(typeErrors(sandbox));
  const tools = {
    grep({ pattern, path: paths = [], after = 0, names }) {
      const flags = ["--heading", "--multiline", "--no-line-number", "--sort=path", `--after-context=${after}`];
      if (names) flags.push("--files-with-matches");
      const options = { cwd: root, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
      const { stdout, status } = spawnSync(rgPath, [...flags, pattern, ...[paths].flat()], options);
      assert.equal(status, 0, `nothing matches ${pattern}`);
      return stdout;
    },
    read: ({ file_path, offset = 1, limit = Infinity }) =>
      sandbox
        .read(file_path)
        .split("\n")
        .slice(offset - 1, offset - 1 + limit)
        .join("\n"),
    edit({ file_path, old_string, new_string, replace_all }) {
      const pieces = sandbox.read(file_path).split(old_string);
      assert(pieces.length === 2 || (replace_all && pieces.length > 2), `${old_string} is not once in ${file_path}`);
      sandbox.write(file_path, pieces.join(new_string));
    },
    write: ({ file_path, content }) => sandbox.write(file_path, content),
    move({ from, to }) {
      fs.mkdirSync(path.dirname(path.join(root, to)), { recursive: true });
      fs.renameSync(path.join(root, from), path.join(root, to));
    },
    compile: () =>
      typeErrors(sandbox)
        .filter((error) => !knownErrors.has(error))
        .join("\n"),
  };
  return { call: (name, input) => tools[name](input) || "ok", close() {} };
}

/** The compiler's errors without their lines and columns, which an edit shifts. None without a tsconfig. */
export const typeErrors = ({ root }) =>
  fs.existsSync(path.join(root, "tsconfig.json"))
    ? compile(root, "typescript", "--noEmit", "--noUnusedLocals").map((error) => error.replace(/\(\d+,\d+\)/, ""))
    : [];
