// Rewrites matches, then parses the result and wraps each piece that is no longer itself. That needs no precedence tables.
import type { Positions, StringSpan } from "../../text/positions.js";
import { countWhile } from "../../text/sorted.js";
import { deletions, indispensable, undeletable } from "./deletion.js";
import { flattened, type Match, type Miss, type Reason } from "./find.js";
import { type Node, outermost } from "./node.js";
import { active, type Edit, type Item, type Piece, Writer } from "./pieces.js";
import { splitAtCode, type Template } from "./template.js";

export interface Replacement extends StringSpan {
  readonly text: string;
}

export interface Job {
  readonly root: Node;
  readonly positions: Positions;
  readonly matches: readonly Match[];
  readonly template: Template;
  /** Parses a changed copy of the source. */
  parse(source: string): Node;
}

interface Placed extends StringSpan {
  readonly piece: Piece;
  readonly depth: number;
}

/** An edit, and where it and its pieces stand in the new source. */
interface Written extends StringSpan {
  readonly edit: Edit;
  readonly placed: Placed[];
}

/** Until then, one syntax error is blamed on one edit, since it can make others look broken too. */
const CAREFUL_ROUNDS = 12;
const MOST_ROUNDS = 40;
const WORD = /[\w$]/;

function render(source: string, edits: readonly Edit[]): { text: string; written: Written[] } {
  const chunks: string[] = [];
  let [length, copied] = [0, 0];
  const add = (text: string) => {
    if (text) length += (chunks[chunks.push(text) - 1] as string).length;
  };
  const firstOf = (item: Item | undefined): string =>
    typeof item === "object"
      ? item.wraps[item.tried - 1]?.[0] || item.items.map(firstOf).find(Boolean) || ""
      : (item ?? "");
  const part = (next: string | undefined) =>
    WORD.test(chunks.at(-1)?.at(-1) ?? "") && WORD.test(next?.[0] ?? "") && add(" ");
  const write = (items: readonly Item[], depth: number, placed: Placed[]) => {
    for (const item of items) {
      if (typeof item === "string") add(item);
      else {
        const [open = "", close = ""] = item.wraps[item.tried - 1] ?? [];
        if (item.fit !== "text" && WORD.test(chunks.at(-1)?.at(-1) ?? "")) part(firstOf(item));
        const from = length + Number(open.startsWith(";"));
        add(open);
        write(item.items, depth + 1, placed);
        add(close);
        placed.push({ piece: item, depth, from, to: length });
      }
    }
  };
  const written = edits.map((edit) => {
    add(source.slice(copied, edit.from));
    const [from, placed] = [length, []];
    write(edit.items, 0, placed);
    copied = edit.to;
    part(source[copied]);
    return { edit, from, to: length, placed };
  });
  return { text: chunks.join("") + source.slice(copied), written };
}

/** The nodes that a span is exactly, a final `;` aside. */
function nodesAt(root: Node, span: StringSpan, startsNamed: boolean): readonly Node[] {
  const { from } = span;
  const to = span.to - Number(span.to - from > 1 && /[;,]/.test(root.source.text[span.to - 1] ?? ""));
  const ends = (node: Node | undefined) => node?.end === to || node?.stop === span.to;
  let node = root.around({ from, to });
  while (!node.isNamed && node.parent) node = node.parent;
  // The node may stand in its parent's code in another shape.
  if (node.type === "generator_expression" && node.from < from)
    node = node.parent?.code.find(({ to }) => to === node.to) ?? node;
  const isWhole = node.start === from && ends(node);
  if (isWhole && !node.isBody) return [node];
  const parts = node.parts.slice(
    countWhile(node.parts, (part) => part.from < from && part.to <= from),
    countWhile(node.parts, (part) => part.from < to),
  );
  if (parts[0]?.start === from && ends(parts.at(-1)) && parts[0].isNamed === startsNamed) return parts;
  return isWhole ? [node] : [];
}

function placeOf(item: Node): string {
  const { parent } = outermost(item);
  return `${parent?.parts.indexOf(outermost(item))} of ${parent?.parts.length}`;
}

function isIntact({ piece, from, to }: Placed, root: Node): boolean {
  if (from === to) return true;
  const { idiom } = root.source;
  const nodes = nodesAt(root, { from, to }, piece.startsNamed);
  const [node] = nodes;
  const isInParentheses = piece.wraps[piece.tried - 1]?.[0].endsWith("(");
  if (piece.fit === "text" && !isInParentheses && nodes.length !== 1) {
    const inside = root.around({ from, to });
    return (
      !inside.hasError &&
      (inside.children.length === 0 || inside.isComment || inside.isQuoted || inside.type === "jsx_element")
    );
  }
  if (!node || node.parent?.type === "ERROR" || (nodes.length > 1 && piece.fit !== "run")) return false;
  const bare = (isInParentheses && node.parts[1]) || node;
  if ([bare, ...nodes].some((each) => each.hasError || idiom.rejects?.(each))) return false;
  const { match, origin } = piece;
  if (piece.isPinned && placeOf(node) !== placeOf(origin)) return false;
  const captured = origin === match.nodes[0] ? match.captures.flatMap((capture) => capture.nodes) : [];
  if (captured.some((capture) => idiom.loses?.(capture, origin, bare))) return false;
  if (isInParentheses) return /^parenthesized|^generator_expression$|^tuple(?:_type)?$/.test(node.type);
  return nodes.length > 1 || !idiom.misread?.(node, piece.origin);
}

/** The edits that went wrong, each with its broken pieces. */
function troubles(
  job: Job,
  edits: readonly Edit[],
  isCareful: boolean,
): { written: Written[]; text: string; broken: Map<Written, Placed[]>; hasErrors: boolean } {
  const { text, written } = render(job.root.source.text, edits);
  const root = job.parse(text);
  const all = new Map(written.map((each) => [each, each.placed.filter((placed) => !isIntact(placed, root))]));
  const [before, after] = [job.root.errors(), root.errors()];
  const known = new Set(before.map((error) => error.text + error.type));
  const fresh = after.filter((error) => !known.has(error.text + error.type));
  const errors = after.length <= before.length ? [] : fresh.length > 0 ? fresh : after;
  const broken = new Map([...all].filter(([, pieces]) => pieces.length > 0 && !(isCareful && errors.length > 0)));
  for (const { from, to } of errors) {
    const [first, end] = [
      countWhile(written, (each) => each.to < from),
      countWhile(written, (each) => each.from <= to),
    ];
    const near = first < end ? written.slice(first, end) : written.slice(Math.max(0, first - 1), first + 1);
    const blamed = near.find((each) => all.get(each)?.length) ?? near[0];
    if (blamed) broken.set(blamed, all.get(blamed)?.length ? (all.get(blamed) ?? []) : blamed.placed.slice(-1));
  }
  return { written, text, broken, hasErrors: errors.length > 0 };
}

/** Takes off each wrap that the others have made needless, from the inside out. */
function unwrap(job: Job, edits: readonly Edit[], suspects: readonly Written[]): void {
  const wrapped = suspects.flatMap(({ placed, edit }) =>
    placed.flatMap(({ piece, depth }) => (piece.tried > 0 ? { piece, depth, edit, tried: piece.tried } : [])),
  );
  const restore = (each: (typeof wrapped)[number]) => {
    each.piece.tried = each.tried;
  };
  for (const level of [...new Set(wrapped.map(({ depth }) => depth))].sort((a, b) => b - a)) {
    const trial = wrapped.filter(({ depth }) => depth === level);
    for (const { piece } of trial) piece.tried = 0;
    for (let round = 0; ; round++) {
      const { broken } = troubles(job, edits, round < CAREFUL_ROUNDS);
      if (broken.size === 0) break;
      const pieces = new Set([...broken.values()].flat().map(({ piece }) => piece));
      const inEdits = new Set([...broken.keys()].map(({ edit }) => edit));
      const bare = trial.filter(({ piece }) => piece.tried === 0);
      const needed = [
        bare.filter(({ piece }) => pieces.has(piece)),
        bare.filter(({ edit }) => inEdits.has(edit)),
        bare,
      ].find(({ length }) => length > 0);
      if (!needed) break;
      needed.forEach(restore);
    }
  }
}

/** The replacements in order, and the matches that had to be left as they are. */
export function rewrite(job: Job): { replacements: Replacement[]; left: Miss[] } {
  const { root, matches, template } = job;
  const left = new Map<Match, Reason>();
  const writer = new Writer(root, job.positions, template, left);
  const built = new Map<Match, Edit>();
  const editsOf = (some: readonly Match[]): Edit[] =>
    active(some, left).flatMap((match) => {
      const edit = built.get(match) ?? writer.edit(match);
      if (edit) built.set(match, edit);
      return edit ?? editsOf(match.inner);
    });
  const deletes = template.marked === "";
  if (deletes) for (const [match, reason] of undeletable(flattened(matches), root)) left.set(match, reason);
  else if (splitAtCode(template.marked)[1] === "")
    for (const match of indispensable(flattened(matches))) left.set(match, "syntax");

  let sawErrors = false;
  for (let round = 0; ; round++) {
    const edits = deletes ? deletions(active(matches, left), root) : editsOf(matches);
    const { written, broken, hasErrors } = troubles(job, edits, round < CAREFUL_ROUNDS);
    sawErrors ||= hasErrors;
    if (broken.size === 0) {
      unwrap(
        job,
        edits,
        written.filter(({ placed }) => sawErrors || placed.filter(({ piece }) => piece.tried > 0).length > 1),
      );
      const final = render(root.source.text, edits);
      return {
        replacements: final.written.map(({ edit, from, to }) => ({
          from: edit.from,
          to: edit.to,
          text: final.text.slice(from, to),
        })),
        left: [...left].map(([{ from }, reason]) => ({ at: from, reason })),
      };
    }
    for (const [{ edit }, pieces] of broken) {
      const open = round < MOST_ROUNDS ? pieces.filter(({ piece }) => piece.tried < piece.wraps.length) : [];
      // A piece may be broken only because one inside it is.
      const innermost = open.filter(
        ({ from, to, depth }) => !open.some((other) => other.depth > depth && other.from >= from && other.to <= to),
      );
      for (const { piece } of innermost) piece.tried++;
      if (innermost.length > 0) continue;
      built.delete(edit.match);
      for (const match of round < MOST_ROUNDS ? [pieces[0]?.piece.match ?? edit.match] : flattened([edit.match]))
        left.set(match, "syntax");
    }
  }
}
