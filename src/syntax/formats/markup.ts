// HTML, XML, Vue and Svelte.
import { Text } from "../../text/text.js";
import { faultsOf, type Mark, type Matching } from "../brackets/delimiters.js";
import { matchMarks } from "../brackets/matching.js";
import type { Definition, Reader, SourceFile } from "../reader.js";
import { outerFirst } from "../spans.js";
import { type Embedded, embeddedFaults, type ReaderFor, readEmbedded } from "./embedded.js";
import { type Flavour, tagsOf } from "./tags.js";
import { hideExpressions } from "./templates.js";

const SCRIPT_TYPES = /^(?:module|(?:text|application)\/(?:javascript|ecmascript|babel|jsx))?$/i;
const TEMPLATED = /\{[{%]|<[%?]/;

function extensionOf({ tag }: Mark, { lang, type = "" }: Readonly<Record<string, string>>): string | undefined {
  if (tag?.toLowerCase() === "style") return lang ?? "css";
  if (tag?.toLowerCase() !== "script") return undefined;
  if (/json$|^importmap$/.test(type)) return "json";
  return lang ?? (SCRIPT_TYPES.test(type) ? "js" : undefined);
}

/** The tags, and the script and style blocks, each with the extension that a file of its code would have. */
export function parseMarkup(source: string, flavour: Flavour) {
  const expressions = hideExpressions(source, flavour);
  const tags = tagsOf(expressions.markup, flavour);
  const marks = [...tags.marks, ...expressions.marks].sort(outerFirst);
  const { pairs, unmatched } = matchMarks(source, marks, { broken: [...tags.broken, ...expressions.broken] });
  const overrun: Mark[] = [];
  const blocks: { from: number; code: string; extension: string }[] = [];
  for (const { open, close } of flavour === "xml" ? [] : pairs) {
    const extension = open.side === "open" && extensionOf(open, tags.attributes.get(open) ?? {});
    if (!extension) continue;
    let code = source.slice(open.to, close?.from);
    // Without its end tag, a block runs into whatever follows it.
    const end = code.search(close ? /^<script[\s>]/m : /^<\w/m);
    if (end >= 0 && (!close || flavour !== "html")) {
      code = code.slice(0, end);
      if (close) overrun.push(open);
    }
    blocks.push({ from: open.to, code, extension });
  }
  const matching = { pairs, unmatched: [...unmatched, ...overrun] };
  return { tags, matching, blocks };
}

async function parse({ path, text, trees }: SourceFile, flavour: Flavour, readerFor: ReaderFor) {
  const parsed = parseMarkup(text.string, flavour);
  const blocks: Embedded[] = [];
  for (const { from, code, extension } of parsed.blocks) {
    const reader = await readerFor(extension);
    const file = { path: `${path}#${blocks.length}.${extension}`, text: Text.of(code), trees };
    if (reader) blocks.push({ from, reader, file });
  }
  return { ...parsed, blocks };
}

/** The outline shows two levels of elements, and any that has an id. The rest are still found by name. */
function elements({ pairs }: Matching, idOf: (open: Mark) => string | undefined): Definition[] {
  const ends: number[] = [];
  return pairs.flatMap(({ open, to }) => {
    if (open.tag === undefined) return [];
    while ((ends.at(-1) ?? Infinity) <= open.from) ends.pop();
    const id = idOf(open);
    const role = id || ends.length < 2 ? undefined : "unlisted";
    ends.push(to);
    const name = id ? `${open.tag}#${id}` : open.tag;
    return {
      kind: "tag",
      name,
      aliases: id ? [id, `#${id}`, open.tag] : [],
      scope: open.tag,
      role,
      from: open.from,
      to,
    };
  });
}

/** Markup, with each script and style block read in its own language. */
export const markupReader = (flavour: Flavour, readerFor: ReaderFor): Reader => ({
  async read(file) {
    const { tags, matching, blocks } = await parse(file, flavour, readerFor);
    const parts = await Promise.all(blocks.map(readEmbedded));
    return {
      definitions() {
        const inner = parts.map((part) => part.definitions());
        const code = inner.flatMap(({ definitions }) => definitions.filter(({ kind }) => kind !== "key"));
        const comments = inner.flatMap(({ comments }) => comments);
        return {
          definitions: [...elements(matching, (open) => tags.attributes.get(open)?.id), ...code],
          comments: [...tags.comments, ...comments].sort(outerFirst),
        };
      },
      delimiters() {
        const inner = parts.map((part) => {
          const found = part.delimiters();
          return found.unmatched.length > 0 && part.isWellFormed?.() ? { ...found, unmatched: [] } : found;
        });
        const all = [matching, ...inner];
        return {
          pairs: all.flatMap(({ pairs }) => pairs).sort((a, b) => a.open.from - b.open.from),
          unmatched: all.flatMap(({ unmatched }) => unmatched).sort(outerFirst),
        };
      },
      strings() {
        const verbatim = matching.pairs.filter(({ open }) => open.key === "<pre" || open.key === "<textarea");
        const inner = parts.flatMap((part) => part.strings());
        return [...verbatim.map(({ open, to }) => ({ from: open.from, to })), ...inner].sort(outerFirst);
      },
    };
  },

  async faults(file) {
    const { matching, blocks } = await parse(file, flavour, readerFor);
    const checked = blocks.filter((block) => flavour !== "html" || !TEMPLATED.test(block.file.text.string));
    return [...faultsOf(matching), ...(await embeddedFaults(checked))];
  },
});
