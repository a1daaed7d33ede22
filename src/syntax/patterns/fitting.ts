// Fits a template to one match: its lines to the captures' lines, and the match's comments and final `;` into it.

import { blanksAfter, endsLine, startsLine } from "../lines.js";
import { matchAt } from "../spans.js";
import { anchor, looseIn, type Slot, withComment } from "./comments.js";
import type { Match } from "./find.js";
import type { Capture } from "./match.js";
import { isStatement, type Node, outermost } from "./node.js";
import {
  endsInLineComment,
  onOwnLine,
  outsideBrackets,
  slot,
  splitAtCode,
  type Template,
  withoutSlot,
} from "./template.js";

export interface FittedTemplate {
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

/** One level of indentation: the step from the match to a body of its own, if it has captured one. */
function unitOf({ nodes: [node], captures, from }: Match, indentAt: (offset: number) => string): string | undefined {
  const body = captures.find(({ nodes: [first], from }) => {
    const holder = first?.isBody ? first : first?.parent;
    return holder?.isBody && holder.parent === node && startsLine(holder.source.text, from);
  });
  const [outer, inner] = [indentAt(from), body ? indentAt(body.from) : ""];
  return (inner.startsWith(outer) && inner.slice(outer.length)) || undefined;
}

/** A list or a body that had lines of its own keeps them, and so does a capture with a comment on its line. */
function withLines(marked: string, { capture, mark }: Slot, hasComment: boolean, match: Match, unit: string): string {
  const [first, last] = [capture.nodes[0], capture.nodes.at(-1)];
  const hadOwnLine = first !== undefined && capture.from > match.from && startsLine(first.source.text, capture.from);
  const isStatement = first ? isInBody(capture) : /\{\s*$/.test(marked.slice(0, marked.indexOf(mark)));
  const needsOne = hadOwnLine ? capture.isMany || isStatement || hasComment : capture.isMany && hasComment;
  const finalComma = (last && outermost(last).parent?.code.at(-2)?.is(",")) ?? false;
  return needsOne ? onOwnLine(marked, mark, { unit, isStatement, finalComma }) : marked;
}

/** Gives nothing if one of the match's comments has no place. `limit` is the end of the capture that holds the match. */
export function fitTemplate(
  template: Template,
  match: Match,
  root: Node,
  limit: number,
  indentAt: (offset: number) => string,
): FittedTemplate | undefined {
  const { text } = root.source;
  const captures = template.uses.map(
    ({ name, isMany }) =>
      match.captures.find((each) => each.name === name && (name || each.isMany === isMany)) as Capture,
  );
  const stop = stopOf(match) > limit ? match.to : stopOf(match);
  const reach = captures.includes(match.captures.at(-1) as Capture) ? reachOf(match, stop, root) : stop;
  const to = reach <= limit ? reach : stop;
  const comments = looseIn(root, { from: match.from, to }, captures);
  const dropped = match.captures.filter((capture) => capture.nodes.length > 0 && !captures.includes(capture));
  if (comments.some((each) => !each.isComment || dropped.some(({ from, to }) => from < each.from && each.from < to)))
    return undefined;

  const slots = captures.flatMap((capture, number) =>
    template.uses[number]?.isText ? [] : { capture, mark: slot(number) },
  );
  const anchored = comments.map((comment) => anchor(comment, slots));
  const unit = unitOf(match, indentAt) ?? template.unit;
  let marked: string | undefined = terminated(
    template.marked.replace(/^\t+/gm, (tabs) => unit.repeat(tabs.length)),
    match,
    stop > match.to,
  );
  for (const each of slots) {
    const hasComment = anchored.some(({ anchor, isInline }) => anchor === each && !isInline);
    marked = withLines(marked, each, hasComment, match, unit);
  }
  // Those that follow their anchors go in last first.
  const following = anchored.filter(({ side }) => side !== "before");
  for (const each of [...anchored.filter(({ side }) => side === "before"), ...following.reverse()]) {
    const mark = slot(captures.length + comments.indexOf(each.comment));
    marked = withComment(marked, each, mark, startsLine(text, match.from));
    if (marked === undefined) return undefined;
  }
  for (const [number, { nodes }] of captures.entries())
    if (nodes.length === 0) marked = withoutSlot(marked, slot(number));
  // A comment at the very end must not swallow the rest of the line.
  const [, , tail] = splitAtCode(marked);
  const isOpen = endsInLineComment(tail) || (tail !== "" && following.some(({ isInline }) => !isInline));
  if (isOpen && !endsLine(text, to) && !matchAt(/[ \t]+(?:\/\/|#)/y, text, to)) return undefined;
  return { marked, slots: [...captures, ...comments], to };
}
