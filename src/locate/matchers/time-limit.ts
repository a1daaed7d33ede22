// Keeps a regular expression that runs away from holding up the process. Only a script's timeout can interrupt a match
// on this thread, so one that is slow for its text is cut short, and must first come to an end on another.
import { Script } from "node:vm";
import { REGEX_SECONDS } from "../../limits.js";
import { errorCode, refuse } from "../../problem.js";
import { onDemand } from "../../text/on-demand.js";

const threads = onDemand<typeof import("node:worker_threads")>("node:worker_threads");

const WORK = Symbol.for("deftedit.timedWork");
const LIMIT_MILLISECONDS = REGEX_SECONDS * 1000;
/** A regex that does not backtrack stays well within these. */
const FIRST_TRY_MILLISECONDS = 100;
const BYTES_A_MILLISECOND = 20_000;

/** V8 interprets a regex on its first use, several times slower than it runs it from then on. */
const TRIAL = `
const { regex, subject } = require("node:worker_threads").workerData;
for (const text of ["", subject]) for (const _ of text.matchAll(regex));`;

interface Run {
  readonly regex: RegExp;
  readonly subject: string;
}

let script: Script | undefined;
/** Present while `withTrial` makes its first try. */
let firstTry: { latest?: Run; wasCutShort?: boolean } | undefined;

const refuseRunaway = () => refuse({ code: "regex_timeout", seconds: REGEX_SECONDS });

/** The matches of a regex. Call it within `withTimeLimit`. */
export function matchesOf(regex: RegExp, subject: string): Iterable<RegExpExecArray> {
  if (firstTry) firstTry.latest = { regex, subject };
  return subject.matchAll(regex);
}

/** Refuses if `work`, on a text of at most that many bytes, takes too long. It may be stopped at any point. */
export function withTimeLimit(bytes: number, work: () => void): void {
  if (Reflect.has(globalThis, WORK)) {
    work();
    return;
  }
  const allowed = firstTry ? Math.min(Math.floor(bytes / BYTES_A_MILLISECOND), LIMIT_MILLISECONDS) : LIMIT_MILLISECONDS;
  script ??= new Script(`globalThis[Symbol.for("${WORK.description}")]()`);
  Reflect.set(globalThis, WORK, work);
  try {
    script.runInThisContext({ timeout: FIRST_TRY_MILLISECONDS + allowed, displayErrors: false });
  } catch (error) {
    if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    if (firstTry && allowed < LIMIT_MILLISECONDS) firstTry.wasCutShort = true;
    refuseRunaway();
  } finally {
    Reflect.deleteProperty(globalThis, WORK);
  }
}

/** A trial that fails in any other way proves nothing, and leaves the verdict to this thread. */
async function outlastsLimit(workerData: Run): Promise<boolean> {
  const thread = new (threads().Worker)(TRIAL, { eval: true, execArgv: [], workerData });
  let timer: NodeJS.Timeout | undefined;
  const isRunaway = await new Promise<boolean>((resolve) => {
    thread.on("error", () => {}).once("exit", () => resolve(false));
    thread.once("online", () => {
      timer = setTimeout(resolve, LIMIT_MILLISECONDS, true);
    });
  });
  clearTimeout(timer);
  await thread.terminate();
  return isRunaway;
}

/** Runs work that may match a regex, and lets other messages through while that is slow. It must be fit to start over. */
export async function withTrial<Value>(work: () => Value): Promise<Value> {
  const attempt: typeof firstTry = {};
  firstTry = attempt;
  try {
    return work();
  } catch (error) {
    if (!attempt.wasCutShort) throw error;
  } finally {
    firstTry = undefined;
  }
  if (attempt.latest && (await outlastsLimit(attempt.latest).catch(() => false))) refuseRunaway();
  return work();
}
