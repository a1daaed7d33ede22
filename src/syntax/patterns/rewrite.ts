// Rewrites matches, then parses the result and wraps each piece that is no longer itself. That needs no precedence tables.

import { groupBy } from "../../collections.js";
import type { Positions } from "../../text/positions.js";
import { countWhile } from "../../text/sorted.js";
import type { TextEdit } from "../types.js";
import { deletions, indispensable, undeletable } from "./deletion.js";
import { flattened, type Match, type Miss, type Reason } from "./find.js";
import { isIntact } from "./intact.js";
import type { Node } from "./node.js";
import { active, MatchWriter, type Piece, type PieceEdit } from "./pieces.js";
import { type Placed, render, type Written } from "./render.js";
import { splitAtCode, type Template } from "./template.js";

export interface RewriteJob {
  readonly root: Node;
  readonly positions: Positions;
  readonly matches: readonly Match[];
  readonly template: Template;
  /** Parses a changed copy of the source. */
  parse(source: string): Node;
}

interface Trial {
  readonly written: readonly Written[];
  /** The edits that are to blame, each with its broken pieces. */
  readonly broken: ReadonlyMap<Written, readonly Placed[]>;
  /** With a new syntax error, which can make sound edits look broken too: all that do, or are near it. */
  readonly suspects: readonly Written[] | undefined;
}

const MOST_ROUNDS = 40;

/** The innermost statement that holds all of a match. */
function statementOf({ nodes }: Match): Node {
  let node = nodes[0] as Node;
  if (nodes.length > 1 && node.parent) node = node.parent;
  while (node.parent && !node.parent.isBody) node = node.parent;
  return node;
}

/** The edits that take out every statement but this one and those around it. */
function allBut(statement: Node, match: Match): PieceEdit[] {
  const edits: PieceEdit[] = [];
  for (let node = statement; node.parent; node = node.parent) {
    const { isBody, children } = node.parent;
    const isStatement = (child: Node) => child.isNamed && !child.isExtra && child.type !== "php_tag";
    const [first = node, last = node] = isBody ? [children.find(isStatement), children.findLast(isStatement)] : [];
    edits.push({ match, from: first.from, to: node.from, items: [] }, { match, from: node.to, to: last.to, items: [] });
  }
  return edits.filter(({ from, to }) => from < to).sort((a, b) => a.from - b.from);
}

class Rewriter {
  readonly left = new Map<Match, Reason>();
  readonly #job: RewriteJob;
  readonly #writer: MatchWriter;
  readonly #built = new Map<Match, PieceEdit>();
  /** The pieces whose wraps are known to be needed. */
  readonly #settled = new Set<Piece>();
  readonly #oldErrors: readonly string[];

  constructor(job: RewriteJob) {
    this.#job = job;
    this.#writer = new MatchWriter(job.root, job.positions, job.template, this.left);
    this.#oldErrors = job.root.errors().map((error) => error.type + error.text);
  }

  /** Wraps pieces and leaves matches until the edits of these are sound. `omitted` narrows the source to one statement. */
  settle(matches: readonly Match[], omitted?: readonly PieceEdit[]): PieceEdit[] {
    let mayNarrow = omitted === undefined && this.#job.template.marked !== "";
    let sawErrors = false;
    for (let round = 0; ; round++) {
      const own = this.#editsOf(matches);
      const edits = omitted ? [...own, ...omitted].sort((a, b) => a.from - b.from) : own;
      const { written, broken, suspects } = this.#try(edits);
      if (broken.size === 0 || own.length === 0) {
        this.#unwrap(edits, written, sawErrors);
        return own;
      }
      if (suspects && mayNarrow) this.#settleApart(suspects.map(({ edit }) => edit.match));
      else {
        for (const [each, pieces] of broken) {
          const others = suspects ? (omitted ? written : [each]).flatMap(({ placed }) => placed) : [];
          this.#mend(each.edit, pieces, others, round >= MOST_ROUNDS);
        }
      }
      sawErrors ||= suspects !== undefined;
      mayNarrow &&= !suspects;
    }
  }

  /** Settles each statement by itself, so that a syntax error in one can't spoil the others. */
  #settleApart(matches: readonly Match[]): void {
    for (const [statement, group] of groupBy(matches, statementOf)) {
      const omitted = allBut(statement, group[0]);
      const isApart = this.#editsOf(group).every(({ to }) => to <= statement.to);
      if (!isApart) continue;
      const alone = render(this.#job.root.source.text, omitted).text;
      if (!this.#job.parse(alone).hasError) this.settle(group, omitted);
    }
  }

  #editsOf(matches: readonly Match[]): PieceEdit[] {
    if (this.#job.template.marked === "") return deletions(active(matches, this.left), this.#job.root);
    return active(matches, this.left).flatMap((match) => {
      const edit = this.#built.get(match) ?? this.#writer.edit(match);
      if (edit) this.#built.set(match, edit);
      return edit ?? this.#editsOf(match.inner);
    });
  }

  #try(edits: readonly PieceEdit[]): Trial {
    const { text, written: all } = render(this.#job.root.source.text, edits);
    const root = this.#job.parse(text);
    const written = this.#job.template.marked === "" ? all : all.filter(({ placed }) => placed.length > 0);
    const checked = written.map((each) => [each, each.placed.filter((one) => !isIntact(one, root))] as const);
    const broken = new Map(checked.filter(([, pieces]) => pieces.length > 0));
    const errors = root.errors();
    if (errors.length <= this.#oldErrors.length) return { written, broken, suspects: undefined };
    const known = new Set(this.#oldErrors);
    const fresh = errors.filter((error) => !known.has(error.type + error.text));
    const blamed = new Map<Written, readonly Placed[]>();
    const suspects = new Set(broken.keys());
    for (const { from, to } of fresh.length > 0 ? fresh : errors) {
      const first = countWhile(written, (each) => each.to < from);
      const end = countWhile(written, (each) => each.from <= to);
      const near = first < end ? written.slice(first, end) : written.slice(Math.max(0, first - 1), first + 1);
      for (const each of near) suspects.add(each);
      const culprit = near.find((each) => broken.has(each)) ?? near[0];
      if (culprit) blamed.set(culprit, broken.get(culprit) ?? culprit.placed.slice(-1));
    }
    return { written, broken: blamed, suspects: written.filter((each) => suspects.has(each)) };
  }

  #mend(edit: PieceEdit, broken: readonly Placed[], others: readonly Placed[], givesUp: boolean): void {
    const open = broken.filter(({ piece }) => piece.tried < piece.wraps.length);
    // A piece may be broken only because one inside it is. After a syntax error, it may be because of any other.
    const innermost = open.filter(
      ({ from, to, depth }) => !open.some((other) => other.depth > depth && other.from >= from && other.to <= to),
    );
    const bare = others.filter(({ piece }) => piece.tried === 0 && piece.wraps[0]?.[0] === "(");
    const next = givesUp ? [] : innermost.length > 0 ? innermost : bare;
    for (const { piece } of next) piece.tried++;
    if (next.length > 0) return;
    this.#built.delete(edit.match);
    for (const match of givesUp ? flattened([edit.match]) : [broken[0]?.piece.match ?? edit.match])
      this.left.set(match, "syntax");
  }

  /** Takes off each wrap that the others have made needless, from the inside out: one of each edit at a time. */
  #unwrap(edits: readonly PieceEdit[], written: readonly Written[], sawErrors: boolean): void {
    const isOpen = ({ piece }: Placed) => piece.tried > 0 && !this.#settled.has(piece);
    const queues = written
      .map(({ edit, placed }) => ({ edit, pieces: placed.filter(isOpen).map(({ piece }) => piece) }))
      .filter(({ pieces }) => pieces.length > (sawErrors ? 0 : 1));
    for (const { piece } of written.flatMap(({ placed }) => placed.filter(isOpen))) this.#settled.add(piece);
    for (let turn = 0; turn < MOST_ROUNDS; turn++) {
      const trial = new Map(
        queues.flatMap(({ edit, pieces: { [turn]: piece } }) =>
          piece ? [[edit, { piece, tried: piece.tried }] as const] : [],
        ),
      );
      for (const { piece } of trial.values()) piece.tried = 0;
      for (let round = 0; trial.size > 0; round++) {
        const blamed = [...this.#try(edits).broken.keys()].map(({ edit }) => edit);
        if (blamed.length === 0) break;
        const own = round < MOST_ROUNDS ? blamed.filter((edit) => trial.has(edit)) : [];
        for (const edit of own.length > 0 ? own : [...trial.keys()]) {
          const { piece, tried } = trial.get(edit) as { piece: Piece; tried: number };
          piece.tried = tried;
          trial.delete(edit);
        }
      }
    }
  }
}

/** The replacements in order, and the matches that had to be left as they are. */
export function rewrite(job: RewriteJob): { replacements: TextEdit[]; left: Miss[] } {
  const { root, matches, template } = job;
  const rewriter = new Rewriter(job);
  const { left } = rewriter;
  if (template.marked === "")
    for (const [match, reason] of undeletable(flattened(matches), root)) left.set(match, reason);
  else if (splitAtCode(template.marked)[1] === "")
    for (const match of indispensable(flattened(matches))) left.set(match, "syntax");
  const { text, written } = render(root.source.text, rewriter.settle(matches));
  return {
    replacements: written.map(({ edit, from, to }) => ({ from: edit.from, to: edit.to, text: text.slice(from, to) })),
    left: [...left].map(([{ from }, reason]) => ({ at: from, reason })),
  };
}
