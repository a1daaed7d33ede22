// The checks that every piece of new text passes before it is written.
import { refuse } from "../problem.js";
import { CLIP_MARKER } from "../text/excerpt.js";
import type { Span } from "../text/splice.js";
import type { Text } from "../text/text.js";
import { omissionComment } from "./omission.js";

const PREFIX = /^ *(\d+)\t/;

/** Whether most lines start with a running number and a tab, as our answers do, in a file that is no such table. */
function hasLinePrefixes(inserted: string, { name, text, line }: Destination): boolean {
  if (!/\d\t/.test(inserted) || /\.(tsv|tab|csv)$/i.test(name)) return false;
  const numbers = inserted
    .trimEnd()
    .split("\n", 1000)
    .map((one) => Number(PREFIX.exec(one)?.[1]));
  const running = numbers.filter((number, at) => numbers[at + 1] === number + 1 || numbers[at - 1] === number - 1);
  const here = line?.() ?? 0;
  if (running.length * 2 <= numbers.length && numbers[0] !== here) return false;
  return ![here - 1, here, here + 1].some((near) => text.hasLine(near) && PREFIX.test(text.line(near)));
}

/** Where new text goes. */
export interface Destination {
  readonly name: string;
  readonly text: Text;
  /** Absent where it goes at no one line. */
  line?(): number;
  /** Absent where it replaces nothing. */
  removed?(): string;
}

export const inPlaceOf = ({ from, to }: Span, text: Text, name: string): Destination => ({
  name,
  text,
  line: () => text.lineAt(from),
  removed: () => text.slice(from, to),
});

/** Refuses text that no file can hold and, unless forced, text that is almost surely a slip. */
export function guardText(inserted: string, destination: Destination, force: boolean | undefined): void {
  if (!inserted.isWellFormed()) {
    const unit = /\p{Cs}/u.exec(inserted)?.[0].charCodeAt(0).toString(16);
    refuse({ code: "unencodable", encoding: "Unicode", character: `\\u${unit}` });
  }
  if (force) return;
  if (inserted.includes("\0")) refuse({ code: "nul" });
  const { removed = () => "" } = destination;
  const marker = CLIP_MARKER.exec(inserted)?.[0];
  if (marker && !removed().includes(marker)) refuse({ code: "clip_marker" });
  if (hasLinePrefixes(inserted, destination)) refuse({ code: "line_prefixes" });
  const comment = omissionComment(inserted, removed);
  if (comment) refuse({ code: "omission", comment });
}
