// Turns a call's changes into what an engine is shown: for each path, its text before the call and after it.
import { pathBelow } from "../../files/paths.js";
import type { Change } from "../../plan/change.js";
import type { Document } from "../../text/document.js";
import type { Text } from "../../text/text.js";
import { eachFileBelow, readText } from "../disk.js";

/** A side is absent where the file does not exist. */
export interface TextChange {
  readonly path: string;
  readonly before: Text | undefined;
  readonly after: Text | undefined;
  /** Where the content was, if it was renamed. That path has a change of its own. */
  readonly from?: string | undefined;
}

/** One file's way through a call. A file that only moved with its folder has no documents, and lies at `onDisk`. */
interface FileStep {
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly before?: Document | undefined;
  readonly after?: Document | undefined;
  readonly onDisk?: string;
}

export function stepsOf(changes: readonly Change[], isWritten: boolean): FileStep[] {
  const moves = changes.flatMap(({ move }) => move ?? []);
  const formerly = (path: string) =>
    moves.reduceRight((at, { from, to }) => (pathBelow(to, at) === undefined ? at : from + at.slice(to.length)), path);
  const steps = changes.flatMap(({ file, from = file, before, after, status }): FileStep[] => {
    if (status === "unchanged" || !(before || after)) return [];
    return [{ from: before && formerly(from.path), to: after && file.path, before, after }];
  });
  const known = new Set(steps.map(({ from }) => from));
  for (const { from, to } of moves) {
    const folder = isWritten ? to : from;
    const add = (onDisk: string) => {
      const rest = onDisk.slice(folder.length);
      if (!known.has(from + rest)) steps.push({ from: from + rest, to: to + rest, onDisk });
    };
    add(folder);
    eachFileBelow(folder, add);
  }
  return steps;
}

/** Undefined if the call was too large to keep its texts in memory. */
export function textChanges(steps: readonly FileStep[]): TextChange[] | undefined {
  if (steps.some(({ before }) => before?.isSetAside)) return undefined;
  const changes = new Map<string, TextChange>();
  const put = (path: string | undefined, side: Partial<TextChange>) =>
    path && changes.set(path, { path, before: undefined, after: undefined, ...changes.get(path), ...side });
  for (const { from, to, before, after, onDisk } of steps) {
    const text = onDisk ? readText(onDisk) : undefined;
    put(from, { before: before?.text ?? text });
    put(to, { after: after?.text ?? text, from: from === to ? undefined : from });
  }
  return [...changes.values()];
}
