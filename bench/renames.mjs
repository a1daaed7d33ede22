// Renames symbols drawn at random from real packages, and has each language's compiler or the package's tests judge.
//   node bench/renames.mjs [--count 200] [--seed 1] [--only Python] [--verbose]
//   node bench/renames.mjs --speed [--only small|large]
import path from "node:path";
import { pathToFileURL } from "node:url";
import { measureSpeed } from "./meaning/speed.mjs";
import { FOR_RENAMES } from "./meaning/subjects.mjs";
import { byLanguage, openSubject, picker, printTable, readFlags, shareOf } from "./meaning/trial.mjs";
import { DIST } from "./support/server.mjs";
import { median } from "./support/timing.mjs";
import { tokens } from "./support/tokens.mjs";

const flags = readFlags(200);
const { openWorkspace } = await import(pathToFileURL(path.join(DIST, "index.js")));

/** Names that the language itself calls. */
const RESERVED = /^(?:constructor|toString|valueOf|toJSON|then|init|main|String|GoString|Error|Unwrap|_|__\w+__)$/;
const LOCAL = /^\s+(?:(?:const|let|var) )?([A-Za-z]\w*) :?= /;

/** Four kinds, drawn in turn. A common member's name is declared more than once in its package. */
async function symbolsOf(subject, { files, sandbox }) {
  const workspace = openWorkspace({ roots: [sandbox.root], stateFolder: sandbox.state });
  const [declared, locals] = [[], []];
  for (const [file, text] of files) {
    if (!subject.code.test(file)) continue;
    const { views } = await workspace.read(file, { outline: true });
    const outline = views[0].outline.filter(({ name }) => /^[\w.]+$/.test(name));
    for (const { name } of outline) {
      const word = name.split(".").at(-1);
      if (!RESERVED.test(word) && !name.startsWith("module."))
        declared.push({ address: `${file}#${name}`, word, isMember: name !== word });
    }
    for (const [at, line] of text.split("\n").entries()) {
      const word = LOCAL.exec(line)?.[1];
      const isInBody = outline.some(({ kind, start, end }) => kind === "function" && start < at && at < end);
      if (word && isInBody && !/,$/.test(line))
        locals.push({ address: `${file}:${at + 1}:${line.search(`\\b${word} :?=`) + 1}#${word}`, word });
    }
  }
  await workspace.close();
  const members = declared.filter(({ isMember }) => isMember);
  const common = members.filter((one) => members.some((other) => other !== one && other.word === one.word));
  return [common, declared.filter(({ isMember }) => !isMember), members, locals].filter((kind) => kind.length > 0);
}

/** The `file:line`s of an answer's leftovers. */
const leftoversIn = (lines) =>
  lines.flatMap((line) =>
    [...line.matchAll(/(\S+):([\d,]+)/g)].flatMap(([, file, numbers]) =>
      numbers.split(",").map((line) => [file, Number(line)]),
    ),
  );

async function tryRename({ address, word }, { sandbox, server, newFaults, files }) {
  const name = `${word}Zq`;
  const request = { operations: [{ file_path: address, rename_to: name }] };
  const { ok, text } = await server.attempt("multi_read_edit", request);
  if (!ok) return { verdict: /a library's/.test(text) ? "library" : "refused", text };
  const listing = text.split("\n").filter((line) => /^unresolved | in text: /.test(line));
  const cost = tokens("multi_read_edit") + tokens(request) + tokens(text) - tokens(listing.join("\n"));
  const asBefore = (line) => line.replaceAll(name, word);
  const faults = newFaults(asBefore);
  let verdict = faults.length === 0 ? "done" : "wrong";
  if (faults.length > 0 && listing.length > 0) {
    // As its caller would, finish the places that the answer lists.
    for (const [file, line] of leftoversIn(listing)) {
      const lines = sandbox.read(file).split("\n");
      sandbox.write(
        file,
        lines.with(line - 1, lines[line - 1].replace(new RegExp(`\\b${word}\\b`, "g"), name)).join("\n"),
      );
    }
    const isListed = (fault) => leftoversIn(listing).some(([file, line]) => fault.includes(`${file}(${line},`));
    if (faults.every(isListed) || newFaults(asBefore).length === 0) verdict = "listed";
  }
  for (const [file, original] of files) if (!sandbox.holds(file, original)) sandbox.write(file, original);
  return { verdict, cost, text: [text, ...faults.slice(0, 4)].join("\n") };
}

if (flags.speed) await measureSpeed(flags.only);
else {
  const trials = [];
  for (const subject of FOR_RENAMES.filter(({ language, name }) => flags.only.test(`${language} ${name}`))) {
    const opened = await openSubject(subject, "--no-types");
    const kinds = await symbolsOf(subject, opened);
    const [pick, taken] = [picker(flags.seed, subject.name), new Set()];
    for (let at = 0; at < shareOf(subject, FOR_RENAMES, flags.count); at++) {
      const kind = kinds[at % kinds.length].filter((one) => !taken.has(one));
      const symbol = pick(kind.length > 0 ? kind : kinds.flat().filter((one) => !taken.has(one)));
      taken.add(symbol);
      const trial = { language: subject.language, ...(await tryRename(symbol, opened)) };
      trials.push(trial);
      const detail = trial.verdict === "done" ? "" : `\n${trial.text.replace(/^/gm, "    ")}`;
      if (flags.verbose || trial.verdict === "wrong")
        console.error(`${trial.verdict} ${subject.name} ${symbol.address}${detail}`);
    }
    await opened.server.close();
  }
  printTable(
    [
      "",
      "Renames",
      "Done",
      "Needed the listed places too",
      "Refused: a library's name",
      "Refused otherwise",
      "Wrong",
      "Tokens, median",
      "Tokens, most",
    ],
    byLanguage(trials, (some) => {
      const costs = some.flatMap(({ cost }) => cost ?? []);
      const counts = ["done", "listed", "library", "refused", "wrong"].map(
        (one) => some.filter(({ verdict }) => verdict === one).length,
      );
      return [some.length, ...counts, median(costs), Math.max(...costs)];
    }),
  );
}
