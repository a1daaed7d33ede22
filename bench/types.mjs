// Makes edits drawn at random in real packages, and compares what the answer says of the types with what the
// language's compiler says. It takes `--count` edits that break another file, and three times as many sound ones.
//   node bench/types.mjs [--count 72] [--seed 1] [--only Go] [--verbose]
import { FOR_TYPES } from "./meaning/subjects.mjs";
import { byLanguage, openSubject, picker, printTable, readFlags, shareOf } from "./meaning/trial.mjs";

const flags = readFlags(72);
const MOST_DRAWS = 8;

/** Each edit is a pattern and its replacement. The judge decides which of the `breaking` ones do break another file. */
const EDITS = {
  TypeScript: {
    breaking: [
      [/^(export function \w+(?:<[^(]*>)?\()/gm, "$1extra: symbol, "],
      [/^export (?=function|const|class|interface|type \w+)/gm, ""],
      [/^( {2}\w+)(?=\??: .*[;,]?$|\(.*\{$)/gm, "$1Zq"],
      [/^(export interface .*\{)$/gm, "$1\n  required: symbol;"],
      [/(?<=\w\??: |\): )(?:string|number|boolean)\b/g, "symbol"],
    ],
    sound: [
      [/^(?=export )/gm, "// A note.\n\n"],
      [/^(?=export (?:const|class|interface) )/gm, "export const addedZq = [1].map((n) => n + 1);\n"],
      [/^(export interface .*\{)$/gm, "$1\n  optionalZq?: undefined;"],
      [/^( +)(return [^;\n]+;)$/gm, "$1{\n$1  $2\n$1}"],
    ],
  },
  Python: {
    breaking: [
      [/^(def [a-z]\w*\()(?=\w)/gm, "$1extra: bytes, "],
      [/^((?:def|class) \w+)/gm, "$1Zq"],
      [/^( {4}def [a-z]\w*)/gm, "$1_zq"],
      [/(?<=\w: |-> )(?:str|int|bool)\b/g, "bytes"],
    ],
    sound: [
      [/(?<=\n\n)(?=def |class )/g, "# A note.\n\n\n"],
      [/(?<=\n\n)(?=def |class )/g, "def added_zq(n: int) -> int:\n    return n + 1\n\n\n"],
      [/^( +)(return [\w.]+)$/gm, "$1pass\n$1$2"],
    ],
  },
  Go: {
    breaking: [
      [/^(func (?:\([^)]*\) )?\w+\()(?=\w+ )/gm, "$1extra complex64, "],
      [/^((?:func (?:\([^)]*\) )?|type )\w+)/gm, "$1Zq"],
      [/^(type \w+ interface \{)$/gm, "$1\n\tRequired()"],
      [/(?<=^func .*\w )(?:string|int|bool)(?=[,)])/gm, "complex64"],
    ],
    sound: [
      [/^(?=func )/gm, "// A note.\n\n"],
      [/^(?=func )/gm, "func addedZq(n int) int { return n + 1 }\n\n"],
      [/^(\t+)(return [\w.]+)$/gm, "$1_ = 0\n$1$2"],
    ],
  },
};

function drawEdit(kind, subject, files, pick) {
  const names = [...files.keys()].filter((name) => subject.code.test(name));
  for (;;) {
    const [file, [pattern, replacement]] = [pick(names), pick(EDITS[subject.language][kind])];
    const text = files.get(file);
    const match = pick([...text.matchAll(pattern)]);
    if (!match) continue;
    const written = replacement.replace(/\$(\d)/g, (_, group) => match[group]);
    return { file, written, content: text.slice(0, match.index) + written + text.slice(match.index + match[0].length) };
  }
}

const trials = [];
for (const subject of FOR_TYPES.filter(({ language, name }) => flags.only.test(`${language} ${name}`))) {
  const { files, sandbox, server, newFaults } = await openSubject(subject, "--no-types");
  const pick = picker(flags.seed, subject.name);
  const share = shareOf(subject, FOR_TYPES, flags.count);
  for (const [kind, wanted] of [
    ["breaking", share],
    ["sound", 3 * share],
  ]) {
    for (let [taken, drawn] = [0, 0]; taken < wanted && drawn < MOST_DRAWS * wanted; drawn++) {
      const { file, written, content } = drawEdit(kind, subject, files, pick);
      const answer = await server.call("multi_read_edit", {
        operations: [{ file_path: file, content, force: true }],
        types: true,
      });
      const isClean = /types ok/.test(answer);
      // An edit that is sound by construction needs the judge only if there is an alarm.
      const faults = kind === "sound" && isClean ? [] : newFaults().filter((line) => !line.includes("\t#"));
      sandbox.write(file, files.get(file));
      const breaksOther = faults.some((line) => !line.includes(file));
      if (faults.length > 0 && !breaksOther) continue;
      const isRight = breaksOther ? /new type error/.test(answer) : isClean;
      trials.push({ language: subject.language, breaksOther, isRight });
      if (breaksOther === (kind === "breaking")) taken++;
      if (flags.verbose || !isRight)
        console.error(`${isRight ? "right" : "WRONG"} ${subject.name} ${file} ${JSON.stringify(written)}`);
      if (!isRight) console.error([answer, ...faults.slice(0, 3)].join("\n").replace(/^/gm, "    "));
    }
  }
  await server.close();
}

printTable(
  ["", "Edits that break another file", "Reported", "Sound edits", "False alarms"],
  byLanguage(trials, (some) => {
    const [breaking, sound] = [true, false].map((one) => some.filter(({ breaksOther }) => breaksOther === one));
    return [
      breaking.length,
      breaking.filter(({ isRight }) => isRight).length,
      sound.length,
      sound.filter(({ isRight }) => !isRight).length,
    ];
  }),
);
