// Reads a pattern as code. A fragment is tried in each context of its language, with each wildcard spelled so that it parses.
import type { StringSpan } from "../../text/positions.js";
import type { FragmentContext, Idiom } from "./idioms.js";
import type { Node } from "./node.js";
import { splitAtWildcards, type Wildcard } from "./wildcards.js";

/** A pattern's node: a wildcard, a token, or a node of one type with these parts. */
export interface Shape {
  readonly type: string;
  readonly parts: readonly Shape[];
  readonly token?: string;
  readonly wildcard?: Wildcard;
  /** It has no token of its own, not even a `;`. */
  readonly isWrapper?: boolean;
}

/** One way to read a pattern. */
export interface Form {
  /** Several for a run of statements or members. */
  readonly shapes: readonly Shape[];
  /** The type of the node that holds such a run; absent if any body may. */
  readonly holder: string | undefined;
  readonly member: boolean;
}

interface PlacedWildcard extends Wildcard, StringSpan {}

const MOST_SPELLINGS = 120;
const PLACEHOLDER = /\$?X?zq(\d+)q/g;

function spellingsAt(before: string, after: string, { isMany }: Wildcard, idiom: Idiom): readonly string[] {
  const { spellings = ["%"], statements = spellings } = idiom;
  const startsStatement = /(?:^|[{};:\n]|\b(?:do|then|else))\s*$/.test(before) || (/\)\s*$/.test(before) && !isMany);
  const standsAlone = (isMany ? /^(?:\s*$|\s*\}|\s+[\w$@#[])/ : /^(?:\s*$|\s*\}|\s*\n|\s+else\b)/).test(after);
  const isInBody = startsStatement && standsAlone && !/:[ \t]*$/.test(before);
  return [
    ...new Set(isInBody ? [...statements, ...spellings] : [...spellings, ...(startsStatement ? statements : [])]),
  ];
}

/** Every choice of one item from each list, those with the fewest second choices first. */
function* choices(lists: readonly (readonly string[])[]): Generator<string[]> {
  function* departing(count: number, from: number, chosen: string[]): Generator<string[]> {
    if (count === 0) yield chosen;
    else {
      for (let index = from; index < lists.length; index++) {
        for (const item of lists[index]?.slice(1) ?? [])
          yield* departing(count - 1, index + 1, chosen.with(index, item));
      }
    }
  }
  const first = lists.map((list) => list[0] ?? "");
  yield first;
  // Parameters all need a type at once.
  if (lists.length > 2) yield lists.map((list) => list[1] ?? list[0] ?? "");
  for (let count = 1; count <= lists.length; count++) yield* departing(count, 0, first);
}

function shapeOf(node: Node, placed: readonly PlacedWildcard[]): Shape {
  const { type, start } = node;
  const wildcard = placed.find(
    ({ from, to, isMany }) => from === start && (to === node.stop || (isMany && to === node.end)),
  );
  const isList = node.only && (type === "argument_list" || (node.isBody && (wildcard?.isMany || type !== "block")));
  if (wildcard && !isList) return { type, parts: [], wildcard };
  if (node.code.length > 0) {
    return { type, parts: node.parts.map((part) => shapeOf(part, placed)), isWrapper: node.only !== undefined };
  }
  // Within a longer token, as in "costs $USD", a wildcard is only text.
  return { type, parts: [], token: node.text.replace(PLACEHOLDER, (_, index) => placed[index]?.written ?? "") };
}

function formIn(
  root: Node,
  from: number,
  to: number,
  placed: readonly PlacedWildcard[],
  context: FragmentContext,
): Form | undefined {
  const isInside = (node: Node) => node.start >= from && node.end <= to && /\S/.test(node.text);
  const nodes = root.find(
    (node) => node !== root && node.type !== "statement_list" && isInside(node),
    (node) => !node.isExtra,
  );
  const [first] = nodes;
  const holder = first?.parent;
  if (!first || !holder || nodes.some(({ parent }) => parent !== holder)) return undefined;
  const run = holder.parts.filter((part) => nodes.includes(part));
  if (run.length === 0 || run.some(({ isNamed }) => !isNamed)) return undefined;
  if (run.length > 1 && !holder.isBody && !context.member) return undefined;
  let inner = first;
  while (inner.only?.isNamed) inner = inner.only;
  if (context.only && !run.every((node) => context.only?.test(node.core.type))) return undefined;
  return {
    shapes: (run.length > 1 ? run : [inner]).map((node) => shapeOf(node, placed)),
    holder: holder.isBody ? undefined : holder.type,
    member: context.member ?? false,
  };
}

/** The ways to read a pattern in one language; none if it is not code there. */
export function formsOf(pattern: string, idiom: Idiom, parse: (source: string) => Node): Form[] {
  const pieces = splitAtWildcards(pattern);
  const written = (part: typeof pieces) =>
    part.map((piece) => (typeof piece === "string" ? piece : piece.written)).join("");
  const options = pieces.flatMap((piece, index) =>
    typeof piece === "string"
      ? []
      : [spellingsAt(written(pieces.slice(0, index)), written(pieces.slice(index + 1)), piece, idiom)],
  );
  let tries = 0;
  for (const spellings of choices(options)) {
    const forms: Form[] = [];
    for (const context of idiom.contexts) {
      if ((forms.length > 0 && !context.also) || context.when?.test(pattern) === false) continue;
      const [before = "", after = ""] = context.around.split("§");
      const placed: PlacedWildcard[] = [];
      let source = before;
      for (const piece of pieces) {
        const from = source.length;
        source += typeof piece === "string" ? piece : spellings[placed.length]?.replace("%", `zq${placed.length}q`);
        if (typeof piece !== "string") placed.push({ ...piece, from, to: source.length });
      }
      const root = parse(source + after);
      const form = !root.hasError && formIn(root, before.length, source.length, placed, context);
      if (form && !forms.some(({ shapes }) => shapes[0]?.type === form.shapes[0]?.type)) forms.push(form);
    }
    if (forms.length > 0 || ++tries >= MOST_SPELLINGS) return forms;
  }
  return [];
}

export const leavesOf = (shapes: readonly Shape[]): Shape[] =>
  shapes.flatMap((shape) => (shape.parts.length > 0 ? leavesOf(shape.parts) : shape));
