// Finds a place in the replacement for each comment of a match that no capture carries.
import type { StringSpan } from "../../text/positions.js";
import { blanksBefore, endsLine } from "../lines.js";
import type { Capture } from "./match.js";
import type { Node } from "./node.js";
import { asComment, lineAround, splitAtCode } from "./template.js";

/** A capture, and the mark of its slot in the template. */
export interface Slot {
  readonly capture: Capture;
  readonly mark: string;
}

export interface AnchoredComment {
  readonly comment: Node;
  /** Code follows it on its line. */
  readonly isInline: boolean;
  readonly side: "before" | "after" | "under";
  /** Without one, it goes before the whole replacement. */
  readonly anchor: Slot | undefined;
}

/** The comments and other extras in a span, outside these captures. */
export function looseIn(root: Node, { from, to }: StringSpan, carried: readonly Capture[] = []): Node[] {
  const isCarried = (node: Node) =>
    carried.some((each) => each.nodes.length > 0 && each.from <= node.from && node.to <= each.to);
  const isLoose = (node: Node) => node.from < to && node.to > from && !isCarried(node);
  return root.around({ from, to }).find((node) => node.isExtra && node.type !== "line_continuation", isLoose);
}

/** A comment goes with the capture before it on its line, else with the next one, else with the last. */
export function anchor(comment: Node, slots: readonly Slot[]): AnchoredComment {
  const { text } = comment.source;
  const filled = slots
    .filter(({ capture }) => capture.nodes.length > 0)
    .sort((a, b) => a.capture.from - b.capture.from);
  const holder = slots.find(({ capture }) => capture.from <= comment.from && comment.to <= capture.to);
  const last = filled.findLast(({ capture }) => capture.to <= comment.from);
  const previous = filled.find(({ capture }) => capture === last?.capture);
  const next = holder ?? filled.find(({ capture }) => capture.from >= comment.to);
  const between = previous ? text.slice(previous.capture.to, comment.from) : "\n";
  const isInline = !comment.text.includes("\n") && !endsLine(text, comment.to);
  const follows = !holder && (isInline ? /^[ \t]*$/.test(between) : !between.includes("\n"));
  const side = follows ? "after" : next || !previous ? "before" : "under";
  return { comment, isInline, side, anchor: side === "before" ? next : previous };
}

/** Puts a comment's slot right next to its anchor. Gives nothing if it needs a line above one that the match does not start. */
export function withComment(
  marked: string,
  { comment, isInline, side, anchor }: AnchoredComment,
  slot: string,
  startsLine: boolean,
): string | undefined {
  const mark = asComment(slot);
  const at = anchor ? marked.indexOf(anchor.mark) : splitAtCode(marked)[0].length;
  const line = lineAround(marked, at);
  const insert = (where: number, added: string) => marked.slice(0, where) + added + marked.slice(where);
  if (isInline) return side === "before" ? insert(at, `${mark} `) : insert(at + (anchor?.mark.length ?? 0), ` ${mark}`);
  if (side === "before") return line.from > 0 || startsLine ? insert(line.from, `${line.indent}${mark}\n`) : undefined;
  const { text } = comment.source;
  const gap = side === "under" ? `\n${line.indent}` : text.slice(blanksBefore(text, comment.from), comment.from) || " ";
  return insert(line.to, gap + mark);
}
