import { afterAll } from "vitest";
import { Syntax } from "../../src/syntax/syntax.js";
import { Text } from "../../src/text/text.js";

export const syntax = new Syntax();
afterAll(() => syntax.close());

export const lines = (...parts) => `${parts.join("\n")}\n`;
export const read = (path, source) => syntax.structure(path, Text.of(source));

/** A declaration or enclosure as `name start-end`, with a star if other code shares its lines. */
export const brief = (found) =>
  found && `${found.name ?? found.kind} ${found.start}-${found.end}${found.inline ? "*" : ""}`;

export const outline = async (path, source) => (await read(path, source)).outline().map(brief);
export const find = async (path, source, name) => (await read(path, source)).find(name).map(brief);

export const unmatched = async (path, source) =>
  (await read(path, source))
    .balance(false)
    .unmatched.map(({ problem, token, line, column }) => `${problem} ${token} ${line}:${column}`);

/** The edit that replaces the first occurrence of some text. */
export function replacing(before, old, next) {
  const from = before.bytes.indexOf(old);
  if (from < 0) throw new Error(`${old} is not in the source`);
  const splices = [{ from, to: from + Buffer.byteLength(old), insert: Buffer.from(next) }];
  return { before, after: before.apply(splices), splices };
}

export const issues = ({ errors }) =>
  errors.map(({ problem, token, line }) => [problem, token, line].filter(Boolean).join(" "));

export const added = async (path, source, old, next) =>
  issues(await syntax.check(path, replacing(Text.of(source), old, next)));
