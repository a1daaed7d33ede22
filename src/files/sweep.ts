// Takes the stamps of many files on several cores. Threads work from the end of the list while the caller comes from
// its start, so the caller never waits for them, and loses only time if they are late or fail.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { entryStats } from "./disk.js";
import { isSameStamp, type Stamp } from "./stamps.js";

const CHUNK = 64;
const FIELDS = 4;
/** A thread is not worth its memory for fewer files than this. */
const FILES_A_THREAD = 2000;
const MOST_THREADS = 3;
const IDLE_MILLISECONDS = 10 * 60_000;

/** `state` holds the last chunk that a thread has taken, the one that the caller has reached, and a flag for each that is done. */
const [TAKEN, REACHED, DONE] = [0, 1, 2];

const THREAD = `
const { lstatSync } = require("node:fs");
require("node:worker_threads").parentPort.on("message", ({ chunks, state, stamps }) => {
  for (let chunk; (chunk = Atomics.sub(state, ${TAKEN}, 1) - 1) > Atomics.load(state, ${REACHED}); ) {
    try {
      let at = chunk * ${CHUNK * FIELDS};
      for (const path of chunks[chunk].split("\\0")) {
        const { ino, size, mtimeMs, ctimeMs } = lstatSync(path);
        stamps[at++] = ino, stamps[at++] = size, stamps[at++] = mtimeMs, stamps[at++] = ctimeMs;
      }
      Atomics.store(state, ${DONE} + chunk, 1);
    } catch {}
  }
});`;

const threads: Worker[] = [];
let idle: NodeJS.Timeout | undefined;

/** Starts the threads that this many files are worth. They never keep the process alive. */
function startThreads(files: number): void {
  const wanted = Math.min(MOST_THREADS, availableParallelism() - 1, Math.floor(files / FILES_A_THREAD));
  try {
    while (threads.length < wanted) {
      const thread = new Worker(THREAD, { eval: true, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 4 } });
      thread.on("error", () => {}).unref();
      threads.push(thread);
    }
  } catch {
    // The caller then takes every stamp itself.
  }
  clearTimeout(idle);
  idle = setTimeout(() => threads.splice(0).map((thread) => thread.terminate()), IDLE_MILLISECONDS).unref();
}

/** Gives a test of whether the file at an index has a stamp, at some time from now on. Ask in rising order. */
export function sweep(paths: readonly string[]): (index: number, stamp: Stamp) => boolean {
  const count = Math.ceil(paths.length / CHUNK);
  const state = new Int32Array(new SharedArrayBuffer((DONE + count) * 4));
  const stamps = new Float64Array(new SharedArrayBuffer(paths.length * FIELDS * 8));
  state[TAKEN] = count;
  if (paths.length >= FILES_A_THREAD) {
    startThreads(paths.length);
    const chunks = Array.from({ length: count }, (_, at) => paths.slice(at * CHUNK, (at + 1) * CHUNK).join("\0"));
    for (const thread of threads) thread.postMessage({ chunks, state, stamps });
  }
  return (index, stamp) => {
    const [chunk, at] = [Math.floor(index / CHUNK), index * FIELDS];
    if (Atomics.load(state, DONE + chunk))
      return (
        stamps[at] === stamp.ino &&
        stamps[at + 1] === stamp.size &&
        stamps[at + 2] === stamp.mtimeMs &&
        stamps[at + 3] === stamp.ctimeMs
      );
    Atomics.store(state, REACHED, chunk);
    const stats = entryStats(paths[index] as string);
    return stats !== undefined && isSameStamp(stamp, stats);
  };
}
