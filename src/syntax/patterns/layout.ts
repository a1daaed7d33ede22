// Fits a template to one match: its lines to the captures' lines, and the match's comments and final `;` into it.
import type { StringSpan } from "../../text/positions.js";
import { matchAt } from "../spans.js";
import type { Match } from "./find.js";
import { blanksAfter, endsLine, startsLine } from "./lines.js";
import type { Capture } from "./match.js";
import { isStatement, type Node, outermost } from "./node.js";
import {
  asComment,
  lineAround,
  onOwnLine,
  outsideBrackets,
  slot,
  splitAtCode,
  type Template,
  withoutSlot,
} from "./template.js";

export interface Layout {
  readonly marked: string;
  /** What each slot takes: first the template's uses, then the comments. */
  readonly slots: readonly (Capture | Node)[];
  /** Where the text that it replaces ends. */
  readonly to: number;
}

const BLOCK_STATEMENT =
  /^\s*(?:(?:export|default|async|pub|public|private|protected|static|abstract)\s+)*(?:\{|(?:if|else|for|foreach|while|try|catch|finally|switch|function|class|interface|enum|using|lock|synchronized|fn|impl|namespace)\b)/;

export const isInBody = ({ nodes }: Pick<Capture, "nodes">): boolean => nodes[0] !== undefined && isStatement(nodes[0]);

/** Where a match ends, with the `;` of a statement. */
export function stopOf(match: Match): number {
  const last = match.nodes.at(-1) as Node;
  return isStatement(last) ? outermost(last).stop : match.to;
}

/** The comments and other extras in a span that no capture carries. */
export function looseIn(root: Node, { from, to }: StringSpan, captures: readonly Capture[]): Node[] {
  const carried = captures.filter(({ nodes, isRepeat }) => nodes.length > 0 && !isRepeat);
  const isLoose = (node: Node) =>
    node.from < to && node.to > from && !carried.some((each) => each.from <= node.from && node.to <= each.to);
  return root.around({ from, to }).find((node) => node.isExtra && node.type !== "line_continuation", isLoose);
}

/** A body that ends the match, as in Python, takes along the comments on and under its last line. */
function reachOf(match: Match, stop: number, root: Node): number {
  const [last, node] = [match.captures.at(-1), match.nodes.at(-1) as Node];
  if (last?.to !== match.to || !isInBody(last)) return stop;
  const at = blanksAfter(root.source.text, stop);
  const next = root.around({ from: at, to: at + 1 });
  const reach = Math.max(stop, node.to, next.isComment ? next.to : 0);
  return stop + root.source.text.slice(stop, reach).trimEnd().length;
}

function endsInBlock(code: string): boolean {
  return code.endsWith("}") && BLOCK_STATEMENT.test(outsideBrackets(code).split(/[;\n]/).at(-1) ?? "");
}

/** Ends the template as the match ended, unless it says otherwise. */
function terminated(marked: string, match: Match, hadTerminator: boolean): string {
  const [before, code, after] = splitAtCode(marked);
  if (!isInBody(match)) return before + code.replace(match.member ? /[,;]$/ : /;$/, "") + after;
  const needsOne = hadTerminator && code !== "" && !code.endsWith(";") && !endsInBlock(code);
  return before + code + (needsOne ? ";" : "") + after;
}

/** Gives nothing if one of the match's comments has no place. `limit` is the end of the capture that holds the match. */
export function layOut(
  { marked: sent, uses, unit }: Template,
  match: Match,
  root: Node,
  limit: number,
): Layout | undefined {
  const { text } = root.source;
  const captures = uses.map(
    ({ name, isMany }) =>
      match.captures.find((each) => each.name === name && (name || each.isMany === isMany)) as Capture,
  );
  const stop = stopOf(match) > limit ? match.to : stopOf(match);
  const reach = reachOf(match, stop, root);
  const to = reach <= limit && captures.includes(match.captures.at(-1) as Capture) ? Math.max(reach, stop) : stop;
  const comments = looseIn(root, { from: match.from, to }, match.captures);
  if (comments.some(({ isComment }) => !isComment)) return undefined;
  const placed = captures.flatMap((capture, number) => (uses[number]?.isText ? [] : { capture, mark: slot(number) }));
  const inOrder = placed
    .filter(({ capture }, index) => placed.findIndex((each) => each.capture === capture) === index)
    .sort((a, b) => a.capture.from - b.capture.from);

  // A comment goes with the capture before it on its line, else with the next one, else with the last.
  const anchored = comments.map((comment) => {
    const holder = inOrder.find(({ capture }) => capture.from <= comment.from && comment.to <= capture.to);
    const previous = inOrder.findLast(({ capture }) => capture.to <= comment.from && capture.nodes.length > 0);
    const next = holder ?? inOrder.find(({ capture }) => capture.from >= comment.to && capture.nodes.length > 0);
    const between = previous ? text.slice(previous.capture.to, comment.from) : "\n";
    const isInline = !/\n/.test(comment.text) && !endsLine(text, comment.to);
    const follows = !holder && (isInline ? /^[ \t]*$/.test(between) : !between.includes("\n"));
    const side = follows ? "after" : next ? "before" : previous ? "under" : "before";
    return { comment, isInline, side, anchor: side === "before" ? next : previous } as const;
  });

  let marked = terminated(sent, match, stop > match.to);
  for (const entry of placed) {
    const { capture, mark } = entry;
    const hasLineComment = anchored.some(({ anchor, isInline }) => anchor === entry && !isInline);
    const [first, last] = [capture.nodes[0], capture.nodes.at(-1)];
    const isStatement = first ? isInBody(capture) : true;
    const hadOwnLine = first !== undefined && startsLine(text, capture.from) && capture.from > match.from;
    const isBlock = capture.isMany || isStatement;
    if (hadOwnLine ? !isBlock && !hasLineComment : !(hasLineComment && capture.isMany)) continue;
    const list = last && outermost(last).parent;
    marked = onOwnLine(marked, mark, {
      unit,
      isStatement: isStatement && (first !== undefined || /\{\s*$/.test(marked.split(mark)[0] ?? "")),
      finalComma: list?.code.at(-2)?.is(",") ?? false,
    });
  }

  // Each is put right next to its anchor, so those that follow it go in last first.
  const ordered = [
    ...anchored.filter(({ side }) => side === "before"),
    ...anchored.filter(({ side }) => side !== "before").reverse(),
  ];
  for (const { comment, isInline, side, anchor } of ordered) {
    const mark = asComment(slot(uses.length + comments.indexOf(comment)));
    const at = anchor ? marked.indexOf(anchor.mark) : splitAtCode(marked)[0].length;
    const line = lineAround(marked, at);
    const insert = (where: number, added: string) => marked.slice(0, where) + added + marked.slice(where);
    if (isInline)
      marked = side === "before" ? insert(at, `${mark} `) : insert(at + (anchor?.mark.length ?? 0), ` ${mark}`);
    else if (side === "before") {
      if (line.from === 0 && !startsLine(text, match.from)) return undefined;
      marked = insert(line.from, `${line.indent}${mark}\n`);
    } else {
      const gap =
        side === "under"
          ? `\n${line.indent}`
          : /[ \t]*$/.exec(text.slice(Math.max(0, comment.from - 8), comment.from))?.[0] || " ";
      marked = insert(line.to, gap + mark);
    }
  }
  for (const [number, { nodes }] of captures.entries())
    if (nodes.length === 0) marked = withoutSlot(marked, slot(number));
  // A comment at the very end must not swallow the rest of the line.
  const [, , tail] = splitAtCode(marked);
  const endsInLineComment =
    /\ufdd2(?:\/\/|#)[^\ufdd3]*\ufdd3$/.test(tail) ||
    (tail !== "" && anchored.some(({ isInline, side }) => !isInline && side !== "before"));
  if (endsInLineComment && !endsLine(text, to) && !matchAt(/[ \t]+(?:\/\/|#)/y, text, to)) return undefined;
  return { marked, slots: [...captures, ...comments], to };
}
