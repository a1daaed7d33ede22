// What the benchmarks of renames and type errors share: flags, seeded draws, a server on a package, and tables.
import { parseArgs } from "node:util";
import { Sandbox } from "../support/sandbox.mjs";
import { startDeftedit } from "../support/server.mjs";

export function readFlags(count) {
  const options = {
    count: { type: "string", default: String(count) },
    seed: { type: "string", default: "1" },
    only: { type: "string", default: "" },
    speed: { type: "boolean" },
    verbose: { type: "boolean" },
  };
  const { values } = parseArgs({ options });
  return { ...values, count: Number(values.count), only: new RegExp(values.only, "i") };
}

/** Picks items at random. Each name has a sequence of its own, so `--only` draws what the whole run does. */
export function picker(seed, name) {
  let state = [...`${seed}${name}`].reduce((hash, character) => Math.imul(hash ^ character.charCodeAt(0), 16777619), 1);
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

/** Each language gets an equal part of the count, shared among its packages. */
export function shareOf(subject, subjects, count) {
  const languages = new Set(subjects.map(({ language }) => language)).size;
  const peers = subjects.filter(({ language }) => language === subject.language);
  return Math.floor((Math.ceil(count / languages) + peers.length - 1 - peers.indexOf(subject)) / peers.length);
}

export async function openSubject(subject, ...flags) {
  const files = new Map(subject.files());
  const sandbox = new Sandbox(files);
  // Go's build cache is the user's, as it would be in use.
  Object.assign(sandbox.env, { DEFTEDIT_ENGINE_TIMEOUT: "300", GOCACHE: `${process.env.HOME}/.cache/go-build` });
  subject.prepare?.(sandbox.root);
  const judge = () => subject.judge(sandbox.root);
  const known = judge();
  /** Faults are told apart by their words, since their columns move. `same` rewrites those of the judge's later runs. */
  const newFaults = (same = (line) => line) => {
    const keyOf = (line) => line.replace(/[(:]\d+[,:]\d+\)?/, "");
    const old = known.map(keyOf);
    return judge().filter((line) => {
      const at = old.indexOf(keyOf(same(line)));
      return at < 0 || !old.splice(at, 1);
    });
  };
  return { files, sandbox, newFaults, server: await startDeftedit(sandbox, ...flags) };
}

export function printTable(head, rows) {
  for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}

/** One row a language, and one for all. */
export const byLanguage = (trials, cells) =>
  [...new Set(trials.map(({ language }) => language)), "All"].map((language) => [
    language,
    ...cells(trials.filter((trial) => language === "All" || trial.language === language)),
  ]);
