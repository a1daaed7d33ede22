// Random edits of keys, alone and in batches. RUNS and SEED widen the search.
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { dataFiles, FORMATS } from "./data-files.js";

const [RUNS, SEED] = [Number(process.env.RUNS ?? 150), Number(process.env.SEED ?? 1)];
const STRINGS = [
  "plain",
  "",
  "1.0",
  "true",
  "no",
  "a: b",
  "x # y",
  "it's",
  '"q" r',
  "a, b]",
  " lead",
  "é😀",
  "one\ntwo\n",
  "a\n  b",
  "*.ts",
  "- x",
  "C:\\dir",
];
const VALUES = [
  0,
  false,
  -1.5,
  [],
  {},
  [1, "two"],
  { a: 1, "b.c": { d: ["x"] } },
  [{ k: "v", l: [true] }],
  ...STRINGS.map((one) => [one]),
];
/** Requests that have two readings, or would break an alias. */
const FAIR_REFUSALS = ["ambiguous", "anchor_in_use", "key_or_value", "overlap"];

const isBranch = (value) => typeof value === "object" && value !== null && !(value instanceof Date);
const pathsIn = (data, path = []) =>
  isBranch(data)
    ? [
        path,
        ...Object.keys(data).flatMap((key) => pathsIn(data[key], [...path, Array.isArray(data) ? Number(key) : key])),
      ]
    : [path];
const valueAt = (data, path) => path.reduce((value, key) => value[key], data);
const spelled = (path) =>
  path.map((key) => (typeof key === "number" ? `[${key}]` : `["${key.replace(/["\\]/g, "\\$&")}"]`)).join("");
const isWithin = (inner, outer) => outer.every((key, at) => inner[at] === key);

function literal(value, format) {
  if (format !== "toml" || !isBranch(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((one) => literal(one, format)).join(", ")}]`;
  return `{${Object.entries(value).map(([key, one]) => `"${key}" = ${literal(one, format)}`)}}`;
}

/** One edit: its operation, and what it does to the data. */
function drawEdit(data, format, pick, fresh) {
  // What YAML merges has to stay a map.
  const path = pick(pathsIn(data).filter((one) => one.at(-1) !== "<<" && one.join() !== "base"));
  const [old, parent, key] = [valueAt(data, path), valueAt(data, path.slice(0, -1)), path.at(-1)];
  const value = pick([pick(VALUES), pick(STRINGS)]);
  const text = literal(value, format);
  const set = typeof value === "string" || isBranch(value) ? pick([text, isBranch(value) ? value : text]) : value;
  const member = (name) =>
    Array.isArray(parent) ? text : `${JSON.stringify(name)}${format === "toml" ? " =" : ":"} ${text}`;
  const holdsTables = (list) =>
    format === "toml" && Array.isArray(list) && list.some((one) => isBranch(one) && !Array.isArray(one));
  const kinds = path.length === 0 ? [] : holdsTables(parent) ? ["delete"] : ["set", "delete"];
  // Beside a TOML table or a dotted key, a pair is no sibling.
  if (kinds.length > 1 && !(format === "toml" && (isBranch(old) || (path.length > 1 && !Array.isArray(parent)))))
    kinds.push("bare", "replace", "beside");
  else if (kinds.length > 1 && !isBranch(old)) kinds.push("bare");
  if (isBranch(old)) kinds.push("add", "add");
  const kind = pick(kinds);
  const at = spelled(path);
  const assign = () => Object.assign(parent, { [key]: value });
  if (kind === "set") return { kind, path, operation: { at, set }, apply: assign };
  if (kind === "bare") return { kind, path, operation: { at, new_string: text }, apply: assign };
  if (kind === "replace") return { kind, path, operation: { at, new_string: member(key) }, apply: assign };
  if (kind === "delete") {
    const apply = () => (Array.isArray(parent) ? parent.splice(key, 1) : delete parent[key]);
    return { kind, path, operation: { at, delete: true }, apply };
  }
  if (kind === "beside") {
    const side = pick([0, 1]);
    const apply = () =>
      Array.isArray(parent) ? parent.splice(key + side, 0, value) : Object.assign(parent, { [fresh]: value });
    return { kind, path, operation: { at: at + "-+"[side], new_string: member(fresh) }, apply };
  }
  const isNested = holdsTables(old) || pick([true, false]);
  const steps = [Array.isArray(old) ? old.length : fresh, ...(isNested ? ["inner"] : [])];
  const apply = () => Object.assign(old, { [steps[0]]: isNested ? { inner: value } : value });
  return { kind, path: [...path, steps[0]], operation: { at: at + spelled(steps), set }, apply };
}

/** TOML has no way to keep a table that was only implied by a key in it. */
const withoutEmptyTables = (data) =>
  !isBranch(data)
    ? data
    : Array.isArray(data)
      ? data.map(withoutEmptyTables)
      : Object.fromEntries(
          Object.entries(data)
            .map(([key, one]) => [key, withoutEmptyTables(one)])
            .filter(([, one]) => !isBranch(one) || Object.keys(one).length > 0),
        );

function isSubsequence(part, whole) {
  let found = 0;
  for (let at = 0; at < whole.length; at++) if (whole[at] === part[found]) found++;
  return found === part.length;
}

/** An addition only inserts, a deletion only removes, and no edit reaches past its own lines and their comment. */
function expectOtherBytesKept({ kind }, before, after, view) {
  const filled = (text) => text.replace(/ *(?:\{\s*\}|\[\s*\])/g, "");
  if (kind === "add" || kind === "beside") expect(isSubsequence(filled(before), after)).toBe(true);
  if (kind === "delete") expect(isSubsequence(filled(after), before)).toBe(true);
  if (!view) return;
  const rows = before.split(/(?<=\n)/);
  const [head, tail] = [rows.slice(0, view.start - 1).join(""), rows.slice(view.end).join("")];
  const withoutComments = (text) => text.replace(/^\s*(?:#|\/?[/*]).*/gm, "").replace(/[,\s{}[\]]/g, "");
  const code = kind === "delete" ? withoutComments : (text) => text.replace(/^ +#.*\r?\n?/gm, "");
  expect([code(after).startsWith(code(head).trimEnd()), code(after).endsWith(code(tail))]).toEqual([true, true]);
}

test.each(Object.keys(FORMATS))(
  "after any edit of its keys, %s holds the expected data and every other byte",
  async (format) => {
    const { parse } = FORMATS[format];
    const { real, rare } = dataFiles(format);
    const [folder, file] = [project(), `f.${format}`];
    const workspace = await folder.library();
    const numbers = fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: RUNS * 50 });
    const pick = (items) => items[numbers.pop() % items.length];
    const failures = [];
    let refusals = 0;
    expect(real.length).toBeGreaterThan(5);
    for (let run = 0; run < RUNS; run++) {
      const [name, source] = pick(pick([real, real, rare]));
      const before = pick([source, source, source.replace(/\r?\n/g, "\r\n"), source.trimEnd()]);
      const data = parse(before);
      const edits = Array.from({ length: pick([1, 1, 2, 4]) }, (_, at) =>
        drawEdit(data, format, pick, `fresh${at}`),
      ).filter(({ path }, at, all) =>
        all
          .slice(0, at)
          .every(
            (other) =>
              !isWithin(path, other.path) &&
              !isWithin(other.path, path) &&
              !(other.kind === "beside" && isWithin(path, other.path.slice(0, -1))),
          ),
      );
      const operations = edits.map(({ operation: { at, ...rest } }) => ({ file_path: `${file}#${at}`, ...rest }));
      folder.put(file, before);
      await workspace.read(file);
      const isLocal =
        edits.length === 1 &&
        !["add", "beside"].includes(edits[0].kind) &&
        !(format === "toml" && isBranch(valueAt(data, edits[0].path)));
      const view = isLocal ? (await workspace.read(operations[0].file_path)).views[0] : undefined;
      const result = await workspace.edit(operations);
      const after = folder.text(file);
      try {
        if (!result.ok) {
          refusals++;
          expect(FAIR_REFUSALS.filter((code) => code !== "overlap" || edits.length > 1)).toContain(
            result.problems[0].code,
          );
          continue;
        }
        // Later items first, so that each index still means what it did.
        const order = (edit) => (typeof edit.path.at(-1) === "number" ? edit.path.at(-1) : -1);
        for (const { apply } of edits.toSorted((a, b) => order(b) - order(a))) apply();
        const mayVanish =
          (format === "toml" && edits.some(({ kind }) => kind === "delete")) || Object.keys(data).length === 0;
        const comparable = (one) => (mayVanish ? withoutEmptyTables({ one }) : one);
        expect(comparable(parse(after))).toEqual(comparable(data));
        expect(result.files[0].syntax).toBeUndefined();
        if (before.includes("\r\n")) expect(after).not.toMatch(/(?<!\r)\n/);
        if (edits.length === 1) expectOtherBytesKept(edits[0], before, after, view);
      } catch (error) {
        const { diff } = result.ok ? (await workspace.rollback({ preview: true })).files[0] : {};
        failures.push(
          `${name} ${JSON.stringify(operations)}\n${error.message.slice(0, 150)}\n${diff ?? workspace.describe(result)}`,
        );
      }
    }
    expect(failures.slice(0, 8).join("\n\n")).toBe("");
    expect(refusals).toBeLessThan(RUNS / 10);
  },
  600_000,
);
