// Finds the tags of markup, with HTML's rules for those that need no end tag.
import { Tokenizer } from "htmlparser2";
import type { StringSpan } from "../../text/positions.js";
import { bracket, type Mark } from "../brackets/delimiters.js";
import { tagMark } from "../scanner/jsx.js";

export type Flavour = "html" | "xml" | "vue" | "svelte";

const keys = (names: string): ReadonlySet<string> => new Set(names.split(" ").map((name) => `<${name}`));
const VOID = keys("area base basefont br col embed frame hr img input keygen link meta param source track wbr");
const SECTIONS = "thead tbody tfoot";

/** The elements whose end tag HTML lets one leave out, with the start tags that end them. */
const ENDED_BY = new Map(
  Object.entries({
    html: "",
    head: "body",
    body: "",
    li: "li",
    "dt dd": "dt dd",
    "rt rp": "rt rp",
    option: "option optgroup",
    optgroup: "optgroup",
    "caption colgroup": `colgroup tr ${SECTIONS}`,
    [SECTIONS]: SECTIONS,
    tr: `tr ${SECTIONS}`,
    "td th": `td th tr ${SECTIONS}`,
    p: "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr li main menu nav ol p pre section table td th tr ul",
  }).flatMap(([names, enders]) => [...keys(names)].map((key) => [key, keys(enders)] as const)),
);

export interface Tags {
  readonly marks: readonly Mark[];
  /** A comment, attribute value or tag that the file ends inside. */
  readonly broken: readonly Mark[];
  readonly comments: readonly StringSpan[];
  /** The attributes of each start tag that has a `lang`, `type` or `id`. */
  readonly attributes: ReadonlyMap<Mark, Readonly<Record<string, string>>>;
}

const unfinished = ({ name, from }: { name: string; from: number }): Mark => ({
  ...bracket("<", from),
  token: `<${name}`,
});

/** Every tag as written. The library's parser would mend the very mistakes that balance is to report. */
export function tagsOf(source: string, flavour: Flavour): Tags {
  const marks: Mark[] = [];
  const broken: Mark[] = [];
  const comments: StringSpan[] = [];
  const attributes = new Map<Mark, Record<string, string>>();
  let start: { name: string; from: number; values?: Record<string, string> } | undefined;
  let attribute = "";

  const markOf = (side: Mark["side"], name: string, from: number, to: number): Mark => {
    const mark = tagMark(side, name, from, to);
    if (flavour === "xml") return mark;
    // In a component file, `<Input>` is a component and no void element.
    if (flavour === "html") mark.key = mark.key.toLowerCase();
    if (VOID.has(mark.key)) mark.side = "whole";
    if (flavour !== "vue") mark.endedBy = ENDED_BY.get(mark.key);
    return mark;
  };
  const endStartTag = (side: Mark["side"]) => (end: number) => {
    if (!start) return;
    const mark = markOf(side, start.name, start.from, end + 1);
    marks.push(mark);
    if (start.values) attributes.set(mark, start.values);
    start = undefined;
  };
  const ignore = () => {};

  const tokenizer = new Tokenizer(
    { xmlMode: flavour === "xml", decodeEntities: false, recognizeSelfClosing: true },
    {
      onopentagname(from, to) {
        start = { name: source.slice(from, to), from: from - 1 };
      },
      onopentagend: endStartTag("open"),
      onselfclosingtag: endStartTag("whole"),
      onclosetag(from, to) {
        const end = source.indexOf(">", to) + 1 || source.length;
        const mark = markOf("close", source.slice(from, to), source.lastIndexOf("<", from), end);
        if (mark.side === "close") marks.push(mark);
      },
      onattribname(from, to) {
        attribute = source.slice(from, to).toLowerCase();
        // An attribute named like a tag means that the tag before it lacks its `>`, or a value its quote.
        if (start && attribute.startsWith("<")) broken.push(unfinished(start));
      },
      onattribdata(from, to) {
        if (start && /^(?:lang|type|id)$/.test(attribute))
          start.values = { ...start.values, [attribute]: source.slice(from, to) };
      },
      oncomment(from, to) {
        const open = source.lastIndexOf("<", from);
        comments.push({ from: open, to: Math.min(to + 1, source.length) });
        if (to >= source.length && source.startsWith("<!--", open)) broken.push(bracket("<!--", open));
      },
      onattribend: ignore,
      onattribentity: ignore,
      oncdata: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontext: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(source);
  tokenizer.end();
  if (start) broken.push(unfinished(start));
  return { marks, broken, comments, attributes };
}
