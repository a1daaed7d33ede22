// Stops a regular expression that runs away. Only a script's timeout can interrupt a running match.
import { Script } from "node:vm";
import { REGEX_SECONDS } from "../../limits.js";
import { errorCode, refuse } from "../../problem.js";

const WORK = Symbol.for("deftedit.timedWork");
/** A timer serves the files that begin this soon after it starts, and runs that much longer. */
const ROUND_MILLISECONDS = 50;

let script: Script | undefined;

/** Gives `work` the time limit afresh for each file. */
export function withTimeLimit<File>(files: readonly File[], work: (file: File) => void): void {
  let next = 0;
  const round = () => {
    const end = performance.now() + ROUND_MILLISECONDS;
    do work(files[next] as File);
    while (++next < files.length && performance.now() < end);
  };
  if (Reflect.has(globalThis, WORK)) while (next < files.length) round();
  while (next < files.length) {
    script ??= new Script(`globalThis[Symbol.for("${WORK.description}")]()`);
    Reflect.set(globalThis, WORK, round);
    try {
      script.runInThisContext({ timeout: REGEX_SECONDS * 1000 + ROUND_MILLISECONDS, displayErrors: false });
    } catch (error) {
      if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      refuse({ code: "regex_timeout", seconds: REGEX_SECONDS });
    } finally {
      Reflect.deleteProperty(globalThis, WORK);
    }
  }
}
