import { clipLine } from "./excerpt.js";
import type { Hunk } from "./hunks.js";
import type { Text } from "./text.js";

const CONTEXT = 2;

function groupNearby(hunks: readonly Hunk[]): Hunk[][] {
  const groups: Hunk[][] = [];
  let reach = -Infinity;
  for (const hunk of hunks) {
    if (hunk.start - CONTEXT > reach) groups.push([]);
    const group = groups.at(-1) as Hunk[];
    const last = group.at(-1);
    if (last && last.start + last.removed === hunk.start) {
      group[group.length - 1] = { ...last, removed: last.removed + hunk.removed, added: last.added + hunk.added };
    } else group.push(hunk);
    reach = hunk.start + hunk.removed + CONTEXT;
  }
  return groups;
}

const rangeLabel = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;

/** The body of a unified diff, carriage returns included. It stops soon after `maxChars`, clipping long lines if it has one. */
export function formatHunks(before: Text, after: Text, hunks: readonly Hunk[], maxChars = Infinity): string {
  let patch = "";
  const emit = (sign: string, text: Text, start: number, stop: number) => {
    // A long run of removed lines must leave room for what replaces it.
    const runLimit = sign === "-" ? patch.length + maxChars / 3 : Infinity;
    for (let line = start, from = text.lineStart(start); line < stop && patch.length <= maxChars; line++) {
      if (patch.length > runLimit) {
        patch += `\\ … -${stop - line}\n`;
        break;
      }
      const to = text.nextLine(from);
      const ended = text.startsLine(to);
      patch += `${sign}${clipLine(text, from, ended ? to - 1 : to, maxChars === Infinity ? Infinity : undefined)}\n`;
      if (!ended) patch += "\\ No newline at end of file\n";
      from = to;
    }
  };
  for (const group of groupNearby(hunks)) {
    if (patch.length > maxChars) break;
    const [first, last] = [group[0], group.at(-1)] as [Hunk, Hunk];
    const lead = Math.min(CONTEXT, first.start - 1);
    const end = last.start + last.removed;
    let stop = end;
    while (stop < end + CONTEXT && before.hasLine(stop)) stop++;
    let line = first.start - lead;
    const newCount = last.newStart + last.added + (stop - end) - (first.newStart - lead);
    patch += `@@ -${rangeLabel(line, stop - line)} +${rangeLabel(first.newStart - lead, newCount)} @@\n`;
    for (const { start, removed, newStart, added } of group) {
      emit(" ", before, line, start);
      emit("-", before, start, start + removed);
      emit("+", after, newStart, newStart + added);
      line = start + removed;
    }
    emit(" ", before, line, stop);
  }
  return patch;
}
