// Names a server's process, so that others can tell whether it still runs.
import { readFileSync } from "node:fs";

/** A running process's id, with its start time where the system tells it, since ids are reused. */
export function processMark(pid: number): string | undefined {
  try {
    if (process.platform !== "linux") return process.kill(pid, 0) ? `${pid}` : undefined;
    const status = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : `${pid}_${fields[19]}`;
  } catch {
    return undefined;
  }
}

export const isRunning = (owner: string | null | undefined): boolean =>
  Boolean(owner) && processMark(Number.parseInt(owner as string, 10)) === owner;
