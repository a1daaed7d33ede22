import type { StringSpan } from "../text/positions.js";
import type { LineRange, Text } from "../text/text.js";
import { faultsOf, type Mark, type Pair } from "./brackets/delimiters.js";
import { followPath } from "./keys/path.js";
import { lineage, type Member } from "./keys/tree.js";
import { type NameMatch, nameFinder } from "./outline/find.js";
import { type Named, nest } from "./outline/nesting.js";
import { Placer } from "./outline/placer.js";
import { sharedSelector } from "./outline/selectors.js";
import { type Analysis, once } from "./reader.js";
import { spanAt } from "./spans.js";
import type { Delimiter, Structure } from "./types.js";

const spanOf = ({ open, to }: Pair): StringSpan => ({ from: open.from, to });

/** Answers the questions about one version of a file, whichever reader read it. */
export function structureOf(text: Text, analysis: Analysis): Structure {
  const { string: source, positions } = text;
  const found = once(() => analysis.definitions());
  const nesting = once(() => nest(source, found()));
  const finder = once(() => nameFinder(nesting().named));
  const placer = once(() => new Placer(text, (analysis.keys?.() ?? found()).comments));
  const delimiters = once(() => analysis.delimiters());
  const elements = once(() => analysis.elements?.() ?? delimiters().pairs.filter(({ open }) => open.tag !== undefined));
  const strings = once(() => analysis.strings());
  const startsInString = (line: number) => {
    const offset = positions.lineStart(line);
    return offset < source.length && (spanAt(strings(), offset)?.from ?? offset) < offset;
  };
  /** A heredoc's text follows the line that ends its declaration. */
  const endWithHeredoc = (end: number) => {
    const start = positions.lineStart(end);
    const [line = ""] = source.slice(start, start + 400).split("\n", 1);
    let last = end;
    if (line.includes("<<")) while (startsInString(last + 1)) last++;
    return last;
  };
  const declare = ({ definition, name, depth }: Named) => {
    const declaration = placer().declare(definition, name.whole, depth);
    return { ...declaration, end: endWithHeredoc(declaration.end) };
  };
  const declareMatch = ({ named, alias }: NameMatch) => {
    const { definition } = named;
    const shared = definition.kind === "rule" && alias !== undefined && sharedSelector(source, definition, alias);
    return { ...declare(named), ...(shared && { shared }) };
  };
  const declareMember = (member: Member) => {
    const [, ...names] = lineage(member).map(({ name }) => name);
    const definition = { kind: "key", from: member.from, to: member.to, member } as const;
    return placer().declare(definition, names.join("."), names.length - 1);
  };
  /** Of a table in several pieces, the one with its header stands for it. */
  const findKeys = (path: string) =>
    followPath(analysis.keys?.().roots ?? [], path)
      .filter(({ rest, pieces }) => rest === "" && pieces[0].parent)
      .flatMap(({ pieces }) => pieces.find(({ form, head, from }) => form === "table" && head > from) ?? pieces)
      .map(declareMember);
  const delimiter = ({ token, from }: Pick<Mark, "token" | "from">): Delimiter => ({
    token,
    ...positions.placeAt(from),
  });

  /** Those that hold the line, outer ones first. */
  function holding<T>(line: number, items: readonly T[], span: (item: T) => StringSpan): (T & LineRange)[] {
    const [start, next] = [positions.lineStart(line), positions.lineStart(line + 1)];
    return items
      .filter((item) => span(item).from < next && span(item).to > start)
      .map((item) => ({ ...item, ...positions.linesOf(span(item)) }));
  }
  const isLong = ({ start, end }: LineRange) => end > start;

  return {
    outline: once(() =>
      nesting()
        .named.filter(({ definition: { role } }) => role !== "holder" && role !== "unlisted")
        .map(declare),
    ),

    find(name, strictly = false) {
      const keys = findKeys(name);
      return keys.length > 0 || (strictly && analysis.keys) ? keys : finder()(name, strictly).map(declareMatch);
    },

    keys: () => analysis.keys?.(),

    declarationOf: declareMember,

    findTags(name) {
      const wanted = name.replace(/^<\/?|\/?>$/g, "");
      const pairs = elements();
      const exact = pairs.filter(({ open }) => open.tag === wanted);
      const named =
        exact.length > 0 ? exact : pairs.filter(({ open }) => open.tag?.toLowerCase() === wanted.toLowerCase());
      return named.map((pair) => placer().declare({ kind: "tag", ...spanOf(pair) }, pair.open.tag ?? wanted, 0));
    },

    functionAt(line) {
      const functions = holding(line, nesting().functions, ({ definition }) => definition);
      // A callback within the line is part of that line, not something that holds it.
      const fillsLine = ({ name, definition }: (typeof functions)[number]) => name && !placer().isInline(definition);
      const inner = functions.findLast((candidate) => isLong(candidate) || fillsLine(candidate)) ?? functions[0];
      if (inner) {
        const { start, end } = inner;
        const name = inner.name ?? functions.find((outer) => outer.start === start && outer.end === end)?.name;
        return { kind: "function", start, end: endWithHeredoc(end), ...(name && { name }) };
      }
      const braces = delimiters().pairs.filter(({ open }) => open.key === "{");
      const blocks = holding(line, braces, spanOf);
      const block = blocks.findLast(isLong) ?? blocks[0];
      return block && { kind: "block", start: block.start, end: block.end };
    },

    tagAt(line) {
      const tags = holding(line, elements(), spanOf);
      const tag = tags.findLast((candidate) => candidate.open.side === "open" || isLong(candidate)) ?? tags[0];
      return tag && { kind: "tag", name: tag.open.tag ?? "", start: tag.start, end: tag.end };
    },

    balance(withPairs) {
      const faults = faultsOf(delimiters());
      return {
        unmatched: (faults.length > 0 && analysis.isWellFormed?.() ? [] : faults).map(
          ({ from, token = "", problem }) => ({
            ...delimiter({ token, from }),
            problem: problem === "unexpected" ? problem : "unclosed",
          }),
        ),
        pairs: (withPairs ? delimiters().pairs : []).flatMap(({ open, close }) =>
          close ? { open: delimiter(open), close: delimiter(close) } : [],
        ),
      };
    },

    linesInsideStrings({ start, end }) {
      const inside = new Set<number>();
      for (let line = Math.max(start, 2); line <= end && positions.lineStart(line) < source.length; line++) {
        if (startsInString(line)) inside.add(line);
      }
      return inside;
    },
  };
}
