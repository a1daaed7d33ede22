// A rewrite as a tree of pieces, each of which must still be itself once it is in place, and can be wrapped until it is.

import { indentOf } from "../../text/indent.js";
import type { Positions, StringSpan } from "../../text/positions.js";
import { indentFrom } from "../lines.js";
import type { Match, Reason } from "./find.js";
import { fitTemplate, isInBody } from "./fitting.js";
import type { Capture } from "./match.js";
import { isStatement, Node, outermost } from "./node.js";
import { reveal, SLOT, splitAtCode, type Template } from "./template.js";

type Wrap = readonly [string, string];

export interface Piece {
  readonly match: Match;
  readonly items: readonly Item[];
  /** It must be one node, or a run of siblings, or else lie within a token. */
  readonly fit: "node" | "run" | "text";
  /** The node that it comes from, or replaces. */
  readonly origin: Node;
  /** It was matched as one argument but stands for any number, so it must keep its place among them. */
  readonly isPinned?: boolean;
  /** False for a run that starts with a bare token, such as the `(` of an import. */
  readonly startsNamed: boolean;
  /** What to try around it, in order. */
  readonly wraps: readonly Wrap[];
  /** How many of those have been tried; the last of them is in use. */
  tried: number;
}

export type Item = string | Piece;

export interface PieceEdit extends StringSpan {
  readonly match: Match;
  readonly items: readonly Item[];
}

/** Lines that were indented by `from` are now indented by `to`. */
interface Shift {
  readonly from: string;
  readonly to: string;
}

const SPREAD =
  /^(?:spread_element|(?:list_|dictionary_)splat|(?:hash_)?splat_argument|variadic_(?:argument|unpacking))$/;
const PARENTHESES: Wrap = ["(", ")"];

/** The matches that are to be rewritten: those that are not left, and those inside the ones that are. */
export const active = (matches: readonly Match[], left: ReadonlyMap<Match, Reason>): Match[] =>
  matches.flatMap((match) => (left.has(match) ? active(match.inner, left) : match));

/** The statement in a body that starts with this node. */
function startsStatement(node: Node): boolean {
  let outer = node;
  while (outer.parent && !outer.parent.isBody && outer.parent.start === node.start) outer = outer.parent;
  return outer.parent?.isBody ?? false;
}

/** The `;` of a script's class field or interface member stands beside it, not in it. */
function stopOfStatement(node: Node): number {
  const { parent, source, stop } = node;
  return (
    stop +
    Number(source.idiom.runsOn === true && /_body$/.test(parent?.type ?? "") && /[;,]/.test(source.text[stop] ?? ""))
  );
}

function wrapsOfMatch(match: Match): Wrap[] {
  const [node] = match.nodes as [Node];
  const { braces, runsOn, hasNoParentheses } = node.source.idiom;
  const parted: Wrap[] = runsOn && startsStatement(node) ? [[";", ""]] : [];
  if (isInBody(match)) {
    const isAlone = !outermost(node).parent?.isBody;
    return isAlone ? (braces ? [braces] : []) : runsOn ? [["", ";"], ...parted, [";", ";"], ["(", ");"]] : [];
  }
  if (match.member) return [];
  if (hasNoParentheses) return braces ? [braces] : [];
  return [PARENTHESES, ...parted.flatMap((wrap): Wrap[] => [wrap, [";(", ")"]])];
}

function wrapsOfCapture(capture: Capture): Wrap[] {
  const [node] = capture.nodes as [Node];
  const { braces, hasNoParentheses } = node.source.idiom;
  const parentheses =
    capture.nodes.length === 1 && !hasNoParentheses && !SPREAD.test(node.core.type) && node.type !== "keyword_argument"
      ? [PARENTHESES]
      : [];
  const isCommand = hasNoParentheses && /^(?:list|pipeline)$/.test(node.type);
  return isInBody(capture) || isCommand ? [...parentheses, ["", ";"], ...(braces ? [braces] : [])] : parentheses;
}

/** Writes the matches of one tree. A match whose comments have no place is added to `left`. */
export class MatchWriter {
  readonly #root: Node;
  readonly #positions: Positions;
  readonly #template: Template;
  readonly #left: Map<Match, Reason>;

  constructor(root: Node, positions: Positions, template: Template, left: Map<Match, Reason>) {
    this.#root = root;
    this.#positions = positions;
    this.#template = template;
    this.#left = left;
  }

  /** `base` is the indentation of the line that it lands on. */
  edit(match: Match, base = this.#indentAt(match.from), limit = Infinity): PieceEdit | undefined {
    const fitted = fitTemplate(this.#template, match, this.#root, limit, (offset) => this.#indentAt(offset));
    if (!fitted) return void this.#left.set(match, "comment");
    const ending = this.#endingAt(match.from);
    let indent = base;
    const fill = (marked: string): Item[] => {
      const parts = marked.split(SLOT);
      return parts.flatMap((part, index): Item | Item[] => {
        if (index % 2 === 0) {
          if (part.includes("\n")) indent = base + indentOf(part.slice(part.lastIndexOf("\n") + 1));
          return reveal(part.replace(/\n(?!\n)/g, () => `\n${base}`)).replaceAll("\n", ending);
        }
        const taken = fitted.slots[Number(part)] as Capture | Node;
        const shift = { from: this.#indentAt(taken.from), to: indent };
        if (taken instanceof Node)
          return this.#shifted({ from: taken.from, to: taken.from + taken.text.trimEnd().length }, shift);
        // A statement's own `;` gives way to the template's, and one that ends in a block needs none.
        const stop = isInBody(taken) ? stopOfStatement(taken.nodes.at(-1) as Node) : taken.to;
        const next = parts[index + 1] ?? "";
        const endsInBlock = isInBody(taken) && stop === taken.to && this.#root.source.text[stop - 1] === "}";
        if (endsInBlock && !this.#root.source.idiom.hasNoParentheses) parts[index + 1] = next.replace(/^;/, "");
        const to = /^[ \t]*(?:$|[\w\n}\ufdd2])/.test(next) ? stop : taken.to;
        return this.#piece(match, taken, to, shift, this.#template.uses[Number(part)]?.isText ?? false);
      });
    };
    const [before, code, after] = splitAtCode(fitted.marked).map(fill) as [Item[], Item[], Item[]];
    const fit = match.member || isInBody(match) ? "run" : "node";
    const whole: Piece = {
      match,
      items: code,
      fit,
      origin: match.nodes[0] as Node,
      startsNamed: true,
      wraps: wrapsOfMatch(match),
      tried: 0,
    };
    return { match, from: match.from, to: fitted.to, items: [...before, whole, ...after] };
  }

  #piece(match: Match, capture: Capture, to: number, shift: Shift, isText: boolean): Piece {
    const items: Item[] = [];
    const firstLine = this.#positions.lineAt(capture.from);
    let at = capture.from;
    const write = (matches: readonly Match[]) => {
      for (const inner of matches) {
        const base =
          this.#positions.lineAt(inner.from) === firstLine ? shift.to : moved(this.#indentAt(inner.from), shift);
        const edit = this.#left.has(inner) ? undefined : this.edit(inner, base, to);
        if (edit) {
          items.push(this.#shifted({ from: at, to: edit.from }, shift), ...edit.items);
          at = edit.to;
        } else write(inner.inner);
      }
    };
    write(match.inner.filter(({ from }) => from >= capture.from && from < capture.to));
    items.push(this.#shifted({ from: at, to }, shift));
    const [node] = capture.nodes as [Node];
    const isRun = capture.nodes.length > 1 || node.isBody || (capture.isMany && /_list$/.test(node.type));
    const fit =
      isText || (capture.isMany && node.parent?.type === "jsx_element")
        ? "text"
        : isRun || (isStatement(node) && items.length > 1)
          ? "run"
          : "node";
    return {
      match,
      items,
      fit,
      origin: node.core,
      startsNamed: node.isNamed,
      isPinned: !capture.isMany && SPREAD.test(node.core.type),
      wraps: wrapsOfCapture(capture).slice(0, isText ? 1 : undefined),
      tried: 0,
    };
  }

  /** The source of a span, with each line that does not start inside a string moved. */
  #shifted({ from, to }: StringSpan, shift: Shift): string {
    const text = this.#root.source.text.slice(from, to);
    if (shift.from === shift.to) return text;
    return text.replace(/(?<=\n)[ \t]*(?![ \t\r\n])/g, (indent, offset: number) => {
      const node = this.#root.around({ from: from + offset - 1, to: from + offset + 1 });
      return node.isQuoted || (node.parent?.isQuoted && node.children.length === 0) ? indent : moved(indent, shift);
    });
  }

  #indentAt(offset: number): string {
    const start = this.#positions.lineStart(this.#positions.lineAt(offset));
    return indentFrom(this.#root.source.text, start);
  }

  #endingAt(offset: number): string {
    const line = this.#positions.lineAt(offset);
    const next = this.#positions.lineStart(line + 1);
    return this.#root.source.text[(next === Infinity ? this.#positions.lineStart(line) : next) - 2] === "\r"
      ? "\r\n"
      : "\n";
  }
}

const moved = (indent: string, { from, to }: Shift) =>
  indent.startsWith(from) ? to + indent.slice(from.length) : indent;
