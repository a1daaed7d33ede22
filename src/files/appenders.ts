// Finds the logs that another program is writing to. Replacing one would send the rest of its output nowhere.
// Only Linux tells, and only by listing every open file, so the question is asked just for names that logs have.
import { constants, readdirSync, readFileSync, readlinkSync } from "node:fs";

const LOG_NAME = /\.(log|out|err|txt|jsonl|ndjson|csv|tsv)(\.\d+)?$|\/(logs?\/[^/.]+|[^/.]*(log|out|history))$/i;

/** Processes end, and other users' are closed to us. */
function orNothing<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** A program that `appends` follows the file's end. One that writes `at its place` would tear the file if its length changed. */
export function writersOf(paths: readonly string[]): Map<string, "appends" | "at its place"> {
  const logs = new Set(process.platform === "linux" ? paths.filter((path) => LOG_NAME.test(path)) : []);
  const writers = new Map<string, "appends" | "at its place">();
  for (const pid of (logs.size > 0 && orNothing(() => readdirSync("/proc").filter(Number))) || []) {
    for (const descriptor of orNothing(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const path = orNothing(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? "";
      const info = logs.has(path) && orNothing(() => readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, "utf8"));
      const flags = info ? Number.parseInt(/flags:\s*(\d+)/.exec(info)?.[1] ?? "0", 8) : 0;
      if (flags & constants.O_APPEND) writers.set(path, writers.get(path) ?? "appends");
      else if (flags & constants.O_WRONLY) writers.set(path, "at its place");
    }
  }
  return writers;
}
