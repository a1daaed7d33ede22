import { expect, test } from "vitest";
import { project } from "./project.js";

export const latin1 = (text) => Buffer.from(text, "latin1");

const asBytes = (files) =>
  Object.fromEntries(
    Object.entries(files).flatMap(([name, content]) =>
      content === null ? [] : [[name, Buffer.from(content).toString("latin1")]],
    ),
  );

/**
 * One tool call on some files. `after` lists the files that must differ (null: gone), and every other must not.
 * A pattern in its place means a refusal in those words. `says` is matched against a successful answer.
 */
export function check(name, files, tool, input, after, says = /^/) {
  test(name, async () => {
    const folder = project(files);
    const { result, text } = await (await folder.library({ maxChars: 24_000 })).call(tool, input);
    const refusal = after instanceof RegExp;
    expect(result.ok, text).toBe(!refusal);
    expect(text).toMatch(refusal ? after : says);
    const found = Object.fromEntries(Object.keys(folder.contents()).map((file) => [file, folder.bytes(file)]));
    expect(asBytes(found)).toEqual(asBytes({ ...files, ...(refusal ? {} : after) }));
  });
}

export const batch = (name, files, operations, after, says) =>
  check(name, files, "multi_read_edit", { operations }, after, says);

/** Operations on the one file `file`. Each `at` is the rest of its address. */
export const onFile = (file) => (name, before, operations, after, says) =>
  batch(
    name,
    { [file]: before },
    [operations].flat().map(({ at = "", ...rest }) => ({ file_path: file + at, ...rest })),
    after instanceof RegExp ? after : { [file]: after },
    says,
  );

export const swap = (old_string, new_string, more) => ({ old_string, new_string, ...more });

export const reads = (name, files, input, says, tool = "be-read") => check(name, files, tool, input, {}, says);
