import fs from "node:fs";
import { diffLines } from "diff";
import { loadSyntax } from "./bundle.mjs";
import { referenceOf } from "./reference.mjs";

const { Syntax, Text, Trees, languageOf } = await loadSyntax();
const syntax = new Syntax();
const trees = new Trees({ parseMilliseconds: 10_000, cachedBytes: 0 });
const DELETIONS = 4;
const REINSERTIONS = 2;

/** At most `count` items, evenly spread, so that every run measures the same ones. */
export const spread = (items, count) =>
  items.length <= count
    ? items
    : Array.from({ length: count }, (_, i) => items[Math.floor(((i + 0.5) * items.length) / count)]);

const read = (file) => fs.readFileSync(file, "utf8").replace(/^\ufeff/, "");
const rangeOf = (found) => `${found?.start}-${found?.end}`;

function check(path, old, source) {
  const splices = [];
  let from = 0;
  for (const { added, removed, value } of old === undefined ? [] : diffLines(old, source)) {
    const to = added ? from : from + Buffer.byteLength(value);
    if (added || removed) splices.push({ from, to, insert: Buffer.from(added ? value : "") });
    from = to;
  }
  return syntax.check(path, { before: old === undefined ? undefined : Text.of(old), after: Text.of(source), splices });
}

/** Asks about a line that belongs to this function and to none that it does not lie in. */
function measureRanges(structure, functions, record) {
  for (const own of functions) {
    const rivals = functions.filter((other) => other !== own && other.start <= own.end && other.end >= own.start);
    const inner = rivals.filter((other) => other.start >= own.start || other.end <= own.end);
    const lines = Array.from({ length: own.end - own.start + 1 }, (_, i) => own.start + i);
    const [line] = spread(
      lines.filter((at) => !inner.some(({ start, end }) => start <= at && at <= end)),
      1,
    );
    const found = line && rangeOf(structure.functionAt(line));
    if (line) record("ranges", found === rangeOf(own), `${rangeOf(own)} read as ${found}`);
  }
}

async function measureDeletion(path, source, offset, { pairs, functions }, record) {
  const end = source[offset] === "<" ? source.indexOf(">", offset) + 1 : offset + 1;
  const broken = source.slice(0, offset) + source.slice(end);
  const line = source.slice(0, offset).split("\n").length;
  const column = offset - source.lastIndexOf("\n", offset);
  const structure = await syntax.structure(path, Text.of(broken));
  const { unmatched } = structure.balance(false);
  const note = `${line}:${column} ${JSON.stringify(unmatched.slice(0, 2))}`;
  record("caught", unmatched.length > 0, note);
  const opener = pairs.find(({ close }) => close.line === line && close.column === column)?.open;
  if (opener) record("blamed", unmatched[0]?.line === opener.line, `${note} for ${opener.line}`);
  const after = new Set(structure.outline().map((found) => `${found.name} ${rangeOf(found)}`));
  for (const found of functions.filter(({ start, end }) => line < start || line > end)) {
    record("kept", after.has(`${found.name} ${rangeOf(found)}`), `${line}:${column} ${found.name} ${rangeOf(found)}`);
  }
  record("reported", (await check(path, source, broken)).errors.length > 0, note);
}

/** Calls `record(measure, passed, note)` for each trial on one file. */
export async function measure({ file, path, earlier }, record) {
  const source = read(file);
  const text = Text.of(source);
  const { grammar } = languageOf(path);
  const reference = referenceOf(path, source, grammar && (await trees.parserFor(grammar.wasm))(path, text).rootNode);
  const structure = await syntax.structure(path, text);
  measureRanges(structure, reference.functions ?? [], record);
  const { unmatched, pairs } = structure.balance(true);
  record("balanced", unmatched.length === 0, JSON.stringify(unmatched.slice(0, 2)));
  const functions = structure.outline().filter(({ kind }) => kind === "function");
  if (unmatched.length === 0) {
    for (const offset of spread(reference.closers, DELETIONS))
      await measureDeletion(path, source, offset, { pairs, functions }, record);
  }

  const lines = source.split("\n");
  const starts = spread(
    functions.filter(({ inline }) => !inline),
    REINSERTIONS,
  );
  const olds = starts.map(({ start, end }) => lines.toSpliced(start - 1, end - start + 1).join("\n"));
  const release = earlier && read(earlier);
  const edits = [...olds.map((old) => ["edits", old]), ["edits", undefined]];
  if (release && release !== source) edits.push(["releases", release]);
  for (const [kind, old] of edits) {
    const [error] = (await check(path, old, source)).errors;
    record(
      kind,
      !error,
      error && `${old ? "" : "new "}${JSON.stringify(error)} ${lines[error.line - 1]?.trim().slice(0, 120)}`,
    );
  }
}
