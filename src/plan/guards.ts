import { refuse } from "../problem.js";
import { CLIP_MARKER } from "../text/excerpt.js";
import type { Text } from "../text/text.js";

const COMMENT = /^[ \t]*(?:\/\/+|#+|\/\*+|\*|<!--|--|;+|\{\/\*|(?=\.{3}|…|[[(]\s*(?:\.{3}|…)))(.{3,120})$/gm;
const ELLIPSIS = /\.{3}|…/;
const SUBJECT =
  "(?:code|file|content|implementation|function|method|class|logic|import|line|body|component|test|config)";
const AFTER_ELLIPSIS =
  /\b(?:rest|remain\w*|existing|unchanged|omitted|previous|same|other|truncated|original|as before)\b|其余|省略|不变|原有/i;
const WITHOUT_ELLIPSIS = new RegExp(
  [
    `\\b(?:rest|remainder) of (?:the )?(?:\\w+ )?${SUBJECT}\\w*\\W*(?:$|(?:is |are |remains? |stays? |goes )?(?:here|unchanged|omitted|the same|as before))`,
    `\\b${SUBJECT}\\w* (?:(?:is|are|remains?|stays?) )?(?:unchanged|omitted|the same as before)\\W*(?:for brevity\\W*)?$`,
    `^\\W*(?:keep )?(?:existing|previous|original) ${SUBJECT}\\w*(?: goes)?(?: here)?\\W*$`,
    "^\\W*(?:rest unchanged|same as before|omitted for brevity)\\W*$",
    "其余(?:代码|内容|部分)?(?:保持)?(?:不变|省略)|此处省略",
  ].join("|"),
  "i",
);

const codeLines = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

/** A comment that stands for code which the edit drops. */
function omissionComment(inserted: string, removed: () => string): string | undefined {
  for (const [line, words = ""] of inserted.matchAll(COMMENT)) {
    if (!(ELLIPSIS.test(words) && AFTER_ELLIPSIS.test(words)) && !WITHOUT_ELLIPSIS.test(words)) continue;
    const before = removed();
    if (before.includes(line.trim())) continue;
    const [old, fresh] = [codeLines(before), codeLines(inserted)];
    const kept = new Set(fresh);
    return old.length >= fresh.length || old.filter((one) => !kept.has(one)).length > 1 ? line.trim() : undefined;
  }
  return undefined;
}

const PREFIX = /^ *(\d+)\t/;

/** Whether most lines start with a running number and a tab, as our answers do, in a file that is no such table. */
function hasLinePrefixes(inserted: string, { name, text, line }: Destination): boolean {
  if (!/\d\t/.test(inserted) || /\.(tsv|tab|csv)$/i.test(name)) return false;
  const numbers = inserted
    .trimEnd()
    .split("\n", 1000)
    .map((one) => Number(PREFIX.exec(one)?.[1]));
  const running = numbers.filter((number, at) => numbers[at + 1] === number + 1 || numbers[at - 1] === number - 1);
  const here = line();
  if (running.length * 2 <= numbers.length && numbers[0] !== here) return false;
  return ![here - 1, here, here + 1].some((near) => text.hasLine(near) && PREFIX.test(text.line(near)));
}

export interface Destination {
  readonly name: string;
  readonly text: Text;
  line(): number;
  removed(): string;
}

/** Refuses text that no file can hold and, unless forced, text that is almost surely a slip. */
export function guardText(inserted: string, destination: Destination, force: boolean | undefined): void {
  if (!inserted.isWellFormed()) {
    const unit = /\p{Cs}/u.exec(inserted)?.[0].charCodeAt(0).toString(16);
    refuse({ code: "unencodable", encoding: "Unicode", character: `\\u${unit}` });
  }
  if (force) return;
  if (inserted.includes("\0")) refuse({ code: "nul" });
  const marker = CLIP_MARKER.exec(inserted)?.[0];
  if (marker && !destination.removed().includes(marker)) refuse({ code: "clip_marker" });
  if (hasLinePrefixes(inserted, destination)) refuse({ code: "line_prefixes" });
  const comment = omissionComment(inserted, destination.removed);
  if (comment) refuse({ code: "omission", comment });
}
