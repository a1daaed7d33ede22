// Markdown: its sections, and its code fences.
import MarkdownIt, { type StateBlock } from "markdown-it";
import type { StringSpan } from "../../text/positions.js";
import type { Text } from "../../text/text.js";
import type { Mark } from "../brackets/delimiters.js";
import { matchMarks } from "../brackets/matching.js";
import { type Definition, once, type Reader } from "../reader.js";
import { blank, endOfCodeBefore, masked, matchAt } from "../spans.js";
import { looseElements } from "./loose-tags.js";

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\r?\n(?!\s*\n)[\s\S]*?\n(?:\1|\.\.\.)[ \t]*(?=\r?\n|$)/;

/** HTML that runs to its own end, over blank lines too. A fence or a second opener means that it was never closed. */
const VERBATIM =
  /<!--(?:(?!\n```|\n<!--)[\s\S])*?-->|<(pre|script|style|textarea)(?=[\s>])(?:(?!\n<\1)[\s\S])*?<\/\1>/iy;
/** Any other element, up to its end tag or a blank line. */
const ELEMENT =
  /<(?!(?:br|hr|img|input|link|meta|source)\b)([a-z][\w-]*)(?:\s[^<>]*)?(?<!\/)>.*(?:\n(?![ \t]*$).*)*/imy;

/** The library's rule for HTML would also hide a heading that follows a finished element without a blank line. */
function skipRawHtml(state: StateBlock, line: number, limit: number, isProbe: boolean): boolean {
  const from = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
  if (state.src[from] !== "<" || (state.sCount[line] ?? 0) - state.blkIndent > 3) return false;
  const [html = "", tag] = matchAt(VERBATIM, state.src, from)?.slice(0, 1) ?? matchAt(ELEMENT, state.src, from) ?? [];
  const closer = html.lastIndexOf(`</${tag}>`);
  const lineCount = html.slice(0, closer < 0 ? undefined : closer).split("\n").length;
  if (lineCount === 1) return false;
  if (!isProbe) state.line = Math.min(line + lineCount, limit);
  return true;
}

const parser = new MarkdownIt();
parser.core.ruler.enableOnly(["normalize", "block"]);
parser.block.ruler.before("heading", "raw_html", skipRawHtml, { alt: ["paragraph"] });

function blocksOf({ string: source, positions }: Text) {
  const offsetOf = (index: number) => Math.min(positions.lineStart(index + 1), source.length);
  const body = source
    .replace(FRONT_MATTER, blank)
    .replace(/\r(?!\n)/g, " ")
    .replace(/^<!--.*-->/gm, blank);
  const tokens = parser.parse(body, {});
  const headings: { level: number; title: string; from: number }[] = [];
  const code: StringSpan[] = [];
  const fences: Mark[] = [];
  for (const [index, { type, map, level, tag, markup, content }] of tokens.entries()) {
    if (!map) continue;
    const [from, to] = [offsetOf(map[0]), offsetOf(map[1])];
    if (type === "heading_open" && level === 0) {
      headings.push({ level: Number(tag.slice(1)), title: tokens[index + 1]?.content ?? "", from });
    }
    if (type === "code_block" || type === "fence") code.push({ from, to });
    if (type !== "fence") continue;
    const fence = (side: Mark["side"], line: number): Mark => {
      const at = source.indexOf(markup, offsetOf(line));
      return { key: markup, token: markup, side, from: at, to: at + markup.length };
    };
    fences.push(fence("open", map[0]));
    const contentLines = content === "" ? 0 : content.replace(/\n$/, "").split("\n").length;
    if (map[1] - map[0] === contentLines + 2) fences.push(fence("close", map[1] - 1));
  }
  return { body, headings, code, fences };
}

/** A section runs to the last text before the next heading of its level or above. */
function sections(source: string, headings: ReturnType<typeof blocksOf>["headings"]): Definition[] {
  const nextOfLevel = Array.from({ length: 7 }, () => source.length);
  return headings.toReversed().map(({ level, title, from }) => {
    const to = endOfCodeBefore(source, nextOfLevel[level] ?? source.length);
    nextOfLevel.fill(from, level);
    const name = title.replace(/\s+/g, " ").replace(/ ?\{#[\w-]+\}$/, "");
    const text = name
      .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
      .replace(/[`*]/g, "")
      .trim();
    return { kind: "section", name, aliases: [text, ...(/(?<=\{#)[\w-]+(?=\}$)/.exec(title) ?? [])], from, to };
  });
}

export const reader: Reader = {
  async read({ text }) {
    const source = text.string;
    const blocks = once(() => blocksOf(text));
    return {
      definitions: () => ({ definitions: sections(source, blocks().headings), comments: [] }),
      strings: () => [],
      // Prose may leave any bracket, quote or tag open. Only a fence must close.
      delimiters: () => matchMarks(source, blocks().fences),
      elements: () => looseElements(masked(blocks().body, blocks().code).replace(/`[^`\n]+`/g, blank)),
    };
  },
};
