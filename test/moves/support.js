import { expect, test } from "vitest";
import { project } from "../support/project.js";

export const rename = (file_path, rename_to) => ({ file_path, rename_to });
export const move = (file_path, move_to) => ({ file_path, move_to });

/** A call after which the files of `changed` hold those texts, and all others are as before, under their new names. */
export function moves(name, files, operations, changed, { left = [], untouched = [] } = {}) {
  test(name, async () => {
    const box = project(files);
    const workspace = await box.library();
    const result = await workspace.edit([operations].flat());
    expect(result.ok, workspace.describe(result)).toBe(true);
    const renamed = (file) =>
      [operations]
        .flat()
        .reduce(
          (now, { file_path, rename_to }) =>
            rename_to && `${now}/`.startsWith(`${file_path}/`) ? rename_to + now.slice(file_path.length) : now,
          file,
        );
    const kept = Object.fromEntries(Object.entries(files).map(([file, text]) => [renamed(file), text]));
    expect(box.contents()).toEqual({ ...kept, ...changed });
    expect(result.imports?.left.map(({ file, line }) => `${file}:${line}`).sort() ?? []).toEqual(left);
    expect(result.imports?.untouched ?? []).toEqual(untouched);
    await workspace.rollback();
    expect(box.contents()).toEqual(files);
  });
}

export function refuses(name, files, operations, pattern) {
  test(name, async () => {
    const box = project(files);
    const workspace = await box.library();
    expect(workspace.describe(await workspace.edit([operations].flat()))).toMatch(pattern);
    expect(box.contents()).toEqual(files);
  });
}
