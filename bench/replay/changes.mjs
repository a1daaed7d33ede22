import { diffArrays } from "diff";
import { release, sources } from "../support/packages.mjs";
import { tokens } from "../support/tokens.mjs";

/** Consecutive releases, chosen before any was measured. Every changed file that the pattern takes is replayed. */
export const RELEASES = [
  ["@tanstack/query-core", "5.61.5", "5.62.0", /^src\/.*\.tsx?$/],
  ["axios", "1.7.7", "1.7.8", /^lib\/.*\.js$/],
  ["bootstrap", "5.3.2", "5.3.3", /^scss\/.*\.scss$/],
  ["commander", "12.0.0", "12.1.0", /^lib\/.*\.js$/],
  ["eslint", "9.16.0", "9.17.0", /^lib\/.*\.js$/],
  ["express", "4.18.2", "4.18.3", /^lib\/.*\.js$/],
  ["fastify", "5.1.0", "5.2.0", /^lib\/.*\.js$/],
  ["immer", "10.0.4", "10.1.0", /^src\/.*\.ts$/],
  ["node-gyp", "11.0.0", "11.1.0", /\.py$/],
  ["rxjs", "7.8.0", "7.8.1", /^src\/.*\.ts$/],
  ["ws", "8.17.1", "8.18.0", /^lib\/.*\.js$/],
];

const CONTEXT_LINES = 10;

export const splitLines = (text) => text.split(/(?<=\n)/);

/** Each hunk turns `before.slice(from, to)` into `after.slice(newFrom, newTo)`. */
export function hunksOf(before, after) {
  const hunks = [];
  let [to, newTo] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after)) {
    const start = { from: to, newFrom: newTo };
    if (!added) to += count;
    if (!removed) newTo += count;
    if (!added && !removed) continue;
    hunks.push({ ...(hunks.at(-1)?.to === start.from ? hunks.pop() : start), to, newTo });
  }
  return hunks;
}

/** Joins each of these sorted ranges, `{ first, last }`, with those that it touches. */
export function joined(ranges) {
  const all = [];
  for (const { first, last } of ranges)
    all.push({ first: all.at(-1)?.last >= first - 1 ? all.pop().first : first, last });
  return all;
}

/** The files that both releases have and that differ, each with its hunks and the windows to read around them. */
export function changedFiles([name, earlier, later, wanted]) {
  const laterFiles = sources(release(`${name}@${later}`), wanted);
  return [...sources(release(`${name}@${earlier}`), wanted)].flatMap(([path, text]) => {
    if ((laterFiles.get(path) ?? text) === text) return [];
    const [before, after] = [text, laterFiles.get(path)].map(splitLines);
    const hunks = hunksOf(before, after);
    const around = ({ from, to }) => ({
      first: Math.max(1, from + 1 - CONTEXT_LINES),
      last: Math.min(before.length, to + CONTEXT_LINES),
    });
    return { path, before, after, hunks, windows: joined(hunks.map(around)) };
  });
}

/** One edit a hunk, but one for two neighbours wherever that takes fewer tokens. */
export function cheapestEdits(hunks, toEdit) {
  const cost = (hunk) => tokens(toEdit(hunk));
  const chosen = [];
  for (const hunk of hunks) {
    const previous = chosen.at(-1);
    const both = { ...previous, to: hunk.to, newTo: hunk.newTo };
    if (previous && cost(both) < cost(previous) + cost(hunk)) chosen.splice(-1, 1, both);
    else chosen.push(hunk);
  }
  return chosen.map(toEdit);
}
